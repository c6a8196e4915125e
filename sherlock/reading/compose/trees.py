"""The second step: build, for each mention, a tree that says how its windows are to be worked out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sherlock.grammar import tree as t
from sherlock.grammar.facets import floating_day, points_back
from sherlock.reading.compose.links.link import Link, Relation
from sherlock.reading.compose.mention import BETWEEN, SAME_TIME, THAT_DAY, THAT_WEEK, THEN, Mention

Mentions = tuple[Mention, ...]
Links = tuple[Link, ...]

_PLACES: tuple[Relation, ...] = (
    "among",
    "among all",
    "after start",
    "from end",
    "past",
    "near",
    "in week",
    "later in week",
    "nearest",
)


@dataclass(frozen=True, slots=True)
class Stated:
    """Days that their own words settle, counted from the `anchor` if they point back."""

    days: t.Node
    anchor: Mentions = ()


@dataclass(frozen=True, slots=True)
class Floating:
    """Days that hang on one bare weekday or date, `day`, which falls in the first of its `places` that fits."""

    days: t.Node
    day: t.Node
    places: Links


@dataclass(frozen=True, slots=True)
class Borrowed:
    """The days of the first of the `hosts` that has any."""

    hosts: Links


@dataclass(frozen=True, slots=True)
class Chosen:
    """The days and hours of the options that the mention's scope picks."""


@dataclass(frozen=True, slots=True)
class Clocked:
    """A time of day in a zone. In the `evening` a bare hour is pm."""

    time: t.Node
    zone: t.Node | None = None
    evening: bool = False


@dataclass(frozen=True, slots=True)
class Carried:
    """The times of day of the `anchor`, moved by some `minutes`, which may count `from_hour`."""

    anchor: Mentions
    minutes: int = 0
    from_hour: bool = False


@dataclass(frozen=True, slots=True)
class Beside:
    """What is left of the day on one side of the `anchor`'s hours, or between them."""

    anchor: Mentions
    side: Literal["before", "after", "between"]


@dataclass(frozen=True, slots=True)
class Absence:
    """The stretch from one mention, or from now, up to another."""

    left: Mention | None
    back: Mention


@dataclass(frozen=True, slots=True)
class Tree:
    """A mention's `days` and `hours`, which an `absence` may stretch, and what it does to other mentions.

    With no `hours` the days are whole, unless a frame gives them some or it has `lent_hours`, such as a meal's. It
    becomes those of the `options` that it names. `frames` are links to the offers that it may narrow.
    """

    mention: Mention
    days: Stated | Floating | Borrowed | Chosen | None
    hours: Clocked | Carried | Beside | None = None
    lent_hours: Links = ()
    absence: Absence | None = None
    options: Mentions = ()
    frames: Links = ()
    replaces: Mentions = ()
    outranks: Mentions = ()
    limits: Mentions = ()
    excepts: Mentions = ()


class _Links:
    """One mention's links."""

    def __init__(self, links: Sequence[Link]) -> None:
        self._links = links

    def of(self, *relations: Relation) -> Links:
        return tuple(link for link in self._links if link.relation in relations)

    def targets(self, relation: Relation) -> Mentions:
        return tuple(target for link in self._links if link.relation == relation for target in link.targets)


def build(mentions: Sequence[Mention], links: Sequence[Link]) -> tuple[Tree, ...]:
    """The mentions' trees, in order. Neither words nor the calendar are looked at."""
    own: dict[Mention, list[Link]] = defaultdict(list)
    for link in links:
        own[link.mention].append(link)
    return tuple(_tree(mention, _Links(own[mention])) for mention in mentions)


def _tree(mention: Mention, links: _Links) -> Tree:
    if mention.scope:
        return Tree(mention, Chosen())
    hours = _hours(mention, links)
    return Tree(
        mention,
        _days(mention, links, hours),
        hours,
        lent_hours=links.of("hours"),
        absence=_absence(mention, links),
        options=links.targets("names"),
        frames=links.of("narrows", "cuts"),
        replaces=links.targets("replaces"),
        outranks=links.targets("outranks"),
        limits=links.targets("limits"),
        excepts=links.targets("excepts"),
    )


def _days(
    mention: Mention, links: _Links, hours: Clocked | Carried | Beside | None
) -> Stated | Floating | Borrowed | None:
    anchor, days = links.of("anchor"), mention.days
    if isinstance(hours, Beside) or (isinstance(hours, Carried) and days in (None, THEN)):
        same = hours == Carried(links.targets("anchor"))  # "Make it Friday. Same time."
        hosts = tuple(link for link in links.of("on") if link.targets and (not link.guess or same))
        return Borrowed((*hosts, *anchor))
    if hosts := links.of("on", "every day", "today"):
        return Borrowed(hosts)
    if mention.moment and not mention.shifts:
        days = t.combine(mention.days, mention.moment, mention.time, _zone(mention, links))
    if days is None:
        return None
    if (day := floating_day(mention.days or days)) and not (anchor and mention.says_the_week):
        return Floating(days, day, links.of(*_PLACES))
    if anchor and not points_back(days) and (mention.says_the_week or not mention.points_back):
        days = _in_that_week(days)
    return Stated(days, links.targets("anchor"))


def _in_that_week(days: t.Node) -> t.Node:
    if isinstance(days, t.All):  # "Early in the week, Monday to Wednesday" spells its share out.
        return t.combine(THAT_WEEK, *(part for part in days.parts if not isinstance(part, t.Part)))
    return t.Part(days.share, THAT_WEEK) if isinstance(days, t.Part) and days.share != "rest" else THAT_WEEK


def _hours(mention: Mention, links: _Links) -> Clocked | Carried | Beside | None:
    anchor, time = links.targets("anchor"), mention.time
    timed = tuple(other for other in anchor if other.time or other.clocked)
    if isinstance(shift := mention.moment, t.Offset) and mention.shifts:
        return Carried(anchor, shift.sign * (shift.length.minutes or 0), shift.from_hour)
    if mention.moment:
        return None
    if time and SAME_TIME in t.parts_of(time):
        others = [part for part in t.parts_of(time) if part != SAME_TIME]
        if not any(isinstance(part, t.Clock | t.Range) for part in others) and (timed or not others):
            return Carried(timed)
        time = t.combine(*others)
    if time:
        return Clocked(time, _zone(mention, links), bool(links.of("evening")))
    if mention.days == BETWEEN and len(anchor) > 1 and anchor[-1].dayless:
        return Beside(anchor, "between")
    if kept := links.targets("same time") or (timed if mention.days == THEN else ()):
        return Carried(kept)
    bound = next((bound for bound in mention.bounds if bound.point == THEN), None)
    own_day = any(isinstance(part, t.Weekday) for part in t.parts_of(mention.whole))
    if (
        bound
        and timed
        and mention.days
        and not own_day
        and (THAT_DAY in t.parts_of(mention.days) or timed[0].source == "text")
    ):
        return Beside(timed, "after" if bound.opens else "before")
    return None


def _zone(mention: Mention, links: _Links) -> t.Node | None:
    return next((target.zone for target in links.targets("zone")), mention.zone)


def _absence(mention: Mention, links: _Links) -> Absence | None:
    if back := links.targets("until"):
        return Absence(mention, back[0])
    return Absence(next(iter(links.targets("since")), None), mention) if links.of("since") else None
