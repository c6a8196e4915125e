"""What the scheduler is told of a stored mail."""

from dataclasses import replace
from datetime import datetime

from sherlock.mail.headers import Address
from sherlock.mail.mime import Mail
from sherlock.mail.recipients import is_assistant, recipients
from sherlock.reading import history
from sherlock.reading.result import Doubt
from sherlock.scheduling.meeting import Parent
from sherlock.scheduling.received import Received
from sherlock.service.readings import ReadMail

LONGEST_QUOTE = 1500  # characters that are passed on to the organizer
_FOR_THE_WRITER = ("words", "zone", "language", "which", "unread")


def as_sent(mail: Mail, number: int | None) -> Mail:
    """The stored mail of that number, with a Message-ID even if it came without."""
    return replace(mail, message_id=mail.message_id or f"<received.{number}@sherlock.invalid>")


def for_the_writer(doubts: tuple[Doubt, ...]) -> tuple[Doubt, ...]:
    """Those that only the writer can settle."""
    return tuple(doubt for doubt in doubts if doubt.kind in _FOR_THE_WRITER)


def received(mail: Mail, read: ReadMail, assistant: Address, arrived: datetime) -> Received:
    """`mail` is that of `read`, with users' aliases replaced."""
    own = "\n".join(line for line in read.message.text.splitlines() if not line.startswith(">")).strip()
    named = assistant.name.casefold() in own.casefold()
    return Received(
        Parent(mail.message_id, (*mail.references[:1], *mail.references[1:][-20:]), mail.subject[:300]),
        mail.date or arrived,
        mail.in_reply_to,
        tuple(recipients(mail, assistant)),
        named or (not mail.parents and any(is_assistant(address, assistant) for address in mail.to)),
        own if len(own) <= LONGEST_QUOTE else f"{own[:LONGEST_QUOTE]} […]",
        read.reading.evidence,
        for_the_writer(read.reading.doubts),
        tuple(history.digest(message.text) for message in (*history.unheard(read.message), read.message)),
        read.reading.rivals,
    )
