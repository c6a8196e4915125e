"""A user's rules in words, as they are stored."""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sherlock.reading.acts import Acts
from sherlock.scheduling.desk.rules import Fault
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.preferences import DEFAULTS, LISTS, MOST_ENTRIES, Block, Preferences, Trip, Weekly
from sherlock.scheduling.slots import week
from sherlock.scheduling.slots.week import DAY

UNDO = "If that isn't what you meant, reply “undo”."
FAULTS: dict[Fault, str] = {
    "block": "Which day and time shall I keep clear?",
    "move": "I couldn't tell the new time, so it stays. Tell me in full, as in “move the dentist to Friday at 3”.",
    "rule": "I couldn't work out the rule. Could you put it another way, such as “no meetings before 10 am”?",
    "travel": "For which dates will you be there?",
    "zone": "Which time zone will you be in? A large city nearby will do.",
    "commute": "How much travel time shall I leave before and after a meeting in person?",
    "cap": "How many meetings a day at most?",
    "unrule": "I couldn't tell what to take back, so I've changed nothing.",
    "rarer": "I can only keep rules that hold every week. Give me the dates, and I'll block them.",
    "no time": "That would leave no time for any meeting, so I've changed nothing.",
    "limits": (
        "I can't store that, so I've changed nothing. A gap or a journey can take up to 4 hours, a meeting at least 5 "
        f"minutes, and a day up to 50 meetings. Hours must end after they start, and I keep {MOST_ENTRIES} blocks."
    ),
}
_FOR_WEEK = {"work_days", "work_start", "work_end", "kept_free", "also_open"}
_ALWAYS = 2  # The hours and the length lead every list.


def listed(wishes: Preferences, zone: ZoneInfo) -> str:
    """All that is set."""
    return f"Here is what I go by:\n\n{phrases.bullets(_lines(wishes, zone))}"


def as_usual(terms: Acts) -> str:
    """The question whose yes makes a length or a place the default."""
    each = (
        f"{phrases.length(a.number)} your usual length" if a.number else f"“{a.value}” your usual place" for a in terms
    )
    return (
        f"Shall I make {phrases.listing(each)} for new meetings? If it's for one meeting, tell me again with its name."
    )


def changes(before: Preferences, after: Preferences, zone: ZoneInfo) -> list[str]:
    """The paragraphs that state a change."""
    old, new = _lines(before, zone), _lines(after, zone)
    changed = {name for name in Preferences.model_fields if getattr(before, name) != getattr(after, name)}
    added = [line for line in new if line not in old]
    dropped = [line for line in old[_ALWAYS:] if line not in new]
    lead = "Done. From now on:"
    if changed <= {"blocks", "trips"}:
        lead = "Have a good trip. I've noted:" if "trips" in changed and not dropped else "Done. I've noted:"
    paragraphs = [lead, phrases.bullets(added)] if added else []
    if dropped:
        paragraphs += ["That replaces:" if added else "Done. This no longer applies:", phrases.bullets(dropped)]
    if changed & _FOR_WEEK and (after.kept_free or after.also_open or not added):
        paragraphs.append(_bookable(after, zone))
    return paragraphs


def _bookable(wishes: Preferences, zone: ZoneInfo) -> str:
    """The week that all rules leave, with the days that are alike together."""
    open_times, alike = sorted(week.entries(week.usual(wishes)), key=lambda entry: entry.start), defaultdict(list)
    for day in range(7):
        alike[" and".join(_hours(entry, zone) or " all day" for entry in open_times if day in entry.days)].append(day)
    alike.pop("", None)
    if len(alike) == 1:
        return "".join(f"So I can book you {_days(days)}{hours}." for hours, days in alike.items())
    lines = (f"{_days(days, plural=False)}{hours}" for hours, days in alike.items())
    return f"So I can book you at these times:\n\n{phrases.bullets(lines)}"


def entries(wishes: Preferences, zone: ZoneInfo) -> list[tuple[str, Weekly | Block | Trip, str]]:
    """Each entry of the lists that mail adds to, with its field and its words."""
    return [(name, entry, _entry(name, entry, wishes, zone)) for name in LISTS for entry in getattr(wishes, name)]


def _lines(wishes: Preferences, zone: ZoneInfo) -> list[str]:
    working, cap, travel = week.working(wishes), wishes.daily_cap, wishes.travel_minutes
    optional = {
        f"A gap of {phrases.length(wishes.buffer_minutes)} between meetings": wishes.buffer_minutes,
        f"Travel time of {phrases.length(travel)} before and after a meeting in person": travel,
        f"At most {cap} meeting{'s' * (cap != 1)} a day": cap,
        f"Notice of {phrases.length(wishes.notice_minutes)}": wishes.notice_minutes not in (0, DEFAULTS.notice_minutes),
        f"Usual place: {wishes.place}": wishes.place,
        f"Video link: {wishes.video_link}": wishes.video_link,
        "You approve my first letter to each meeting's guests before it goes": wishes.approve_letters,
        "Times on offer show in your calendar as tentative holds": wishes.show_holds,
    }
    start, end = _clock(working.start, zone), _clock(working.end, zone)
    return [
        f"Working hours: {_days(working.days, plural=False)}, {start} to {end}",
        f"Usual length: {phrases.length(wishes.duration_minutes)}",
        *(line for line, given in optional.items() if given),
        *(words for _, _, words in entries(wishes, zone)),
    ]


def _entry(name: str, entry: Weekly | Block | Trip, wishes: Preferences, zone: ZoneInfo) -> str:
    if isinstance(entry, Block):
        there = wishes.zone_at(entry.start, zone)
        when = phrases.stretch(entry.window, there) + (f", {phrases.zone_name(there)}" if there != zone else "")
        return f"Kept clear: {when}" + (f" ({entry.label})" if entry.label else "")
    if isinstance(entry, Trip):
        first, last = (phrases.dates([day], zone) for day in (entry.first, entry.last))
        dates = f"on {first}" if entry.first == entry.last else f"from {first} to {last}"
        return f"Your hours are in {phrases.zone_name(ZoneInfo(entry.timezone))} {dates}"
    days = "" if len(entry.days) == 7 else f" {_days(entry.days)}"
    return f"{'No meetings' if name == 'kept_free' else 'Meetings are fine'}{days}{_hours(entry, zone)}"


def _days(days: Sequence[int], *, plural: bool = True) -> str:
    names: Iterable[str] = (calendar.day_name[day] + "s" * plural for day in days)
    if len(days) > 2 and days[-1] - days[0] == len(days) - 1:
        return f"{calendar.day_name[days[0]]} to {calendar.day_name[days[-1]]}"
    return "on " * plural + phrases.listing(names)


def _hours(entry: Weekly, zone: ZoneInfo) -> str:
    start, end = _clock(entry.start, zone), _clock(entry.end, zone)
    if entry.start and entry.end < DAY:
        return f" from {start} to {end}"
    return f" after {start}" if entry.start else f" before {end}" if entry.end < DAY else ""


def _clock(minute: int, zone: ZoneInfo) -> str:
    return phrases.clock(datetime(2001, 1, 1, tzinfo=zone) + timedelta(minutes=minute), zone)
