"""Undo the line breaks that a mail client put into a paragraph, which may fall in the middle of a date."""

import re

_NARROWEST, _WIDEST = 30, 100
_BULLET = re.compile(r"\s*(?:[-*•·–>]\s|\(?(?:\d\d?|[a-h])[.)]\s|[A-Z][\w ]{0,12}:\s)")
_SLOT = re.compile(
    r"\W*(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|nes|ur)?(?:day)?\b|\d\d?[/.:]\d|\d\d?(?:st|nd|rd|th)? [A-Z])", re.I
)


def unwrapped(lines: list[str]) -> str:
    """Join the lines: with a space where the next word did not fit, else with a line break."""
    # A link is too long to wrap, so it doesn't show the width.
    width = max((len(line.rstrip()) for line in lines if "://" not in line), default=0)
    if not _NARROWEST <= width <= _WIDEST:
        return "\n".join(lines)
    pieces = [lines[0]]
    for line, following in zip(lines, lines[1:], strict=False):
        pieces += " " if _is_wrapped(line.rstrip(), following, width) else "\n", following
    return "".join(pieces)


def _is_wrapped(line: str, following: str, width: int) -> bool:
    words = following.split(maxsplit=1)
    if not words or len(line) + 1 + len(words[0]) <= width or "\t" in line or line.endswith((":", "?", "!")):
        return False
    return not _BULLET.match(following) and not (_SLOT.match(following) and (_SLOT.match(line) or line.endswith(".")))
