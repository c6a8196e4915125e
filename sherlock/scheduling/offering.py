"""The letters of the negotiation: options, reminders, and word to the organizer when it is stuck."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from sherlock.scheduling import slots, wording
from sherlock.scheduling.meeting import Person, Phase, Round
from sherlock.scheduling.post import tell_organizer, write
from sherlock.scheduling.rules import Rule, Situation

_BLOCKS = {
    "notice": "the notice needed by {who}",
    "hours": "{whose} working hours",
    "holiday": "a public holiday for {who}",
    "not_offered": "the times {who} gave",
    "ruled_out": "what {who} ruled out",
    "calendar": "{whose} calendar",
    "other_meeting": "{whose} calendar",
}


def offer(situation: Situation, options: Sequence[datetime], asked: Sequence[Person], *, loosened: bool) -> None:
    """Put options to those who must answer, with everyone else in copy. `loosened` says that some wish can't be met."""
    meeting = situation.meeting
    earlier = {email for previous in meeting.rounds for email in previous.readers}
    name, title = meeting.organizer.first_name, f"“{meeting.title}”"
    if not meeting.guests:
        lead = f"Nobody else is on this thread, so {title} is just you for now; Cc anyone I should invite."
    elif all(person is meeting.organizer for person in asked):
        lead = f"Before I book {title}, I need a word from you."
    elif not any(person.email in earlier for person in asked if person is not meeting.organizer):
        lead = f"{name} asked me to find {'a new time' if meeting.booked else 'a time'} for {title}."
    elif loosened:
        lead = _setback(situation)
    else:
        lead = "Thanks." if any(person.spoke for person in asked) else f"There's an update on {title}."
    copied = [p for p in meeting.people if p not in asked and not p.is_list and not p.declined and not p.quiet]
    for person in meeting.people:
        person.asked = person in asked or any(person.speaks_for == other.email for other in asked)
    _send_round(situation, options, asked, copied, lead, guests=not loosened)
    meeting.enter(Phase.PROPOSED, f"Options were put to {', '.join(person.email for person in asked)}.")


def remind(situation: Situation, options: Sequence[datetime], silent: Sequence[Person]) -> None:
    """Ask again, without copying those who have answered."""
    meeting = situation.meeting
    helpers = [person for person in meeting.people if any(person.speaks_for == other.email for other in silent)]
    changed = "" if tuple(options) == meeting.rounds[-1].starts else " The times have changed since I last wrote."
    _send_round(situation, options, silent, helpers, f"A quick reminder about “{meeting.title}”.{changed}")
    meeting.notes.append(f"{', '.join(person.email for person in silent)} got a reminder.")


def report_silence(situation: Situation, silent: Sequence[Person]) -> None:
    """Tell the organizer who hasn't answered."""
    meeting = situation.meeting
    meeting.enter(Phase.STUCK, "No answer came, and the organizer was told.")
    names = wording.who(person for person in silent if person is not meeting.organizer)
    ways = "“try again”, “book it anyway” or “cancel it”" if names else "“try again”"
    tell_organizer(
        meeting,
        f"I've had no answer from {names or 'you'} about “{meeting.title}”, so I've stopped asking. "
        f"You can reply {ways}.",
    )


def report_no_fit(situation: Situation) -> None:
    """Tell the organizer what stands in the way, and offer them the nearest alternatives."""
    meeting, organizer = situation.meeting, situation.meeting.organizer
    alternatives, zone = slots.nearest(situation), meeting.zone(organizer)
    meeting.enter(Phase.STUCK, "No time fits, and the organizer was told.")
    letter = tell_organizer(
        meeting,
        f"I can't find a time for “{meeting.title}”: {_obstacle(situation)}.",
        *(("These are the nearest alternatives:", wording.numbered(alternatives, zone)) if alternatives else ()),
        "Reply with a number, or give me other times." if alternatives else "Which other times could I try?",
        wording.understood(meeting, [organizer]),
    )
    meeting.rounds += [Round(tuple(alternatives), (letter,), (organizer.email,))] if alternatives and letter else []
    for person in meeting.people:
        person.asked = person is organizer
    for guest in meeting.guests:
        if guest.spoke and guest.needed:
            write(
                meeting,
                [guest],
                f"Thanks. That doesn't fit as things stand, so I'm checking with {organizer.first_name}.",
            )


