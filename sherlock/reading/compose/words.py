"""The words around a message's time expressions."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

BLANK = "§"
REACH = 100

_SENTENCE_END = re.compile(r"[.!?](?<!\bmr\.)(?<!\bms\.)(?<!\bdr\.)(?<!\bmrs\.)(?<!\bmtg\.)(?:\s|$)|\n")


class Words:
    """A text in lower case, with its offsets kept. In `masked`, each time expression is a run of `BLANK`."""

    def __init__(self, text: str, spans: Iterable[tuple[int, int]]) -> None:
        # The dotted capital I is the one letter whose lower case is longer.
        self.plain = text.replace("İ", "I").lower().replace("’", "'").replace("\xa0", " ")
        pieces, reached = [], 0
        for start, end in spans:
            pieces += [self.plain[reached:start], BLANK * (end - max(start, reached))]
            reached = max(reached, end)
        self.masked = "".join(pieces) + self.plain[reached:]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in _SENTENCE_END.finditer(self.masked)), len(self.masked) + 1]

    def sentence(self, offset: int) -> int:
        """The number of the sentence or line that holds the offset."""
        return bisect_right(self._starts, offset) - 1

    def lead(self, start: int) -> str:
        """The masked words before an offset, within its sentence and within reach."""
        return self.masked[max(self._starts[self.sentence(start)], start - REACH) : start]

    def tail(self, end: int) -> str:
        """The masked words after an expression's end, within its sentence and within reach."""
        return self.masked[end : min(self._starts[self.sentence(end - 1) + 1], end + REACH)]

    def before(self, start: int) -> str:
        """The part of `lead` after the last expression."""
        return self.lead(start).rpartition(BLANK)[2]

    def after(self, end: int) -> str:
        """The part of `tail` before the next expression."""
        return self.tail(end).partition(BLANK)[0]

    def gap(self, end: int, start: int) -> str:
        """The masked words between two expressions. A long gap loses its middle."""
        if start - end > 2 * REACH:
            return f"{self.masked[end : end + REACH]} … {self.masked[start - REACH : start]}"
        return self.masked[end:start]


def either(*alternatives: str) -> str:
    """A pattern for any of the alternatives as whole words. Each argument may hold several, joined by `|`."""
    return rf"\b(?:{'|'.join(alternatives)})\b"


def cue(*alternatives: str, then: str = "") -> re.Pattern[str]:
    """`either` compiled, with a pattern that must follow."""
    return re.compile(either(*alternatives) + then)


NOT = cue(r"not?|nothing|never|cannot|\w+n't")
ALTERNATIVE = cue("or|otherwise|else|if not|failing that|alternatively|instead")
EXCEPTION = cue("except|exception|apart from|other than|aside from|besides|bar|save|unless|only")
SOONER = cue(r"forward|up|earlier|sooner|prepon\w+|anticipat\w+|pull\w*")
