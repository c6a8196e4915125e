"""What a mail does in its conversation. `data/turns/README.md` defines each kind."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from sherlock.windows import Windows

Kind = Literal[
    "request", "book", "accept", "proxy", "second", "reject", "times", "also", "tentative", "decline",
    "move", "suggest", "cancel", "once", "keep", "length", "place", "repeat", "people", "absent", "zone",
    "details", "question", "nudge", "link", "stop", "auto",
    "agenda", "free", "help", "block", "rule", "buffer", "commute", "cap", "approval", "holds", "rules", "unrule",
    "travel", "every",
]  # fmt: skip
Change = Literal["add", "drop", "optional", "need", "aide", "sub"]

LIKELY = 0.5
AGREEING: tuple[Kind, ...] = ("accept", "second", "proxy")
ONE_OFF = "FREQ=DAILY;COUNT=1"  # The rhythm of a meeting that is not to repeat.


@dataclass(frozen=True, slots=True)
class Act:
    """One thing that a mail does, with the `words` that do it and the `probability` that they mean it.

    `person` is the address of whom the act is about or, if nobody has it, the name as written; it is empty for the
    writer. A `quoted` act stands in mail that the writer quotes, and is then the act of `person`.

    The other fields are the act's details. `available`, `unavailable` and `previous` are its times. `number` is its
    minutes or count, and `value` its place, IANA zone, RFC 5545 rule, topic or `Change` of people.
    """

    kind: Kind
    probability: float = 1.0
    words: str = ""
    person: str = ""
    available: Windows = ()
    unavailable: Windows = ()
    previous: Windows = ()
    number: int | None = None
    value: str = ""
    quoted: bool = False

    def to_json(self) -> dict[str, Any]:
        """The JSON form; a detail appears only where it is set."""
        given = {field.name: value for field in fields(self) if (value := getattr(self, field.name))}
        times = {name: [window.to_json() for window in given[name]] for name in _TIMES if name in given}
        return given | times | {"probability": round(self.probability, 3), "words": self.words}


class Acts(tuple[Act, ...]):
    """Acts, to be looked up by kind."""

    __slots__ = ()

    def of(self, *kinds: Kind) -> "Acts":
        """Those of any of these kinds."""
        return Acts(act for act in self if act.kind in kinds)

    def but(self, *kinds: Kind) -> "Acts":
        """Those of any other kind."""
        return Acts(act for act in self if act.kind not in kinds)

    def chance(self, *kinds: Kind) -> float:
        """The probability of the likeliest of these kinds."""
        return max((act.probability for act in self.of(*kinds)), default=0.0)


_TIMES = ("available", "unavailable", "previous")
