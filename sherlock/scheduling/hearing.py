"""Applying one trusted mail to its meeting: who may do what, and what follows at once."""

import re
from dataclasses import replace
from datetime import datetime

from sherlock.mail.mime import Mail
from sherlock.reading import Reading
from sherlock.scheduling import changes, cues, guests, wording
from sherlock.scheduling.meeting import Heard, Meeting, Parent, Person, Phase
from sherlock.scheduling.people import recipients, update_people
from sherlock.scheduling.post import tell_organizer, write
from sherlock.scheduling.preferences import Preferences
from sherlock.scheduling.understanding import WHICH, says_yes, understand

_PREFIXES = re.compile(r"^(?:(?:re|fwd?|aw|wg|sv)\s*:\s*|\[(?:external|ext)\]:?\s*)+", re.I)


def title_of(subject: str) -> str:
    """What to call the meeting that a mail with this subject is about."""
    return _PREFIXES.sub("", subject[:300]).strip() or "Meeting"


def parent_of(mail: Mail) -> Parent:
    """What a reply to this mail needs."""
    return Parent(mail.message_id, (*mail.references[:1], *mail.references[1:][-20:]), mail.subject[:300])


def wants_another(meeting: Meeting, mail: Mail, reading: Reading, now: datetime) -> bool:
    """Whether a mail in this meeting's thread asks for a new meeting rather than a change to this one."""
    held_already = meeting.booked and not meeting.rrule and meeting.booked.end < now
    if reading.intent not in ("propose", "fix", "move"):
        return False
    if meeting.phase is Phase.CANCELLED or (held_already and meeting.phase is Phase.BOOKED):
        return bool(reading.available) or cues.names(mail.text, meeting.assistant.name)
    return (
        meeting.phase is Phase.BOOKED and reading.intent != "move" and bool(cues.ANOTHER.search(cues.plain(mail.text)))
    )


def hear(meeting: Meeting, mail: Mail, reading: Reading, sent: datetime, wishes: Preferences) -> str:
    """Apply a participant's mail. Returns why it must be reviewed first, if so; the writer has then been asked.

    `wishes` are the organizer's.
    """
    assert mail.sender
    writer = meeting.person(mail.sender.email)
    assert writer
    text, name = cues.plain(mail.text), meeting.assistant.name
    in_charge, alone = writer is meeting.organizer, not recipients(mail, meeting.assistant)
    writer.name, writer.quiet = writer.name or mail.sender.name, False
    if mail.rsvp:
        guests.record_rsvp(meeting, writer, mail, mail.rsvp, sent)
        return ""
    if meeting.phase is Phase.CANCELLED or (
        meeting.phase is Phase.STOPPED and not (in_charge and (alone or cues.names(text, name)))
    ):
        return ""
    if alone:
        meeting.unanswered[writer.email] = parent_of(mail)
    else:
        if in_charge and len(meeting.people) == 1:
            meeting.title = title_of(mail.subject)  # The subject of a private request is not for guests either.
        meeting.thread = replace(parent_of(mail), subject=meeting.title)
    if cues.says_stop(text, name) and not cues.says_cancel(text, name):
        if in_charge:
            changes.stop(meeting)
        else:
            guests.leave_alone(meeting, writer)
        return ""
    writer.timezone = writer.timezone or reading.sender_zone
    changed = in_charge and _arrange(meeting, mail, text, wishes)
    heard, answer = understand(meeting, writer, mail, reading, sent), says_yes(meeting, mail, reading)
    earlier, writer.doubt = writer.doubt, None
    if earlier and earlier.statement.message_id != mail.message_id:
        heard = _settled(earlier, heard, answer)
    if heard.doubt and (_is_news(heard) or writer.asked or earlier):
        writer.doubt = heard
        if not earlier or earlier.statement.message_id != mail.message_id:
            _ask(meeting, writer, heard)
        return heard.doubt
    if in_charge:
        acted = changes.hear_organizer(meeting, heard, text, answer, quotes=bool(mail.earlier))
    else:
        acted = guests.hear_guest(meeting, writer, heard, answer)
    if not acted and not changed:
        _nothing_to_do(meeting, writer, text, earlier, answer)
    return ""


