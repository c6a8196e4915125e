"""Undo the line breaks that a mail client put into a paragraph, which may fall in the middle of a date."""

import re
from itertools import pairwise

_USUAL_WIDTHS = range(60, 81)
_POSSIBLE_WIDTHS = range(20, 101)
_BULLET = re.compile(r"\s*(?:[-*•·–>]\s|\(?(?:\d\d?|[a-h])[.)]\s|[A-Z][A-Za-z ]{0,12}\d?:\s)")
_SLOT = re.compile(
    r"\W{0,4}(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|nes|ur)?(?:day)?\b|\d\d?[/.:]\d|\d\d?(?:st|nd|rd|th)? [A-Z])",
    re.I,
)
_LEADS_ON = re.compile(r"at|on|from|to|or|and|between|next|this|after|before|the|of|until|through|for|except|not")
_FOLLOWS_ON = re.compile(r"(?:at|from|to|and|until|through|of|[ap]\.?m|morning|afternoon|week|minutes)\W?")
_MONTH = re.compile(
    r"(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|oct(?:ober)?|(?:sept?|nov|dec)(?:ember)?",
    re.I,
)


def unwrapped(lines: list[str]) -> str:
    """Join the lines: with a space where a client broke them, and with a line break where the sender did."""
    trimmed = [line.rstrip() for line in lines]
    breaks = [
        (number, line, following.split(maxsplit=1)[0])
        for number, (line, following) in enumerate(pairwise(trimmed))
        if line and following and not _is_meant(line, following)
    ]
    if not breaks:
        return "\n".join(lines)
    # A link is too long to wrap, so it doesn't show the width.
    width = max((len(line) for line in trimmed if "://" not in line), default=0)
    full = {number for number, line, word in breaks if len(line) + 1 + len(word) > width}
    # One line is always the longest, so an unusual width takes more to believe.
    joined = set(full) if width in _USUAL_WIDTHS or (width in _POSSIBLE_WIDTHS and len(full) > 2) else set()
    if width in _POSSIBLE_WIDTHS and any(line[:1].isupper() for line in lines):
        joined |= {number for number, _, word in breaks if number in full and word.islower() and word[0].isalpha()}
    joined |= {number for number, line, word in breaks if _splits_a_phrase(line.rpartition(" ")[2], word)}
    return "".join(line + (" " if number in joined else "\n") for number, line in enumerate(lines))[:-1]


def _is_meant(line: str, following: str) -> bool:
    """Whether the break ends a question or a heading, or parts the items of a list."""
    if line.endswith((":", "?", "!")) or "\t" in line or _BULLET.match(following):
        return True
    return bool(_SLOT.match(following) and (line.endswith(".") or _SLOT.match(line)))


def _splits_a_phrase(last: str, first: str) -> bool:
    is_date = first[0].isdigit() and _MONTH.fullmatch(last)
    return bool(is_date or _LEADS_ON.fullmatch(last.lower()) or _FOLLOWS_ON.fullmatch(first))
