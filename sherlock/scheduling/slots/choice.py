"""Choosing times, and saying why one won't do."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, timedelta

import numpy as np

from sherlock.scheduling.meeting import Person
from sherlock.scheduling.preferences import Preferences
from sherlock.scheduling.recurrence import occurrences
from sherlock.scheduling.slots.hours import Mask, Seconds, Spans
from sherlock.scheduling.slots.rules import Rule, Situation
from sherlock.windows import Window

OPTIONS = 3
HOUR, DAY = 3600, 86400

_EVERY_OCCURRENCE = ("ruled_out", "calendar", "other_meeting")
_SAME_DAY = 10 * HOUR  # A guest may not even have read the offer by then.
_WEEK_OF_WAITING = 4  # As bad as a start two hours outside one person's day.
_SLIGHT_RISK, _REAL_RISK = 0.02, 0.25  # A real one is avoided even if that puts two options on one day.
_DAYTIME = Preferences(work_days=tuple(range(7)), work_start=time(10), work_end=time(17))


def binding(situation: Situation) -> list[Rule]:
    """The rules that no booking may break."""
    return [rule for rule in situation.rules if rule.person.needed]


def beyond_request(situation: Situation, rules: Iterable[Rule]) -> list[Rule]:
    """Those rules, without the times that the organizer asked for."""
    return [rule for rule in rules if rule.cause != "not_offered" or rule.person is not situation.meeting.organizer]


def at_asked_hours(situation: Situation) -> list[Rule]:
    """The rule of the organizer's "mornings next week" that goes along to any other days, if they gave such hours."""
    organizer = situation.meeting.organizer
    zone = situation.meeting.zone(organizer)
    asked = [w.in_zone(zone) for w in situation.positions[organizer.email].available if not w.exact]
    if len({w.start.date() for w in asked}) < 2 or any(w.end - w.start >= timedelta(1) for w in asked):
        return []
    first, last = situation.sought.start.date(), situation.sought.end.date()
    hours = Spans.of(
        Window(start := datetime.combine(first + timedelta(days), clock, zone), start + length)
        for clock, length in {(w.start.time(), w.end - w.start) for w in asked}
        for days in range(-1, (last - first).days + 2)
    )
    return [Rule(organizer, "not_offered", lambda starts: hours.hold(starts, situation.seconds))]


def objections(situation: Situation, start: datetime, rules: Sequence[Rule] | None = None) -> list[Rule]:
    """The rules that a start breaks; by default, of the binding ones."""
    meeting = situation.meeting
    series = occurrences(meeting.slot(start), meeting.rrule, meeting.zone(meeting.organizer))
    starts = np.array([window.start.timestamp() for window in series])
    return [
        rule
        for rule in (binding(situation) if rules is None else rules)
        if not rule.allows(starts if rule.cause in _EVERY_OCCURRENCE else starts[:1]).all()
    ]


