"""Ranges of hours, of days, and from one moment to another."""

from dataclasses import replace

from sherlock.grammar.engine import Rule
from sherlock.grammar.facets import facet
from sherlock.grammar.lexicon import DIGITS, MONTHS, WEEKDAYS, words
from sherlock.grammar.lookalikes import NUMERIC, counts_nothing, ends_freely, is_odd_time
from sherlock.grammar.rules.clocks import shaded
from sherlock.grammar.rules.days import either_order, paired_digits
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import (
    AnyOf,
    Around,
    Bound,
    Clock,
    Date,
    DayPart,
    Duration,
    Node,
    Nth,
    Period,
    Point,
    Range,
    Weekday,
    Zone,
    combine,
    parts_of,
)

_MOVES = words(
    """move moves moved moving push pushes pushed pushing shift shifts shifted shifting bump bumped bumping slide
    reschedule rescheduled rescheduling postpone postponed postponing prepone preponed switch switched switching
    swap swapped change changed changing bring brought bringing pull pulled delay delayed defer deferred
    rearrange rearranged rebook rebooked nudge flip"""
)
_BEFORE_NOUN = words("on my his her night day early late double work house general morning evening")
_CLAUSE_ENDS = words(". ? ! ; ¶ to because since as so but and i")
_AFTER_A_DAY = words(". , ; ? ! ) to until through and or so but if please onwards") | {""}
_BEFORE_A_DATE = words("on from until to by before after between and or - , : • do offer propose suggest take prefer")
_BEFORE_A_DATE |= {"about", "for", "maybe", "not", "only", "except", "through", "commencing", "w/c", *WEEKDAYS}
_BEFORE_A_DATE |= words("confirm since start starting")
_AFTER_A_DATE = words("works suits is would or and - ? inclusive please")
_DAY_NAMES = {*WEEKDAYS, *(day + "s" for day in WEEKDAYS), "today", "tomorrow"}
_TITLES = words("mr mrs ms dr prof")
_LONGEST_OBJECT = 14  # tokens between a verb of moving and the time that it moves
_TO = "to|-|until|through|~"
_NOW = Point("now")


def follows_a_move(tokens: Tokens, start: int) -> bool:
    """Whether a verb of moving governs what starts here, so that "from Monday to Friday" is two times."""
    for i in range(start - 1, max(start - _LONGEST_OBJECT, -1), -1):
        if tokens.words[i] in _MOVES and tokens.word(i - 1) not in _BEFORE_NOUN:
            return True
        if tokens.words[i] in _CLAUSE_ENDS and tokens.words[i - 1] not in _TITLES:
            return False
    return False


def _is_range(tokens: Tokens, start: int, end: int) -> bool:
    if "to" not in tokens.keys[start:end] and "until" not in tokens.keys[start:end]:
        return {"->", "→"}.isdisjoint(tokens.words[start:end])
    return not follows_a_move(tokens, start) or (tokens.key(end) == "to" and tokens.key(start) != "between")


