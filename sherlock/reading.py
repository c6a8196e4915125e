"""The reader's output: what a message means for a meeting."""

from dataclasses import dataclass
from typing import Literal

from sherlock.windows import Window

Role = Literal["irrelevant", "available", "unavailable", "duration", "previous"]
Intent = Literal["none", "propose", "fix", "move", "cancel", "away"]


@dataclass(frozen=True, slots=True)
class Timex:
    """A TIMEX3 annotation."""

    type: str
    value: str
    mod: str | None = None


@dataclass(frozen=True, slots=True)
class Entity:
    """A date-time expression. Offsets count code points of the message's text; `score` is its relevance."""

    start: int
    end: int
    text: str
    role: Role
    score: float
    timex: Timex


@dataclass(frozen=True, slots=True)
class Reading:
    """The times that a message offers and rules out."""

    id: str
    intent: Intent
    duration_minutes: int | None
    confidence: float
    needs_review: bool
    entities: tuple[Entity, ...]
    available: tuple[Window, ...]
    unavailable: tuple[Window, ...]
    review_reasons: tuple[str, ...] = ()
    rrule: str | None = None
