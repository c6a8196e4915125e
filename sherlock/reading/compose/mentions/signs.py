"""Times at which the model says that free time begins or ends: "class lets out at 2:45"."""

from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.reading.compose.mention import ANY_DAY, Mention
from sherlock.reading.compose.mentions.absences import is_late


def as_judged(said: Mention, read: Mention) -> Mention:
    """The stretch on one side of what was `said`, where the model takes that for an edge and `read` is not it yet."""
    opens, closes = "opens" in said.traits, "closes" in said.traits
    if opens == closes or said.role == "previous":
        return read
    offered = said.role == "available"
    onwards = opens == offered
    days, time = _point(said.days or said.moment), _point(said.time)
    if isinstance(time, t.Range) and not offered:
        time = time.start if onwards else time.end
    if closes and isinstance(time, t.Clock) and not time.settled and time.hour in (7, 8):
        time, read = replace(time, hour=time.hour + 12, settled=True), said  # No day is over by 8 in the morning.
    # Hours that are offered on one day open no other days, unless someone is back then.
    daily = days in (None, ANY_DAY) or said.recurs or not said.one_day
    daily = bool(time) and (daily or (offered and onwards and not (read.back or is_late(said))))
    bounds = read.bounds if daily or said.bounds else read.day_bounds
    if {bound.opens for bound in bounds} == {onwards} or (read.back and said.one_day and opens and not offered):
        return read
    if isinstance(time, t.Range) or not (days or time) or (said.recurs and not time):
        return read
    if time and daily:
        return replace(said, time=_side(time, said, onwards=onwards))
    if time and offered:  # A stretch from an hour on one day can narrow no other offer, so its other side is ruled out.
        said, onwards, offered = replace(said, role="unavailable"), not onwards, False
    stretch = said.meaning(t.combine(_side(t.combine(days, time), said, onwards=onwards), said.zone))
    return replace(stretch, back=onwards and offered, leaves=onwards and not offered)


def _side(point: t.Node, said: Mention, *, onwards: bool) -> t.Bound:
    """A day or a part of one belongs to the stretch that it ends, and a clock time doesn't."""
    return t.Bound("from" if onwards else "before" if said.clocked else "through", point)


def _point(node: t.Node | None) -> t.Node | None:
    return node.point if isinstance(node, t.Bound) else node