def _arrange(meeting: Meeting, mail: Mail, text: str, wishes: Preferences) -> bool:
    """Take the people and the place from a mail of the organizer's, and say whether either changed."""
    place = cues.place_in(text, wishes) or meeting.place
    new_people, new_place = update_people(meeting, mail, text, wishes), place != meeting.place
    meeting.place = re.sub(r"^(?:my|our) ", lambda _: f"{meeting.organizer.first_name}'s ", place)
    if (wanted := cues.ADDRESS_TO_ADD.search(text)) and not meeting.person(wanted[1]):
        tell_organizer(meeting, f"To add {wanted[1]}, reply in this thread with that address on Cc.")
    if new_people and meeting.negotiating:
        meeting.organizer.spoke = True
    if (new_people or new_place) and meeting.phase is Phase.BOOKED:
        meeting.sequence += 1
    return new_people or new_place


def _settled(earlier: Heard, heard: Heard, answer: bool | None) -> Heard:
    """A reply to a clarifying question: "yes" confirms the guess, and anything else stands in its place."""
    if answer and earlier.doubt != WHICH and _is_news(earlier):
        return replace(earlier, doubt="", minutes=heard.minutes or earlier.minutes)
    if answer is False and earlier.doubt != WHICH:
        return Heard("none", replace(heard.statement, available=(), unavailable=()))
    if heard.intent in ("propose", "fix") and earlier.intent == "move":
        heard = replace(heard, intent="move")
    return replace(heard, minutes=heard.minutes or earlier.minutes, rrule=heard.rrule or earlier.rrule)


def _is_news(heard: Heard) -> bool:
    return heard.intent not in ("none", "away") or bool(heard.statement.unavailable)


def _ask(meeting: Meeting, writer: Person, heard: Heard) -> None:
    """Put one short question to the writer of a mail that is in doubt."""
    zone, said = meeting.zone(writer), heard.statement
    coming = [window for window in said.available if window.end > said.sent]
    guess = wording.stretches_in_words(coming, zone)
    if said.unavailable:
        guess = f"{guess or 'any time'}, but not {wording.stretches_in_words(said.unavailable, zone)}"
    if heard.doubt == WHICH:
        question = "Thanks. Which of the times would you like? Its number is enough."
    elif heard.intent == "cancel":
        what = "should I cancel" if writer is meeting.organizer else "are you pulling out of"
        question = f"Just to be sure: {what} “{meeting.title}”? A yes or no is enough."
    elif guess and len(coming) == len(said.available):
        question = f"{heard.doubt} Did you mean {guess}? Reply “yes”, or give me the day and time again."
    elif heard.intent == "propose" and not said.available:
        question = f"{heard.doubt} Which days or times would suit you? Reply “yes” if I should just suggest some."
    else:
        question = f"{heard.doubt} Which day and time do you mean?"
    write(meeting, [writer], question)


def _nothing_to_do(meeting: Meeting, writer: Person, text: str, earlier: Heard | None, answer: bool | None) -> None:
    """Chat gets no answer, unless it is a question to the assistant alone. An open question stays open."""
    if earlier and answer is False and earlier.intent == "cancel":
        write(meeting, [writer], "Understood. I've changed nothing.")
    elif earlier and answer is False:
        writer.doubt = replace(earlier, intent="none")
        write(meeting, [writer], "Thanks. Which day and time do you mean?")
    elif earlier:
        writer.doubt = earlier
    elif writer.email in meeting.unanswered and "?" in text:
        state = "I'm still looking for a time."
        if meeting.booked and not meeting.negotiating:
            state = f"It's booked for {wording.when(meeting.booked.start, meeting.zone(writer))}."
        ask = (
            ""
            if writer is meeting.organizer
            else f" For anything else, please write to {meeting.organizer.first_name}."
        )
        write(meeting, [writer], f"I only look after the timing of “{meeting.title}”. {state}{ask}")
    meeting.unanswered.pop(writer.email, None)
