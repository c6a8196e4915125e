"""Ties a language model's labels to the words of the mail. One label that fits no words spoils the whole answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from sherlock.message import Message
from sherlock.reading.acts import Kind
from sherlock.reading.compose.language import is_english
from sherlock.reading.judgement import Judgement
from sherlock.reading.labelled import Span, TimeLabel, judgement_of
from sherlock.reading.result import Intent
from sherlock.reading.second.answer import BadAnswer, Labels, SaidMark

UNSURE = 0.55  # An act that the model is not sure of is likely, but books and changes nothing unasked.

_WORDLESS = ("request",)  # All that a forward with no words of its own can do.
_STRAIGHT = str.maketrans("’‘“”–—", "''\"\"--")


@dataclass(frozen=True, slots=True)
class Labelled:
    """An isolated message with labels that fit it. `values` has what the model says each span comes to."""

    message: Message
    english: bool
    acts: dict[Kind, float]
    cues: dict[Kind, tuple[int, int]]
    values: dict[Span, str]
    intent: Intent | None

    @property
    def spans(self) -> list[Span]:
        """The marked words, in text order."""
        return sorted(self.values, key=lambda span: span.start)

    def judgement(self) -> Judgement:
        """What the labels amount to."""
        judgement = judgement_of(self.message, self.spans, self.acts, self.intent)
        return replace(judgement, acts=self.acts, cues=self.cues, intent_certainty=max(self.acts.values(), default=1.0))


def labelled(message: Message, labels: Labels, intent: Intent | None = None) -> Labelled:
    """Quotes are blank in an isolated message, so only the writer's own words can show an act or be marked."""
    text, subject = message.text.translate(_STRAIGHT), message.subject.translate(_STRAIGHT)
    values: dict[Span, str] = {}
    for mark in labels.marks:
        if _places(text, mark.words) or not _places(subject, mark.words):  # Composition reads the subject itself.
            values[_span(text, mark, list(values))] = mark.value.strip()
    acts = {act.kind: 1.0 if act.sure else UNSURE for act in labels.acts}
    cues = {act.kind: _quoted(text, act.words)[0] for act in labels.acts if text.strip() or act.kind not in _WORDLESS}
    return Labelled(message, labels.english and is_english(text), acts, cues, values, intent)


def _span(text: str, mark: SaidMark, marked: Sequence[Span]) -> Span:
    """Of several places, the best follows the words `before`, is not marked yet, and comes after the last mark."""
    before = "".join(mark.before.translate(_STRAIGHT).casefold().split())

    def fit(place: tuple[int, int]) -> tuple[bool, bool, bool]:
        start, end = place
        follows = "".join(text[max(start - 200, 0) : start].casefold().split()).endswith(before)
        free = not any(span.start < end and start < span.end for span in marked)
        return follows, free, not marked or start >= marked[-1].end

    traits = tuple(mark.traits) if mark.label in get_args(TimeLabel) else ()
    return Span(*max(_quoted(text, mark.words), key=fit), mark.label, traits)


def _quoted(text: str, words: str) -> list[tuple[int, int]]:
    if not (places := _places(text, words)):
        raise BadAnswer("The language model's answer quotes words that are not in the mail.")
    return places


def _places(text: str, words: str) -> list[tuple[int, int]]:
    """Where the words stand whole, whatever their case and spacing. The "2" of "2:30" is not a word."""
    words = words.translate(_STRAIGHT).strip()
    opening = r"(?<![a-z\d])(?<!\d[:./])" if re.match(r"(?ai)[a-z\d]", words) else ""
    closing = r"(?![a-z\d]|[:./]\d)" if re.match(r"(?ai)[a-z\d]", words[-1:]) else ""
    pattern = opening + r"\s+".join(map(re.escape, words.split())) + closing
    return [found.span() for found in re.finditer(pattern, text, re.I)] if words else []
