"""Lines that the sender didn't write for this message: signatures, legal footers and gateways' banners."""

import re
from collections.abc import Iterator

_SIGN_OFF = re.compile(
    r"(?:(?:with |many |very )?(?:best|kind|kindest|warm|warmest|all the best)(?: regards| wishes)?|regards|rgds|br|warmly"
    r"|(?:many )?thanks(?: again| so much| in advance| (?:and|&) (?:best |kind )?regards)?|thank you|thx|cheers|ta"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|yours|respectfully|(?:talk|speak) soon|take care)[,.!]*(?: (?P<name>.+))?",
    re.I,
)
_TIME_WORD = re.compile(
    r"\d|\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?|today|tomorrow|tonight|week|month"
    r"|morning|afternoon|evening|noon|january|february|march|july|september|october|november|december)\b",
    re.I,
)
_NAME = re.compile(
    r"[-–—~*]{0,2} ?(?!(?:Hi|Hello|Hey|Dear|Yes|No|Sherlock|Option|Agenda|When|Where)\b)[A-ZÀ-Þ][\w.'’-]*"
    r"(?: (?:[A-ZÀ-Þ(][\w.'’()-]*|van|von|der?|da|al|bin)){0,3}\*{0,2}(?: \(\w+/\w+\))?(?P<title>(?:,| [|–—-]) [A-Z].{1,60})?"
)
_POSTSCRIPT = re.compile(
    r"\(?(?:p\.? ?(?:p\.? ?)?s\b|n\.?b\b|btw\b|by the way|oh\b|also\b|edit:|update:|actually\b)", re.I
)
_PERSONAL = re.compile(
    r"\b(?:I|we|me|us|let['’]s|can['’]?t|cannot|won['’]t|works?|sherlock|meet\w*|please|free|leave|out of (?:the )?office"
    r"|ooo|away|vacation|holiday)\b|\?(?!\S)",
    re.I,
)
_CONTACT = re.compile(r"\d{3}[ .)-]{1,2}\d{3,4}[ .-]?\d{3}|\+\d[\d ().-]{8}|\w@\w|https?://|www\.|\S \| \S")
_HOURS = re.compile(
    r"\b(?:office|opening|business|working|work|clinic|support|desk|store|reception) (?:hours|days|pattern|week)\b"
    r"|^\W{0,2}(?:hours|open)\b|\bI (?:usually |normally |only )?work (?:part|flexibl|mon|tue|wed|thu)"
    r"|^\W{0,2}(?:in the office |available:? )?mon(?:day)? ?(?:[-–]|to|through) ?(?:thu|fri|sat)",
    re.I,
)
_DEVICE = re.compile(
    r"(?:sent (?:from|via|with|using) (?:my |the |a )?(?:[\w-]+ ){0,3}?(?:i(?:phone|pad|os)|android|blackberry|galaxy|samsung"
    r"|\w*phone|mobile|outlook|\w*mail|superhuman|sparrow|device|tablet)\b[^.?!]{0,50}|get outlook for \w+.{0,40}"
    r"|please consider the environment before printing.{0,30})[.!]?",
    re.I,
)
_BANNER = re.compile(
    r"\[(?:external|ext)\b[^\]]{0,60}\]:?\s*|\W{0,4}external(?: e-?mail| sender| message)?\W{0,4}$"
    r"|\W{0,4}(?:(?:caution|warning|attention|notice|external(?: e-?mail| sender)?)\W{1,4}){0,2}"
    r"(?:this (?:e-?mail|message) (?:has )?(?:originated|originates|came|comes|was sent|is) from (?:outside|an external)"
    r"|this is an external e-?mail|you don.t often get e-?mail from|some people who received this message don.t often)"
    r"|\W{0,4}(?:caution|warning)\W{1,4}external",
    re.I,
)
_BANNER_GOES_ON = re.compile(
    r"\b(?:links?|attachments?|sender|safe|phishing|suspicious|organi[sz]ation|is important)\b", re.I
)
_LEGAL_HINTS = ("onfidential", "ONFIDENTIAL", "intended", "egistered", "isclaimer", "DISCLAIMER", "rivileged")
_LEGAL = re.compile(
    r"confidential(?:ity)?|privileged|intended (?:solely |only )?(?:recipient|for the|addressee)|in error|disclaimer"
    r"|(?:notify|contact) (?:the sender|us immediately)|prohibited|unauthori[sz]ed|registered (?:in|office|number|address)"
    r"|company (?:no|number)|\bvat\b|viruses|liability|(?:any|its) attachments|regulated by|delete (?:it|this|all)"
)
_LEGAL_START = re.compile(
    r"\W*(?:this (?:e-?mail|message|communication)|the (?:information|contents?)|important|notice|legal)", re.I
)


