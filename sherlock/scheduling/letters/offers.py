"""The letters of the negotiation: options and reminders."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sherlock.scheduling.letters import notices, phrases
from sherlock.scheduling.letters.addressing import write
from sherlock.scheduling.meeting import Meeting, Person, Phase, Round
from sherlock.scheduling.recurrence import in_words
from sherlock.scheduling.slots import choice
from sherlock.scheduling.slots.rules import Situation
from sherlock.windows import subtract

_OCCASIONS = {name: name.lower() for name in ("Coffee", "Lunch", "Dinner", "Breakfast", "Drinks")}
_OCCASIONS |= {"Call": "a call", "Catch-up": "a catch-up", "Introduction": "an introduction"}


def offer(situation: Situation, options: Sequence[datetime], asked: Sequence[Person], *, loosened: bool) -> None:
    """Put options to those who must answer, with everyone else in copy. `loosened` says that some wish can't be met."""
    meeting = situation.meeting
    lead = _lead(situation, options, asked, loosened=loosened)
    informed = [p for p in meeting.people if not p.dropped]
    copied = [p for p in informed if p not in asked and not (p.is_list or p.declined or p.quiet)]
    if list(asked) == [meeting.organizer] and any(guest.spoke for guest in meeting.guests):
        copied = []
        notices.checking(meeting, [guest for guest in meeting.guests if guest.spoke])
    for person in meeting.people:
        person.asked = person in asked or any(person.speaks_for == other.email for other in asked)
        if person.asked and person.unclear:
            person.close_questions()
    _send_round(situation, options, asked, copied, lead, several=loosened and len(meeting.guests) > 1)
    meeting.revived = False
    meeting.enter(Phase.PROPOSED, f"Options were put to {', '.join(person.email for person in asked)}.")


def remind(situation: Situation, options: Sequence[datetime], silent: Sequence[Person]) -> None:
    """Ask again, without copying those who have answered."""
    meeting = situation.meeting
    helpers = [person for person in meeting.people if any(person.speaks_for == other.email for other in silent)]
    changed = "" if tuple(options) == meeting.rounds[-1].starts else " The times have changed since I last wrote."
    lead = f"A quick reminder about “{meeting.title}”.{changed} {phrases.question(options)}"
    _send_round(situation, options, silent, helpers, lead)
    meeting.notes.append(f"{', '.join(person.email for person in silent)} got a reminder.")


def _lead(situation: Situation, options: Sequence[datetime], asked: Sequence[Person], *, loosened: bool) -> str:
    """Why the assistant writes, and what it asks."""
    meeting, organizer = situation.meeting, situation.meeting.organizer
    earlier = {email for previous in meeting.rounds for email in previous.readers}
    title, question = phrases.title(meeting), phrases.question(options)
    if not meeting.guests:
        return f"Nobody else is on this thread, so {title} is just you for now; Cc anyone I should invite. {question}"
    if all(person is organizer for person in asked):
        return f"Before I book {title}, I'd like to check with you. {question}"
    if meeting.revived:
        return f"{title} is back on, and I'm looking for a time. {question}"
    if not any(person.email in earlier for person in asked if person is not organizer):
        return f"{_purpose(meeting, organizer in asked)} {question}"
    if loosened:
        return _setback(situation, options)
    if meeting.referred and organizer.spoke and organizer not in asked:
        refused = situation.positions[organizer.email].unavailable
        sorry = "" if subtract(map(meeting.slot, meeting.referred), refused) else ", and I'm afraid that won't work"
        return f"I've checked with {organizer.first_name}{sorry}. {question}"
    if any(person.spoke for person in asked):
        return f"Thanks for letting me know. {question}"
    suggesting = [
        person
        for person in situation.people
        if person.spoke
        and situation.positions[person.email].picks >= set(options)
        and not person.statements[-1].private
    ]
    if len(suggesting) == 1:
        times = "another time" if len(options) == 1 else "other times"
        return f"{phrases.who(suggesting)} suggests {times} for {title}. {question}"
    return f"I've looked again for a time for {title}. {question}"


