"""The reader's input: what someone wrote, when and where."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Message:
    """One message. `sent` is the sender's local time in `timezone`; `earlier` is the thread, oldest first."""

    text: str
    sent: datetime
    timezone: str
    id: str = ""
    subject: str = ""
    locale: str | None = None
    earlier: tuple["Message", ...] = ()
