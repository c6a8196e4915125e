"""Judges messages with the trained network."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from sherlock.grammar import Expression
from sherlock.message import Message
from sherlock.reading.acts import LIKELY, Kind
from sherlock.reading.judgement import Judged, Judgement, Mark, Pick, Variant
from sherlock.reading.labelled import intent_of
from sherlock.reading.model.agreement import ranked, reconciled
from sherlock.reading.model.devices import runner
from sherlock.reading.model.features import (
    ACTS,
    INTENTS,
    LABELS,
    ROLES,
    SHADES,
    TRAITS,
    Chances,
    Tokens,
    candidates,
    tokenise,
)
from sherlock.reading.model.passage import passages, state_of
from sherlock.reading.model.shape import Shape, Thresholds
from sherlock.reading.references import Reference
from sherlock.reading.result import Role, Trait

FAINT = 0.05  # An act that is less likely than this is left out.
DOUBTFULLY_OUT = 0.03  # Where times are still sought, to leave out one that would have suited costs nothing.
_LIMITING: tuple[Kind, ...] = ("request", "reject", "times")
_OUT = ROLES.index("unavailable")
_ANSWERING = ("guest offered", "organizer offered")
CONCEIVABLE = 0.02  # A role or trait that is this likely makes a rival reading.
TAGGED = 0.4
MISSED = 0.85  # how sure the network must be of a time that the grammar didn't find
REACH = 200  # characters
_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_AROUND = " \t\n.,;:!?()<>[]\"'“”"


class Scorer:
    """The model in `folder`, run as int8 ONNX or, where `device` names a torch device, in torch."""

    def __init__(self, folder: Path, device: str | None = None) -> None:
        Shape.load(folder)
        self._thresholds = Thresholds.load(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._run = runner(folder, device)

    def judge(self, messages: Sequence[Message]) -> list[Judgement]:
        """One judgement for each isolated message."""
        states = list(map(state_of, messages))
        found = list(map(candidates, messages, states))
        texts = [tokenise(self._tokenizer, cut) for cut in map(passages, messages, states, found)]
        return list(map(self._judgement, messages, found, texts, self._run(texts)))

    def _judgement(
        self, message: Message, found: list[Expression | Reference], texts: list[Tokens], answers: list[Chances]
    ) -> Judgement:
        if len(answers) == 1 and texts[0].passage.state.startswith(_ANSWERING):
            answers = [ranked(reconciled(answers[0]))]
        rows = dict(row for pair in zip(texts, answers, strict=True) for row in _rows(*pair))
        # A long message does what any of its passages does, and intends what the most purposeful one does.
        likeliest = np.max([answer.acts for answer in answers], 0).tolist()
        acts = {kind: chance for kind, chance in zip(ACTS, likeliest, strict=True) if chance >= FAINT}
        limits = message.quoted or (message.conversation and any(acts.get(kind, 0.0) >= LIKELY for kind in _LIMITING))
        judged, picks = [], []
        for index, candidate in enumerate(found):
            chances, shaded, signs = rows[index]
            traits = tuple(trait for trait, chance in signs.items() if chance >= LIKELY)
            score = 1 - chances[0]
            place = chances.index(max(chances[1:]), 1) if score > self._thresholds.relevance else 0
            if limits and not place and chances[_OUT] >= DOUBTFULLY_OUT:
                place = _OUT
            role = ROLES[place]
            shade = SHADES[shaded if role == "available" else 0]
            if isinstance(candidate, Expression):
                variants = tuple(_variants(role, traits, chances, signs)) if signs else ()
                judged.append(Judged(candidate, role, score, chances[place], shade, traits, variants))
            elif role in ("available", "unavailable"):
                picks.append(Pick(candidate, role, chances[place], shade, traits))
        intents = min((answer.intent.tolist() for answer in answers), key=lambda chances: chances[0])
        intent = INTENTS[intents.index(max(intents))]
        if message.conversation:
            intent = intent_of([kind for kind, chance in acts.items() if chance >= LIKELY])
        marks = (mark for pair in zip(texts, answers, strict=True) for mark in _marks(message.text, *pair))
        in_order = tuple(sorted(marks, key=lambda mark: mark.start))
        cues = {kind: cue for kind in acts if (cue := _cue(message.text, ACTS.index(kind), texts, answers))}
        return Judgement(tuple(judged), intent, intents[INTENTS.index(intent)], acts, tuple(picks), in_order, cues=cues)


def _rows(tokens: Tokens, answer: Chances) -> Iterator[tuple[int, tuple[list[float], int, dict[Trait, float]]]]:
    """Each candidate's number, with the chances of its roles, its shade and, in a turn, the chances of its traits."""
    for row, (site, (first, last)) in enumerate(zip(tokens.passage.sites, tokens.places, strict=True)):
        chances = answer.tags[first : last + 1, len(LABELS) :].mean(0).tolist() if tokens.passage.turn else ()
        signs = dict(zip(TRAITS, chances, strict=False))
        yield site.index, (answer.roles[row].tolist(), int(answer.shades[row].argmax()), signs)


