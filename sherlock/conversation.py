"""Where a thread stands when a mail arrives, as its writer sees it."""

from dataclasses import dataclass
from typing import Literal

from sherlock.windows import Window, Windows

Writer = Literal["organizer", "guest"]
Turn = Literal["new", "offered", "asked", "booked"]


@dataclass(frozen=True, slots=True)
class Participant:
    """Someone in the meeting or on the mail. `picks` are the exact times that they have agreed to, with their ranks."""

    email: str
    name: str = ""
    timezone: str | None = None
    picks: Windows = ()


@dataclass(frozen=True, slots=True)
class Conversation:
    """What the reader is told besides the mail.

    `options` are the exact times that the mail answers, in the order of their numbers. `floated` is what others have
    suggested since, or what the open question is about. `frame` is what the organizer asked for, and `booked` the
    meeting's time. `others` are all but the writer, whoever spoke last first. A mail that is `alone` went only to the
    assistant. `heard` holds the digests of the thread's mails that have been read already. A mail is `renamed` if it
    has a subject of its own, and `lost` if no record is left of the letter that it answers. `suggested` are the
    exact times that the writer gave last, if nobody has spoken of times since. `refused` is what whoever spoke last
    ruled out, if they offered nothing. A `stranger` is neither a user nor on a meeting, and is read only to ask a user
    about them. A writer who is not `zoned` is only assumed to be in the message's zone.
    """

    writer: Writer
    phase: Turn
    alone: bool = False
    options: Windows = ()
    floated: Windows = ()
    frame: Windows = ()
    booked: Window | None = None
    others: tuple[Participant, ...] = ()
    assistant: Participant = Participant("", "Sherlock")
    heard: tuple[str, ...] = ()
    renamed: bool = False
    lost: bool = False
    suggested: Windows = ()
    refused: Windows = ()
    stranger: bool = False
    zoned: bool = True
