"""Weeks, months and years, their parts, and times counted from now."""

from sherlock.grammar.engine import Rule
from sherlock.grammar.facets import facet
from sherlock.grammar.lexicon import DIGITS, MONTHS, ORDINAL_DIGITS, words
from sherlock.grammar.lookalikes import ends_at_after, ends_freely
from sherlock.grammar.rules.clocks import half_day
from sherlock.grammar.rules.numbers import YEARS
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import (
    MINUTES,
    AnyOf,
    Around,
    DayPart,
    Duration,
    Named,
    Node,
    Nth,
    Offset,
    Part,
    Period,
    Point,
    Range,
    Stretch,
    Weekday,
    Which,
    Year,
    combine,
    parts_of,
)

STEPS = {"this": 0, "next": 1, "last": -1}
_SHARES = {
    word: share
    for share, names in {
        "early": "early start beginning first front top",
        "mid": "mid middle",
        "late": "late end latter back tail second",
        "later": "later",
        "earlier": "earlier",
    }.items()
    for word in names.split()
}
_BEFORE_VERB = words("will should to would may might could can only not ll shall probably usually t")
_ASKS_FOR_TIME = words("me us find need grab spare")
_SEASON_LEADS = words("in over during until for by before after of the early late mid through from")


def _period(unit: str, offset: int, anchored: bool = False) -> Period | None:
    return None if unit in MINUTES or unit == "night" else Period(unit, offset, anchored)


def _relative(which: str, unit: str) -> Node | None:
    if unit in ("day", "workday") and which != "this":
        return Period(unit, STEPS[which], anchored=unit == "day")
    if unit == "hour" or (unit == "fortnight" and which != "this"):
        return Stretch(Duration(1, unit), STEPS[which] or 1)
    return _period(unit, STEPS[which])


def _month(month: int, which: Which | None = None) -> Named:
    return Named("month", str(month), which)


def _month_in_digits(text: str) -> Node | None:
    month, year = sorted(map(int, text.split("/")))
    return combine(Year(year), _month(month)) if 1 <= month <= 12 and year in YEARS else None


def _part(word: str, of: Node) -> Node:
    return Part(_SHARES[word], of)  # type: ignore[arg-type]


def _plain_part(word: str, of: Node) -> Part:
    return Part("late" if word == "later" else "early", of)


def _parts(first: str, last: str, of: Node) -> Range:
    return Range(_part(first, of), _part(last, of))


def _half(index: int, of: Node) -> Node:
    if isinstance(of, Year | Period) and of.unit == "year":
        return Nth(index, "half", of)
    return Part("first half" if index == 1 else "second half", of)


def _half_after(of: Node, word: str) -> Node:
    return _half(1 if word == "first" else 2, of)


def _nth(index: int | None, unit: str, of: Node | None, count: int = 1) -> Node | None:
    if unit == "fortnight" and of and index in (None, 1, 2):
        return _half(index or 2, of)
    return None if unit in MINUTES or unit == "night" else Nth(index or -1, unit, of, count)


def _end_of_week(end: str, days: int, which: str) -> Node | None:
    return _nth(1 if end == "first" else None, "day", Period("week", int(which == "next")), max(days, 1))


def full_week(index: int | None, of: Node) -> Around:
    """A period's nth or last week of those that lie in it from Monday to Friday."""
    return Around("week", Nth(index or -1, Weekday(0 if index else 4), of))


def _either_nth(first: int, second: int, unit: str, of: Node) -> AnyOf | None:
    return AnyOf((Nth(first, unit, of), Nth(second, unit, of))) if _nth(first, unit, of) else None


def _this_part(offset: int, part: Node, anchored: bool = False) -> Node:
    return combine(Period("day", offset, anchored), part)


def _decade(text: str) -> Year | None:
    return Year(int(text), "decade") if int(text) % 10 == 0 and int(text) in YEARS else None


