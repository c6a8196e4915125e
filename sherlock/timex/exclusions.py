"""Time words that TimeML does not tag: ages, shares, ranks, names and idioms."""

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Match
from sherlock.grammar.lexicon import words
from sherlock.grammar.lookalikes import ends_freely
from sherlock.grammar.tokens import Tokens

_BEFORE_DATE = words("on in until since by from to and or - through")
_TITLE_WORDS = words("times telegraph mail news mirror express herald post show live beast standard")
_IDIOMS = ("the last minute", "the last second", "end of the day")


def is_excluded(tokens: Tokens, match: Match) -> bool:
    """Whether a match is no time expression, or starts a word too early."""
    return any(test(tokens, match) for test in (_is_age_or_share, _is_name, _is_idiom, _is_rank, _borrows_article))


def _is_age_or_share(tokens: Tokens, match: Match) -> bool:
    if not isinstance(match.value, t.Duration):
        return False
    after = tokens.word(match.end + (tokens.word(match.end) == "-"))
    share = match.value.unit == "quarter" and match.value.amount < 4 and after == "of"
    return share or after in ("old", "olds") or (match.value.unit == "second" and match.value.amount == 1)


def _is_name(tokens: Tokens, match: Match) -> bool:
    """Whether the words belong to a handle, a title ("The Sunday Times") or a firm ("Sun")."""
    before, last = tokens.word(match.start - 1), tokens.words[match.end - 1]
    if tokens.written(match.start - 1) == "@" and not tokens.gap(match.start) and tokens.words[match.start].isalpha():
        return True
    if last in ("sun", "sat", "mar", "may", "march") and match.end - match.start == 1:
        return before not in _BEFORE_DATE and not (last in ("may", "march") and tokens.written(match.start).istitle())
    titled = tokens.written(match.end).istitle() and tokens.word(match.end) in _TITLE_WORDS
    return (titled and tokens.written(match.end - 1).istitle()) or (before, last) == ("usa", "today")


def _is_idiom(tokens: Tokens, match: Match) -> bool:
    return " ".join(tokens.words[max(match.start - 2, 0) : match.end]).endswith(_IDIOMS)


def _is_rank(tokens: Tokens, match: Match) -> bool:
    """Whether an ordinal describes the noun after it: "the 11th Circuit"."""
    lone = isinstance(match.value, t.Date) and match.value.month is None
    return lone and not ends_freely(tokens, match.start, match.end)


def _borrows_article(tokens: Tokens, match: Match) -> bool:
    """Whether "the" belongs to a later noun, as in "the third-quarter loss"."""
    if tokens.word(match.start) != "the":
        return False
    describes = tokens.key(match.end - 2) == "-" and not ends_freely(tokens, match.start, match.end)
    return describes or (tokens.word(match.end) == "-" and not tokens.gap(match.end))
