"""Addressing the assistant's letters: threading, private answers, Message-IDs and the cap on mail."""

import hashlib
from collections.abc import Sequence
from typing import Literal

from sherlock.scheduling.meeting import Letter, Meeting, Person
from sherlock.scheduling.wording import who

MOST_LETTERS = 15
"""How many mails one person gets about one meeting. Invitations and cancellations still go out after that."""


def write(
    meeting: Meeting,
    to: Sequence[Person],
    *paragraphs: str,
    cc: Sequence[Person] = (),
    method: Literal["REQUEST", "CANCEL"] | None = None,
) -> str:
    """Add a letter to the meeting's outgoing mail, and return its Message-ID, or nothing if nobody may get it.

    A letter to one person alone answers their private mail, if one is waiting.
    """
    if not method:
        to, cc = ([person for person in group if person.letters < MOST_LETTERS] for group in (to, cc))
    if not to:
        return ""
    if not method and any(person.letters == MOST_LETTERS - 1 for person in (*to, *cc)):
        paragraphs += ("This thread has reached my limit on mail, so from here I'll only send invitations.",)
    private = meeting.unanswered.pop(to[0].email, None) if len(to) == 1 and not cc else None
    for person in (*to, *cc):
        person.letters += 1
    meeting.written += 1
    token = hashlib.sha256(f"{meeting.secret}{meeting.written}".encode()).hexdigest()[:32]
    message_id = f"<{token}@{meeting.assistant.domain}>"
    nameless = any("@" in person.first_name for person in to)
    greeting = "Hi all," if len(to) > 2 else "Hello," if nameless else f"Hi {who(to)},"
    text = "\n\n".join([greeting, *filter(None, paragraphs), meeting.assistant.name]) + "\n"
    addresses = (tuple(person.email for person in group) for group in (to, cc))
    meeting.outgoing.append(
        Letter(message_id, next(addresses), next(addresses), text, private or meeting.thread, method)
    )
    return message_id


def tell_organizer(meeting: Meeting, *paragraphs: str) -> str:
    """Write to the organizer alone."""
    return write(meeting, [meeting.organizer], *paragraphs)


def answer_privately(meeting: Meeting, text: str) -> None:
    """Give each private mail that is still unanswered this answer."""
    for person in meeting.people:
        if person.email in meeting.unanswered:
            write(meeting, [person], text)
    meeting.unanswered.clear()
