"""What a time expression means, as a tree of frozen values. A field that is `None` was not stated."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Relation = Literal["after", "from", "since", "before", "until", "through", "by"]
Which = Literal["this", "next", "last"]
UNPLACED = (0, 0)
MINUTES = {"second": 1 / 60, "minute": 1, "hour": 60}
DAYS = {"day": 1, "workday": 1, "night": 1, "week": 7, "weekend": 7, "fortnight": 14}
MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200, "millennium": 12000}


@dataclass(frozen=True)
class Node:
    """Any part of a tree. `span` orders its words in the text and plays no part in equality."""

    span: tuple[int, int] = field(default=UNPLACED, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Clock(Node):
    """A time of day. `hour` is on the 24-hour clock if `settled`; otherwise am or pm is left to assume.

    A `bare` clock is only a number, which need not be a time at all.
    """

    hour: int
    minute: int = 0
    settled: bool = False
    bare: bool = False
    about: bool = False


@dataclass(frozen=True)
class DayPart(Node):
    """A named part of the day. A `habitual` one ("mornings") holds on every day in view."""

    name: str
    habitual: bool = False


@dataclass(frozen=True)
class Zone(Node):
    """A time zone as written, in lower case: "est", "new york", "utc+5:30", "my" or "your"."""

    name: str


@dataclass(frozen=True)
class Echo(Node):
    """The same time told again for another zone: the bracket in "3pm ET (noon PT)"."""

    time: Node
    zone: Zone


@dataclass(frozen=True)
class Weekday(Node):
    """A day of the week; Monday is 0."""

    day: int
    which: Which | None = None


@dataclass(frozen=True)
class Date(Node):
    """A day of a month. With `either_order` ("3/4") the locale decides whether day and month swap."""

    day: int
    month: int | None = None
    year: int | None = None
    either_order: bool = False


@dataclass(frozen=True)
class Named(Node):
    """A month ("3"), season or holiday: something that comes once a year."""

    unit: Literal["month", "season", "holiday"]
    name: str
    which: Which | None = None


@dataclass(frozen=True)
class Year(Node):
    """A year, or the decade or century that starts with it."""

    year: int
    unit: str = "year"


@dataclass(frozen=True)
class Period(Node):
    """The calendar unit `offset` units from today's or, if `anchored`, from a time named earlier.

    Tomorrow is `Period("day", 1)` and "that week" is `Period("week", 0, anchored=True)`. Where no earlier time
    is named, an anchored one may have another offset from today: "day after" is `otherwise` the day after tomorrow.
    """

    unit: str
    offset: int = 0
    anchored: bool = False
    otherwise: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Point(Node):
    """A time that only its context gives: the present, "then", the "same time" of day, or "any day"."""

    name: Literal["now", "then", "same time", "this time", "any day", "past", "future"]


@dataclass(frozen=True)
class Duration(Node):
    """A length of time, `plus` a smaller one. A `vague` amount ("a few") is assumed; `mod` is TIMEX3's."""

    amount: float
    unit: str
    vague: bool = False
    plus: "Duration | None" = None
    mod: str | None = None

    @property
    def minutes(self) -> int | None:
        """The length in minutes, or None where it is counted in days or more."""
        if self.unit not in MINUTES:
            return None
        return round(self.amount * MINUTES[self.unit]) + ((self.plus and self.plus.minutes) or 0)


@dataclass(frozen=True)
class Offset(Node):
    """The time that lies `length` after (`sign` 1) or before (-1) `base`, or from the start of its hour."""

    length: Duration
    sign: int
    base: Node
    from_hour: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Stretch(Node):
    """The `length` of time that follows (`sign` 1) or leads up to (-1) today."""

    length: Duration
    sign: int


@dataclass(frozen=True)
class Part(Node):
    """A vague share of a period."""

    share: Literal["early", "mid", "late", "rest", "later", "earlier", "first half", "second half"]
    of: Node


@dataclass(frozen=True)
class Nth(Node):
    """`count` units from the `index`th (or up to the last, -1) in a period, by default the year."""

    index: int
    unit: str | Weekday
    of: Node | None = None
    count: int = 1


@dataclass(frozen=True)
class Around(Node):
    """The week or weekend that a day falls in."""

    unit: str
    day: Node


@dataclass(frozen=True)
class Every(Node):
    """A recurrence each `interval` units, on the weekdays given; `index` picks one of them in a month.

    `parity` is 1 where it falls in the weeks with odd numbers, and 0 in those with even ones.
    """

    unit: str
    interval: int = 1
    weekdays: tuple[int, ...] = ()
    index: int | None = None
    parity: int | None = None


@dataclass(frozen=True)
class Range(Node):
    """From one time to another. A closing day is included; a closing clock time is not."""

    start: Node
    end: Node


@dataclass(frozen=True)
class Bound(Node):
    """Everything on one side of a time."""

    relation: Relation
    point: Node

    @property
    def opens(self) -> bool:
        """Whether the point is the start."""
        return self.relation in ("after", "from", "since")


@dataclass(frozen=True)
class All(Node):
    """The times that meet every part."""

    parts: tuple[Node, ...]


@dataclass(frozen=True)
class AnyOf(Node):
    """The times that meet some part."""

    parts: tuple[Node, ...]


def parts_of(tree: Node) -> tuple[Node, ...]:
    """The conditions that a tree sets side by side."""
    return tree.parts if isinstance(tree, All) else (tree,)


def combine(*trees: Node | None) -> Node:
    """One tree that meets all those given, such as a day with a time from another sentence."""
    parts = tuple(part for tree in trees if tree is not None for part in parts_of(tree))
    return parts[0] if len(parts) == 1 else All(parts)


def walk(tree: Node) -> Iterator[Node]:
    """A tree's nodes, each before its children."""
    yield tree
    for value in tree.parts if isinstance(tree, All | AnyOf) else vars(tree).values():
        if isinstance(value, Node):
            yield from walk(value)
