"""Answers that say how a meeting stands."""

from collections.abc import Sequence

from sherlock.reading.acts import LIKELY, Act
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.letters.addressing import answer, tell_organizer, write
from sherlock.scheduling.meeting import Meeting, Person, Phase
from sherlock.scheduling.received import Received

CANNOT = "I'm sorry, that isn't something I can do."
CAN_DO = "I find, book, move and cancel meetings."
ONE_DATE = "I can skip or move one date of a series, but any other change to it is best made in your calendar."
ALONE = "For your agenda and your own rules, please write to me alone, with nobody else on the mail."
_TO_START = "To start a meeting, cc me on your mail to the guests. For all else that I can do, write “help”."
_PRIVATE = ("agenda", "free", "block", "rule", "rules", "unrule", "travel")
_ERRANDS = ("question", *_PRIVATE)
_ORDERS = ("request", "book", "move", "cancel", "keep", "stop", "nudge", "length", "place", "repeat", "people")


def standing(meeting: Meeting, reader: Person) -> str:
    """Where the meeting stands. Only the organizer is told who hasn't answered."""
    title, silent = phrases.title(meeting), [guest for guest in meeting.guests if guest.asked]
    if meeting.phase is Phase.CANCELLED:
        return f"{title} is cancelled."
    if slot := meeting.settled:
        return (
            f"{title} is booked {'from' if meeting.rrule else 'for'} {phrases.when(slot.start, meeting.zone(reader))}."
        )
    if meeting.phase is Phase.STOPPED:
        return f"I'm no longer arranging {title}."
    if meeting.draft and not meeting.draft.approved and reader is meeting.organizer:
        return f"My first letter about {title} is waiting for your yes."
    if silent and reader is meeting.organizer:
        return f"I'm waiting to hear from {phrases.who(silent)} about {title}."
    if reader.asked and meeting.rounds:
        return f"Once you've picked a time for {title}, I'll send the invitation."
    return f"I'll send the invitation for {title} once the time is settled."


def facts(meeting: Meeting, reader: Person) -> str:
    """What the assistant knows of the meeting: when, how long, with whom and where."""
    others = [p for p in meeting.present if p is not reader and not p.declined]
    company = f", with {phrases.who(others)}" if others else ""
    where = phrases.where(meeting) or "No place has been set yet."
    if meeting.phase is Phase.CANCELLED:
        return standing(meeting, reader)
    return f"{standing(meeting, reader)} It's planned for {phrases.particulars(meeting)}{company}.\n\n{where}"


def report(meeting: Meeting, reader: Person) -> None:
    """Answer the organizer's question about the meeting."""
    write(meeting, [reader], facts(meeting, reader))


def nothing_done(meeting: Meeting, acts: Sequence[Act], mail: Received) -> None:
    """Answer the organizer's mail that changed nothing, if it is private or asks something of the assistant."""
    kinds = _likely(acts)
    errand = bool(kinds & {*_ERRANDS, "help"})
    order = any(act.kind in _ORDERS and not act.quoted for act in acts)  # However unlikely, it gets an answer.
    if mail.private or (mail.addressed and (errand or order)):
        lead = _offer_of_help(kinds, mail) if errand else "I haven't changed anything." if order else "Noted, thanks."
        if "once" in kinds and meeting.rrule and order:
            lead = ONE_DATE
        tell_organizer(meeting, f"{lead} {standing(meeting, meeting.organizer)}")


def _likely(acts: Sequence[Act]) -> set[str]:
    return {act.kind for act in acts if act.probability >= LIKELY and not act.quoted}


def _offer_of_help(kinds: set[str], mail: Received) -> str:
    if kinds.intersection(_PRIVATE):
        return "I wasn't sure what you'd like, so I've changed nothing." if mail.private else ALONE
    return f"{CANNOT} {CAN_DO}" if kinds.intersection(_ERRANDS) else CAN_DO


def no_meeting(acts: Sequence[Act], mail: Received) -> str:
    """The answer to a user's mail that asks for no meeting, in a thread that has none."""
    kinds = _likely(acts)
    if kinds & {"cancel", "move", "keep", "stop", "nudge"}:
        return "I have no meeting on record for this thread, so I've changed nothing."
    lead = "" if kinds & {*_ERRANDS, "help"} else "I didn't see anything to arrange in this. "
    return f"{lead}{_offer_of_help(kinds, mail)} {_TO_START}"


def acknowledge(meeting: Meeting) -> None:
    """Answer each private mail that no other letter has."""
    for person in meeting.people:
        if person.email in meeting.unanswered:
            answer(meeting, person, f"Thanks, I've noted that. {standing(meeting, person)}")
    meeting.unanswered.clear()