def _purpose(meeting: Meeting, to_organizer: bool) -> str:
    """What a first letter is for."""
    finding = "I'm looking for" if to_organizer else f"{meeting.organizer.first_name} has asked me to find"
    if not (to_organizer or meeting.thread.subject or meeting.booked):  # The guests have seen no mail about it.
        organizer = meeting.organizer.name or meeting.organizer.email
        finding = f"I look after the calendar of {organizer}, who has asked me to find"
    if meeting.booked:
        return f"{finding} a new time for {phrases.title(meeting)}."
    what = f" for {phrases.title(meeting)}"
    if meeting.untitled:
        what = " to meet" if meeting.untitled == "Meeting" else f" for {_OCCASIONS.get(meeting.untitled, 'a chat')}"
    rhythm = f", repeating {in_words(meeting.rrule)}" if meeting.rrule else ""
    absent = f" {meeting.organizer.first_name} won't attend." * (meeting.organizer not in meeting.present)
    return f"{finding} {phrases.length(meeting.minutes)}{what}{rhythm}.{absent}"


def _setback(situation: Situation, options: Sequence[datetime]) -> str:
    """Why those who have answered are asked again. It names nobody's calendar."""
    latest = [guest for guest in situation.people[1:] if guest.spoke] or situation.people[1:]
    wanted = {start for person in latest for start in situation.positions[person.email].picks}
    causes = [{rule.cause for rule in choice.objections(situation, start)} for start in wanted]
    if causes and all("past" in found for found in causes):
        return f"Sorry, that time has already passed. {phrases.question(options)}"
    if causes and all(found - {"not_offered"} for found in causes):
        return f"Sorry, that time isn't available. {phrases.question(options)}"
    return f"Thanks. No time suits everyone yet. {phrases.question(options)}"


def _send_round(
    situation: Situation,
    options: Sequence[datetime],
    asked: Sequence[Person],
    copied: Sequence[Person],
    lead: str,
    *,
    several: bool = False,
) -> None:
    """One letter for each zone, and one of their own for anyone who wrote in private."""
    meeting = situation.meeting
    groups: dict[tuple[ZoneInfo, str], list[Person]] = defaultdict(list)
    for person in (*asked, *copied):
        groups[meeting.zone(person), person.email if person.email in meeting.unanswered else ""].append(person)
    seen = {email for last in meeting.rounds[-1:] if last.starts == tuple(options) for email in last.readers}
    letters = []
    for (zone, _), readers in groups.items():
        to = [person for person in readers if person in asked]
        if to:
            opening = lead
            closing = f"{phrases.how_to_answer(options, several=several)}{_hints(situation, to)}"
        elif all(person.email in seen and person.email not in meeting.unanswered for person in readers):
            continue
        else:
            these = "this time" if len(options) == 1 else "these times"
            what = "" if meeting.untitled else f" for {phrases.title(meeting)}"
            opening, closing = f"I've offered {phrases.who(asked)} {these}{what}:", ""
        where = phrases.where(meeting)
        paragraphs = opening, phrases.numbered(options, zone, _zones(situation, options)), where, closing
        letters.append(write(meeting, to or readers, *paragraphs, cc=[p for p in readers if to and p not in to]))
    shown_to = (person.email for person in (*asked, *copied) if any(letters))
    meeting.rounds.append(Round(tuple(options), tuple(letters), tuple(shown_to)))


def _zones(situation: Situation, options: Sequence[datetime]) -> list[ZoneInfo]:
    """The zones of those who attend, and that of the organizer's trip."""
    meeting = situation.meeting
    wishes, home = situation.free_busy_of(meeting.organizer).preferences, meeting.zone(meeting.organizer)
    return [*phrases.zones(meeting), *(wishes.zone_at(start, home) for start in options if wishes)]


def _hints(situation: Situation, to: Sequence[Person]) -> str:
    """What a first-time reader should know: that zones can differ, and why the organizer is asked too."""
    meeting = situation.meeting
    hints = ""
    if any(not person.timezone and not person.letters for person in to):
        hints += " If you're in another time zone, let me know."
    if (
        meeting.organizer in to
        and situation.free_busy_of(meeting.organizer).busy is None
        and not meeting.organizer.letters
    ):
        subject = "I" if len(to) == 1 else f"{meeting.organizer.first_name}, I"
        hints += f" {subject} can't see your calendar, so I need your answer{' too' if meeting.guests else ''}."
    return hints
