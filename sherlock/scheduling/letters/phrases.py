"""Times, people and reasons, as a person would write them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sherlock.grammar.zones import ABBREVIATIONS
from sherlock.reading import places
from sherlock.reading.acts import Act
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.recurrence import in_words, rule_from
from sherlock.scheduling.slots.rules import Rule
from sherlock.windows import Window

MOST_ZONES = 3
_MANNERS = {
    **dict.fromkeys(("phone", "telephone", "phone call", "by phone"), "by phone"),
    **dict.fromkeys(("video", "video call", "online", "virtual"), "online"),
    **dict.fromkeys(("in person", "face to face"), "in person"),
}

_REASONS = {
    "past": "that time has passed",
    "old_time": "it is the time being moved from",
    "notice": "it is too short notice for {who}",
    "hours": "it is outside {whose} working hours",
    "holiday": "it is a public holiday for {who}",
    "not_offered": "it is outside the times that {who} gave",
    "ruled_out": "{who} ruled it out",
    "calendar": "{whose} calendar is busy",
    "cap": "that day is full for {who}",
    "other_meeting": "{whose} calendar is busy",
}


def listing(words: Iterable[str], last: str = "and") -> str:
    """Such as "Ann, Bob and Carol"."""
    *most, final = list(words) or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def who(people: Iterable[Person]) -> str:
    """People by their first names; of many, the first few."""
    names = [person.first_name for person in people]
    return listing(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"])


def day(moment: datetime, zone: ZoneInfo) -> str:
    """A date with its weekday, in the order usual where the reader is."""
    local = moment.astimezone(zone)
    return f"{local:%A, %B} {local.day}" if _american(zone) else f"{local:%A} {local.day} {local:%B}"


def dates(days: Iterable[date], zone: ZoneInfo) -> str:
    """Several dates with their weekdays."""
    return listing(day(datetime.combine(one, time(12), zone), zone) for one in days)


def clock(moment: datetime, zone: ZoneInfo, reader: ZoneInfo | None = None) -> str:
    """A time of day in a zone, on the clock usual where the reader is."""
    local = moment.astimezone(zone)
    if _american(reader or zone):
        return f"{local.hour % 12 or 12}:{local:%M} {'am' if local.hour < 12 else 'pm'}"
    return f"{local:%H:%M}"


def when(moment: datetime, zone: ZoneInfo) -> str:
    """Such as "Tuesday, January 12 at 10:00 am EST". Where most would take "CST" for another zone, it is spelt out."""
    local = moment.astimezone(zone)
    label = local.tzname() or ""
    usual = ZoneInfo(ABBREVIATIONS.get(label.lower(), zone.key))
    plain = label.isalpha() and moment.astimezone(usual).utcoffset() == local.utcoffset()
    return f"{day(moment, zone)} at {clock(moment, zone)} {label if plain else zone_name(zone)}"


def zone_name(zone: ZoneInfo) -> str:
    """Such as "New York time"."""
    return zone.key if "/" not in zone.key else f"{zone.key.rpartition('/')[2].replace('_', ' ')} time"


def when_for(moment: datetime, zone: ZoneInfo, others: Iterable[ZoneInfo] = ()) -> str:
    """A time in the reader's zone and, where their clocks differ, in the others'."""
    local = moment.astimezone(zone)
    elsewhere = {moment.astimezone(other).utcoffset(): other for other in others}
    elsewhere.pop(local.utcoffset(), None)
    told = [
        f"{f'{there:%A} ' if there.date() != local.date() else ''}{clock(moment, other, zone)} {zone_name(other)}"
        for other in list(elsewhere.values())[:MOST_ZONES]
        for there in [moment.astimezone(other)]
    ]
    return when(moment, zone) + (f" ({', '.join(told)})" if told else "")


def numbered(starts: Sequence[datetime], zone: ZoneInfo, others: Sequence[ZoneInfo] = ()) -> str:
    """The options, one a line."""
    return "\n".join(f"{number}. {when_for(start, zone, others)}" for number, start in enumerate(starts, 1))


def bullets(lines: Iterable[str]) -> str:
    """A list that is not of options, and so has no numbers."""
    return "\n".join(f"- {line}" for line in lines)


def zones(meeting: Meeting) -> list[ZoneInfo]:
    """The zones of those who attend."""
    return list(dict.fromkeys(map(meeting.zone, meeting.attendees)))


def title(meeting: Meeting) -> str:
    """The meeting's title, in quotes."""
    return f"“{meeting.title}”"


