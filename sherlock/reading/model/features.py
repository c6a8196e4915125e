"""Turns passages into the arrays that the network takes, and names what it gives back."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sherlock.grammar import Expression, extract
from sherlock.message import Message
from sherlock.reading.acts import Kind
from sherlock.reading.judgement import Label, Shade
from sherlock.reading.model.passage import OPENER, Passage
from sherlock.reading.references import Reference, references
from sherlock.reading.result import Intent, Role, Trait

ROLES: tuple[Role, ...] = get_args(Role)  # "irrelevant" comes first
SHADES: tuple[Shade, ...] = get_args(Shade)
INTENTS: tuple[Intent, ...] = get_args(Intent)
ACTS: tuple[Kind, ...] = get_args(Kind)
LABELS: tuple[Label, ...] = get_args(Label)
TRAITS: tuple[Trait, ...] = get_args(Trait)
TAGS = (*LABELS, *TRAITS)
KIND_BUCKETS = 256
INTENT_DOUBT, UNTIMELY_DOUBT = 1 / 3, 1 / 2  # weights: of a doubt of the intent, and of any where no time is relevant
USUAL_TOKENS = 64

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]


class Batch(NamedTuple):
    """Padded passages and all their candidates, named as the network's arguments."""

    ids: Ints  # passage, token
    kinds: Ints  # passage, token: 0 for padding, 1 outside candidates
    places: Ints  # candidate: its passage, first token, last token


class Chances(NamedTuple):
    """The network's probabilities for one passage, or what it should learn to give, with NaN for the unknown."""

    roles: Floats  # candidate, role
    shades: Floats  # candidate, shade
    intent: Floats
    acts: Floats
    tags: Floats  # token, tag
    cues: Ints | None = None  # act: the token that speaks most for it


@dataclass(frozen=True, slots=True)
class Tokens:
    """A tokenised passage, with the first and last token of each candidate."""

    passage: Passage
    ids: list[int]
    offsets: list[tuple[int, int]]
    places: list[tuple[int, int]]


def candidates(message: Message, state: str) -> list[Expression | Reference]:
    """The time expressions and then, where times may have been put, the words that may point at them."""
    pointing = () if state == OPENER else references(message.text)
    return [*extract(message.text, message.locale), *pointing]


def tokenise(tokenizer: Tokenizer, passages: Sequence[Passage]) -> list[Tokens]:
    """Splits each passage into the encoder's word pieces."""
    found = []
    for passage in passages:
        encoding = tokenizer.encode(passage.text)
        offsets = encoding.offsets
        starts = [start for start, _ in offsets[:-1]]
        places = [(bisect_right(starts, s.start) - 1, bisect_left(starts, s.end) - 1) for s in passage.sites]
        found.append(Tokens(passage, encoding.ids, offsets, places))
    return found


def batch(texts: Sequence[Tokens]) -> Batch:
    """Pads the passages to one length. Where there is no candidate, a dummy keeps the arrays from being empty."""
    ids = np.zeros((len(texts), max(len(tokens.ids) for tokens in texts)), np.int64)
    kinds = np.zeros_like(ids)
    places = []
    for row, tokens in enumerate(texts):
        ids[row, : len(tokens.ids)] = tokens.ids
        kinds[row, : len(tokens.ids)] = 1
        for site, (first, last) in zip(tokens.passage.sites, tokens.places, strict=True):
            kinds[row, first : last + 1] = 2 + zlib.crc32(site.kind.encode()) % (KIND_BUCKETS - 2)
            places.append((row, first, last))
    return Batch(ids, kinds, np.array(places or [(0, 0, 0)], np.int64))


def split(outputs: Sequence[NDArray[Any]], texts: Sequence[Tokens]) -> list[Chances]:
    """Shares a batch's outputs out to its passages."""
    roles, shades, intents, acts, tags, cues = outputs
    found, start = [], 0
    for row, tokens in enumerate(texts):
        end = start + len(tokens.places)
        own = intents[row], acts[row], tags[row, : len(tokens.ids)], cues[row]
        found.append(Chances(roles[start:end], shades[start:end], *own))
        start = end
    return found


def sureness(tokens: Tokens, chances: Chances) -> float:
    """The probability of the least sure of a turn's answers. Acts count where there is a thread to act in.

    In other mail the doubts add up, by how much they can change the reading. They weigh more in a short passage, which
    costs little to read on.
    """
    role, intent, threaded = chances.roles.max(1).min(initial=1), chances.intent.max(), tokens.passage.state != OPENER
    doings = [0.5 + abs(each - 0.5).min() for each in (chances.acts, chances.tags[:, 1:]) if threaded]
    if tokens.passage.turn:
        return float(min(role, intent, *doings))
    doubt = sum(1 - chance for chance in (role, *doings)) + INTENT_DOUBT * (1 - intent)
    timely = threaded or (chances.roles[:, 0] < 0.5).any()
    return float(1 - doubt * (1 if timely else UNTIMELY_DOUBT) * (USUAL_TOKENS / len(tokens.ids)) ** 0.5)
