"""What a person's mails come to, once each later word has replaced the earlier ones that it contradicts."""

from dataclasses import dataclass, replace
from datetime import datetime

from sherlock.scheduling.meeting import Person
from sherlock.windows import Windows, intersect, lasting, lifted, offers, subtract, union, whole_days_only

MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class Position:
    """`available` is empty for someone who has offered no time. `picks` are starts that they have agreed to."""

    available: Windows = ()
    unavailable: Windows = ()
    picks: frozenset[datetime] = frozenset()


def position_of(person: Person, minutes: int, *, soft: bool = True) -> Position:
    """Fold a person's statements in the order they were written. With `soft` off, mere choices are left out."""
    offered: Windows = ()
    chosen: Windows = ()
    refused: Windows = ()
    picks: set[datetime] = set()
    for statement in sorted(person.statements, key=lambda statement: statement.sent):
        available = lasting(statement.available, minutes)
        days = _named_days(available, statement.unavailable)
        limits = (days and _is_daily(offered)) or (_is_daily(available) and not any(w.exact for w in offered))
        if person.role != "organizer" and limits and (both := intersect(available, offered)):
            # "Afternoons only" holds for "Tuesday is best", whichever comes first.
            available, statement = both, replace(statement, adds=statement.adds and bool(days))
        if available and statement.lifts:
            refused = lifted(refused, days or available) if refused else ()
        refused = union(refused, statement.unavailable)
        if available and statement.soft:
            chosen = union(chosen if statement.adds else (), available)
        elif available:
            offered, chosen = union((*offered, *chosen) if statement.adds else (), available), ()
        if available:
            picks = {*(picks if statement.adds else ()), *statement.picks}
        offered, chosen = subtract(offered, refused), subtract(chosen, refused)
    available = (chosen if soft else ()) or offered
    picks = {start for start in picks if offers(available, start, start)}
    starts = [window.start for window in available if window.exact]
    agreed = person.role == "organizer" or not _is_an_hour(starts)
    return Position(available, refused, frozenset(picks.union(starts if agreed else ())))


def _is_an_hour(starts: list[datetime]) -> bool:
    """Whether they are one hour of day after day, which says when someone tends to be free and agrees to no date."""
    daily = len(starts) > MOST_NAMED and (starts[MOST_NAMED] - starts[0]).days < 7
    return daily and len({start.time() for start in starts}) == 1


def _named_days(available: Windows, refused: Windows) -> Windows:
    """The days of an offer that names no hours, with the refused options that were cut out of them. Else none."""
    options = [replace(window, exact=False, rank=0) for window in refused if window.exact]
    days = tuple(day for day in union(available, options) if any(map(day.overlaps, available)))
    return available if whole_days_only(available) else days if whole_days_only(days) else ()


def _is_daily(offered: Windows) -> bool:
    """Whether an offer is of some hours on each of several days."""
    days = {window.start.date() for window in offered}
    return len(days) > 2 and not any(window.exact or whole_days_only((window,)) for window in offered)
