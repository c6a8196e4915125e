"""Weeks by their numbers: "week 10", "KW 15/16", "weeks 10, 11 and 13"."""

from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import DIGITS, words
from sherlock.grammar.lookalikes import ends_freely
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import AnyOf, Nth, Range

_WEEK = "week|weeks|cw|kw"
_LIST_MARKS = words(", and or")
_OTHER_WEEKS = words("this next that last following coming a per every each same")
_WIDEST_STEP = 8  # weeks from one number of a list to the next


def _week(number: int) -> Nth | None:
    return Nth(number, "week") if 0 < number < 54 else None


def _run(first: int, last: int) -> Range | None:
    return Range(Nth(first, "week"), Nth(last, "week")) if 0 < first < last < 54 else None


def _pair(text: str) -> AnyOf | None:
    first, second = map(int, text.split("/"))
    return AnyOf((Nth(first, "week"), Nth(second, "week"))) if 0 < first == second - 1 < 53 else None


def _is_dotted_week(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "w." is a week, and neither "with" nor an initial."""
    return tokens.written(start) == "w" and not tokens.gap(end - 1) and ends_freely(tokens, start, end)


def _heads_a_list(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.key(end) in _LIST_MARKS and tokens.key(end + 1) in DIGITS and _is_listed(tokens, end + 1, end + 2)


def _is_listed(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a number goes on a list of weeks, as it does not in "week 10, 14-16" or "next week 10 or 11"."""
    i = start
    while tokens.key(i - 1) in _LIST_MARKS and tokens.key(i - 2) in DIGITS:
        if not 0 < DIGITS[tokens.keys[i]] - DIGITS[tokens.keys[i - 2]] <= _WIDEST_STEP:
            return False
        i -= 2
    if i == start or tokens.key(i - 1) not in _WEEK.split("|") or tokens.word(i - 2) in _OTHER_WEEKS:
        return False
    return ends_freely(tokens, start, end) and (tokens.key(start - 1) != "," or tokens.key(end) in _LIST_MARKS)


RULES = (
    Rule("yearly", "week 10", "calendar? week|cw|kw <digits>", _week, ends_freely),
    Rule("yearly", "CW.10", "cw|kw . <digits>", _week, ends_freely),
    Rule("yearly", "w.10", "w . <digits>", _week, _is_dotted_week),
)
MAIL_RULES = (
    Rule("piece", "first week of a list", "calendar? weeks <digits>", _week, _heads_a_list),
    Rule("piece", "week in a list", "<digits>", _week, _is_listed),
    Rule("days", "weeks 29 to 31", f"calendar? {_WEEK} <digits> to|-|until|through|~ <digits>", _run, ends_freely),
    Rule("days", "weeks 15/16", f"calendar? {_WEEK} {{#/#}}", _pair),
)
