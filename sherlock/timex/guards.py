"""Tests of the words around a match, for the rules of TimeML. Each takes the tokens and the match's extent."""

from sherlock.grammar.engine import Guard
from sherlock.grammar.lexicon import DIGITS, MONTHS, words
from sherlock.grammar.lookalikes import ends_freely
from sherlock.grammar.tokens import Tokens

_BEFORE_YEAR = words("in since until by from of during before after and to through circa - early late mid")
_NOT_BEFORE_UNIT = words("old good bad my his her their our your those glory office working opening")
_AMOUNTS = words("million billion cents dollars percent barrels times")


def is_year(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in _BEFORE_YEAR and ends_freely(tokens, start, end)


def follows_at(tokens: Tokens, start: int, end: int) -> bool:
    dated = tokens.key(end) in ("tonight", "tomorrow", "today", "ZONE", "utc")
    closed = tokens.word(end) in ("", ".", "!", "?", "on", "in") or dated
    return closed and (dated or tokens.word(start - 1) in ("at", "until")) and tokens.key(end - 1) in (*DIGITS, "#.#")


def is_free_unit(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a plural unit with no amount is a length, as it is not in "the old days"."""
    before = tokens.word(start - 1)
    return tokens.word(end - 1) not in ("quarters", "nights", "weekends") and before not in _NOT_BEFORE_UNIT


def is_noun(tokens: Tokens, start: int, end: int) -> bool:
    return ends_freely(tokens, start, end) or tokens.word(end) == "of"


def is_not_a_name(tokens: Tokens, start: int, end: int) -> bool:
    return not (tokens.written(start).istitle() and tokens.written(start - 1).istitle() and tokens.gap(start) == " ")


def after(*leads: str) -> Guard:
    return lambda tokens, start, end: tokens.word(start - 1) in leads


def is_over_one(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "over" means "more than", as it need not in "over three years"."""
    return tokens.word(start + 1) in ("a", "an") or tokens.word(start - 1) in ("for", "in", "just", "after", "well")


def ends_clause(tokens: Tokens, start: int, end: int) -> bool:
    return not tokens.word(end).isalnum()


def is_no_rate(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "a year" is a length, as it is not in "$5 a year"."""
    before = tokens.word(start - 1)
    counted = before[-1:].isdigit() or before in _AMOUNTS
    return not (counted and end - start == 2 and tokens.word(start) in ("a", "an"))


def opens_hours(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.key(end) in ("-", "to") and tokens.key(end + 2) in ("am", "pm")


def is_plural(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end - 1).endswith("s")


def is_half(tokens: Tokens, start: int, end: int) -> bool:
    return "half" in tokens.words[start:end]


def is_season(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end - 1) in ("spring", "summer", "autumn", "fall", "winter")


def is_some_day(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in ("will", "ll", "would", "may", "might", "could") or tokens.word(end) in ("i", "we")


def at_the_time(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) == "at" and tokens.word(end) != "of"


def after_month(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.key(start - 1) in ("-", "to", "and", "or") and tokens.key(start - 3) in MONTHS
