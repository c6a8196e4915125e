"""What a model, a labeller or an admin makes of a message's words, before any date is worked out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sherlock.grammar import Expression
from sherlock.reading.acts import LIKELY, Kind
from sherlock.reading.references import Reference
from sherlock.reading.result import Intent, Role, Trait

Shade = Literal["plain", "tentative", "fallback"]
Label = Literal[
    "time", "length", "rhythm", "place", "zone", "their_zone",
    "add", "drop", "optional", "need", "aide", "sub", "for", "like", "who", "about", "count",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Variant:
    """Another role, or other traits, that a candidate may have."""

    probability: float
    role: Role
    traits: tuple[Trait, ...] = ()


@dataclass(frozen=True, slots=True)
class Judged:
    """A candidate with its role. `score` is its relevance and `certainty` the probability of that role.

    The `shade` of an available time says whether it only might suit, or suits as a second choice.
    """

    expression: Expression
    role: Role
    score: float = 1.0
    certainty: float = 1.0
    shade: Shade = "plain"
    traits: tuple[Trait, ...] = ()
    variants: tuple[Variant, ...] = ()


@dataclass(frozen=True, slots=True)
class Pick:
    """A reference that does mean options, which it takes (`available`) or turns down."""

    reference: Reference
    role: Role
    certainty: float = 1.0
    shade: Shade = "plain"
    traits: tuple[Trait, ...] = ()


@dataclass(frozen=True, slots=True)
class Mark:
    """Words that give a detail. Those labelled `time` or `length` are ones that no candidate covers."""

    start: int
    end: int
    label: Label
    probability: float = 1.0


@dataclass(frozen=True, slots=True)
class Judgement:
    """A message's judged candidates, picks and marks, each in text order, its intent, and each act's probability.

    A `final` judgement is a person's, and is not doubted. `cues` are the offsets of the sentence that shows each act.
    """

    expressions: tuple[Judged, ...]
    intent: Intent
    intent_certainty: float = 1.0
    acts: Mapping[Kind, float] = field(default_factory=dict)
    picks: tuple[Pick, ...] = ()
    marks: tuple[Mark, ...] = ()
    final: bool = False
    cues: Mapping[Kind, tuple[int, int]] = field(default_factory=dict)

    @property
    def times(self) -> list[Judged | Pick]:
        """The candidates and the picks."""
        return [*self.expressions, *self.picks]

    def does(self, *kinds: Kind) -> bool:
        """Whether any of these acts is likely."""
        return any(self.acts.get(kind, 0.0) >= LIKELY for kind in kinds)

    def marked(self, *labels: Label) -> list[Mark]:
        """The marks with any of these labels."""
        return [mark for mark in self.marks if mark.label in labels]
