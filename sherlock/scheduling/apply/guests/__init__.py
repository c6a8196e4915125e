"""What a guest's mail does. Guests speak for themselves: their "cancel" is a decline and their "move" a request."""

from dataclasses import replace

from sherlock.reading.acts import Acts
from sherlock.scheduling.apply import people
from sherlock.scheduling.apply.guests.booking import about_booking
from sherlock.scheduling.apply.guests.options import note_absence, record_answer
from sherlock.scheduling.apply.guests.rsvps import decline, record_rsvp, respond
from sherlock.scheduling.apply.guests.zones import note_zone
from sherlock.scheduling.letters import notices
from sherlock.scheduling.meeting import Meeting, Person, Phase
from sherlock.scheduling.policy import Decision, stage_of
from sherlock.scheduling.received import Received

__all__ = ["carry_out", "decline", "note_absence", "record_rsvp", "respond"]


def carry_out(meeting: Meeting, writer: Person, decision: Decision, mail: Received) -> bool:
    """Act on the mail of a guest or an aide, and say whether there was anything to act on."""
    acts, guest = decision.act, meeting.principal(writer)
    if stage_of(meeting) == "over" or writer.dropped:
        return False
    if acts.of("stop") and not acts.of("decline"):
        writer.quiet = True
        meeting.notes.append(f"{writer.email} asked for no more reminders.")
        notices.stopped(meeting, writer, mail)
        return True
    attended, joined = guest.role != "helper", people.bring_in(meeting, writer, acts, mail)
    meeting.sequence += joined and meeting.phase is Phase.BOOKED
    if attended and guest.role == "helper":  # What they can't make is no matter to their stand-in.
        yes = Acts(replace(act, kind="accept", unavailable=()) for act in acts.of("accept", "proxy"))
        if yes and meeting.negotiating:
            record_answer(meeting, guest, yes, mail)
        return True
    rezoned = note_zone(meeting, guest, acts)
    if acts.of("decline", "absent") and not (acts.of("once") and meeting.rrule):
        return decline(meeting, guest, mail.words)
    if slot := meeting.settled:
        return about_booking(meeting, writer, acts, mail, slot) or joined
    return record_answer(meeting, writer, acts, mail) or joined or rezoned
