"""The input of composition: a time that matters to the meeting, as far as its own words tell it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facet, facets, points_back
from sherlock.reading.compose.dates import Dates
from sherlock.reading.judgement import Shade
from sherlock.reading.references import Scope
from sherlock.reading.result import Role, Source, Trait
from sherlock.windows import Windows

NEARBY = 12  # How many mentions on either side one can be linked to. The bound keeps composition linear.

THEN = t.Point("then")
THAT_DAY = t.Period("day", anchored=True)
THAT_WEEK = t.Period("week", anchored=True)
THIS_WEEK = t.Period("week", 0)
SAME_TIME = t.Point("same time")
ANY_DAY = t.Point("any day")
BETWEEN = t.Range(THEN, THEN)
ALL_DAY = t.DayPart("all day")

# What an act means by itself: a bare yes, another person's picks, or whatever was put.
Answer = Literal["yes", "like", "put"]


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    """Words with a role. `written` is their grammar tree; `days`, `time`, `zone` and `moment` are its facets.

    One with a `scope` names no time and stands for options; `places` choose among them, or among a day's.
    Those of one list ("Monday, Tuesday or Friday") share a
    `group`. A `habitual` time of day holds on every day in view. A mention that is `back` tells when someone returns,
    and one that `leaves` when they go.
    """

    start: int
    end: int
    text: str
    role: Role
    written: t.Node = THEN
    days: t.Node | None = None
    time: t.Node | None = None
    zone: t.Node | None = None
    moment: t.Node | None = None
    scope: Scope | Answer | None = None
    places: tuple[int, ...] = ()
    shade: Shade = "plain"
    traits: tuple[Trait, ...] = ()
    source: Source = "text"
    sentence: int = -1
    group: int = -1
    habitual: bool = False
    back: bool = False
    leaves: bool = False

    @classmethod
    def of(cls, start: int, end: int, text: str, role: Role, tree: t.Node, **fields: Any) -> Self:
        """The mention that a tree makes."""
        return cls(start, end, text, role, tree, group=start, **_split(tree), **fields)

    def meaning(self, tree: t.Node) -> Self:
        """The same words with the facets of another tree."""
        return replace(self, **_split(tree))

    @property
    def whole(self) -> t.Node:
        """The facets as one tree."""
        return t.combine(self.days, self.moment, self.time, self.zone)

    @property
    def rank(self) -> int:
        """1 for a second choice, or else 0."""
        return int(self.shade == "fallback")

    @property
    def dated(self) -> bool:
        """Whether it has days of its own, which it can lend."""
        return self.days is not None or self.scope in _ONE_OPTION or (self.moment is not None and not self.shifts)

    @property
    def dayless(self) -> bool:
        """Whether it is a time of day in want of a day."""
        return self.time is not None and self.days is None and self.moment is None

    @property
    def timeless(self) -> bool:
        """Whether it names days and no time of day."""
        return self.days is not None and self.time is None and self.moment is None

    @property
    def one_day(self) -> bool:
        """Whether it names a single day, and no period."""
        return self.days is None or facet(self.days) == "day"

    @property
    def clocked(self) -> bool:
        """Whether it holds a clock time, as opposed to none or a part of the day."""
        return bool(self.moment or self.scope or (self.time and clocks(self.time)))

    @property
    def shifts(self) -> bool:
        """Whether it lies some hours or minutes from another time: "an hour later", "half past"."""
        return isinstance(self.moment, t.Offset) and (self.moment.base == THEN or self.moment.from_hour)

    @property
    def points_back(self) -> bool:
        """Whether it needs a time named before: "that week", "the same time"."""
        return any(points_back(part) for part in (self.days, self.time, self.moment) if part)

    @property
    def bounds(self) -> list[t.Bound]:
        """The "after", "until" and the like among its facets."""
        return [part for part in t.parts_of(self.whole) if isinstance(part, t.Bound)]

    @property
    def day_bounds(self) -> list[t.Bound]:
        """Those of its bounds that are not merely on the time of day."""
        return [bound for bound in self.bounds if facet(bound) != "time"]

    @property
    def recurs(self) -> bool:
        """Whether its days come round: "Fridays"."""
        return self.days is not None and any(isinstance(part, t.Every) for part in t.parts_of(self.days))

    @property
    def in_named_week(self) -> bool:
        """Whether it names days within a week that it also names: "Monday to Wednesday next week"."""
        parts = t.parts_of(self.days) if self.days else ()
        weeks = [part for part in parts if isinstance(part, t.Period | t.Around | t.Nth) and part.unit == "week"]
        return 0 < len(weeks) < len(parts) and ANY_DAY not in parts

    @property
    def says_the_week(self) -> bool:
        """Whether it says "all week" or "early in the week", which need not be this one."""
        shares = (part.of for part in t.parts_of(self.days or THEN) if isinstance(part, t.Part))
        return THIS_WEEK in (self.days, *shares) and "this" not in self.text.lower()

    @property
    def keeps_hours(self) -> bool:
        """Whether it says "the same hours". In a conversation, someone's hours stand until they give others."""
        return self.time == SAME_TIME and "hours" in self.text.lower()

    @property
    def time_first(self) -> bool:
        """Whether its own words give the time before the day: "3pm on Monday"."""
        found = facets(self.written)
        days = found.day or found.period
        return bool(found.time and days and t.parts_of(found.time)[0].span < t.parts_of(days)[0].span)


@dataclass(frozen=True, slots=True, eq=False)
class Known(Mention):
    """A time from outside the mail's relevant words, already worked out: an option, the booking, the subject's.

    `starts` is its start on each clock that the writer may have seen it on, their own first.
    """

    dates: Dates = ()
    windows: Windows = ()
    starts: tuple[datetime, ...] = ()


_ONE_OPTION = ("places", "middle", "earliest", "latest", "that")


def clocks(tree: t.Node) -> list[t.Clock]:
    """The clock times in a tree."""
    return [node for node in t.walk(tree) if isinstance(node, t.Clock)]


def _split(tree: t.Node) -> dict[str, Any]:
    found = facets(tree)
    days = t.combine(found.period, found.day) if found.period or found.day else None
    habitual = any(isinstance(part, t.DayPart) and part.habitual for part in t.parts_of(tree))
    time = None if days and found.time == ALL_DAY else found.time
    return {"days": days, "time": time, "zone": found.zone, "moment": found.moment, "habitual": habitual}
