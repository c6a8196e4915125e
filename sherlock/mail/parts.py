"""The readable parts of a MIME tree. Attachments are stepped over without being copied or decoded."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message as Fields

from sherlock.errors import InputError
from sherlock.mail import limits
from sherlock.mail.headers import decode, split_part

_CALENDARS = ("text/calendar", "application/ics")
_EXTENDED = re.compile(r"((?:^|;)\s*+\w++)\*[\d*]*+(?=\s*(?:[=;]|$))")
_GARBLED = re.compile(r"[\ufffd\x01-\x08\x0e-\x1a]")
_LONGEST_STUB = 600
_STUB = re.compile(
    r"\b(?:html|mime|browser|(?:plain|rich)[ -]?text|text[ -](?:only|version|part))\b"
    r"|mail (?:client|reader|program)|\b(?:view|display)\w* (?:this|the|it)\b|\b(?:be (?:displayed|viewed|shown))\b"
    r"|\A\W*+(?:https?://\S++|empty|null|none|undefined|no (?:text|content))?\W*\Z|(?:\.\.\.|…)\Z",
    re.I,
)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


@dataclass(slots=True)
class Content:
    """What a mail holds besides its body text: calendar objects, and attached mails with their text."""

    raw: bytes
    calendars: list[str] = field(default_factory=list)
    attached: list[tuple[Fields, str]] = field(default_factory=list)
    parts: int = 0
    characters: int = 0

    def text(self, fields: Fields, start: int, end: int, depth: int = 0) -> str:
        """The body text of the part whose body is `raw[start:end]`."""
        limits.enforce(depth, limits.MAX_MIME_DEPTH, "levels of MIME nesting")
        _simplify_parameters(fields)
        kind = fields.get_content_type()
        if kind in _ENCRYPTED and depth == 0:
            raise InputError("The mail is encrypted or wrapped in S/MIME. Send it to the assistant as ordinary mail.")
        if kind.startswith("multipart/"):
            return self._multipart(fields, start, end, depth)
        if kind == "message/rfc822":
            inner, body = split_part(self.raw, start, end)
            calendars = len(self.calendars)
            self.attached.append((inner, self.text(inner, body, end, depth + 1)))
            del self.calendars[calendars:]  # An attached mail's answer to an invitation is not this sender's.
        elif kind in _CALENDARS:
            self.calendars.append(self._decoded(fields, start, end))
        elif kind in ("text/plain", "text/html") and (depth == 0 or not _is_attachment(fields)):
            return self._written(fields, start, end)
        return ""

    def _multipart(self, fields: Fields, start: int, end: int, depth: int) -> str:
        children = list(self._children(fields, start, end))
        if not children and depth == 0:
            raise InputError("The mail is damaged: its MIME boundary is missing.")
        if fields.get_content_subtype() != "alternative":
            return "\n".join(filter(None, (self.text(*child, depth + 1) for child in children)))
        text = ""
        for child in sorted(children, key=lambda child: child[0].get_content_type() != "text/plain"):
            if _is_stub(text):
                other = self.text(*child, depth + 1)
                text = other if other.strip() else text
            elif child[0].get_content_type() in _CALENDARS:
                self.text(*child, depth + 1)
        return text

    def _children(self, fields: Fields, start: int, end: int) -> Iterator[tuple[Fields, int, int]]:
        boundary = re.escape((fields.get_boundary() or "")[:200].encode(errors="replace"))
        opened = None
        for line in re.compile(rb"\n--%b(--)?[ \t]*\r?(?=\n|\Z)" % boundary).finditer(self.raw, start - 1, end):
            if opened is not None:
                yield self._child(opened, line.start())
            if line[1]:
                return
            opened = line.end() + 1
        if opened is not None:
            yield self._child(opened, end)

    def _child(self, start: int, end: int) -> tuple[Fields, int, int]:
        self.parts += 1
        limits.enforce(self.parts, limits.MAX_MIME_PARTS, "MIME parts")
        return (*split_part(self.raw, start, end), end)

    def _decoded(self, fields: Fields, start: int, end: int) -> str:
        part = Fields()
        part["Content-Transfer-Encoding"] = fields.get("Content-Transfer-Encoding", "").strip()
        part.set_payload(self.raw[start:end].decode("ascii", "surrogateescape"))
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        return decode(data, fields.get_content_charset())

    def _written(self, fields: Fields, start: int, end: int) -> str:
        text = self._decoded(fields, start, end).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
        opening = text[:2000]
        if len(_GARBLED.findall(opening)) > max(10, len(opening) // 4):
            raise InputError("The mail's text is garbled: it is not in the charset or encoding that its header names.")
        if fields.get_content_subtype() == "html":
            from sherlock.mail.html import html_to_text

            text = html_to_text(text)
        self.characters += len(text)
        limits.enforce(self.characters, limits.MAX_TEXT_CHARACTERS, "characters of text")
        if str(fields.get_param("format")).lower() == "flowed":
            return _unflowed(text, delete_space=str(fields.get_param("delsp")).lower() == "yes")
        return text


def _simplify_parameters(fields: Fields) -> None:
    """Leave RFC 2231 values undecoded. Only file names use them, and a malformed one makes the library raise."""
    for name in ("Content-Type", "Content-Disposition"):
        if value := fields.get(name):
            limits.enforce(value.count(";"), limits.MAX_MIME_PARAMETERS, "parameters on one MIME part")
            fields.replace_header(name, _EXTENDED.sub(r"\1", value))


def _is_stub(text: str) -> bool:
    """Whether a plain part may only stand in for the HTML. A wrong guess costs nothing, as the HTML says the same."""
    return not text.strip() or (len(text) <= _LONGEST_STUB and bool(_STUB.search(text.strip())))


def _is_attachment(fields: Fields) -> bool:
    return fields.get_content_disposition() == "attachment" or fields.get_filename() is not None


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Join the soft line breaks of format=flowed (RFC 3676)."""
    pieces: list[str] = []
    flowing = None  # The quote marks of a paragraph that goes on.
    for line in text.split("\n"):
        words = line.lstrip(">")
        marks, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if marks != flowing or words in ("", "-- "):
            pieces.append(f"\n{marks} " if marks else "\n")
        flowing = marks if words.endswith(" ") and words != "-- " else None
        pieces.append(words[:-1] if delete_space and flowing is not None else words)
    return "".join(pieces)[1:]
