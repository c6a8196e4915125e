"""Single days: dates, weekdays, and days counted from another."""

import re
from dataclasses import replace
from functools import partial

from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import (
    DIGITS,
    MONTHS,
    NUMBERS,
    ORDINAL_DIGITS,
    ORDINALS,
    PLURAL_UNITS,
    UNITS,
    WEEKDAYS,
    words,
)
from sherlock.grammar.lookalikes import NUMERIC, ends_at_after, ends_freely
from sherlock.grammar.rules.numbers import YEARS, full_year
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import Bound, Date, Duration, Node, Nth, Offset, Period, Point, Weekday, Year, combine

_CLOCK_MARKS = words("am pm o'clock noon h ish")
_LIST_MARKS = words(", and or the / of")
_RANKED = words("floor fl street st ave avenue grade place party round time edition anniversary annual birthday")
_BEFORE_THAT = words("on for by of do until about or before after free open available away out off talk speak meet")
_OWNERS = words("my his our your their")
_PREDICATES = words("is looks works")
_NAMES_AN_HOUR = words("meeting call slot lesson appointment session that you we are were have")
_MOST_OPTIONS = 5
_LONGEST_LIST = 16  # tokens


def _date(day: int, month: int, year: int | None = None) -> Date | None:
    return Date(day, month, year) if 1 <= day <= 31 and 1 <= month <= 12 else None


def _month_first(month: int, day: int, year: int | None = None) -> Date | None:
    return _date(day, month, year)


def either_order(first: int, second: int, year: int | None = None) -> Date | None:
    """The date in two numbers, of which either may be the month."""
    if 1 <= first <= 12 and 1 <= second <= 12:
        return Date(second, first, year, either_order=first != second)
    return _date(second, first, year) or _date(first, second, year)


def paired_digits(text: str, year: int | None = None) -> Date | None:
    """The date in "3/4" or "16.03"."""
    first, second = re.split("[/.]", text)
    if "." in text:
        return _date(int(first), int(second), year)
    return either_order(int(first), int(second), year) if text != "24/7" else None


def _triple(text: str) -> Date | None:
    first, second, third = re.split("[-/.]", text)
    if len(first) == 4:
        return _date(int(third), int(second), int(first)) if int(first) in YEARS else None
    if len(third) not in (2, 4) or full_year(third) not in YEARS:
        return None
    return either_order(int(first), int(second), full_year(third))