def _skips_one(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "but one" closes "next week but one", and opens no clause."""
    return not tokens.word(end).isalpha() or tokens.word(end) in ("on", "at", "in", "if", "please", "then", "instead")


def _counts_from_that(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a length is a distance, as it is not in "give me an hour after that"."""
    purpose = tokens.word(end) == "to" and tokens.word(start - 1) in ("like", "want", "have", "take")
    return not purpose and tokens.word(start - 1) not in _ASKS_FOR_TIME and ends_freely(tokens, start, end)


def _before_that(length: Duration) -> Offset:
    return Offset(length, -1, _THEN)


def _around(unit: str, day: Node) -> Node | None:
    return Around(unit, day) if facet(parts_of(day)[-1]) == "day" else None


def _beside(unit: str, side: str, day: Node) -> Around:
    """The week or weekend before or after a day: the one around a day that is just far enough off."""
    days = {"week": (6, 7), "weekend": (3, 7)}[unit][side == "before"]
    return Around(unit, Offset(Duration(days, "day"), 1 if side == "after" else -1, day))


def _is_season(tokens: Tokens, start: int, end: int) -> bool:
    if tokens.word(end) in ("break", "recess"):
        return False
    return tokens.word(start - 1) in _SEASON_LEADS or tokens.word(end - 1) not in ("fall", "spring")


def _is_no_verb(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "last" is an adjective, as it is not in "it should last two hours"."""
    return tokens.word(start) != "last" or tokens.word(start - 1) not in _BEFORE_VERB


def _shifts(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "later" goes with the length before it, as it does not in "30 minutes later this week"."""
    dated = tokens.word(end) in ("in", "on") and tokens.word(end + 1) in ("the", "this", "today")
    return (
        not dated
        and tokens.word(end) not in ("this", "today", "tomorrow", "tonight", "next")
        and not _that_week(tokens, end)
    )


def _that_week(tokens: Tokens, at: int) -> bool:
    return tokens.word(at) == "that" and tokens.word(at + 1) in ("week", "month")


def _runs_from_now(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "in the next week or so" is meant, and not "next week or so"."""
    return (
        tokens.word(start) == "the"
        or tokens.word(end - 1) != "so"
        or tokens.word(start - 1) in ("in", "within", "over")
    )


def _is_no_clock(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "that quarter" is a year's, as it is not in "make that quarter to two"."""
    return tokens.key(end - 1) != "quarter" or tokens.key(end) not in ("to", "past", "after")


def is_whole(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a unit stands by itself, as it does not in "the last week of May"."""
    return tokens.word(end) != "of"


def _has_no_day(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "this" goes with the month, as it does not in "we can do this March 8"."""
    return tokens.word(start) != "this" or not (tokens.key(end) in DIGITS or tokens.key(end) in ORDINAL_DIGITS)


def _is_share(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "start" is a noun, as it is not in "let's start next week"."""
    verb = tokens.word(start) == "start" or (tokens.word(start) == "beginning" and tokens.key(start + 1) not in MONTHS)
    return not verb or tokens.word(start + 1) == "of"


_NOW, _THEN = Point("now"), Point("then")
_SHADE = "{early|mid|late|later|earlier}"

RULES = (
    Rule("year", "year", "<year_number>", Year),
    Rule("year", "the year 2027", "the? year|fy|cy <year_number>", Year),
    Rule("year", "fiscal year", "the? fiscal|calendar|financial|school year? <year_number>", Year),
    Rule("year", "FY27", "fy|cy <digits>", lambda n: Year(2000 + n)),
    Rule("year", "next year", "<which> year", lambda which: Period("year", STEPS[which])),
    Rule("yearly", "month", "<month_name>", _month),
    Rule("yearly", "the month of May", "the month of <month_name>", _month),
    Rule("yearly", "season", "the? <season>", lambda name: Named("season", name), _is_season),
    Rule("yearly", "Q1", "q {1|2|3|4}", lambda n: Nth(int(n), "quarter")),
    Rule("yearly", "1Q", "{1|2|3|4} q", lambda n: Nth(int(n), "quarter")),
    Rule("yearly", "H1", "h {1|2}", lambda n: Nth(int(n), "half")),
    Rule(
        "yearly", "first quarter", "the? <ordinal> -? fiscal? quarter", lambda n: Nth(n, "quarter") if n < 5 else None
    ),
    Rule("whole", "in a year", "<yearly> ,|of|-|/|in? <year>", lambda part, year: combine(year, part)),
    Rule("whole", "year first", "<year> -? <yearly>", combine, ends_freely),
    Rule("whole", "next year's spring", "<year> 's <yearly>", combine),
    Rule("whole", "month in digits", "{#/#}", _month_in_digits),
    Rule("whole", "yearly", "<yearly>"),
    Rule("whole", "year", "<year>"),
    Rule("whole", "next May", "<which> <month_name>", lambda which, month: _month(month, which), _has_no_day),
    Rule("whole", "the new year", "the new year", lambda: _month(1, "next")),
    Rule("whole", "next summer", "this? <which> <season>", lambda which, name: Named("season", name, which)),
    Rule("whole", "decade", "the? {####} s|'s", _decade),
    Rule(
        "whole",
        "century",
        "the? <ordinal> -? century",
        lambda n: Year(n * 100 - 100, "century") if 1 < n < 30 else None,
    ),
    Rule("whole", "the coming week", "the|this? coming|upcoming week", lambda: Period("week", 1)),
    Rule("whole", "the coming weekend", "the|this? coming|upcoming weekend", lambda: Around("weekend", Weekday(5))),
    Rule("whole", "the past week", "the past|last <unit>", lambda unit: Stretch(Duration(1, unit), -1), is_whole),
    Rule("whole", "next week", "the|this? <which> <unit>", _relative),
    Rule("whole", "this week's", "{this|next} weeks", lambda which: _relative(which, "week")),
    Rule("whole", "the current week", "the? current <unit>", lambda unit: _period(unit, 0)),
    Rule("whole", "this same week", "this same|very <unit>", lambda unit: _period(unit, 0)),
    Rule("whole", "the week", "the {week|weekend|month|quarter|year|fortnight}", Period),
    Rule("whole", "the fiscal year", "the? fiscal|financial|calendar|school year", lambda: Period("year")),
    Rule("whole", "weekend", "any? weekend", lambda: Period("weekend")),
    Rule("whole", "that week", "that|same same|very? <unit>", lambda unit: _period(unit, 0, True), _is_no_clock),
    Rule("whole", "the same week", "the same <unit>", lambda unit: _period(unit, 0, True)),
    Rule("whole", "the following week", "the|that? following <unit>", lambda unit: _period(unit, 1, True)),
    Rule(
        "whole",
        "the week after",
        "the? <unit> after|thereafter that?",
        lambda unit: _period(unit, 1, True),
        ends_at_after,
    ),
    Rule("whole", "the week before", "the? <unit> before|prior that?", lambda u: _period(u, -1, True), ends_at_after),
    Rule("whole", "the week after next", "the? <unit> after next week?", lambda unit: _period(unit, 2)),
    Rule("whole", "next week but one", "the? next <unit> but one", lambda unit: _period(unit, 2), _skips_one),
    Rule("whole", "next to next week", "next -? to -? next <unit>", lambda unit: _period(unit, 2)),
    Rule("whole", "the overnext week", "the? overnext|upper week", lambda: _period("week", 2)),
    Rule("whole", "the week before last", "the? <unit> before last", lambda unit: _period(unit, -2)),
    Rule(
        "whole",
        "the week of",
        "the? work|working? {week|weekend} of|commencing|beginning|starting|ending on? <day>",
        _around,
    ),
    Rule("whole", "the week that starts", "the work? {week} that|which starts|begins|commences on? <day>", _around),
    Rule("whole", "w/c", "w/c|w/b|w/e|wc <day>", lambda day: _around("week", day)),
    Rule("whole", "Easter weekend", "the? <holiday> {week|weekend}", lambda day, unit: Around(unit, day)),
    Rule(
        "whole",
        "the week after a day",
        "the {week|weekend} {after|before} <day>",
        _beside,
    ),
    Rule("whole", "the next few days", "the? next|coming|upcoming|following <counted>", lambda n: Stretch(n, 1)),
    Rule(
        "whole",
        "the next day or two",
        "the? next <unit> or two|so",
        lambda u: Stretch(Duration(2, u, True), 1),
        _runs_from_now,
    ),
    Rule("whole", "the coming weeks", "the? next|coming|upcoming <units>", lambda u: Stretch(Duration(3, u, True), 1)),
    Rule("whole", "two coming weeks", "<number> next|coming|upcoming <units>", lambda *n: Stretch(Duration(*n), 1)),
    Rule("whole", "two past weeks", "<number> last|past|previous <units>", lambda *n: Stretch(Duration(*n), -1)),
    Rule(
        "whole", "the last two weeks", "the|these? last|past|previous <counted>", lambda n: Stretch(n, -1), _is_no_verb
    ),
    Rule("whole", "the first full week of", "the? <ordinal> full week of|in <whole>", full_week),
    Rule("whole", "the last full week of", "the? last|final full week of|in <whole>", lambda of: full_week(None, of)),
    Rule("whole", "the first week of", "the? <ordinal> full? <unit> of|in <whole>", _nth),
    Rule("whole", "first week April", "the? <ordinal> week <month_name>", lambda n, m: _nth(n, "week", _month(m))),
    Rule("whole", "the first or third week of", "the? <ordinal> or|and <ordinal> <unit> of|in <whole>", _either_nth),
    Rule(
        "whole", "the last week of", "the? last|final full? <unit> of|in <whole>", lambda unit, of: _nth(None, unit, of)
    ),
    Rule(
        "whole",
        "the first two weeks of",
        "the? {first|last|final|back|latter} <counted> of|in <whole>",
        lambda end, n, of: _nth(1 if end == "first" else None, n.unit, of, max(int(n.amount), 1)),
    ),
    Rule("whole", "the first days next week", "the {first|last} <number> days {this|next} week", _end_of_week),
    Rule("period", "whole period", "<whole>"),
    Rule("period", "early next week", f"the? {_SHADE} -|in|on|during? in? <whole>", _part),
    Rule("period", "early to mid May", f"{_SHADE} -? to -? {_SHADE} -? <whole>", _parts),
    Rule("period", "the end of May", "the? {start|beginning|middle|end} of? <whole>", _part, _is_share),
    Rule(
        "period",
        "end of month",
        "the? {start|beginning|middle|end} -? of -? {week|month|quarter|year}",
        lambda s, u: _part(s, Period(u)),
    ),
    Rule("period", "month end", "the? {week|month|quarter|year} -|'s? end", lambda unit: Part("late", Period(unit))),
    Rule(
        "period", "EOW", "{eow|eom|eoy}", lambda w: Part("late", Period({"w": "week", "m": "month", "y": "year"}[w[2]]))
    ),
    Rule(
        "period",
        "the latter part of",
        "the? {early|first|front|middle|second|latter|late|back|tail} part|end of <whole>",
        _part,
    ),
    Rule("period", "the first days of", "the {first} days of <whole>", _part),
    Rule("period", "the last days of", "the last|final days of <whole>", lambda of: Part("late", of)),
    Rule("period", "the top of next week", "the {top} of <whole>", _part),
    Rule("period", "the later part of", "the? {earlier|later} part of <whole>", _plain_part),
    Rule("period", "the first half of", "the? first|1st|front half of <whole>", lambda of: _half(1, of)),
    Rule(
        "period",
        "the second half of",
        "the? second|2nd|latter|back|last half of <whole>",
        lambda of: _half(2, of),
    ),
    Rule("period", "next week, second half", "<whole> , the? {first|second} half", _half_after, is_whole),
    Rule("period", "midweek", "midweek <whole>?", lambda of: Part("mid", of or Period("week"))),
    Rule(
        "period", "mid-month", "{early|mid|late} -? {week|month|year}", lambda share, unit: _part(share, Period(unit))
    ),
    Rule("period", "the rest of", "the? rest|remainder|remaining|balance of <whole>", lambda of: Part("rest", of)),
    Rule("period", "what's left of", "what|whatever 's|is? left|remains of <whole>", lambda of: Part("rest", of)),
    Rule("period", "the whole week of", "the? whole|entire|full <whole>"),
    Rule("period", "the remaining days", "the? remaining working? days of|in? <whole>", lambda of: Part("rest", of)),
    Rule("period", "all of", "the? all|whole|most|much|part of <whole>"),
    Rule("period", "all next week", "all <whole> long?"),
    Rule("period", "all week", "the|this? all|whole|entire {week|weekend|month|year} long?", lambda unit: Period(unit)),
    Rule("offset", "ago", "<duration> ago|back", lambda length: Offset(length, -1, _NOW)),
    Rule("offset", "from now", "<duration> from now", lambda length: Offset(length, 1, _NOW)),
    Rule("offset", "later", "<duration> later|afterwards|afterward", lambda length: Offset(length, 1, _THEN), _shifts),
    Rule("offset", "earlier", "<duration> earlier|sooner", lambda length: Offset(length, -1, _THEN), _shifts),
    Rule("offset", "after that", "<duration> after that", lambda length: Offset(length, 1, _THEN), _counts_from_that),
    Rule("offset", "before that", "<duration> before that", _before_that, _counts_from_that),
    Rule("offset", "ahead of that", "<duration> ahead|prior of|to that", _before_that, _counts_from_that),
    Rule("dated_part", "this morning", "this <part_word>", lambda part: _this_part(0, DayPart(part))),
    Rule("dated_part", "this morning's", "this <parts_word>", lambda part: _this_part(0, DayPart(part))),
    Rule(
        "dated_part",
        "this p.m.",
        "this {am|pm}",
        lambda m: _this_part(0, half_day(m)),
    ),
    Rule("dated_part", "tonight", "tonight|tonights", lambda: _this_part(0, DayPart("night"))),
    Rule("dated_part", "last night", "last {night|evening}", lambda part: _this_part(-1, DayPart(part))),
    Rule(
        "dated_part",
        "that morning",
        "the? that|same whole|entire|same? <part_word>",
        lambda part: _this_part(0, DayPart(part), True),
    ),
    Rule(
        "dated_part", "the next morning", "the? next|following <part_word>", lambda p: _this_part(1, DayPart(p), True)
    ),
    Rule(
        "dated_part",
        "the morning after",
        "the <part_word> after",
        lambda p: _this_part(1, DayPart(p), True),
        ends_at_after,
    ),
    Rule(
        "dated_part",
        "the night before",
        "the <part_word> before",
        lambda p: _this_part(-1, DayPart(p), True),
        ends_at_after,
    ),
)
