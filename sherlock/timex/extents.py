"""Widens a match to its whole noun phrase, so that a wording with no rule of its own still gets TimeML's extent."""

from collections.abc import Iterable, Iterator

from sherlock.grammar.engine import Match
from sherlock.grammar.lexicon import ORDINALS, PLURAL_UNITS, UNITS, words
from sherlock.grammar.tokens import Tokens
from sherlock.timex.guards import is_content_word

_POSSESSIVES = words("his her its their my our your")
_DETERMINERS = words("the these those a an another") | _POSSESSIVES
_MODIFIERS = words(
    """first last final next past previous preceding following coming ensuing intervening subsequent remaining initial
    opening closing early later latter recent same other few several many whole entire full good mere further extra
    additional estimated record long short scant whopping solid straight consecutive very just"""
)
_PREPOSITIONS = words("in during over through throughout since")
_MOST_MODIFIERS = 3


def widened(tokens: Tokens, matches: Iterable[Match]) -> Iterator[tuple[int, int]]:
    """The first token and the end of each match's phrase. No phrase reaches into the one before."""
    free = 0
    for match in matches:
        start = _phrase_start(tokens, match) if _heads_phrase(tokens, match) else match.start
        yield start if start >= free else match.start, match.end
        free = match.end


def _heads_phrase(tokens: Tokens, match: Match) -> bool:
    """Whether a match ends in a noun that the words before it describe, as "30-day" in "a 30-day ban" does not."""
    last = tokens.key(match.end - 1)
    if tokens.word(match.start) in _DETERMINERS or tokens.word(match.end) in ("-", "'", "'s"):
        return False
    if tokens.word(match.start) in ("whole", "entire"):
        return True
    ranked = last in UNITS and any(key in ORDINALS for key in tokens.keys[match.start : match.end])
    return last in PLURAL_UNITS or (
        ranked and tokens.key(match.end - 2) != "-" and not is_content_word(tokens, match.end)
    )


def _phrase_start(tokens: Tokens, match: Match) -> int:
    start = match.start
    while match.start - start < _MOST_MODIFIERS and tokens.word(start - 1) in _MODIFIERS:
        start -= 1
    determiner, bare = tokens.word(start - 1), match.end - start == 1
    if determiner in _DETERMINERS:
        indirect_object = determiner == "her" and start == match.start and tokens.key(start) not in ORDINALS
        return match.start if indirect_object else start - 1
    described = is_content_word(tokens, start - 1) and tokens.word(start - 2) in _DETERMINERS
    return start - 2 if bare and described and tokens.word(start - 3) in _PREPOSITIONS else match.start
