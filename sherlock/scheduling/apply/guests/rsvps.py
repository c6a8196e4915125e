"""Whether a guest will come: their answer to the invitation, or their refusal."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.mail.rsvp import Rsvp
from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.reading.result import Evidence
from sherlock.scheduling.apply.guests.booking import wish_to_move
from sherlock.scheduling.apply.statements import statement
from sherlock.scheduling.letters import notices, phrases
from sherlock.scheduling.letters.addressing import tell_organizer
from sherlock.scheduling.meeting import Meeting, Person, Phase
from sherlock.scheduling.received import Received
from sherlock.windows import subtract


def record_rsvp(meeting: Meeting, person: Person, rsvp: Rsvp, acts: Sequence[Act], mail: Received) -> None:
    """Record an answer to the current invitation, with the times in its note. An older one changes nothing."""
    current = rsvp.uid == meeting.uid and rsvp.sequence >= meeting.announced - 1 and not rsvp.occurrence
    if not (current and meeting.booked and meeting.phase is Phase.BOOKED) or person.role == "helper":
        return
    declines = rsvp.status == "declined" and person is not meeting.organizer
    # It may repeat the event's own link, so a place that is only proposed doesn't count.
    note = Acts(act for act in acts if act.probability > LIKELY and not act.quoted)
    said = statement(meeting, note.of("times", "move"), mail)
    said = replace(said, available=subtract(said.available, [meeting.booked]) if not mail.doubts else ())
    if rsvp.proposed and rsvp.proposed[0] > mail.sent:
        wanted = (meeting.slot(rsvp.proposed[0]),)
        said = replace(said, available=wanted, evidence=(Evidence("Proposed from the calendar", "available", wanted),))
    if said.available and (declines or rsvp.proposed):
        person.declined, person.response = declines, rsvp.status if declines else person.response
        wish_to_move(meeting, person, said, mail)
    elif declines:
        decline(meeting, person, mail.words)
    else:
        respond(meeting, person, rsvp.status)
        if person is not meeting.organizer and (asks := note.of("question", "details", "length", "place", "move")):
            notices.pass_on(meeting, person, Acts(), asks, mail, unread=False)


def respond(meeting: Meeting, person: Person, status: str) -> None:
    """Record an answer to the invitation that is no refusal."""
    if person.declined:
        notices.came_back(meeting, person)
    person.response = status
    meeting.notes.append(f"{person.email} answered the invitation: {status}.")


def decline(meeting: Meeting, person: Person, words: str = "") -> bool:
    """A guest won't come. The organizer is asked what should follow."""
    if person is meeting.organizer:
        tell_organizer(meeting, f"Your assistant wrote about {phrases.title(meeting)}:", phrases.quoted(words))
    elif not person.declined:
        person.declined, person.asked, person.response = True, False, "declined"
        meeting.notes.append(f"{person.email} declined.")
        if person.needed and meeting.negotiating:
            meeting.enter(Phase.STUCK, "A required guest declined.")
        if person.needed:
            notices.declined(meeting, person, words)
    return True
