"""The reader's input: what someone wrote, when and where."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from sherlock.conversation import Conversation
from sherlock.errors import InputError


def zone_named(name: str) -> ZoneInfo:
    """The IANA zone of that name."""
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"Unknown time zone {name!r}. Use an IANA name, such as Europe/London.") from None


def iso_time(value: str) -> datetime:
    """The time that an ISO 8601 string gives."""
    try:
        return datetime.fromisoformat(value.strip())
    except ValueError:
        raise InputError(f"{value!r} is not an ISO date and time, such as 2027-03-02T09:15.") from None


def within_years(moment: datetime, what: str) -> datetime:
    """The moment, unless it is so far off that arithmetic on it could overflow."""
    if not 1900 <= moment.year < 3000:
        raise InputError(f"{what} {moment.isoformat()} is not between the years 1900 and 2999.")
    return moment


@dataclass(frozen=True, slots=True)
class Answer:
    """`text[start:end]` was written under `quote`, and may lean on it ("No, I'm traveling then")."""

    start: int
    end: int
    quote: "Message"


@dataclass(frozen=True, slots=True)
class Message:
    """One message. `earlier` is the thread, oldest first, and `conversation` where the assistant stands in it.

    `sent` is the sender's local time in `timezone`, without tzinfo; an aware time is converted to that. A `quoted`
    message is one that an organizer has shown to the assistant.
    """

    text: str
    sent: datetime
    timezone: str
    id: str = ""
    subject: str = ""
    locale: str | None = None
    earlier: tuple["Message", ...] = ()
    author: str = ""
    answers: tuple[Answer, ...] = ()
    conversation: Conversation | None = None
    quoted: bool = False

    def __post_init__(self) -> None:
        zone = zone_named(self.timezone)
        within_years(self.sent, "The sending time")
        if self.sent.tzinfo:
            object.__setattr__(self, "sent", self.sent.astimezone(zone).replace(tzinfo=None))

    @property
    def arranges(self) -> bool:
        """Whether the assistant is to find a time by it, so that an hour with no day is a limit on every day."""
        return self.conversation is not None or self.quoted

    @property
    def moment(self) -> datetime:
        """When it was sent, with its zone."""
        return self.sent.replace(tzinfo=zone_named(self.timezone))

    @classmethod
    def from_json(cls, record: Any, **defaults: str | None) -> "Message":
        """The message in a decoded JSON object. Unknown keys are ignored, and `defaults` fill absent ones."""
        if not isinstance(record, dict):
            raise InputError("A message must be a JSON object with text, sent and timezone.")

        def string(key: str, *, required: bool = False) -> str:
            value = defaults.get(key) if record.get(key) is None else record[key]
            if value is None and required:
                raise InputError(f"The message has no {key!r}.")
            if not isinstance(value, str | None):
                raise InputError(f"The message's {key!r} must be a string.")
            # JSON can spell half of a surrogate pair, which no encoder or tokenizer takes.
            return (value or "").encode(errors="replace").decode()

        text, sent, timezone = (string(key, required=True) for key in ("text", "sent", "timezone"))
        locale, thread = string("locale") or None, record.get("earlier") or []
        if not isinstance(thread, list):
            raise InputError("The message's 'earlier' must be a list of messages.")
        earlier = tuple(cls.from_json(item, sent=sent, timezone=timezone, locale=locale) for item in thread)
        identity = "" if record.get("id") is None else str(record["id"])
        return cls(text, iso_time(sent), timezone, identity, string("subject"), locale, earlier)