def _is_day(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the number that ends a date is neither an hour nor a count of units."""
    after = tokens.key(end)
    if tokens.key(end - 1) in ("second", "one") and not ends_freely(tokens, start, end):
        return False
    return tokens.key(end - 1) not in NUMBERS or not (
        after in _CLOCK_MARKS or after in PLURAL_UNITS or after in ("hour", "minute")
    )


def _follows_month(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a number is the day of the month before it, and does not open the next sentence."""
    stopped = tokens.key(start + 1) == "." and tokens.gap(start + 2) and len(tokens.words[start]) > 3
    return not stopped and _is_day(tokens, start, end)


def _is_no_version(tokens: Tokens, start: int, end: int) -> bool:
    text = tokens.words[start]
    return "." not in text or len(text) >= 8 or (tokens.day_first and tokens.word(start - 1) in (*WEEKDAYS, "on"))


def _is_one_day(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.words[start:end] != ["the", "new", "year"]


def _leads_month(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a number goes with the month after it, and does not end the sentence or line before."""
    if tokens.words[start] == "one":
        return False
    parted = "\n" in tokens.gap(end - 1) or (tokens.key(end - 2) == "." and tokens.gap(end - 1))
    has_own_day = tokens.key(end) in DIGITS or tokens.key(end) in ORDINAL_DIGITS
    if tokens.word(end - 2) == "first" and has_own_day:
        return False  # "weekly, the first March 9"
    return not parted or not (has_own_day or (tokens.key(end - 1) == "may" and tokens.key(end - 2) == "."))


def _no_fraction(tokens: Tokens, start: int, end: int) -> bool:
    if tokens.key(end) in ("am", "pm") and not tokens.gap(end):
        return False
    if tokens.words[start] in ("1/8", "3/8", "5/8", "7/8") and tokens.key(start - 1) in (*DIGITS, "###"):
        return False
    if tokens.words[start] not in ("1/2", "1/3", "1/4", "2/3", "3/4") or tokens.word(start - 1) in WEEKDAYS:
        return True
    return (
        tokens.key(start - 1) not in DIGITS and ends_freely(tokens, start, end) and tokens.word(end) not in ("a", "the")
    )


def _is_dotted_date(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "30.08" or "10.09." stands where a date would, and would make an odd time of day."""
    day, month = tokens.words[start].split(".")
    before = tokens.word(start - 1)
    goes_on = tokens.written(end) in ("at", "from", "between", "after", "or", "and", "to", "-", ",")
    goes_on |= tokens.key(end) in NUMERIC and tokens.gap(end) == " "
    goes_on |= (before, tokens.word(end)) == ("(", ")")
    goes_on |= before in ("and", "or") and tokens.keys[start - 3 : start - 1] == ["#.#", "."]
    if end - start == 2 and goes_on and not tokens.gap(start + 1):
        return True  # The stop ends no sentence.
    if tokens.key(end) == "at" and tokens.key(end + 1) in NUMERIC:
        return True
    if before not in ("on", "from", "until", "to", "-") and before not in WEEKDAYS:
        return False
    if end - start == 2:
        return len(day) == len(month) == 2 and (int(month) % 5 > 0 or int(day) > 24 or before == "on")
    odd = int(day) > 24 or len(month) == 1 or int(month) % 5 > 0
    return (odd or before == "on") and (tokens.day_first or before in WEEKDAYS)


def _is_lone_ordinal(tokens: Tokens, start: int, end: int) -> bool:
    after = tokens.word(end)
    if after in _RANKED or after in UNITS or (tokens.word(start - 1) in _OWNERS and after not in _PREDICATES):
        return False
    if after == "of":
        return tokens.word(end + 2) == "month" or ORDINAL_DIGITS.get(tokens.keys[end - 1], 0) > 3
    if tokens.key(end - 1) in ORDINAL_DIGITS:
        return (
            ends_freely(tokens, start, end) or ORDINAL_DIGITS[tokens.keys[end - 1]] > 3 or tokens.key(start - 1) == "on"
        )
    led = tokens.word(start - 1) in ("on", "until", "after", "before")
    led |= tokens.word(start + 1) in ("twenty", "thirty") or tokens.keys[start - 2 : start] == ["week", "of"]
    return (led or ORDINALS[tokens.keys[end - 1]] > _MOST_OPTIONS) and ends_freely(tokens, start, end)


def _is_no_hour(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "the 19" is a date. "The 10" may well be an option's hour, unless a word such as "on" leads it."""
    led = DIGITS[tokens.keys[end - 1]] > 12 or tokens.word(start - 1) in ("on", "until", "from", "since")
    return led and ends_freely(tokens, start, end) and tokens.word(end) not in _NAMES_AN_HOUR


def _is_led(tokens: Tokens, start: int, end: int) -> bool:
    led = tokens.word(start) == "the" or tokens.word(start - 1) in ("until", "from", "after", "before")
    led |= DIGITS[tokens.keys[end - 1]] > 12 and tokens.word(end) == "at"
    return led and ends_freely(tokens, start, end)


def _in_date_list(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a number shares a month with its neighbours: "Oct 22 & 23", "6 or 7 May"."""
    for step, edge in ((-1, start - 1), (1, end)):
        if tokens.key(edge) not in _LIST_MARKS:
            continue
        for i in range(edge, edge + step * _LONGEST_LIST, step):
            key = tokens.keys[i]
            if key in MONTHS and (tokens.key(i - step) not in _LIST_MARKS or tokens.key(i - step) == "of"):
                hours_follow = tokens.key(end) in ("-", "to", "until") and tokens.key(edge) == ","
                lone = step < 0 and start - i == 3 and tokens.key(edge) == "," and tokens.key(end) not in _LIST_MARKS
                return _is_day(tokens, start, end) and not hours_follow and not lone
            if not (key in _LIST_MARKS or key in DIGITS or key in ORDINAL_DIGITS):
                break
    return False


def _on_one_line(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.gap(end - 1) == " " and tokens.key(end) not in MONTHS and tokens.key(end) != "the"


def _count_days(tokens: Tokens, first: int) -> bool:
    """Whether the numbers in "on Wednesday 10 or Thursday 11" are dates, which go up as the weekdays do."""
    day, number, _, other_day, other, after = (tokens.key(first + step) for step in range(6))
    if not (day in WEEKDAYS and other_day in WEEKDAYS and number in DIGITS and other in DIGITS):
        return False
    in_step = DIGITS[other] - DIGITS[number] == WEEKDAYS[other_day] - WEEKDAYS[day]
    led = tokens.word(first - 1) == "on" and after not in (*_CLOCK_MARKS, "-", "to", "ZONE")
    return in_step and (led or DIGITS[other] > 12)


def _cannot_be_hour(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the number in "Wednesday 15" is a day."""
    if tokens.word(end) in ("inclusive", "included") or tokens.words[end : end + 3] == ["up", "to", "and"]:
        return True
    if tokens.key(end) in ("at", "between", "from") or (tokens.key(end) == "," and tokens.key(end + 1) == "####"):
        return tokens.key(end + 1) != "the" or DIGITS[tokens.keys[end - 1]] > 12
    if tokens.key(end) in ("or", "and", ",", "to", "-") and tokens.key(end + 1) in WEEKDAYS:
        return tokens.key(end + 3) in MONTHS or _count_days(tokens, start)
    if tokens.key(start - 1) in ("or", "and") and _count_days(tokens, start - 3):
        return True
    if tokens.key(end) == "," and tokens.key(end + 1) == "#:#" and DIGITS.get(tokens.words[end + 1][:2], 0) > 12:
        return True  # Who writes "15:00" would write "11:00" for an hour.
    return DIGITS[tokens.keys[end - 1]] > 12 and _is_day(tokens, start, end) and tokens.key(end) not in ("-", "to")


def _from(length: Duration, sign: int, base: Node) -> Offset | None:
    return Offset(length, sign, base) if length.minutes is None else None


def _nth_day(index: int | None, weekday: int, period: Node) -> Nth | None:
    return Nth(index or -1, Weekday(weekday), period) if (index or 0) <= 5 else None


def _weekday_date(day: int, number: int) -> Node | None:
    return combine(Weekday(day), Date(number)) if 1 <= number <= 31 else None


def _weeks_on(weeks: int, day: Node) -> Offset:
    return Offset(Duration(weeks, "week"), 1, day)


def _in_named_week(offset: int, day: int) -> Node:
    return combine(Period("week", offset, anchored=True), Weekday(day))


def _ends_with_next(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end) in ("", ".", ",", "?", "at", "is", "will", "would", "works", "suits")


def _ends_sentence(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in ("", ".", "?", "!") and tokens.word(end) in ("", ".", "?", "!")


def _follows_tomorrow(tokens: Tokens, start: int, end: int) -> bool:
    return (tokens.word(start - 2), tokens.word(start - 1)) == ("tomorrow", "or")


def _opens_phrase(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "next" goes with what follows it, as it does not in "who is up next tomorrow"."""
    return tokens.word(start - 1) not in ("up", "is", "'s", "be", "comes", "happens")


def _that_points(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "that" points at the weekday, as it does not in "I know that Monday is hard"."""
    return tokens.word(start - 1) in _BEFORE_THAT or tokens.written(start) == "That"


_ONE_DAY = Duration(1, "day")
_SIGNS = {"after": 1, "from": 1, "following": 1, "before": -1, "prior": -1}

RULES = (
    Rule("date", "month and day", "<month_name> -|/|.? the? <day_number>", _month_first, _follows_month),
    Rule("date", "month, day and year", "<month_name> -|/? the? <day_number> ,|of|-|/|in? <year_number>", _month_first),
    Rule("date", "day and month", "the? <day_number> day? of|-|/|.? <month_name>", _date, _leads_month),
    Rule(
        "date", "day, month and year", "the? <day_number> day? of|-|/|.? <month_name> ,|of|-|/|in? <year_number>", _date
    ),
    Rule(
        "date",
        "12-Mar-27",
        "<day_number> -|/ <month_name> -|/ <digits>",
        lambda d, m, y: _date(d, m, full_year(str(y))),
    ),
    Rule("date", "2027-Mar-12", "<year_number> -|/ <month_name> -|/ <day_number>", lambda y, m, d: _date(d, m, y)),
    Rule("date", "day and month in digits", "{#/#}", paired_digits, _no_fraction),
    Rule("date", "digits and a year", "{#/#} , <year_number>", paired_digits),
    Rule("date", "dotted day and month", "{#.#} .?", paired_digits, _is_dotted_date),
    Rule("date", "date in digits", "{#/#/#}", _triple, _is_no_version),
    Rule("date", "the 16th", "the? <ordinal_digits>", Date, _is_lone_ordinal),
    Rule("date", "the 5th instant", "the? <ordinal_digits> instant|inst", Date),
    Rule("date", "the sixteenth", "the <ordinal>", lambda n: Date(n) if n <= 31 else None, _is_lone_ordinal),
    Rule("date", "until day 12", "the? day <digits>", lambda n: Date(n) if 1 <= n <= 31 else None, _is_led),
    Rule("date", "the 19", "the <digits>", lambda n: Date(n) if 1 <= n <= 31 else None, _is_no_hour),
    Rule("date", "day in a list", "<digits>", lambda n: Date(n) if 1 <= n <= 31 else None, _in_date_list),
    Rule("date", "last day in a list", "<day_number> , <year_number>", lambda n, y: Date(n, None, y), _in_date_list),
    Rule("weekday", "weekday", "<weekday_name>", Weekday),
    Rule("weekday", "next Tuesday", "<which> <weekday_name>", lambda which, day: Weekday(day, which)),
    Rule("weekday", "this coming Tuesday", "this|the <which> <weekday_name>", lambda which, day: Weekday(day, which)),
    Rule("weekday", "Tuesday next", "<weekday_name> next", lambda day: Weekday(day, "next"), _ends_with_next),
    Rule("weekday", "Tuesday's", "this|next <weekdays_name>", lambda day: Weekday(day, "this")),
    Rule("near_day", "today", "today|todays", lambda: Period("day")),
    Rule("near_day", "tomorrow", "tomorrow|tomorrows", lambda: Period("day", 1)),
    Rule("near_day", "yesterday", "yesterday|yesterdays", lambda: Period("day", -1)),
    Rule("near_day", "the day after tomorrow", "the? day after tomorrow", lambda: Period("day", 2)),
    Rule("near_day", "or after tomorrow", "after -? tomorrow", lambda: Period("day", 2), _follows_tomorrow),
    Rule("near_day", "next tomorrow", "next tomorrow", lambda: Period("day", 2), _opens_phrase),
    Rule("near_day", "the day before yesterday", "the? day before yesterday", lambda: Period("day", -2)),
    Rule("day", "date", "<date>"),
    Rule("day", "weekday", "<weekday>"),
    Rule("day", "near day", "<near_day>"),
    Rule("day", "weekday and date", "<weekday> ,|-|.? <date>", combine),
    Rule("day", "date and weekday", "<date> ( <weekday> )", lambda date, weekday: combine(weekday, date)),
    Rule("day", "date, then weekday", "<date> <weekday_name>", lambda d, day: combine(Weekday(day), d), _on_one_line),
    Rule("day", "weekday and bracketed date", "<weekday> ( <date> )", combine),
    Rule("day", "Tuesday the fifth", "<weekday> ,? the|day <day_number>", lambda w, n: combine(w, Date(n)), _is_day),
    Rule(
        "day",
        "Wednesday 15",
        "<weekday_name> <digits>",
        _weekday_date,
        _cannot_be_hour,
    ),
    Rule("day", "holiday", "the? <holiday>", guard=_is_one_day),
    Rule("day", "next Easter", "the? <which> <holiday>", lambda which, holiday: replace(holiday, which=which)),
    Rule("day", "Easter 2027", "<holiday> of? <year_number>", lambda holiday, year: combine(Year(year), holiday)),
    Rule("day", "that Friday", "that same? <weekday_name>", partial(_in_named_week, 0), _that_points),
    Rule(
        "day",
        "the following Friday",
        "the? following <weekday_name>",
        partial(_in_named_week, 1),
    ),
    Rule(
        "day",
        "the Friday after",
        "the <weekday_name> after that?",
        partial(_in_named_week, 1),
        ends_at_after,
    ),
    Rule("day", "Friday after?", "<weekday_name> after", partial(_in_named_week, 1), _ends_sentence),
    Rule(
        "day",
        "Friday after next",
        "the? <weekday_name> after next",
        lambda d: combine(Period("week", 2), Weekday(d)),
        ends_freely,
    ),
    Rule(
        "day",
        "Friday week",
        "<weekday_name> {week|fortnight}",
        lambda d, u: Offset(Duration(1, u), 1, Weekday(d)),
        ends_freely,
    ),
    Rule("day", "two weeks on Friday", "<number> weeks on <plain_day>", _weeks_on),
    Rule("day", "two weeks today", "<number> weeks <near_day>", _weeks_on),
    Rule("day", "tomorrow week", "<near_day> week", partial(_weeks_on, 1), ends_freely),
    Rule("day", "this day week", "this day next? {week|fortnight}", lambda u: Offset(Duration(1, u), 1, Period("day"))),
    Rule(
        "day", "a week on Friday", "a {week|fortnight} on? <plain_day>", lambda u, day: Offset(Duration(1, u), 1, day)
    ),
    Rule(
        "day",
        "the day after a day",
        "the? day {after|before|following} <day>",
        lambda r, day: Offset(_ONE_DAY, _SIGNS[r], day),
    ),
    Rule("day", "days from a day", "<duration> {after|from|before} <day>", lambda n, r, day: _from(n, _SIGNS[r], day)),
    Rule(
        "day",
        "the Friday before a day",
        "the? <weekday_name> {after|before} <landmark>",
        lambda d, r, day: Nth(_SIGNS[r], Weekday(d), Bound(r, day)),
    ),
    Rule("day", "the first Monday of", "the? <ordinal> <weekday_name> of|in <period>", _nth_day),
    Rule(
        "day",
        "the last Friday of",
        "the? last|final <weekday_name> of|in <period>",
        lambda d, of: _nth_day(None, d, of),
    ),
    Rule("day", "that day", "that|same very? day|date|days", lambda: Period("day", 0, True)),
    Rule("day", "the same day", "the same day|date", lambda: Period("day", 0, True)),
    Rule("day", "that time", "that exact? time|slot|hour", lambda: Point("then")),
    Rule("plain_day", "weekday", "<weekday_name>", Weekday),
    Rule("plain_day", "near day", "<near_day>"),
    Rule("landmark", "holiday", "the? <holiday>"),
)
