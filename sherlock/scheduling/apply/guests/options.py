"""What a guest says while a time is sought: a pick, other times, a maybe, a question or an absence."""

from dataclasses import replace

from sherlock.reading.acts import LIKELY, Acts
from sherlock.scheduling.apply.statements import options_for, record, statement, withdraw_offers
from sherlock.scheduling.letters import notices
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.position import position_of
from sherlock.scheduling.received import Received
from sherlock.windows import subtract, union


def record_answer(meeting: Meeting, writer: Person, acts: Acts, mail: Received) -> bool:
    """Record a reply to the options, for whoever it speaks for."""
    guest, options = meeting.principal(writer), options_for(meeting, writer, mail)
    said = statement(meeting, acts, mail, options)
    if maybe := acts.of("tentative"):
        withdraw_offers(guest)
        said, writer.enquired = replace(said, available=(), picks=()), ()
        writer.maybe, guest.asked = maybe[0].available or writer.maybe, guest.needed and bool(meeting.rounds)
    reported = {meeting.person(act.person) for act in acts.of("proxy", "times") if act.person}
    if (maybe and not reported) or acts.chance("times", "reject", "accept", "second", "proxy") < LIKELY:
        return note_absence(meeting, guest, acts, mail)
    if acts.of("proxy") and not reported:
        reported = {*(other for other in meeting.guests if len(meeting.guests) == 2 or other.brought_by == guest.email)}
    others = [other for other in meeting.guests if other in reported and other is not guest]
    if meeting.organizer in reported and guest is not meeting.organizer and not (others or acts.of("accept", "second")):
        return False  # The organizer's time is for the organizer to give.
    if said.available and not others:
        notices.came_back(meeting, guest)
    if said.available or said.unavailable:
        for other in others:  # Someone's own word counts for more than a report of it.
            if not (other.declined or (said.available and position_of(other, meeting.minutes).available)):
                record(meeting, other, replace(said, adds=True))
        if not others or acts.of("accept", "second"):
            record(meeting, guest, said)
            writer.asked = False
    return bool(said.available or said.unavailable)


def note_enquiry(writer: Person, acts: Acts) -> None:
    """Keep the options that a guest asks about, for a bare yes that may follow."""
    writer.enquired = union(writer.enquired, *(act.previous for act in acts.of("question", "details")))


def note_absence(meeting: Meeting, guest: Person, acts: Acts, mail: Received) -> bool:
    """An absence in a mail that is no answer counts, but brings new options only if it leaves none."""
    said, options = replace(statement(meeting, acts, mail), available=(), picks=()), options_for(meeting, guest, mail)
    if not meeting.negotiating or guest not in meeting.guests:
        return False
    if not subtract(said.unavailable, position_of(guest, meeting.minutes).unavailable):
        return False
    asked, spoke, maybe, answers = guest.asked, guest.spoke, guest.maybe, guest.answers
    record(meeting, guest, said)
    guest.asked, guest.maybe, guest.answers = asked, maybe, answers
    guest.spoke = spoke or not subtract(options, said.unavailable)
    return True
