"""What the reader is told of a thread, so that "10 works" or "an hour later" can be read without quoted text."""

import re
from dataclasses import replace

from sherlock.message import Message
from sherlock.scheduling import wording
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.understanding import round_answered

_PICK = re.compile(r"\b(?:option|meant|(?:first|second|third|last) one)\b|^\W*\d(?: please)?\W*$", re.I | re.M)


def thread_for(meeting: Meeting, writer: Person, in_reply_to: str, message: Message) -> tuple[Message, ...]:
    """The messages that a reply leans on, oldest first.

    The assistant's own letters are stood in for by their bare times, as the writer saw them: the booking or the
    options. Where nothing is quoted, the time words of the organizer's request stand in for it.
    """
    name, address = meeting.assistant.name.lower(), meeting.assistant.email
    quoted = [
        m for m in message.earlier if m.author.lower() not in (name, address) and wording.UNDERSTOOD not in m.text
    ]
    organizer, zone = meeting.organizer, meeting.zone(writer)
    if not quoted and (request := wording.words_of(organizer, [writer])):
        quoted = [Message(f"Can we meet {request}?", organizer.statements[-1].sent, meeting.zone(organizer).key)]
    offer = round_answered(meeting, writer, in_reply_to)
    correcting = offer and writer is not organizer and in_reply_to in offer.letters and _PICK.search(message.text[:300])
    if meeting.booked and not (offer and (meeting.negotiating or correcting)):
        ours = f"Confirmed: {wording.when(meeting.booked.start, zone)}."
    elif offer:
        ours = f"Would one of these work?\n\n{wording.numbered(offer.starts, zone)}"
    else:
        return tuple(quoted)
    return (*quoted, replace(message, text=ours, id="", earlier=(), answers=(), author=address))
