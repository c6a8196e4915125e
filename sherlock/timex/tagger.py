"""Finds and normalises the TIMEX3 expressions of a document."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import cache
from typing import Any

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Grammar, Match, Parser
from sherlock.grammar.extraction import Scanner
from sherlock.grammar.facets import facets
from sherlock.grammar.lexicon import TABLES, words
from sherlock.grammar.lookalikes import ends_freely
from sherlock.grammar.normalise import UNKNOWN
from sherlock.grammar.tokens import Tokens
from sherlock.timex.rules import RULES
from sherlock.timex.tense import prevailing_tense, tense
from sherlock.timex.values import Narrative

_BEFORE_DATE = words("on in until since by from to and or - through")
_NEAR = 12  # tokens between a time of day and the day that it falls on


@dataclass(frozen=True, slots=True)
class Tag:
    """A TIMEX3 tag. Offsets count code points, end exclusive."""

    start: int
    end: int
    text: str
    type: str
    value: str
    mod: str | None = None

    def to_json(self) -> dict[str, Any]:
        """The JSON form; `mod` appears only where set."""
        return {name: value for name, value in asdict(self).items() if value is not None}


@cache
def _scanner() -> Scanner:
    return Scanner(Grammar(RULES, TABLES), "timex", _expression)


def _expression(parser: Parser, start: int) -> Match | None:
    match = parser.longest("timex", start)
    return match if match and not _is_excluded(parser.tokens, match) else None


def _is_excluded(tokens: Tokens, match: Match) -> bool:
    """Whether time words give an age, a name or a rank, or start with the "the" of the noun that they describe."""
    first, last, before = tokens.word(match.start), tokens.words[match.end - 1], tokens.word(match.start - 1)
    noun_follows = not ends_freely(tokens, match.start, match.end)
    if first == "the" and (
        (tokens.key(match.end - 2) == "-" and noun_follows)
        or (tokens.word(match.end) == "-" and not tokens.gap(match.end))
    ):
        return True
    if tokens.word(match.start - 1) in ("@", "_") and not tokens.gap(match.start) and first.isalpha():
        return True
    if last in ("sun", "sat", "mar", "may", "march") and match.end - match.start == 1:
        return before not in _BEFORE_DATE and not (last in ("may", "march") and tokens.written(match.start).istitle())
    if isinstance(match.value, t.Date) and match.value.month is None:
        return noun_follows
    after = tokens.word(match.end + (tokens.word(match.end) == "-"))
    if isinstance(match.value, t.Duration):
        return after in ("old", "olds") or (tokens.word(match.end - 1) == "second" and match.value.amount == 1)
    return False


def tag(text: str, created: datetime) -> list[Tag]:
    """The TIMEX3 tags of a text that was written at `created`, in order."""
    tokens, matches = _scanner().scan(text)
    return _valued(tokens, created, [(tokens.span(m.start, m.end), m.value) for m in matches])


def normalise_spans(text: str, created: datetime, spans: Iterable[tuple[int, int]]) -> list[Tag]:
    """Tags for the extents that another recognizer found, in order. Words that the grammar can't read get X's."""
    scanner = _scanner()
    found = []
    for start, end in sorted(spans):
        matches = scanner.scan(text[start:end])[1]
        found.append(((start, end), max(matches, key=lambda m: m.end - m.start).value if matches else None))
    return _valued(scanner.scan(text)[0], created, found)


def _valued(tokens: Tokens, created: datetime, found: list[tuple[tuple[int, int], t.Node | None]]) -> list[Tag]:
    narrative, tags = Narrative(created, prevailing_tense(tokens)), []
    places = [(bisect_left(tokens.starts, start), bisect_left(tokens.starts, end)) for (start, end), _ in found]
    for i, ((start, end), tree) in enumerate(found):
        first, last = places[i]
        near = [
            other
            for j in (i + 1, i - 1)
            if 0 <= j < len(found) and (other := found[j][1]) and facets(other).day
            if max(places[j][0] - last, first - places[j][1]) <= _NEAR
        ]
        timex = narrative.value(tree, tense(tokens, first, last), near[0] if near else None) if tree else UNKNOWN
        tags.append(Tag(start, end, tokens.text[start:end], timex.type, timex.value, timex.mod))
    return tags
