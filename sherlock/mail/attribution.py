"""The lines with which mail clients open a quoted or forwarded message, and the author and date in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

_MARKED = (
    r"(?:original|forwarded|reply|previous) (?:message|e-?mail|appointment)|forwarded by .{1,120}|urspr\w+ nachricht"
    r"|original-?nachricht|weitergeleitete nachricht|message d.origine|mensaje original|messaggio originale"
    r"|oorspronkelijk bericht|mensagem original|original"
)
_MARKER = re.compile(rf"[-_=* ]{{2,40}}(?:{_MARKED})[-_=* ]{{0,60}}|(?:begin )?(?:original|forwarded) message:?", re.I)
_WROTE = re.compile(
    r"\b(?:wrote|writes|a écrit|schrieb|escribió|escreveu|ha scritto|schreef|geschreven|skrev|kirjoitti|napisał|pisze"
    r"|написал|пишет|пише)|写道",
    re.I,
)
_PREPOSITIONS = ("On ", "At ", "Le ", "Am ", "El ", "Em ", "Il ", "Op ", "Den ", "På ", "W dniu ", "Dnia ", "In ")
_FIELD = re.compile(r"\*{0,2}([^\W\d][\w -]{0,15}?)\s?\*{0,2}[:：]\*{0,2}\s*(.*)")
_FIELD_NAMES = {
    name: meaning
    for meaning, names in {
        "from": "from|von|de|van|da|från|fra|od|от|发件人",
        "date": "sent|date|sent on|gesendet|datum|envoyé|enviado|enviado el|enviada em|fecha|data|verzonden|inviato"
        "|skickat|sendt|дата|отправлено|发送时间",
        "to": "to|an|à|para|aan|a|till|til|кому|收件人",
        "subject": "subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne|emne|тема|主题",
        "other": "cc|bcc|reply-to|importance|attachments|organization|kopie|message-id",
    }.items()
    for name in names.split("|")
}
_FROM_NAMES = "|".join(name for name, meaning in _FIELD_NAMES.items() if meaning == "from")
_QUOTING_LINE = re.compile(rf"\n[-_=* \t\xa0]*+(?:>|(?i:(?:{_FROM_NAMES})\s?\**:|begin forwarded|{_MARKED}))")
_WROTE_AT_END = re.compile(r"wrote:?[ \t\r]*+(?:\n|$)")
_COLON_AT_END = re.compile(r":[-_ \t\r\xa0]*+(?:\n|$)")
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


def may_quote(text: str) -> bool:
    """A quick test that every text with a quoted line or an opening passes, and most others don't."""
    if "：" in text or _QUOTING_LINE.search(f"\n{text}") or _WROTE_AT_END.search(text):
        return True
    endings = (text[max(0, colon.start() - _LONGEST_LINE) : colon.end()] for colon in _COLON_AT_END.finditer(text))
    return any(ending.rstrip().endswith(">:") or (_YEAR.search(ending) and _WROTE.search(ending)) for ending in endings)


def opening(lines: Sequence[str], *, above_quote: bool) -> Opening | None:
    """The opening that `lines` begin with, if any. `above_quote` says that `>` lines come straight after them."""
    if len(lines[0]) > _LONGEST_LINE or not _MARKER.fullmatch(lines[0]):
        return _header_block(lines, 0) or _sentence(lines, above_quote)
    first = next((index for index in range(1, len(lines)) if lines[index]), 1)
    return _header_block(lines, first) or Opening(1)


def date_in(when: str, before: datetime | None) -> datetime | None:
    """The local time that an opening gives. Of two readings of "3/4/27", the later one that is not after `before`."""
    when = " ".join(when.replace("\u200e", "").split())
    if not (date := _DATE.search(when)):
        return None
    from dateutil.parser import parse

    clock = _CLOCK.search(when)
    text = f"{date[0]} {clock[0] if clock else '12:00'}"
    try:
        readings = [parse(text, dayfirst=order) for order in ((False, True) if date["ambiguous"] else (False,))]
    except (ValueError, OverflowError):
        return None
    latest = before.replace(tzinfo=None) + timedelta(days=1) if before else datetime(2999, 1, 1)
    return max((reading for reading in readings if reading.year >= 1970 and reading <= latest), default=None)


def _header_block(lines: Sequence[str], first: int) -> Opening | None:
    """Outlook's "From: … Sent: … To: … Subject: …"."""
    found, end = _fields(lines, first)
    author, when = found.get("from", ""), found.get("date", "")
    # An itinerary, a memo or a meeting's details may have such labels too.
    if _EMAIL.search(author) or (author and first):
        is_header = len(found) >= 2
    else:
        is_mail = "subject" in found or ("to" in found and bool(_YEAR.search(when) and _CLOCK.search(when)))
        is_header = is_mail and len(found) >= 3 and next(iter(found)) == "from" and not author[:1].isdigit()
    return Opening(end, _author(author), when or author) if is_header else None


def _fields(lines: Sequence[str], first: int) -> tuple[dict[str, str], int]:
    """The fields from `first` on, which may be wrapped or set apart by blank lines, and where they end."""
    found: dict[str, str] = {}
    end = first
    for index in range(first, len(lines)):
        match = _FIELD.match(lines[index])
        meaning = _FIELD_NAMES.get(match[1].lower()) if match else None
        if match and meaning and (meaning == "other" or meaning not in found):
            found[meaning], end = match[2][:_LONGEST_LINE], index + 1
        elif not found or meaning or ("subject" in found and len(found) > 3) or (lines[index] and not lines[index - 1]):
            break
    return found, end


def _sentence(lines: Sequence[str], above_quote: bool) -> Opening | None:
    """The form "On Monday, Ada <ada@example.com> wrote:", which may be wrapped over three lines."""
    is_dated = lines[0].lstrip("- ").startswith(_PREPOSITIONS)
    text = ""
    for length, line in enumerate(lines[:3], 1):
        if not line or len(line) > _LONGEST_LINE:
            break
        if length > 1 and (line.startswith(_PREPOSITIONS) or text.endswith("?") or not _YEAR.search(text)):
            break
        text = f"{text} {line}".strip("-_ ")
        quoted = above_quote and not any(lines[length:])
        if text.endswith((":", "：", " wrote")) or (quoted and text.endswith(">")):
            return _attribution(text, length, quoted) if length == 1 or is_dated or "@" in lines[0] else None
    return None


def _attribution(text: str, length: int, above_quote: bool) -> Opening | None:
    wrote, email, dated = _WROTE.search(text), _EMAIL.search(text), _DATE.search(text) or _YEAR.search(text)
    is_stamped = dated and (email or _CLOCK.search(text))
    is_opening = (
        (above_quote and (wrote or (email and dated)))
        or (wrote and is_stamped)
        or (email and text.endswith("wrote:"))
        or (dated and text.endswith(">:"))
    )
    name = _CLOCK.split(text[: wrote.start()] if wrote else text)[-1]
    return Opening(length, _author(text if email else name), text) if is_opening else None


def _author(text: str) -> str:
    email = _EMAIL.search(text)
    return email[0].lower() if email else text.strip(" ,\"'*")