def question(options: Sequence[datetime]) -> str:
    """What to ask above the options."""
    return "Does this time work?" if len(options) == 1 else "Would one of these work?"


def how_to_answer(options: Sequence[datetime], *, several: bool = False) -> str:
    """How to take an option, or `several`."""
    if len(options) == 1:
        return "If so, I'll send the invitation. If not, tell me what would suit you better."
    taking = "Please name all that work" if several else "Just reply with the one you'd like"
    return f"{taking}, or tell me what would suit you better."


def checking(meeting: Meeting) -> str:
    """The answer to a guest whose wish is for the organizer to decide."""
    return f"Thanks. I'll check with {meeting.organizer.first_name} and get back to you."


def stretch(window: Window, zone: ZoneInfo) -> str:
    """A window in the fewest words that leave no doubt."""
    if window.exact:
        return when(window.start, zone)
    start, end = window.start.astimezone(zone), window.end.astimezone(zone)
    first, last = day(start, zone), day(end - timedelta(seconds=1), zone)
    since, until = (clock(edge, zone) if edge.time() != time() else "" for edge in (start, end))
    if window.open:
        return f"from {first}"
    if first != last:
        return f"{first} {since}".strip() + f" to {last} {until}".rstrip()
    if since and until:
        return f"{first} from {since} to {until}"
    return first + (f" after {since}" if since else f" before {until}" if until else "")


def stretches_in_words(windows: Sequence[Window], zone: ZoneInfo, last: str = "or") -> str:
    """The first few windows, or the hours that they share and the days that they span."""
    local = [window.in_zone(zone) for window in windows]
    if len(local) > 3 and len({(w.start.time(), w.end.time()) for w in local[1:]}) == 1 and not local[0].exact:
        hours = stretch(replace(local[1], open=False), zone).removeprefix(day(local[1].start, zone))
        return f"{day(local[0].start, zone)} to {day(local[-1].start, zone)}{hours and f',{hours}'}"
    more = ["similar times after that"] if len(windows) > 3 else []
    return listing([*(stretch(window, zone) for window in windows[:3]), *more], last)


def length(minutes: int) -> str:
    """Such as "45 minutes" or "2 hours"."""
    return f"{minutes} minutes" if minutes % 60 else "an hour" if minutes == 60 else f"{minutes // 60} hours"


def particulars(meeting: Meeting) -> str:
    """The meeting's length and how it repeats."""
    rule, slot = meeting.rrule, meeting.settled
    if rule and slot:
        rule = rule_from(rule, slot.start, meeting.zone(meeting.organizer))
    return length(meeting.minutes) + (f", {in_words(rule)}" if rule else "")


def place(meeting: Meeting, act: Act, video_link: str = "") -> str:
    """The place that an act gives, as everyone should see it. "Your office" is that of whom its author writes to."""
    author, (first, _, rest) = meeting.person(act.person) or meeting.organizer, act.value.partition(" ")
    readers = meeting.guests if author is meeting.organizer else [meeting.organizer]
    if first.lower() == "your" and rest and len(readers) == 1:
        return f"{readers[0].first_name}'s {rest}"
    return places.for_everyone(act.value, author.first_name, video_link)


def where(meeting: Meeting) -> str:
    """The line that gives the place, with the link that was made for it, or nothing."""
    if manner := _MANNERS.get(meeting.place.lower()):
        return f"The meeting is {manner}."
    link = f", {meeting.link}" if meeting.link and meeting.link_for == places.conference(meeting.place) else ""
    return meeting.place and f"Where: {meeting.place}{link}"


def quoted(words: str) -> str:
    """Someone's words, set off from the assistant's."""
    return "\n".join(f"> {line}".rstrip() for line in words.splitlines())


def reason(rule: Rule, reader: Person | None = None) -> str:
    """Why a rule refuses a time: whose words or whose calendar, and never what is in it."""
    return addressed(_REASONS[rule.cause], rule.person, reader)


def addressed(phrase: str, person: Person, reader: Person | None) -> str:
    """Fill in `{who}` and `{whose}`, as "you" and "your" if the person is the reader."""
    name = person.first_name
    return phrase.format(who="you", whose="your") if person is reader else phrase.format(who=name, whose=f"{name}'s")


def _american(zone: ZoneInfo) -> bool:
    return zone.key.startswith(("America/", "US/", "Canada/", "Pacific/Honolulu"))
