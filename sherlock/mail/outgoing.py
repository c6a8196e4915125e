"""The mail that the assistant sends."""

import html
import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from email.header import Header
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import lru_cache

from sherlock.errors import InputError
from sherlock.event import Event
from sherlock.mail.headers import Address, checked_address, one_line
from sherlock.mail.invitations import Method, calendar_of


class _Headers(HeaderRegistry):
    """Every letter has the same few MIME headers, and the library would make a class and a parse for each use."""

    __getitem__ = lru_cache(HeaderRegistry.__getitem__)
    __call__ = lru_cache(HeaderRegistry.__call__)


# Header values are encoded and folded here, once: refolding would decode and obey what a stranger's subject encodes.
_POLICY = SMTP.clone(refold_source="none", cte_type="7bit", header_factory=_Headers())
_MESSAGE_ID = re.compile(r"<(?!.*=\?)[!-;=?-~]{1,900}>")
_MOST_REFERENCES = 20
_LONGEST_SUBJECT = 300
_LONGEST_NAME = 100


def build_letter(
    *,
    sender: Address,
    to: Sequence[Address],
    subject: str,
    text: str,
    message_id: str,
    cc: Sequence[Address] = (),
    in_reply_to: str = "",
    references: Sequence[str] = (),
    date: datetime | None = None,
    event: Event | None = None,
    method: Method = "REQUEST",
) -> bytes:
    """A mail with `text` as plain and HTML parts and, given an `event`, its iMIP invitation or cancellation.

    `in_reply_to` and `references` are the parent's Message-ID and References.
    """
    if not _MESSAGE_ID.fullmatch(message_id):
        raise InputError(f"{message_id!r} is not a Message-ID.")
    date = date or datetime.now(UTC)
    thread = [parent for parent in dict.fromkeys([*references, in_reply_to]) if _MESSAGE_ID.fullmatch(parent)]
    ancestors = thread[:1] + thread[1:][2 - _MOST_REFERENCES :]
    ancestors.insert(-1, echo_of(message_id))
    headers = {
        "From": _mailboxes([sender]),
        "To": _mailboxes(to),
        "Cc": _mailboxes(cc),
        "Subject": _encoded(one_line(subject)[:_LONGEST_SUBJECT], "Subject"),
        "Date": format_datetime(date),
        "Message-ID": message_id,
        "In-Reply-To": in_reply_to if in_reply_to in thread else "",
        "References": "\n ".join(ancestors),
        "Auto-Submitted": "auto-replied" if in_reply_to else "auto-generated",
        "X-Auto-Response-Suppress": "All",
    }
    letter = EmailMessage(_POLICY)
    for name, value in headers.items():
        if value:
            letter.set_raw(name, value)
    letter.set_content(text)
    letter.add_alternative(_html(text), subtype="html")
    if event:
        calendar = calendar_of(event, method, date).to_ical()
        params = {"method": method, "charset": "utf-8"}
        letter.add_alternative(calendar, maintype="text", subtype="calendar", params=params)
    letter.set_boundary(secrets.token_hex(16))  # The library compiles a pattern for each one that it makes up.
    return letter.as_string().encode()


def echo_of(message_id: str) -> str:
    """A second id for a letter, among its References. Replies repeat it even where a relay replaced the Message-ID."""
    return f"<echo.{message_id[1:]}"


def reply_subject(subject: str) -> str:
    """The subject of a reply, with one "Re:"."""
    return subject if subject.lower().startswith("re:") else f"Re: {subject}".strip()


def _mailboxes(people: Sequence[Address]) -> str:
    return ",\n ".join(map(_mailbox, people))


def _mailbox(person: Address) -> str:
    email, name = checked_address(person.email), one_line(person.name)[:_LONGEST_NAME]
    if not name:
        return email
    if not _is_plain(name):
        name = _encoded(name, "From")
    elif not name.replace(" ", "").isalnum():
        name = '"{}"'.format(name.replace("\\", "\\\\").replace('"', '\\"'))
    return f"{name} <{email}>"


def _is_plain(text: str) -> bool:
    return text.isascii() and "=?" not in text


def _encoded(text: str, header: str) -> str:
    return Header(text, "us-ascii" if _is_plain(text) else "utf-8", header_name=header).encode()


def _html(text: str) -> str:
    """Paragraphs and line breaks, with every word escaped."""
    paragraphs = (html.escape(paragraph.strip("\n")).replace("\n", "<br>\n") for paragraph in re.split(r"\n\n+", text))
    body = "\n".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph)
    return f"<!DOCTYPE html>\n<html><body>\n{body}\n</body></html>\n"