def boilerplate(lines: list[str]) -> set[int]:
    """The numbers of the lines to leave unread. The sign-off, the name and a postscript are not among them."""
    stripped = [line.strip() for line in lines]
    paragraphs = list(_paragraphs(stripped))
    unread = set(_banners(stripped))
    unread.update(number for number, line in enumerate(stripped) if line[:1] in "SsGP" and _DEVICE.fullmatch(line))
    for paragraph in paragraphs:
        unread.update(_legal(stripped, paragraph))
    written = [number for paragraph in paragraphs for number in paragraph if number not in unread]
    unread.update(_signature(lines, stripped, written))
    return unread


def _paragraphs(lines: list[str]) -> Iterator[range]:
    start = 0
    for number, line in enumerate([*lines, ""]):
        if not line:
            if start < number:
                yield range(start, number)
            start = number + 1


def _banners(lines: list[str]) -> Iterator[int]:
    """A gateway's warning about outside mail. A tag in front of the sender's own words is harmless, and stays."""
    inside = False
    for number, line in enumerate(lines[:12]):
        if banner := _BANNER.match(line):
            rest = line[banner.end() :]
            inside = not line.startswith("[") or not rest or bool(_BANNER.match(rest) or _BANNER_GOES_ON.search(rest))
        else:
            inside = inside and bool(_BANNER_GOES_ON.search(line))
        if inside:
            yield number


def _legal(lines: list[str], paragraph: range) -> range:
    text = " ".join(lines[paragraph.start : paragraph.stop])
    if len(text) < 60 or not any(hint in text for hint in _LEGAL_HINTS) or len(set(_LEGAL.findall(text.lower()))) < 2:
        return range(0)
    start = next(
        (n for n in paragraph if _LEGAL_START.match(lines[n]) or _LEGAL.search(lines[n].lower())), paragraph.stop
    )
    footer = " ".join(lines[start : paragraph.stop])
    is_request = re.search(r"\b(?:I|[Ll]et['’]s|meet|Sherlock)\b|\?(?!\S)", footer)
    return range(0) if is_request else range(start, paragraph.stop)


def _signature(lines: list[str], stripped: list[str], written: list[int]) -> Iterator[int]:
    """Everything under a "-- " line, and what looks like a card under the sender's name."""
    for place in range(max(1, len(written) - 40), len(written) - 1):
        line = stripped[written[place]]
        if len(line) > 80:
            continue
        below = written[place + 1 :]
        if line == "--" and lines[written[place]].startswith("-- "):
            yield written[place]
            yield from _card(stripped, below, certain=True)
            return
        if _is_name(stripped, written[place - 1], written[place], below):
            yield from _card(stripped, below, certain=False)
            return


def _is_name(lines: list[str], above: int, number: int, below: list[int]) -> bool:
    """Whether the line is the sender's name at the end of what they wrote."""
    line = lines[number]
    if sign_off := _SIGN_OFF.fullmatch(line):
        return bool(sign_off["name"] and _NAME.fullmatch(sign_off["name"]) and not _TIME_WORD.search(line))
    if not _NAME.fullmatch(line) or _TIME_WORD.search(line):
        return False
    if _SIGN_OFF.fullmatch(lines[above]) or lines[above] == "--":
        return True
    stands_alone = above < number - 1 or lines[above].endswith((".", "?", "!"))
    is_list = lines[above].endswith(":")
    return stands_alone and not is_list and any(_CONTACT.search(lines[n]) or _HOURS.search(lines[n]) for n in below[:6])


def _card(lines: list[str], numbers: list[int], *, certain: bool) -> Iterator[int]:
    """The lines of a signature among `numbers`. Without a "-- " line, words that may bear on a meeting stay."""
    kept = hours = False
    for number in numbers:
        line = lines[number]
        if not lines[number - 1]:
            kept = hours = False
        if _POSTSCRIPT.match(line):
            kept = True
        elif not kept and not certain:
            timed = _TIME_WORD.search(line)
            hours = bool(_HOURS.search(line) or (hours and timed))
            kept = not hours and not _CONTACT.search(line) and bool(_PERSONAL.search(line) and len(line.split()) > 3)
            if not kept and not hours and timed and not _CONTACT.search(line):
                continue
        if not kept:
            yield number
