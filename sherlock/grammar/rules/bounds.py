"""Ranges and bounds, and the pieces that an expression in mail is joined from."""

from dataclasses import replace

from sherlock.grammar.engine import Rule
from sherlock.grammar.facets import facet
from sherlock.grammar.lexicon import words
from sherlock.grammar.lookalikes import counts_nothing, ends_freely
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
    Offset,
    Period,
    Point,
    Range,
    Stretch,
    Weekday,
    Zone,
    combine,
    parts_of,
)

_ASKS_FOR_MINUTES = words("quick need grab find spare book just")
_TO = "to|-|until|through|~"
_SHADES = {"early": "early morning", "late": "late afternoon"}


def _hours(start: Node, zone: Zone | None, end: Node) -> Node | None:
    return combine(Range(start, end), zone) if start != end else None


def _is_hours(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "9-11" ends where it seems to, and is not the start of "9-11 March" or "9-11 people"."""
    led = tokens.word(start) in ("from", "between") or tokens.word(start - 1) == "at"
    bare = not tokens.words[end - 1].isalpha() and tokens.key(end - 1) != "#:#"
    return (ends_freely if bare and not led else counts_nothing)(tokens, start, end)


def _days(start: Node, end: Node) -> Range | None:
    """A range of days. A dash also sets a date beside its weekday, or a day beside its week, and those are none."""
    first, last = parts_of(start)[-1], parts_of(end)[-1]
    if start == end or (isinstance(first, Date) and isinstance(last, Weekday)):
        return None
    return Range(start, end)


def _dashed(start: Node, end: Node) -> Range | None:
    first, last = parts_of(start)[-1], parts_of(end)[-1]
    return _days(start, end) if type(first) is type(last) and facet(first) == facet(last) else None


def _to_day_number(start: Node, day: int) -> Range | None:
    date = parts_of(start)[-1]
    if not isinstance(date, Date) or not (date.month or date.day < day):
        return None
    return Range(start, Date(day)) if date.day < day or date.either_order else None


def _to_day_and_year(start: Node, day: int, year: int) -> Range | None:
    days = _to_day_number(start, day)
    return days and Range(start, Date(day, None, year))


def _from_day_number(day: int, end: Node) -> Range | None:
    date = parts_of(end)[-1]
    return Range(Date(day), end) if isinstance(date, Date) and not date.either_order else None


def _ends_days(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the last number of "May 3-7" is a day, as it is not in "May 3 - 7pm" or "May 3 - 9 to 11"."""
    return tokens.key(end) not in ("am", "pm", "-", "to", "until", "noon", "o'clock", "h")


def _starts_with_month(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the second half of "3-7 May" starts with its day, as it does not in "at 3 - May 7"."""
    return (tokens.key(end - 1) != "#/#" and not tokens.words[end - 1].isdigit()) or tokens.key(end - 1) == "####"


def _is_minutes(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in _ASKS_FOR_MINUTES and ends_freely(tokens, start, end)


def _is_meridiem(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end) not in ("i", "not") or tokens.written(end - 1) != "am"


def _stops(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "on" or "that" ends its phrase: "from 11 on", "after that"."""
    after = tokens.word(end)
    return not after[:1].isalnum() or after in words("is works would if so but i we and or please for should suits on")


def _half_day(day: Node, meridiem: str) -> Node:
    return combine(day, DayPart("morning" if meridiem[0] == "a" else "afternoon"))


def _paired(first: int, second: int, date: Node, day: int) -> AnyOf | None:
    if not isinstance(date, Date):
        return None
    return AnyOf((combine(Weekday(first), date), combine(Weekday(second), replace(date, day=day))))


def _shade(shade: str, dated: Node) -> Node:
    day, part = parts_of(dated)
    name = {"later": "late", "earlier": "early"}.get(shade, shade)
    return combine(day, DayPart(f"{name} {part.name}")) if isinstance(part, DayPart) and shade != "later" else dated


def _moment(*parts: Node) -> Node:
    return combine(*parts)


def _with_minutes(day: Node, time: Clock) -> Node | None:
    return None if time.bare else combine(day, time)


_NOW = Point("now")

RULES = (
    Rule("time_point", "time", "<time>"),
    Rule("time_point", "part of the day", "<day_part>"),
    Rule("time_point", "meal", "{lunch|dinner|breakfast}", DayPart),
    Rule(
        "time_point", "3 in the morning", "<time> in the <part_word>", lambda time, part: combine(time, DayPart(part))
    ),
    Rule("hours", "from one time to another", f"from? <time_point> <zone>? {_TO} <time_point>", _hours, _is_hours),
    Rule("hours", "between two times", f"between <time_point> <zone>? and|{_TO} <time_point>", _hours, _is_hours),
    Rule("hours", "between the hours of", f"between the hours of <time> and|{_TO} <time>", Range),
    Rule("hours", "a bracketed zone", f"from? <time> ( <zone> ) {_TO} <time>", _hours),
    Rule("hours", "morning/afternoon", "<day_part> / <day_part>", lambda *parts: AnyOf(parts)),
    Rule("day_point", "day", "<day>"),
    Rule("day_point", "period", "<period>"),
    Rule(
        "day_point",
        "Tuesday next week",
        "<weekday> of? <whole>",
        lambda d, w: combine(w, d) if isinstance(w, Period) else None,
    ),
    Rule("days", "from one day to another", "from? <day_point> to|until|through|~ <day_point>", _days),
    Rule("days", "from one day up to another", "from? <day_point> up|through to|until <day_point>", _days),
    Rule("days", "up to and including", "from? <day_point> up? to|until and including <day_point>", _days),
    Rule("days", "day - day", "from? <day_point> - <day_point>", _dashed),
    Rule("days", "between two days", f"between <day_point> and|{_TO} <day_point>", _days),
    Rule("days", "May 3-7", f"from? <day> {_TO} the? <day_number>", _to_day_number, _ends_days),
    Rule("days", "May 3-7, 2027", f"from? <day> {_TO} <day_number> ,? <year_number>", _to_day_and_year),
    Rule("days", "between May 3 and 7", "between <day> and <day_number>", _to_day_number, _ends_days),
    Rule("days", "3-7 May", f"from? the? <day_number> {_TO} <day>", _from_day_number, _starts_with_month),
    Rule("days", "between 3 and 7 May", "between the? <day_number> and <day>", _from_day_number, _starts_with_month),
    Rule("days", "from now to a day", f"from|between? now and|{_TO} <day_point>", lambda end: Range(_NOW, end)),
    Rule("days", "between now and then", "between now and then", lambda: Range(_NOW, Point("then"))),
    Rule("days", "M-F", "m - f", lambda: Range(Weekday(0), Weekday(4))),
    Rule(
        "days",
        "two weekdays and their dates",
        "<weekday_name> and|/ <weekday_name> ,? <date> and|/ <day_number>",
        _paired,
    ),
    Rule("days", "the week of several days", "the? {week|weekend} of <days>", Around),
    Rule(
        "days",
        "two weeks starting",
        "<counted> starting|beginning on|from? <day>",
        lambda n, day: Nth(1, n.unit, Bound("from", day), max(int(n.amount), 1)) if n.minutes is None else None,
    ),
    Rule("moment", "day and time", "<day> ,? <time>", _with_minutes),
    Rule("moment", "day at a time", "<day> ,? at <time>", _moment, counts_nothing),
    Rule("moment", "day and its part", "<day> <day_part>", _moment),
    Rule("moment", "time and day", "<clock> on? <day>", _moment),
    Rule("moment", "this afternoon", "<dated_part>"),
    Rule("span", "between two moments", "from? <moment> to|until|through <moment>", Range),
    Rule("span", "between moments", "between <moment> and <moment>", Range),
    Rule("span", "moment - moment", "from <moment> - <moment>", Range),
    Rule("span", "from a moment to a day", "from? <moment> until|through <day>", Range),
    Rule("span", "from a day to a moment", "from <day> to|until|through <moment>", Range),
    Rule("span", "from now to a time", f"from|between? now and|{_TO} <limit>", lambda end: Range(_NOW, end)),
    Rule("relation", "relation", "{after|before|until|through|by|since|from}", lambda word: word),
    Rule("relation", "from", "starting|beginning|commencing|effective on|from|at|in?", lambda: "from"),
    Rule("relation", "as of", "as of|from", lambda: "from"),
    Rule("relation", "as early as", "as early as", lambda: "from"),
    Rule("relation", "no earlier than", "no|not earlier|sooner than", lambda: "from"),
    Rule("relation", "on or after", "on|at or after", lambda: "from"),
    Rule("relation", "later than", "later than", lambda: "after"),
    Rule("relation", "earlier than", "earlier|sooner than", lambda: "before"),
    Rule("relation", "prior to", "prior to", lambda: "before"),
    Rule("relation", "ahead of", "ahead of", lambda: "before"),
    Rule("relation", "just after", "just|right|shortly {after|before}"),
    Rule("relation", "no later than", "no|not later than", lambda: "by"),
    Rule("relation", "as late as", "as late as", lambda: "by"),
    Rule("relation", "on or before", "on|at or before", lambda: "by"),
    Rule("relation", "up to", "up|through to", lambda: "through"),
    Rule("relation", "up to and including", "up? to|until and including", lambda: "through"),
    Rule("relation", "up until", "up until", lambda: "until"),
    Rule("relation", "until after", "until after", lambda: "through"),
    Rule("limit", "time", "<time>", guard=counts_nothing),
    Rule("limit", "part of the day", "<day_part>"),
    Rule("limit", "day", "<day_point>"),
    Rule("limit", "moment", "<moment>"),
    Rule("limit", "offset", "<offset>"),
    Rule("limit", "then", "then", lambda: Point("then")),
    Rule("piece", "range of days", "<days>"),
    Rule("piece", "day", "<day>"),
    Rule("piece", "hours", "<hours>"),
    Rule("piece", "clock", "<time>", lambda time: None if time.bare else time),
    Rule("piece", "part of the day", "<day_part>"),
    Rule("piece", "dated part of the day", "<dated_part>"),
    Rule("piece", "offset", "<offset>"),
    Rule("piece", "recurrence", "<recurrence>"),
    Rule("piece", "duration", "<duration>"),
    Rule("piece", "period", "<period>"),
    Rule("piece", "bare minutes", "{15|20|25|30|45|60|90}", lambda n: Duration(int(n), "minute"), _is_minutes),
    Rule("piece", "at a bare time", "at say? <time>", guard=counts_nothing),
    Rule("piece", "bare time", "<time>", guard=ends_freely),
    Rule("piece", "starting at", "starting|beginning|commencing at <time>", guard=counts_nothing),
    Rule("piece", "span", "<span>"),
    Rule("piece", "bound", "<relation> <limit>", Bound),
    Rule("piece", "after that", "{after|before} that", lambda relation: Bound(relation, Point("then")), _stops),
    Rule("piece", "onwards", "from? <limit> onwards|forward", lambda point: Bound("from", point)),
    Rule("piece", "from then on", "from <limit> on", lambda point: Bound("from", point), _stops),
    Rule("piece", "or later", "<limit> or|and later|after|beyond", lambda point: Bound("from", point), _stops),
    Rule("piece", "or earlier", "<limit> or earlier|before|sooner", lambda point: Bound("by", point), _stops),
    Rule("piece", "at the latest", "by? <limit> at the latest", lambda point: Bound("by", point)),
    Rule("piece", "at the earliest", "<limit> at the earliest", lambda point: Bound("from", point)),
    Rule("piece", "Thu PM", "<day> {am|pm}", _half_day, _is_meridiem),
    Rule("piece", "late this morning", "{early|late|later|earlier} <dated_part>", _shade),
    Rule(
        "piece",
        "early Friday morning",
        "{early|mid|late} on? <day> <part_word>",
        lambda s, d, p: _shade(s, combine(d, DayPart(p))),
    ),
    Rule("piece", "early tomorrow", "{early|late} on? <day>", lambda shade, day: combine(day, DayPart(_SHADES[shade]))),
    Rule("piece", "later today", "later|earlier on|in? <near_day>"),
    Rule("piece", "all of a day", "the? all|most|much|rest|remainder of? <day>"),
    Rule("piece", "in two weeks", "in <duration> '|'s? time?", lambda length: Offset(length, 1, _NOW)),
    Rule("piece", "within two weeks", "within <duration>", lambda length: Stretch(length, 1)),
    Rule("piece", "within the hour", "within the hour", lambda: Stretch(Duration(1, "hour"), 1)),
    Rule("piece", "to date", "year|month? -? to -? date", lambda: Bound("through", Period("day"))),
    Rule("piece", "any day", "any|either other? day|weekday", lambda: Point("any day")),
    Rule("piece", "same time", "<same_time>"),
    Rule("piece", "now", "right? now", lambda: _NOW),
    Rule("piece", "at present", "at present", lambda: _NOW),
    Rule("piece", "at this time", "at this time|moment", lambda: _NOW),
)
