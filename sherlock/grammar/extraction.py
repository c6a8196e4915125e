"""Finds the time expressions in a message."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache

from sherlock.errors import InputError
from sherlock.grammar import rules, zones
from sherlock.grammar import tree as t
from sherlock.grammar.engine import Grammar, Match, Parser
from sherlock.grammar.facets import kind
from sherlock.grammar.lexicon import TABLES, words
from sherlock.grammar.lookalikes import disambiguate
from sherlock.grammar.runs import LINKS, longest_run
from sherlock.grammar.tokens import OTHER, Tokens, key_table, tokenise

MAX_EXPRESSIONS = 20_000
BLOCK = 20_000  # characters that are scanned at a time

_LEFT_OUT = words("at in")
_BEFORE_HOUR = words("at say do it for to try about take prefer maybe ok okay or and then make not like how than")
_BEFORE_HOUR |= words("ideally preferably only either both but manage makes still that")
_AFTER_HOUR = words(
    "works work is would suits sounds ok okay fine then instead please it or should doesn won too rather"
)
_AFTER_HOUR |= words("isn open free available stands was clashes fits good great perfect")


@dataclass(frozen=True, slots=True)
class Expression:
    """A run of time words. Offsets count code points, end exclusive; `kind` is one of `KINDS`."""

    start: int
    end: int
    text: str
    tree: t.Node
    kind: str
    match: Match = field(repr=False, compare=False)

    def derivation(self) -> str:
        """The rules that read the expression, one a line, each with its value and above those that it used."""
        return "\n".join(_steps(self.match, 0))


def _steps(match: Match, depth: int) -> Iterator[str]:
    yield f"{'  ' * depth}{match.rule}: {match.value!r}"
    for child in match.children:
        yield from _steps(child, depth + 1)


class Scanner:
    """Finds a grammar's longest matches in a text, left to right. `read` gives the one that begins at a token."""

    def __init__(
        self,
        grammar: Grammar,
        category: str,
        read: Callable[[Parser, int], Match | None],
        split: Callable[[str, dict[str, str], bool], Tokens] = tokenise,
    ) -> None:
        self._split = split
        self._grammar = grammar
        self._table = key_table(grammar.vocabulary | LINKS)
        self._category = category
        self._read = read

    def scan(self, text: str, day_first: bool = False) -> tuple[Tokens, list[Match]]:
        """A text's tokens, and the matches among them."""
        tokens = self._split(text, self._table, day_first)
        disambiguate(tokens)
        parser = Parser(self._grammar, tokens)
        found, free = [], 0
        for start in parser.starts(self._category):
            if start >= free:
                parser.forget()
                if match := self._read(parser, start):
                    found.append(match)
                    free = match.end
        return tokens, found


@cache
def _scanner() -> Scanner:
    return Scanner(Grammar(rules.MAIL, TABLES), "piece", _candidate)


def _candidate(parser: Parser, start: int) -> Match | None:
    tokens = parser.tokens
    if tokens.key(start - 2) == "utc" and tokens.key(start - 1) in ("+", "-") and not tokens.gap(start):
        return None  # The offset of a zone that stands apart from any time.
    run = longest_run(parser, start)
    return run if run and not _is_mere_number(tokens, run) else None


def _is_mere_number(tokens: Tokens, run: Match) -> bool:
    """Whether a number or two stand with no sign that they are hours."""
    ends = (run.value.start, run.value.end) if isinstance(run.value, t.Range) else (run.value,)
    if not all(isinstance(end, t.Clock) and end.bare for end in ends):
        return False
    first, before, after = tokens.word(run.start), tokens.word(run.start - 1), tokens.word(run.end)
    if first in ("at", "from", "between", "around", "starting", "beginning"):
        return False
    if (tokens.word(run.start - 2), before) == ("instead", "of"):
        return False
    if tokens.word(run.end - 1).isalpha() and (len(ends) == 1 or first == "one"):
        marked = after in ("works", "suits", "o'clock") or (tokens.word(run.start - 2), before) == ("make", "it")
        return first == "one" or not marked or before == "the"
    if isinstance(ends[0], t.Clock) and isinstance(ends[-1], t.Clock) and len(ends) == 2:
        return ends[0].hour - ends[-1].hour == 1 and before not in ("from", "at")
    if (before, after) == ("from", "to") or (tokens.key(run.start) == "#.#" and first[-2:] in ("00", "15", "30", "45")):
        return False
    if after == "i" and tokens.word(run.end + 1) in ("can", "could"):
        return False
    alone = "\n" in tokens.gap(run.start) and (after in ("?", "!", "") or "\n" in tokens.gap(run.end))
    listed = before in (",", "•", "/") and after in (",", "?", "/", "") and tokens.key(run.start - 2) != OTHER
    listed |= before in ("have", "got") and (after in (",", ".", "", "and") or "\n" in tokens.gap(run.end))
    return not (alone or listed or before in _BEFORE_HOUR or after in _AFTER_HOUR or after == "?")


def extract(text: str, locale: str | None = None) -> list[Expression]:
    """Every run of words that may name a time, in order. It favours recall: "May" and "10 works" are among them.

    A text with more than `MAX_EXPRESSIONS` is refused as soon as that shows.
    """
    day_first = zones.writes_day_first(zones.country(locale))
    found: list[Expression] = []
    for offset, block in _blocks(text):
        found += _expressions(block, offset, day_first)
        if len(found) > MAX_EXPRESSIONS:
            raise InputError(
                f"The message has more than {MAX_EXPRESSIONS:,} date and time expressions, which is the limit."
            )
    return found


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """A long text in blocks, each with its offset and cut at the widest break near its end."""
    start = 0
    while len(text) - start > BLOCK:
        breaks = (text.rfind(mark, start + BLOCK // 2, start + BLOCK) for mark in ("\n\n", ". ", "\n", " "))
        end = next((at + 1 for at in breaks if at >= 0), start + BLOCK)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _expressions(text: str, offset: int, day_first: bool) -> Iterator[Expression]:
    tokens, runs = _scanner().scan(text, day_first)
    for run in runs:
        first = run.start + (tokens.keys[run.start] in _LEFT_OUT and tokens.keys[run.start + 1] != "least")
        last = run.end + (tokens.keys[run.end] == "'s")
        if run.rule == "run" and run.children[-1].rule == "calendar's zone":
            last = run.children[-2].end
        start, end = tokens.span(first, last)
        yield Expression(offset + start, offset + end, text[start:end], run.value, kind(run.value), run)
