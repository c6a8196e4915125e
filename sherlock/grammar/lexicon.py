"""The words of time, and the other ways in which people spell them."""

from collections.abc import Iterator, Mapping
from typing import Any


def words(text: str) -> frozenset[str]:
    """The set of words in a text."""
    return frozenset(text.split())


def _numbered(text: str, first: int = 0, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(text.split())}


WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _numbered("january february march april may june july august september october november december", 1)
DIGIT_WORDS = _numbered("one two three four five six seven eight nine", 1)
TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
DIGITS = {text: n for n in range(100) for text in (str(n), f"{n:02}")}
NUMBERS = DIGITS | DIGIT_WORDS | TEENS | TENS
FIRSTS = _numbered("first second third fourth fifth sixth seventh eighth ninth", 1)
ORDINAL_DIGITS = {text + suffix: n for text, n in DIGITS.items() if 0 < n < 54 for suffix in ("st", "nd", "rd", "th")}
ORDINALS = (
    ORDINAL_DIGITS
    | FIRSTS
    | _numbered("tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth", 10)
    | {"nineteenth": 19, "twentieth": 20, "thirtieth": 30}
)
_UNITS = "second minute hour day night week weekend fortnight month quarter year decade century millennium"
UNITS = {word: word for word in _UNITS.split()}
PLURAL_UNITS = {word + "s": word for word in UNITS} | {"centuries": "century", "millennia": "millennium"}
DAY_PARTS = {word: word for word in ("morning", "afternoon", "evening", "night")}

TABLES: Mapping[str, Mapping[str, Any]] = {
    "weekday_name": WEEKDAYS,
    "weekdays_name": {name + "s": day for name, day in WEEKDAYS.items()},
    "month_name": MONTHS,
    "digit_word": DIGIT_WORDS,
    "tens": TENS,
    "digits": DIGITS,
    "small_number": NUMBERS,
    "hour": {word: n for word, n in NUMBERS.items() if (n <= 24 if word in DIGITS else n <= 12)},
    "hour_word": DIGIT_WORDS | {"ten": 10, "eleven": 11, "twelve": 12},
    "first_word": FIRSTS,
    "simple_ordinal": ORDINALS,
    "ordinal_digits": {word: n for word, n in ORDINAL_DIGITS.items() if n <= 31},
    "unit_word": UNITS,
    "units_word": PLURAL_UNITS,
    "part_word": DAY_PARTS,
    "parts_word": {word + "s": word for word in DAY_PARTS},
    "season": {"spring": "spring", "summer": "summer", "autumn": "autumn", "fall": "autumn", "winter": "winter"},
    "which": {"this": "this", "coming": "this", "upcoming": "this", "next": "next"}
    | dict.fromkeys(("last", "past", "previous"), "last"),
}

ABBREVIATIONS = {
    **{name[:3]: name for name in (*WEEKDAYS, *MONTHS) if name != "may"},
    **dict.fromkeys(("tues", "tu"), "tuesday"),
    **dict.fromkeys(("weds", "wedn"), "wednesday"),
    **dict.fromkeys(("thur", "thurs", "thr", "thrs"), "thursday"),
    "sept": "september",
    "febr": "february",
    "approx": "about",
    **dict.fromkeys(("kl", "klo", "godz"), "at"),
    "hr": "hour",
    "hrs": "hours",
    "min": "minute",
    "mins": "minutes",
    "wk": "week",
    "wks": "weeks",
    "yr": "year",
    "yrs": "years",
}
_VARIANTS = {
    "tomorrow": "tmrw tmr tmw tmrrw tomo tomoz tomm tomoro tomorro tommorow tomarrow tommarow tommorrow 2moro 2morrow",
    "today": "tdy 2day",
    "tonight": "tonite tonght tnite 2nite 2night",
    "yesterday": "yday yest",
    "wednesday": "wensday wendsday wednsday wedsday wendesday wedsnesday wenesday",
    "tuesday": "teusday tusday",
    "thursday": "thrusday thurday thirsday",
    "saturday": "saterday",
    "february": "febuary feburary",
    "morning": "morn mornin forenoon",
    "afternoon": "arvo aft aftn",
    "mornings": "forenoons",
    "afternoons": "arvos",
    "evening": "evenin",
    "night": "nite nighttime",
    "noon": "midday",
    "weekend": "wknd wkend",
    "weekdays": "m-f",
    "weekly": "wkly",
    "seconds": "secs",
    "month": "mth",
    "months": "mths mos",
    "quarter": "qtr",
    "next": "nxt",
    "until": "til till untill 'til",
    "through": "thru",
    "between": "btwn btw betw",
    "before": "b4",
    "beginning": "begining begginning",
    "about": "approximately roughly circa abt",
    "onwards": "onward",
    "christmas": "xmas x-mas",
    "forty": "fourty",
    "o'clock": "oclock uhr",
    "h": "hs",
    "effective": "wef w.e.f w.e.f.",
    "mwf": "m/w/f",
    "and": "&",
    "at": "@ h.",
    "once": "1x",
    "twice": "2x",
    "your": "ur",
    "-": "-- --- -> →",
    "am": "a.m. a.m ams",
    "pm": "p.m. p.m",
}
_OFTEN_MISTYPED = """tomorrow yesterday afternoon afternoons morning mornings minutes january february september
    october november december"""


def _slips(word: str) -> Iterator[str]:
    """A word with one inner letter dropped, doubled, or swapped with the next."""
    for i in range(1, len(word) - 1):
        yield word[:i] + word[i + 1 :]
        yield word[: i + 1] + word[i:]
        yield word[:i] + word[i + 1] + word[i] + word[i + 2 :]


SPELLINGS = (
    {slip: word for word in (*WEEKDAYS, *_OFTEN_MISTYPED.split()) for slip in _slips(word) if slip != "minuets"}
    | {variant: word for word, variants in _VARIANTS.items() for variant in variants.split()}
    | ABBREVIATIONS
)