def best(
    situation: Situation,
    rules: Sequence[Rule] | None = None,
    among: Iterable[datetime] | None = None,
    count: int = OPTIONS,
) -> list[datetime]:
    """The best starts that break no rule, listed by date.

    Times that the fewest other meetings hold come first, then stated preference, then the optional people, then
    decent hours for everyone, then those that suit every rival reading, then distance from times that were turned
    down, then the soonest. They fall on different days where that can be, and on different times of day where
    nothing else tells them apart.
    """
    rules = binding(situation) if rules is None else rules
    starts = situation.starts if among is None else np.array(sorted(start.timestamp() for start in among))
    starts = _allowed(starts, rules)
    absent = _broken(starts, [rule for rule in situation.rules if not rule.person.needed])
    merits = [_preference(situation, starts), absent]
    if old := situation.meeting.booked:  # Unless someone says otherwise, to move a meeting is to put it off.
        merits.append((starts < old.end.timestamp() + 2 * HOUR).astype(np.float64))
    merits.append((starts < situation.now.timestamp() + _SAME_DAY).astype(np.float64))
    risk = _risk(situation, starts)
    merits += [_discomfort(situation, starts, starts - starts[:1]), np.ceil(np.log2(1 + risk / _SLIGHT_RISK))]
    merits.append(_near_refused(situation, starts))
    if situation.meeting.rrule and len(starts):  # A series should begin in the first week that it can.
        merits.append((starts - starts[0]) // (6 * DAY))
    avoided = 2 * situation.held.count(starts, situation.seconds) + (risk >= _REAL_RISK)
    return _spread(situation, starts, merits, rules, count, avoided)


def nearest(situation: Situation) -> list[datetime]:
    """Alternatives where nothing fits: free times that go against the fewest offers and lie nearest to them."""
    firm = [rule for rule in binding(situation) if rule.cause != "not_offered"]
    offers = [rule for rule in binding(situation) if rule.cause == "not_offered"]
    if not len(_allowed(situation.starts, firm)):  # Working hours on far sides of the world never meet.
        firm = [rule for rule in firm if rule.cause != "hours"]
    starts = _allowed(situation.starts, firm)
    away = np.zeros(len(starts))
    for rule in offers:
        away += Spans.of(situation.positions[rule.person.email].available).distance(starts, situation.seconds)
    guests = [rule for rule in offers if rule.person.role != "organizer"]
    wait = away if offers else starts - situation.now.timestamp()
    merits = [_broken(starts, guests), _discomfort(situation, starts, wait), _sudden(situation, starts, offers)]
    return _spread(situation, starts, [*merits, away // DAY, np.minimum(away // HOUR, 4)], firm, OPTIONS)


def blockers(situation: Situation) -> list[Rule]:
    """A smallest set of rules that leaves no time between them: without any one of them, something would fit."""
    rules = binding(situation)
    against = [~rule.allows(situation.starts) for rule in rules]
    count = np.sum(against, axis=0)
    if not count.all():  # A first meeting would fit, so the series is at fault.
        return objections(situation, _moment(situation.starts[count.argmin()]))
    guilty = []
    for rule, refused in zip(reversed(rules), reversed(against), strict=True):
        if (count - refused).all():
            count -= refused
        else:
            guilty.append(rule)
    return guilty[::-1]


def _allowed(starts: Seconds, rules: Iterable[Rule]) -> Seconds:
    for rule in rules:
        starts = starts[rule.allows(starts)]
    return starts


def _broken(starts: Seconds, rules: Iterable[Rule]) -> Seconds:
    """For each start, how many people have a rule against it."""
    against: dict[str, Mask] = {}
    for rule in rules:
        against[rule.person.email] = ~rule.allows(starts) | against.get(rule.person.email, False)
    return sum((mask.astype(np.float64) for mask in against.values()), np.zeros(len(starts)))


def _preference(situation: Situation, starts: Seconds) -> Seconds:
    """The sum of the ranks that people gave to each start."""
    total = np.zeros(len(starts))
    for person in situation.people:
        offered = situation.positions[person.email].available
        for rank in range(max((window.rank for window in offered), default=0)):
            total += ~situation.offer_rule(person, tuple(w for w in offered if w.rank <= rank)).allows(starts)
    return total


def _risk(situation: Situation, starts: Seconds) -> Seconds:
    """The chance that someone's last word, read another way, is against each start."""
    total = np.zeros(len(starts))
    for person in situation.people:
        for rival in (rival for said in person.statements[-1:] for rival in said.rivals):
            suits = Spans.of(rival.unavailable).miss(starts, situation.seconds)
            if rival.available:
                suits &= situation.offer_rule(person, rival.available).allows(starts)
            total += rival.probability * ~suits
    return total


def _discomfort(situation: Situation, starts: Seconds, wait: Seconds) -> Seconds:
    """Grows with the square of the hours by which a start falls outside each person's day, and with the wait."""
    total = np.zeros(len(starts))
    kinds: dict[object, Person] = {
        (situation.meeting.zone(person), situation.free_busy_of(person).preferences): person
        for person in situation.meeting.present
        if not person.declined
    }
    for person in kinds.values():
        usual = situation.hours(person).distance(starts, situation.seconds)
        daytime = situation.hours(person, _DAYTIME).distance(starts, situation.seconds)
        total += np.ceil(np.minimum(usual, daytime + 3 * HOUR) / HOUR) ** 2
    return total + _WEEK_OF_WAITING * (wait // (7 * DAY))


def _sudden(situation: Situation, starts: Seconds, offers: Sequence[Rule]) -> Seconds:
    """The next few hours are no alternative to another day."""
    soon = situation.starts[situation.starts < situation.now.timestamp() + 12 * HOUR]
    wanted = any(rule.allows(soon).any() for rule in offers)
    return (np.isin(starts, soon) & (not wanted)).astype(np.float64)


def _near_refused(situation: Situation, starts: Seconds) -> Seconds:
    """Whoever can't do 10:00 is unlikely to manage 10:30, and likelier to manage another day."""
    said = [statement for person in situation.people for statement in person.statements]
    refused = Spans.of(window for statement in said for window in statement.unavailable if window.exact)
    near = [~refused.miss(starts - reach, situation.seconds + 2 * reach) for reach in (2 * HOUR, 10 * HOUR)]
    return np.sum(near, axis=0, dtype=np.float64)


def _spread(
    situation: Situation,
    starts: Seconds,
    merits: list[Seconds],
    rules: Sequence[Rule],
    count: int,
    avoided: Seconds | float = 0,
) -> list[datetime]:
    """Take the best start that is left, again and again. Lower merits are better, and the first counts most."""
    meeting = situation.meeting
    zone = meeting.zone(meeting.organizer)
    local = starts + (zone.utcoffset(situation.now.astimezone(zone)) or timedelta()).total_seconds()
    day, clock = local // DAY, local % DAY
    named = np.isin(starts, [s.timestamp() for position in situation.positions.values() for s in position.picks])
    left = np.ones(len(starts), bool)
    same_day, same_clock = ~left, ~left
    chosen: list[int] = []
    while len(chosen) < count and left.any():
        for index in np.lexsort(
            [starts, local % 1800 > 0, same_clock, day, ~named, *reversed(merits), same_day & ~named, avoided * ~named]
        ):
            if left[index]:
                left[index] = False
                if not meeting.rrule or not objections(situation, _moment(starts[index]), rules):
                    chosen.append(index)
                    left &= named | (np.abs(starts - starts[index]) >= situation.seconds)
                    left &= ~_same_series(situation, starts, starts[index])
                    same_day = same_day | (day == day[index])
                    same_clock = same_clock | (np.abs(clock - clock[index]) < 2 * HOUR)
                    break
    return [_moment(starts[index]) for index in sorted(chosen)]


def _same_series(situation: Situation, starts: Seconds, chosen: float) -> Mask:
    """The starts that would only begin the chosen series later."""
    meeting = situation.meeting
    zone = meeting.zone(meeting.organizer)
    repeats = occurrences(meeting.slot(_moment(chosen)), meeting.rrule, zone)
    later_weeks = (starts > chosen + 6.5 * DAY) & bool(meeting.rrule)
    return later_weeks | np.isin(starts, [window.start.timestamp() for window in repeats])


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