def _variants(
    role: Role, traits: tuple[Trait, ...], roles: list[float], signs: dict[Trait, float]
) -> Iterator[Variant]:
    """The roles and traits that a candidate wasn't given, but that are conceivable."""
    for other, chance in zip(ROLES, roles, strict=True):
        if other != role and chance >= CONCEIVABLE:
            yield Variant(chance, other, traits)
    for trait, chance in signs.items() if role in ("available", "unavailable") else ():
        if (chance := min(chance, 1 - chance)) >= CONCEIVABLE:
            kept = (other for other in traits if "abroad" in (other, trait) and other != trait)
            yield Variant(chance, role, (*kept, *[trait] * (trait not in traits)))


def _cue(text: str, act: int, texts: list[Tokens], answers: list[Chances]) -> tuple[int, int] | None:
    """The sentence that holds the token that speaks most for an act."""
    tokens, answer = max(zip(texts, answers, strict=True), key=lambda pair: pair[1].acts[act])
    word = None if answer.cues is None else tokens.passage.source(*tokens.offsets[answer.cues[act]])
    if not word:
        return None
    first, last = max(word[0] - REACH, 0), word[0] + REACH
    ends = [match.end() for match in _SENTENCE_END.finditer(text, first, last)]
    return max([first, *(end for end in ends if end <= word[0])]), min([last, *(end for end in ends if end > word[0])])


def _marks(text: str, tokens: Tokens, answer: Chances) -> Iterator[Mark]:
    """Each run of tokens with one label, as whole words. A time or a length counts only where no candidate is."""
    tags = answer.tags[:, : len(LABELS)]
    labels, chances = tags.argmax(1), tags.max(1)
    tagged = np.flatnonzero(chances > TAGGED).tolist()
    reached = 0
    for (_, number), members in groupby(enumerate(tagged), lambda pair: (pair[1] - pair[0], labels[pair[1]])):
        run, label = [token for _, token in members], LABELS[number]
        chance = float(chances[run].max())
        if label in ("time", "length"):
            margin = label == "time"
            near = [
                n
                for n, (first, last) in enumerate(tokens.places)
                if first - margin <= run[-1] and run[0] <= last + margin
            ]
            if (margin and (near or chance < MISSED)) or any(answer.roles[n, 0] < 0.5 for n in near):
                continue
            run = sorted([*run, *(token for n in near for token in tokens.places[n])])
        span = tokens.passage.source(tokens.offsets[run[0]][0], tokens.offsets[run[-1]][1])
        if span and (span := _whole_words(text, *span))[0] >= reached and span[0] < span[1]:
            reached = span[1]
            yield Mark(*span, label, chance)


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    words = text[start:end]
    start, end = end - len(words.lstrip(_AROUND)), start + len(words.rstrip(_AROUND))
    while 0 < start < end and text[start - 1].isalnum() and end - start < 200:
        start -= 1
    while start < end < len(text) and text[end].isalnum() and end - start < 200:
        end += 1
    return start, end
