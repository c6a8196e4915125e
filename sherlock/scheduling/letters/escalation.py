"""Word to the organizer when the assistant can't go on alone: no time fits, or nobody answers."""

from collections.abc import Sequence
from datetime import datetime

from sherlock.scheduling.letters import notices, phrases
from sherlock.scheduling.letters.addressing import tell_organizer
from sherlock.scheduling.meeting import Person, Phase, Round
from sherlock.scheduling.slots import choice
from sherlock.scheduling.slots.rules import Situation

_BLOCKS = {
    "notice": "the notice needed by {who}",
    "hours": "{whose} working hours",
    "holiday": "a public holiday for {who}",
    "not_offered": "the times {who} gave",
    "ruled_out": "what {who} ruled out",
    "calendar": "{whose} calendar",
    "other_meeting": "{whose} calendar",
}


def report_silence(situation: Situation, silent: Sequence[Person]) -> None:
    """Tell the organizer who hasn't answered."""
    meeting = situation.meeting
    meeting.enter(Phase.STUCK, "No answer came, and the organizer was told.")
    names = phrases.who(person for person in silent if person is not meeting.organizer)
    ways = "“try again”, “book it anyway” or “cancel it”" if names else "“try again”"
    tell_organizer(
        meeting,
        f"I've had no answer from {names or 'you'} about “{meeting.title}”, so I've stopped asking. "
        f"You can reply {ways}.",
    )


def report_no_fit(situation: Situation) -> None:
    """Put a guest's suggestion to the organizer, or else tell them what stands in the way and what comes nearest."""
    meeting, organizer = situation.meeting, situation.meeting.organizer
    spoken = [guest for guest in situation.people[1:] if guest.spoke and guest.needed]
    suggesting = [guest for guest in spoken if situation.positions[guest.email].available]
    rules, suggested = choice.beyond_request(situation, choice.binding(situation)), []
    if suggesting:
        suggested = choice.best(situation, rules + choice.at_asked_hours(situation)) or choice.best(situation, rules)
    options = suggested or choice.nearest(situation)
    if suggested and situation.positions[organizer.email].available:
        lead, ways = _referral(situation, suggesting, options)
    else:
        ways = _ways_on(situation, options)
        lead = f"I can't find a time for “{meeting.title}”: {_obstacle(situation)}."
        lead += " These come nearest:" if len(options) > 1 else " This comes nearest:" if options else ""
    meeting.enter(Phase.STUCK, "No time fits, and the organizer was told.")
    listed = phrases.numbered(options, meeting.zone(organizer), phrases.zones(meeting))
    letter = tell_organizer(meeting, lead, listed, ways)
    meeting.rounds += [Round(tuple(options), (letter,), (organizer.email,))] if options and letter else []
    for person in meeting.people:
        person.asked = person is organizer
    notices.checking(meeting, [g for g in spoken if g in suggesting or g.email in meeting.unanswered])


def _referral(situation: Situation, guests: Sequence[Person], options: Sequence[datetime]) -> tuple[str, str]:
    """The question about a guest's times that only the organizer's request stands against, and how to answer it."""
    meeting, names = situation.meeting, phrases.who(guests)
    asked = phrases.stretches_in_words(
        situation.positions[meeting.organizer.email].available, meeting.zone(meeting.organizer)
    )
    lead = f"{names} would like to meet outside the times you gave for {phrases.title(meeting)}. You asked for {asked}."
    no = "If not, I'll keep to your times."
    if len(options) == 1:
        return f"{lead} Would this work instead?", f"A yes is enough. {no}"
    return f"{lead} May I offer {names} these?", f"A yes is enough, or name the one you want. {no}"


def _ways_on(situation: Situation, options: Sequence[datetime]) -> str:
    ways = "Which other times could I try?"
    if options:
        ways = f"Reply with {'a yes' if len(options) == 1 else 'the one you want'}, or give me other times."
    coming = any(start > situation.now for start in situation.positions[situation.meeting.organizer.email].picks)
    return ways + " To keep your time as it is, reply “book it anyway”." * (situation.meeting.insisted and coming)


def _obstacle(situation: Situation) -> str:
    organizer = situation.meeting.organizer
    rules = choice.blockers(situation)
    named = {
        start for rule in rules if rule.cause == "not_offered" for start in situation.positions[rule.person.email].picks
    }
    asking = [rule.person for rule in rules if rule.cause == "not_offered"]
    if asking and all(situation.positions[person.email].available[-1].end <= situation.now for person in asking):
        return "the times given have passed"
    if len(named) == 1 and all(len(situation.positions[p.email].available) == 1 for p in asking[-1:]):
        start = named.pop()
        source = next(person for person in asking if start in situation.positions[person.email].picks)
        against = choice.objections(situation, start)
        refusing = [rule.person for rule in against if rule.cause == "ruled_out"]
        against = [rule for rule in against if rule.cause != "not_offered" or rule.person not in refusing]
        why = dict.fromkeys(phrases.reason(rule, organizer) for rule in against)
        asker = "you asked for" if source is organizer else f"{source.first_name} suggests"
        return f"{asker} {phrases.when(start, situation.meeting.zone(organizer))}, but {phrases.listing(why)}"
    if len(rules) > 1 and all(rule.cause == "hours" for rule in rules):
        whose = phrases.listing(phrases.addressed("{whose}", rule.person, organizer) for rule in rules)
        return f"{whose} working hours don't overlap"
    # That a full calendar is only full within working hours goes without saying.
    full = [rule.person for rule in rules if rule.cause in ("calendar", "other_meeting")]
    telling = [rule for rule in rules if rule.cause in _BLOCKS and not (rule.cause == "hours" and rule.person in full)]
    blocks = dict.fromkeys(phrases.addressed(_BLOCKS[rule.cause], rule.person, organizer) for rule in telling)
    return f"nothing fits {'both ' if len(blocks) == 2 else ''}{phrases.listing(blocks) or 'the weeks ahead'}"
