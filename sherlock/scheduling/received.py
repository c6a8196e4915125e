"""What the scheduler is told of a mail besides its acts."""

from dataclasses import dataclass
from datetime import datetime

from sherlock.mail.headers import Address
from sherlock.reading.result import Doubt, Evidence, Rival
from sherlock.scheduling.meeting import Parent


@dataclass(frozen=True, slots=True)
class Received:
    """`recipients` are its To and Cc, without its sender and the assistant. It is `addressed` if it speaks to that.

    `words` are for quoting to the organizer and `evidence` for publishing; nothing is decided from either.
    `doubts` are those that only the writer can settle, and `digests` tell the mail and those it quotes from others.
    """

    parent: Parent
    sent: datetime
    in_reply_to: str = ""
    recipients: tuple[Address, ...] = ()
    addressed: bool = False
    words: str = ""
    evidence: tuple[Evidence, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    digests: tuple[str, ...] = ()
    rivals: tuple[Rival, ...] = ()

    @property
    def private(self) -> bool:
        """Whether it went to the assistant alone."""
        return not self.recipients