def _obstacle(situation: Situation) -> str:
    organizer = situation.meeting.organizer
    rules = slots.blockers(situation)
    named = {
        start for rule in rules if rule.cause == "not_offered" for start in situation.stances[rule.person.email].picks
    }
    asking = [rule.person for rule in rules if rule.cause == "not_offered"]
    if asking and all(situation.stances[person.email].available[-1].end <= situation.now for person in asking):
        return "the times given have passed"
    if len(named) == 1 and all(len(situation.stances[p.email].available) == 1 for p in asking[-1:]):
        start = named.pop()
        source = next(person for person in asking if start in situation.stances[person.email].picks)
        why = dict.fromkeys(wording.reason(rule, organizer) for rule in slots.objections(situation, start))
        asker = "you asked for" if source is organizer else f"{source.first_name} suggests"
        return f"{asker} {wording.when(start, situation.meeting.zone(organizer))}, but {wording.listing(why)}"
    blocks = dict.fromkeys(_block(rule, organizer) for rule in rules if rule.cause in _BLOCKS)
    return f"nothing fits {'both ' if len(blocks) == 2 else ''}{wording.listing(blocks) or 'the weeks ahead'}"


def _block(rule: Rule, organizer: Person) -> str:
    said = wording.words_of(rule.person, [organizer]) if rule.cause == "not_offered" else ""
    return wording.addressed(_BLOCKS[rule.cause], rule.person, organizer) + (f" ({said})" if said else "")


def _setback(situation: Situation) -> str:
    """Why those who have answered are asked again. It names nobody's calendar."""
    latest = [guest for guest in situation.people[1:] if guest.spoke] or situation.people
    wanted = {start for person in latest for start in situation.stances[person.email].picks}
    causes = [{rule.cause for rule in slots.objections(situation, start)} for start in wanted]
    if causes and all("past" in found for found in causes):
        return "Sorry, that time has already passed."
    if causes and all(found - {"not_offered"} for found in causes):
        return "Sorry, that time isn't available."
    return "Thanks. There's no time yet that suits everyone, so please tell me every one that you could do."


def _send_round(
    situation: Situation,
    options: Sequence[datetime],
    asked: Sequence[Person],
    copied: Sequence[Person],
    lead: str,
    guests: bool = False,
) -> None:
    """One letter for each zone, and one of their own for anyone who wrote in private."""
    meeting = situation.meeting
    groups: dict[tuple[ZoneInfo, str], list[Person]] = defaultdict(list)
    for person in (*asked, *copied):
        groups[meeting.zone(person), person.email if person.email in meeting.unanswered else ""].append(person)
    letters = []
    for (zone, _), readers in groups.items():
        to = [person for person in readers if person in asked]
        if to:
            question = "Does this time work?" if len(options) == 1 else "Would one of these work?"
            how = "Reply “yes”" if len(options) == 1 else "Reply with a number"
            opening, closing = f"{lead} {question}", f"{how}, or suggest another time.{_hints(situation, to, zone)}"
        else:
            these = "this time" if len(options) == 1 else "these times"
            opening, closing = f"I've offered {wording.who(asked)} {these} for “{meeting.title}”:", ""
        paragraphs = (
            opening,
            wording.numbered(options, zone),
            closing,
            wording.understood(meeting, readers, guests=guests),
        )
        letters.append(write(meeting, to or readers, *paragraphs, cc=[p for p in readers if to and p not in to]))
    shown_to = (person.email for person in (*asked, *copied) if any(letters))
    meeting.rounds.append(Round(tuple(options), tuple(letters), tuple(shown_to)))


def _hints(situation: Situation, to: Sequence[Person], zone: ZoneInfo) -> str:
    """What a first-time reader should know: whose zone this is, and why the organizer is asked too."""
    meeting = situation.meeting
    hints = ""
    if any(not person.timezone for person in to):
        ending = "." if all(person.letters for person in to) else "; tell me if you're elsewhere."
        hints += f" I'm using {wording.zone_name(zone)}{ending}"
    if meeting.organizer in to and situation.diary(meeting.organizer).busy is None and not meeting.organizer.letters:
        subject = "I" if len(to) == 1 else f"{meeting.organizer.first_name}, I"
        hints += f" {subject} can't see your calendar, so I need your answer{' too' if meeting.guests else ''}."
    return hints
