"""Numbers, ordinals and years."""

from sherlock.grammar.engine import Rule
from sherlock.grammar.lookalikes import ends_freely

YEARS = range(1900, 2200)
CENTURY_PIVOT = 60


def full_year(text: str) -> int:
    """A year from its four digits or its last two."""
    year = int(text.lstrip("'"))
    return year if year > 99 else year + (2000 if year < CENTURY_PIVOT else 1900)


def _spoken_year(century: str, rest: int) -> int | None:
    return (1900 if century == "nineteen" else 2000) + rest if 10 <= rest < 100 else None


RULES = (
    Rule("number", "small number", "<small_number>"),
    Rule("number", "tens and units", "<tens> -? <digit_word>", lambda tens, units: tens + units),
    Rule("number", "three digits", "{###}", int),
    Rule("ordinal", "ordinal", "<simple_ordinal>"),
    Rule("ordinal", "tens and ordinal", "<tens> -? <first_word>", lambda tens, units: tens + units),
    Rule("day_number", "ordinal day", "<ordinal>", lambda n: n if n <= 31 else None),
    Rule("day_number", "cardinal day", "<number>", lambda n: n if 1 <= n <= 31 else None),
    Rule("year_number", "four digits", "{####}", lambda text: int(text) if int(text) in YEARS else None),
    Rule("year_number", "apostrophe year", "{'##}", full_year),
    Rule("year_number", "nineteen ninety", "{nineteen} -? <number>", _spoken_year),
    Rule("year_number", "twenty twenty", "{twenty} -? <number>", _spoken_year, ends_freely),
    Rule("year_number", "two thousand", "two thousand and? <number>", lambda n: 2000 + n if n < 100 else None),
    Rule("year_number", "the year two thousand", "two thousand", lambda: 2000, ends_freely),
)
