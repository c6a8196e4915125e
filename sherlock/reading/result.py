"""The reader's output: what a message means for a meeting."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self

from sherlock.annotation import Timex
from sherlock.reading.acts import Act
from sherlock.reading.naming import NAMELESS, Naming
from sherlock.windows import Window

Role = Literal["irrelevant", "available", "unavailable", "duration", "previous"]
Intent = Literal["none", "propose", "fix", "move", "cancel", "away"]
# What a time's own words leave out: that free time begins or ends at it, or that it is told on another clock.
Trait = Literal["opens", "closes", "abroad"]
Assumption = Literal["zone", "meridiem", "day"]
Source = Literal["text", "subject", "earlier"]
ReadBy = Literal["built-in", "second"]
DoubtKind = Literal["words", "zone", "language", "intent", "which", "unread", "unsure"]


@dataclass(frozen=True, slots=True)
class Doubt:
    """A reason for review. One about `words` or a `zone` quotes the mail, so that its writer can settle it."""

    kind: DoubtKind
    text: str


@dataclass(frozen=True, slots=True)
class Entity:
    """A date-time expression. Offsets count code points of the message's text; `score` is its relevance.

    `person` names whose time it is, as written ("Bob is out Monday"), and is None for the sender's own.
    `cue` and `scope` are the offsets of the negation that the syntax detector found over it.
    """

    start: int
    end: int
    text: str
    role: Role
    score: float
    timex: Timex
    person: str | None = None
    cue: tuple[int, int] | None = None
    scope: tuple[int, int] | None = None
    traits: tuple[Trait, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The JSON form; `person`, `cue`, `scope` and `traits` appear only where set."""
        data = {"start": self.start, "end": self.end, "text": self.text, "role": self.role}
        data |= {"score": round(self.score, 3), "timex": self.timex.to_json()}
        data |= {name: list(given) for name in ("cue", "scope", "traits") if (given := getattr(self, name))}
        return data | ({"person": self.person} if self.person else {})


@dataclass(frozen=True, slots=True)
class Evidence:
    """Words, and the windows that they offer, rule out or name as a meeting's old time, before any is taken away.

    `source` says where the times were written: in the text, in the subject or in an earlier message.
    """

    text: str
    role: Role
    windows: tuple[Window, ...]
    source: Source = "text"
    person: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The JSON form; `person` appears only where set."""
        data = {"text": self.text, "role": self.role, "source": self.source, "windows": _dump(self.windows)}
        return data | ({"person": self.person} if self.person else {})


@dataclass(frozen=True, slots=True)
class Rival:
    """The times of a less likely reading."""

    probability: float
    available: tuple[Window, ...]
    unavailable: tuple[Window, ...]

    def to_json(self) -> dict[str, Any]:
        """The JSON form."""
        times = {"available": _dump(self.available), "unavailable": _dump(self.unavailable)}
        return {"probability": round(self.probability, 3)} | times


@dataclass(frozen=True, slots=True)
class Reading:
    """What a message does: its `acts` and, as views of them, its intent and the times that it offers and rules out.

    `previous` is the old time of a moved or cancelled meeting. `rrule` is an RFC 5545 rule for a recurring one.
    `assumed` lists what the text left to a default. `sender_zone` is the IANA zone that the sender says they are
    in, or gives all their times in. `meal` is the one that the meeting is to be, such as "lunch".
    `certainty` says how sure the decisions behind it are, and `reader` says whose those were.
    `naming` has the words by which it names a meeting. Mail in a conversation has `rivals` where it may mean
    other times.
    """

    id: str
    intent: Intent
    duration_minutes: int | None
    confidence: float
    needs_review: bool
    entities: tuple[Entity, ...]
    available: tuple[Window, ...]
    unavailable: tuple[Window, ...]
    doubts: tuple[Doubt, ...] = ()
    rrule: str | None = None
    previous: tuple[Window, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    assumed: tuple[Assumption, ...] = ()
    sender_zone: str | None = None
    meal: str | None = None
    acts: tuple[Act, ...] = ()
    certainty: float = 1.0
    reader: ReadBy = "built-in"
    naming: Naming = NAMELESS
    rivals: tuple[Rival, ...] = ()

    @property
    def review_reasons(self) -> tuple[str, ...]:
        """The doubts as sentences."""
        return tuple(doubt.text for doubt in self.doubts)

    def evidence_for(self, window: Window, role: Role) -> tuple[Evidence, ...]:
        """The words of that role behind a window."""
        return tuple(e for e in self.evidence if e.role == role and any(map(window.overlaps, e.windows)))

    def to_json(self) -> dict[str, Any]:
        """The form that `sherlock parse --json` prints."""
        return {
            "id": self.id,
            "intent": self.intent,
            "duration_minutes": self.duration_minutes,
            "confidence": round(self.confidence, 3),
            "needs_review": self.needs_review,
            "review_reasons": list(self.review_reasons),
            "review_kinds": [doubt.kind for doubt in self.doubts],
            "acts": [act.to_json() for act in self.acts],
            "entities": [entity.to_json() for entity in self.entities],
            "available": _dump(self.available),
            "unavailable": _dump(self.unavailable),
            "previous": _dump(self.previous),
            "rrule": self.rrule,
            "evidence": [evidence.to_json() for evidence in self.evidence],
            "assumed": list(self.assumed),
            "sender_zone": self.sender_zone,
            "meal": self.meal,
            "certainty": round(self.certainty, 3),
            "reader": self.reader,
            "naming": {"people": list(self.naming.people), "topic": self.naming.topic},
            "rivals": [rival.to_json() for rival in self.rivals],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        doubts = zip(data["review_kinds"], data["review_reasons"], strict=True)
        return _schema().validate_python({**data, "doubts": [Doubt(*doubt) for doubt in doubts]})


def _dump(windows: tuple[Window, ...]) -> list[dict[str, Any]]:
    return [window.to_json() for window in windows]


@cache
def _schema() -> Any:
    from pydantic import TypeAdapter  # Reading a mail doesn't wait for this import.

    return TypeAdapter(Reading)