def _is_hours(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "9-11" ends where it seems to, and is not the start of "9-11 March" or "9-11 people"."""
    if tokens.word(start - 1) == "at" and tokens.word(start) in ("five", "ten") and tokens.word(start + 1) == "to":
        return False
    if tokens.key(end) in MONTHS and tokens.key(end - 1) in DIGITS and tokens.word(end + 1)[:1] not in set("123456789"):
        return False
    led = tokens.word(start) in ("from", "between") or tokens.word(start - 1) == "at"
    led |= tokens.key(start - 1 - (tokens.key(start - 1) in (":", ","))) in _DAY_NAMES
    led |= tokens.key(start) in ("#:#", "noon") and tokens.key(start + 1) != "-"
    if tokens.key(end - 1) in ("#:#", "#.#"):
        return tokens.key(end) not in ("hours", "minutes") and _is_range(tokens, start, end)
    bare = tokens.key(end - 1) in NUMERIC
    return (ends_freely if bare and not led else counts_nothing)(tokens, start, end) and _is_range(tokens, start, end)


def _ends_in_day(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the last number of "May 3-7" is a day, as it is not in "May 3 - 7pm" or "May 3 - 9 to 11"."""
    hours = tokens.key(end) in ("am", "pm", "-", "to", "until", "noon", "o'clock", "h", "hours", "minutes")
    return not hours and _is_range(tokens, start, end)


def _ends_in_month(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the second half of "3-7 May" starts with its day, as it does not in "at 3 - May 7"."""
    numbered = tokens.key(end - 1) in NUMERIC and tokens.key(end - 1) != "####"
    return not numbered and _is_range(tokens, start, end)


def _is_dashed_date(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "11-1" is a date, as it is where a clock time follows: "11-1 at 4:30"."""
    if tokens.key(end) != "at" or tokens.gap(start + 1) or tokens.gap(start + 2) or tokens.key(start - 1) in MONTHS:
        return False
    return tokens.key(end + 1) in ("#:#", "#.#", "noon") or (
        tokens.key(end + 1) in NUMERIC and tokens.key(end + 2) in ("am", "pm")
    )


def _is_offered_date(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "16.03" stands where a day would be named, and is no price or measure."""
    placed = tokens.word(start - 1) in _BEFORE_A_DATE or tokens.word(end) in _AFTER_A_DATE
    return (placed or "\n" in tokens.gap(start)) and is_odd_time(tokens, start) and ends_freely(tokens, start, end)


def _ends_at_weekday(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "the Friday" is all of a day's name, as it is not in "the Friday slot" or "the Friday after"."""
    return tokens.word(end) in _AFTER_A_DAY


def _hours(start: Node, zone: Zone | None, end: Node) -> Node | None:
    return combine(Range(start, end), zone) if start != end else None


def _days(start: Node, end: Node) -> Node | None:
    """In "Wednesday to Friday of next week" the week is that of both days."""
    week, last = parts_of(end)[0], parts_of(end)[-1]
    ascends = isinstance(start, Weekday) and isinstance(last, Weekday) and not start.which and start.day < last.day
    if ascends and facet(week) == "period":
        return combine(week, Range(start, last))
    return Range(start, end) if start != end else None


def _dashed(start: Node, end: Node) -> Node | None:
    """A dash also sets a date beside its weekday or a day beside its week, so both ends must be alike."""
    first, last = parts_of(start)[-1], parts_of(end)[-1]
    return _days(start, end) if type(first) is type(last) and facet(first) == facet(last) else None


def _to_day_number(start: Node, day: int, year: int | None = None) -> Range | None:
    date = parts_of(start)[-1]
    if isinstance(date, Date) and (date.day < day or (date.either_order and (date.month or 0) < day)):
        return Range(start, Date(day, None, year))
    return None


def _from_day_number(day: int, end: Node) -> Range | None:
    date = parts_of(end)[-1]
    return Range(Date(day), end) if isinstance(date, Date) and not date.either_order else None


def _paired(first: int, second: int, date: Date, other: Date | int) -> AnyOf:
    other = replace(date, day=other) if isinstance(other, int) else other
    date = date if date.month else replace(other, day=date.day)
    other = other if other.month else replace(date, day=other.day)
    return AnyOf((combine(Weekday(first), date), combine(Weekday(second), other)))


def _either_date(month: int, text: str) -> AnyOf | None:
    first, second = map(int, text.split("/"))
    return AnyOf((Date(first, month), Date(second, month))) if 0 < first < second <= min(first + 3, 31) else None


def _either_week(first: Date, second: Date) -> AnyOf:
    month = first.month or second.month
    return AnyOf(tuple(Around("week", replace(day, month=day.month or month)) for day in (first, second)))


def _dated(days: Node) -> Node | None:
    return days if isinstance(days, Range) and isinstance(parts_of(days.end)[-1], Date) else None


def _with_dates(period: Node, first: int, last: int) -> Node | None:
    return combine(period, Range(Date(first), Date(last))) if 0 < first < last <= 31 else None


def _glosses_a_month(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.key(end - 6) in MONTHS


def _within_the_hour(start: Clock, share: str) -> Range | None:
    end = replace(start, minute=30 if share == "half" else 15, bare=False)
    return Range(start, end) if start.minute < end.minute else None


def _shades(first: str, last: str, part: str) -> Range:
    return Range(shaded(first, part), shaded(last, part))


def _covering(unit: str, days: Node) -> Node:
    return days if unit == "weekend" else Around(unit, days)


def _lasting(length: Duration, day: Node) -> Nth | None:
    return Nth(1, length.unit, Bound("from", day), max(int(length.amount), 1)) if length.minutes is None else None


def _in_week(day: Weekday, week: Node) -> Node | None:
    return combine(week, day) if isinstance(week, Period) and not day.which else None


def _with_clock(day: Node, time: Clock) -> Node | None:
    return None if time.bare else combine(day, time)


def _with_part(time: Clock, part: str) -> Node:
    return combine(time, DayPart(part))


def _from_now(end: Node) -> Range:
    return Range(_NOW, end)


_TWO_WEEKDAYS = "<weekday_name> and|/|or <weekday_name> ,|(?"

RULES = (
    Rule("time_point", "time", "<time>"),
    Rule("time_point", "part of the day", "<day_part>"),
    Rule("time_point", "meal", "{lunch|dinner|breakfast}", DayPart),
    Rule("time_point", "3 in the morning", "<time> in the <part_word>", _with_part),
    Rule("hours", "from one time to another", f"from? <time_point> <zone>? {_TO} <time_point>", _hours, _is_hours),
    Rule("hours", "between two times", f"between <time_point> <zone>? and|{_TO} <time_point>", _hours, _is_hours),
    Rule("hours", "between the hours of", f"between the hours of <time> and|{_TO} <time>", Range),
    Rule("hours", "ten to half past", "from? <time> to|until a? {half|quarter} past", _within_the_hour, _is_range),
    Rule("hours", "a bracketed zone", f"from? <time> ( <zone> ) {_TO} <time>", _hours),
    Rule("hours", "after one time but before another", "after <time> ,? but|and before|by <time>", Range),
    Rule("hours", "mid to late afternoon", "{early|mid} -? to -? {mid|late} -? <part_word>", _shades),
    Rule("hours", "morning/afternoon", "<day_part> / <day_part>", lambda *parts: AnyOf(parts)),
    Rule("date", "16.03", "{#.#}", paired_digits, _is_offered_date),
    Rule("day", "11-1 at 4:30", "<digits> - <digits>", either_order, _is_dashed_date),
    Rule("day_point", "day", "<day>"),
    Rule("day_point", "the Friday", "the <weekday_name>", Weekday, _ends_at_weekday),
    Rule("day_point", "period", "<period>"),
    Rule("day_point", "Tuesday next week", "<weekday> of? <whole>", _in_week),
    Rule("days", "from one day to another", "from? <day_point> to|until|through|~ <day_point>", _days, _is_range),
    Rule("days", "from one day up to another", "from? <day_point> up|through to|until <day_point>", _days),
    Rule("days", "up to and including", "from? <day_point> up? to|until and including <day_point>", _days),
    Rule("days", "day - day", "from? <day_point> - <day_point>", _dashed, _is_range),
    Rule("days", "between two days", f"between <day_point> and|{_TO} <day_point>", _days),
    Rule("days", "between the days of", "between the days|dates of <day> and <day>", _days),
    Rule("days", "a mistyped through", "from? <date> though <date>", _days),
    Rule("days", "May 3-7", f"from? <day> {_TO} the? <day_number>", _to_day_number, _ends_in_day),
    Rule("days", "May 3-7, 2027", f"from? <day> {_TO} <day_number> ,? <year_number>", _to_day_number),
    Rule("days", "between May 3 and 7", "between <day> and <day_number>", _to_day_number, _ends_in_day),
    Rule("days", "3-7 May", f"from? the? <day_number> .? {_TO} <day>", _from_day_number, _ends_in_month),
    Rule("days", "between 3 and 7 May", "between the? <day_number> and <day>", _from_day_number, _ends_in_month),
    Rule("days", "from now to a day", f"from|between? now and|{_TO} <day_point>", _from_now),
    Rule("days", "from a day to now", f"from|between <day_point> and|{_TO} now", lambda day: Range(day, Period("day"))),
    Rule("days", "between now and then", "between now and then", lambda: Range(_NOW, Point("then"))),
    Rule("days", "two weekdays and their dates", f"{_TWO_WEEKDAYS} <date> and|/|or <date>", _paired),
    Rule("days", "two weekdays and their days", f"{_TWO_WEEKDAYS} <date> and|/|or <day_number>", _paired),
    Rule("days", "weekdays and their dates", f"<weekday_name> {_TO} <weekday_name> ,|( <days>", lambda *a: a[2]),
    Rule("days", "May 3/4", "<month_name> {#/#}", _either_date),
    Rule("days", "3/4 May", "{#/#} <month_name>", lambda text, month: _either_date(month, text)),
    Rule("period", "the week 12-16 April", "the week <days>", _dated),
    Rule("days", "a week of May (10-14)", "<period> ( <digits> - <digits> )", _with_dates, _glosses_a_month),
    Rule("days", "the weeks of two dates", "the? week|weeks of <date> or|and <date>", _either_week),
    Rule("days", "the week of several days", "the? {week|weekend} of <days>", _covering),
    Rule("days", "for two weeks", "from|starting on? <day> for <length>", lambda day, length: _lasting(length, day)),
    Rule("days", "two weeks starting", "<counted> starting|beginning on|from? <day>", _lasting),
    Rule("day_then_time", "day and time", "<day> ,? <time>", _with_clock),
    Rule("day_then_time", "day at a time", "<day> ,? at <time>", combine, counts_nothing),
    Rule("day_then_time", "day and its part", "<day> <day_part>", combine),
    Rule("moment", "time and day", "<clock> on? <day>", combine),
    Rule("day_then_time", "this afternoon", "<shaded_part>"),
    Rule("moment", "day first", "<day_then_time>"),
    Rule("span", "between two moments", "from? <moment> to|until|through <moment>", Range, _is_range),
    Rule("span", "between moments", "between <moment> and <moment>", Range),
    Rule("span", "moment - moment", "from <moment> - <moment>", Range, _is_range),
    Rule("span", "from a moment to a day", "from? <day_then_time> until|through <day_point>", Range, _is_range),
    Rule("span", "from a day to a moment", "from? <day> until|through <day_then_time>", Range, _is_range),
    Rule("span", "from now to a time", f"from|between? now and|{_TO} <limit>", _from_now),
)
