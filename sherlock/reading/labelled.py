"""Labels on a text, as a person or a language model gives them, and the `Judgement` that they amount to."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from sherlock.grammar import extract
from sherlock.message import Message
from sherlock.reading.acts import Kind
from sherlock.reading.judgement import Judged, Judgement, Label, Mark, Pick, Shade
from sherlock.reading.references import references
from sherlock.reading.result import Intent, Role, Trait

TimeLabel = Literal["available", "unavailable", "tentative", "fallback", "previous"]
SpanLabel = TimeLabel | Label

INLINE: dict[str, SpanLabel] = {
    "a": "available", "u": "unavailable", "t": "tentative", "f": "fallback", "p": "previous", "d": "length",
    "r": "rhythm", "l": "place", "z": "zone", "tz": "their_zone", "add": "add", "drop": "drop", "optional": "optional",
    "need": "need", "aide": "aide", "sub": "sub", "for": "for", "like": "like", "who": "who", "about": "about",
    "n": "count",
}  # fmt: skip
ROLES: dict[SpanLabel, tuple[Role, Shade]] = {
    "available": ("available", "plain"),
    "tentative": ("available", "tentative"),
    "fallback": ("available", "fallback"),
    "unavailable": ("unavailable", "plain"),
    "previous": ("previous", "plain"),
    "length": ("duration", "plain"),
}

_MARKED = re.compile(rf"\{{({'|'.join(INLINE)})([<>]?@?):([^{{}}]+)\}}")
_INTENTS: tuple[tuple[Intent, set[Kind]], ...] = (
    ("move", {"move"}),
    ("cancel", {"cancel"}),
    ("away", {"auto", "block"}),
    ("none", {"rule", "unrule", "agenda", "free", "travel"}),
    ("fix", {"book"}),
    ("propose", {"request", "times", "tentative", "decline"}),
    ("fix", {"accept", "second", "proxy"}),
    ("propose", {"reject"}),
)


@dataclass(frozen=True, slots=True)
class Span:
    """Labelled words."""

    start: int
    end: int
    label: SpanLabel
    traits: tuple[Trait, ...] = ()


def unmarked(marked: str) -> tuple[str, list[Span]]:
    """The text and the spans of "{a:next week} but not {u:Monday}"."""
    text, *rest = _MARKED.split(marked)
    spans = []
    for label, signs, words, after in zip(*(rest[field::4] for field in range(4)), strict=True):
        traits = tuple(_trait(sign, refused=label == "u") for sign in signs)
        spans.append(Span(len(text), len(text) + len(words), INLINE[label], traits))
        text += words + after
    return text, spans


def _trait(sign: str, *, refused: bool) -> Trait:
    return "abroad" if sign == "@" else "opens" if (sign == ">") != refused else "closes"


def intent_of(kinds: Collection[Kind]) -> Intent:
    """The intent that these acts come to."""
    return next((intent for intent, signs in _INTENTS if signs.intersection(kinds)), "none")


def role_of(start: int, end: int, spans: Iterable[Span]) -> tuple[Role, Shade]:
    """The role of the labelled words that a candidate covers most. One that holds a whole refusal is refused."""
    timed = [span for span in spans if span.label in ROLES]
    if any(span.label == "unavailable" and start <= span.start and span.end <= end for span in timed):
        return ROLES["unavailable"]
    overlaps = [(min(end, span.end) - max(start, span.start), span.label) for span in timed]
    overlap, label = max(overlaps, default=(0, "time"))
    return ROLES[label] if overlap > 0 else ("irrelevant", "plain")


def traits_of(start: int, end: int, spans: Iterable[Span]) -> tuple[Trait, ...]:
    """The traits of the labelled words that a candidate touches."""
    return tuple(trait for span in spans if start < span.end and span.start < end for trait in span.traits)


def judgement_of(
    message: Message, spans: Sequence[Span], kinds: Collection[Kind], intent: Intent | None = None
) -> Judgement:
    """What a model that agreed with these labels would say of the message."""
    judged = tuple(
        Judged(found, role, float(role != "irrelevant"), 1.0, shade, traits_of(found.start, found.end, spans))
        for found in extract(message.text, message.locale)
        for role, shade in [role_of(found.start, found.end, spans)]
    )
    picks = tuple(
        Pick(found, role, 1.0, shade, traits_of(found.start, found.end, spans))
        for found in references(message.text)
        for role, shade in [role_of(found.start, found.end, spans)]
        if role in ("available", "unavailable")
    )
    covered = [(j.expression.start, j.expression.end) for j in judged]
    covered += [(pick.reference.start, pick.reference.end) for pick in picks]
    marks = tuple(
        Mark(span.start, span.end, label_of(span))
        for span in spans
        if span.label not in ROLES or not any(start < span.end and span.start < end for start, end in covered)
    )
    return Judgement(judged, intent or intent_of(kinds), 1.0, dict.fromkeys(kinds, 1.0), picks, marks)


def label_of(span: Span) -> Label:
    """A span's label, with all roles of times as one."""
    match span.label:
        case "available" | "unavailable" | "tentative" | "fallback" | "previous":
            return "time"
    return span.label
