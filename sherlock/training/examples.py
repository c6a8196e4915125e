"""Passages paired with what the network should say about them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sherlock.grammar import Expression
from sherlock.reading.labelled import Span, label_of, role_of
from sherlock.reading.model.features import (
    ACTS,
    INTENTS,
    ROLES,
    SHADES,
    TAGS,
    TRAITS,
    Chances,
    Floats,
    Tokens,
    candidates,
)
from sherlock.reading.model.passage import Passage, passages, state_of
from sherlock.training.corpus import Record, message_of, spans_of

_ALWAYS_MARKED, _SIGNS = np.isin(TAGS, ("time", "length")), np.isin(TAGS, TRAITS)


@dataclass(frozen=True, slots=True)
class Example:
    """The targets have NaN where the labels are silent. `spans` are in the passage's offsets.

    Only a `turn` has acts and every kind of mark; other labelled mail marks times and lengths. Only `signed` mail has
    traits.
    """

    passage: Passage
    roles: Floats
    shades: Floats
    intent: Floats
    acts: Floats
    spans: tuple[Span, ...] | None
    turn: bool = False
    signed: bool = False

    def hiding(self, hidden: Sequence[bool]) -> "Example":
        """As if the grammar had missed some candidates, which teaches the tagger to notice when it does."""
        kept = ~np.array(hidden, bool)
        sites = tuple(site for site, keep in zip(self.passage.sites, kept, strict=True) if keep)
        return replace(
            self, passage=replace(self.passage, sites=sites), roles=self.roles[kept], shades=self.shades[kept]
        )

    def targets(self, tokens: Tokens) -> Chances:
        """What the network should give for the tokenised passage."""
        tags = np.full((len(tokens.ids), len(TAGS)), np.nan, np.float32)
        if self.spans is not None:
            tags[:, np.where(_SIGNS, self.signed, _ALWAYS_MARKED | self.turn)] = 0
            starts, ends = np.array(tokens.offsets).T
            for span in self.spans:
                for tag in (label_of(span), *span.traits):
                    tags[(span.start < ends) & (starts < span.end), TAGS.index(tag)] = 1
        return Chances(self.roles, self.shades, self.intent, self.acts, tags)


def examples(record: Record) -> Iterator[Example]:
    """One for each passage. An unlabelled record has no targets, until a teacher gives it some."""
    message, spans, turn, labelled = message_of(record), spans_of(record), "acts" in record, "intent" in record
    marked = turn and "marks" in record  # A correction has acts, but only the roles of times.
    state = record.get("state") or state_of(message)
    found = candidates(message, state)
    roles, shades = (np.full((len(found), len(kinds)), np.nan, np.float32) for kinds in (ROLES, SHADES))
    for index, candidate in enumerate(found):
        role, shade = role_of(candidate.start, candidate.end, spans)
        if marked or (labelled and isinstance(candidate, Expression)):
            roles[index] = np.equal(ROLES, role)
        if marked and role == "available":
            shades[index] = np.equal(SHADES, shade)
    intent = np.equal(INTENTS, record["intent"]) if labelled else np.full(len(INTENTS), np.nan)
    cut = passages(replace(message, quoted=marked), state, found)
    # Which passage of a long mail holds an act is not known, only that none holds another.
    done = np.where(np.isin(ACTS, record.get("acts", ())), 1 if len(cut) == 1 else np.nan, 0 if turn else np.nan)
    for passage in cut:
        own = [site.index for site in passage.sites]
        shown = tuple(Span(*at, s.label, s.traits) for s in spans if (at := passage.shown(s.start, s.end)))
        targets = roles[own], shades[own], intent.astype(np.float32), done.astype(np.float32)
        yield Example(passage, *targets, shown if labelled else None, marked, record.get("signed", False))
