"""The lines with which mail clients open a quoted or forwarded message, and the author and date in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

_MARKER = re.compile(
    r"[-_=* ]{2,40}(?:(?:original|forwarded|reply|previous) (?:message|e-?mail|appointment)|forwarded by .{1,120}"
    r"|urspr\w+ nachricht|original-?nachricht|weitergeleitete nachricht|message d.origine|mensaje original"
    r"|messaggio originale|oorspronkelijk bericht|mensagem original|reply above this line.{0,60}|original)[-_=* ]{0,60}"
    r"|begin forwarded message:|(?:original|forwarded) message:?",
    re.I,
)
_WROTE = re.compile(
    r"\b(?:wrote|writes|a écrit|schrieb|escribió|escreveu|ha scritto|schreef|geschreven|skrev|kirjoitti|napisał|pisze"
    r"|написал|пишет|пише)|写道",
    re.I,
)
_DATED = re.compile(r"(?:On|At|Le|Am|El|Em|Il|Op|Den|På|W dniu|Dnia|In) |\d")
_FIELD = re.compile(r"\*{0,2}([^\W\d][\w -]{0,15}?) ?\*{0,2}[:：]\*{0,2}\s*(.*)")
_FIELD_NAMES = {
    name: meaning
    for meaning, names in {
        "from": "from|von|de|van|da|från|fra|od|от|发件人",
        "date": "sent|date|sent on|gesendet|datum|envoyé|enviado|enviado el|enviada em|fecha|data|verzonden|inviato"
        "|skickat|sendt|дата|发送时间",
        "to": "to|an|à|para|aan|a|till|til|кому|收件人",
        "subject": "subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne|emne|тема|主题",
        "other": "cc|bcc|reply-to|importance|attachments|organization|kopie|message-id",
    }.items()
    for name in names.split("|")
}
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:st|nd|rd|th|\.)? {_MONTH},? \d{{4}}"
    r"|\d{4}[-/]\d\d?[-/]\d\d?|(?P<ambiguous>\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)))\b",
    re.I,
)
_CLOCK = re.compile(r"\b\d\d?:\d\d(?::\d\d)?(?:\s?[ap]\.?m\b\.?)?", re.I)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_LONGEST_LINE = 300


@dataclass(frozen=True, slots=True)
class Opening:
    """The `length` lines that open a quoted message. `author` is an address where they give one, else a name."""

    length: int
    author: str = ""
    when: str = ""


def opening(lines: Sequence[str], *, above_quote: bool) -> Opening | None:
    """The opening that `lines` begin with, if any. `above_quote` says that `>` lines come straight after them."""
    if len(lines[0]) > _LONGEST_LINE:
        return None
    if not _MARKER.fullmatch(lines[0]):
        return _header_block(lines, 0) or _sentence(lines, above_quote)
    first = next((index for index in range(1, len(lines)) if lines[index]), 1)
    return _header_block(lines, first) or Opening(1)


def may_open(line: str) -> bool:
    """A quick test that every opening's first line passes."""
    return ":" in line or line.startswith(
        ("On ", "Le ", "Am ", "El ", "Em ", "Il ", "Op ", "--", "__", "- ", "Orig", "Forw")
    )


def date_in(when: str, before: datetime | None) -> datetime | None:
    """The local time that an opening gives. Of two readings of "3/4/27", the later one that is not after `before`."""
    if not (date := _DATE.search(when := " ".join(when.split()))):
        return None
    from dateutil.parser import parse

    clock = _CLOCK.search(when)
    text = f"{date[0]} {clock[0] if clock else '12:00'}"
    try:
        readings = [parse(text, dayfirst=order) for order in ((False, True) if date["ambiguous"] else (False,))]
    except (ValueError, OverflowError):
        return None
    latest = before.replace(tzinfo=None) + timedelta(days=1) if before else datetime.max
    return max((reading for reading in readings if reading.year >= 1970 and reading <= latest), default=None)


def _header_block(lines: Sequence[str], first: int) -> Opening | None:
    """Outlook's "From: … Sent: … To: … Subject: …", whose fields may be wrapped or set apart by blank lines."""
    found: dict[str, str] = {}
    end = first
    for index in range(first, len(lines)):
        match = _FIELD.match(lines[index])
        if match and (meaning := _FIELD_NAMES.get(match[1].lower())) and (meaning == "other" or meaning not in found):
            found[meaning], end = match[2][:_LONGEST_LINE], index + 1
        elif (
            not found
            or ("subject" in found and len(found) > 3)
            or (lines[index] and index > end and not lines[index - 1])
        ):
            break
    # A meeting's details or an itinerary may have such labels too, but name no author.
    author = found.get("from", "")
    if (
        not author
        or author[0].isdigit()
        or not ("subject" in found or _EMAIL.search(author) or _YEAR.search(found.get("date", "")))
    ):
        return None
    if len(found.keys() - {"other"}) < (2 if first or _EMAIL.search(author) else 3):
        return None
    return Opening(end, _author(author), found.get("date", author))


def _sentence(lines: Sequence[str], above_quote: bool) -> Opening | None:
    """ "On Monday, Ada <ada@example.com> wrote:", which may be wrapped over three lines."""
    text = ""
    for length, line in enumerate(lines[:3], 1):
        if not line or len(line) > _LONGEST_LINE or (length > 1 and (line.startswith("On ") or not _DATED.match(text))):
            return None
        text = f"{text} {line}".strip("-_ ")
        if not text.endswith((":", "：", " wrote")):
            continue
        wrote, dated = _WROTE.search(text), _DATE.search(text) or _YEAR.search(text)
        quoted = above_quote and not any(lines[length:])
        if (wrote and (quoted or (dated and _DATED.match(text)) or _EMAIL.search(text))) or (
            dated and text.endswith(">:")
        ):
            name = _CLOCK.split(text[: wrote.start()] if wrote else text)[-1]
            return Opening(length, _author(text if _EMAIL.search(text) else name), text)
        return None
    return None


def _author(text: str) -> str:
    email = _EMAIL.search(text)
    return email[0].lower() if email else text.strip(" ,\"'*")
