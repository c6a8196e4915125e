"""The extents that TimeML marks, and the words of news that mail does not need.

TimeML leaves prepositions outside a tag, gives each end of a range its own, and tags vague words such as "recently".
"""

from dataclasses import dataclass, replace

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import TENS
from sherlock.grammar.rules import SHARED
from sherlock.grammar.rules.clocks import shaded
from sherlock.timex import guards as when


@dataclass(frozen=True)
class Reported(t.Node):
    """The quarter that a company's report covers, or the same one `years_back`."""

    years_back: int = 0


@dataclass(frozen=True)
class Modified(t.Node):
    """A time with a TIMEX3 modifier that its tree does not carry."""

    mod: str
    time: t.Node


# Rules whose words TimeML leaves out, or splits between tags.
_MAIL_ONLY = frozenset(
    (
        *("after lunch", "before lunch", "after dinner", "after work", "after school", "before work", "around lunch"),
        *("first thing", "working hours", "during the day", "any morning", "EOD", "for the day", "that time"),
        *("day in a list", "last day in a list", "dotted day and month", "the day after a day", "days from a day"),
        *("the week after a day", "the Friday before a day", "after that", "all of", "the holidays", "3d", "week 10"),
        *("30 minutes to an hour", "Friday week", "continental hour", "about a time", "H1", "the Friday after"),
        *("the week after", "the week before", "the morning after", "the rest of the morning", "30m", "1h30"),
        *("the first two weeks of", "end of the day", "the next day or two", "the current week"),
    )
)
_NOW, _PAST, _FUTURE = t.Point("now"), t.Point("past"), t.Point("future")
_YEARS = range(1000, 2100)


def _vague(unit: str) -> t.Duration:
    return t.Duration(3, unit, vague=True)


def _early_year(text: str) -> t.Year | None:
    return t.Year(int(text)) if int(text) in _YEARS else None


def _decade(tens: int | None) -> t.Year | None:
    return t.Year(1900 + tens, "decade") if tens and tens % 10 == 0 else None


def _mod(mod: str, time: t.Node) -> t.Node:
    return replace(time, mod=mod) if isinstance(time, t.Duration) else Modified(mod, time)


def _shaded_day(shade: str, day: t.Node) -> t.Node:
    return Modified("START" if shade.startswith("earl") else "END", day)


def _beside(unit: str, offset: int) -> t.Period | None:
    return None if unit in t.MINUTES else t.Period(unit, offset, anchored=True)


def _ordinal_unit(index: int, unit: str) -> t.Node:
    return t.Period("day" if unit == "night" else unit)


def _in_week(day: t.Node, which: str) -> t.Node:
    return t.combine(t.Period("week", {"this": 0, "next": 1, "last": -1}[which]), day)


_DECADES = {word[:-1] + "ies": tens for word, tens in TENS.items()}
_EDGE = "{early|late|earlier|later}"
_YEAR_AGO = "the? comparable|corresponding? year -? ago|earlier"

_NEWS = (
    Rule("vague_amount", "dozens", "dozens|hundreds|thousands|millions|billions|tens of", lambda: 3),
    Rule("number", "hundreds", "<small_number> hundred", lambda n: n * 100),
    Rule("number", "a hundred", "a {hundred|thousand|dozen}", {"hundred": 100, "thousand": 1000, "dozen": 12}.get),
    Rule("number", "thousands", "<small_number> thousand", lambda n: n * 1000),
    Rule("amount", "four digits", "{####}", lambda text: int(text) if text.endswith("00") else None),
    Rule("amount", "with a comma", "{#,###}", lambda text: int(text.replace(",", ""))),
    Rule("length", "millions of years", "<number> million|billion years", lambda n: _vague("year")),
    Rule("length", "a quarter of a century", "a? quarter -? of? a? century", lambda: t.Duration(25, "year")),
    Rule("duration", "some twenty years", "some <counted>", lambda length: _mod("APPROX", length)),
    Rule("length", "an additional year", "an additional|extra <unit>", lambda unit: t.Duration(1, unit)),
    Rule("duration", "over", "over <length>", lambda length: _mod("MORE_THAN", length), when.is_over_one),
    Rule("duration", "up to", "up to <length>", lambda length: _mod("EQUAL_OR_LESS", length)),
    Rule("duration", "decades-long", "<units> - long", _vague),
    Rule("year", "an early year", "{####}", _early_year, when.is_year),
    Rule("whole", "the '80s", "the? {'##} s|'s", lambda text: _decade(int(text[1:]))),
    Rule("whole", "the 80s", "the <digits> s|'s", _decade),
    Rule("whole", "the nineties", "the {" + "|".join(_DECADES) + "}", lambda word: _decade(_DECADES[word])),
    Rule("whole", "the full year", "the full|whole|entire -? year", lambda: t.Period("year")),
    Rule("whole", "the current year", "the current <unit>", lambda unit: None if unit in t.MINUTES else t.Period(unit)),
    Rule("whole", "the next year or so", "the? next <unit> or so|two", lambda unit: t.Stretch(t.Duration(1, unit), 1)),
    Rule(
        "whole",
        "the next 12 to 18 months",
        "the next|past|last <number> to|or <number> <units>",
        lambda *a: _vague(a[2]),
    ),
    Rule("whole", "the year before", "the <unit> before", lambda unit: _beside(unit, -1), when.ends_clause),
    Rule("whole", "the 2014 fiscal year", "the <year_number> fiscal|financial|calendar|budget|school year", t.Year),
    Rule(
        "whole",
        "the 1800s",
        "the {####} s",
        lambda n: t.Year(int(n), "century") if n[1:] in ("600", "700", "800") else None,
    ),
    Rule("whole", "the previous year", "the previous|preceding|prior <unit>", lambda unit: _beside(unit, -1)),
    Rule("whole", "that same year", "that|this same|very <unit>", lambda unit: _beside(unit, 0)),
    Rule(
        "whole",
        "the past half century",
        "the past|last|next <length>",
        lambda length: t.Stretch(length, -1),
        when.is_half,
    ),
    Rule("whole", "the whole summer", "the whole|entire <yearly>"),
    Rule("whole", "that summer", "that <yearly>", guard=when.is_season),
    Rule("vague_amount", "so many", "so|too many", lambda: 3),
    Rule("day", "last May 5", "last|this|next <date>"),
    Rule("whole", "the latest year", "the latest fiscal? year", lambda: t.Period("year", -1)),
    Rule("whole", "the 1988 third quarter", "the <year> <yearly>", t.combine),
    Rule("whole", "the fiscal first quarter", "the|its? fiscal -? <yearly>"),
    Rule("whole", "the first half", "the {first|second} - half", lambda n: t.Nth(1 + (n == "second"), "half")),
    Rule("whole", "the year-ago third quarter", f"{_YEAR_AGO} <yearly>", lambda q: t.combine(t.Period("year", -1), q)),
    Rule(
        "period",
        "the mid-1990s",
        "the {early|mid|late} -? <digits> s",
        lambda share, n: _decade(n) and t.Part(share, t.Year(1900 + n, "decade")),
    ),
    Rule("day", "Election Day", "election day", lambda: t.Nth(1, t.Weekday(1), t.Named("month", "11"))),
    Rule("day", "the same day", "that same day", lambda: t.Period("day", 0, True)),
    Rule(
        "day",
        "the day after",
        "the day {after|before}",
        lambda r: t.Period("day", 1 if r == "after" else -1, True),
        when.ends_clause,
    ),
    Rule("day", "a date last year", "<date> ,|of? <year>", lambda date, year: t.combine(year, date)),
    Rule("day", "Tuesday last week", "<weekday> of? <which> week", _in_week),
    Rule("zoned", "clock", "<clock> <zone>?", lambda clock, zone: clock),
    Rule("zoned", "1200 GMT", "<bare_clock> <zone>", lambda clock, zone: clock),
    Rule("zoned", "4 in the morning", "<plain_time> in the <part_word>", lambda c, part: t.combine(c, t.DayPart(part))),
    Rule("zoned", "at 8", "<bare_clock>", guard=when.follows_at),
    Rule("timex", "the latest quarter", "the latest|recent? quarter", Reported),
    Rule("timex", "the latest period", "the latest period", Reported),
    Rule("timex", "the year-ago quarter", f"{_YEAR_AGO} quarter|period", lambda: Reported(1)),
    Rule("timex", "last year's quarter", "last year 's quarter|period", lambda: Reported(1)),
    Rule("timex", "the same period last year", "the same|corresponding period|quarter last year", lambda: Reported(1)),
    Rule(
        "timex",
        "the 1988 quarter",
        "the <year_number> quarter|period",
        lambda year: t.combine(t.Year(year), Reported()),
    ),
    Rule("timex", "year-earlier", "year - ago|earlier", lambda: t.Offset(t.Duration(1, "year"), -1, _NOW)),
    Rule("timex", "day", "<day>"),
    Rule("timex", "offset", "<offset>"),
    Rule("timex", "recurrence", "<recurrence>", guard=when.is_not_a_name),
    Rule("timex", "period", "<period>"),
    Rule("timex", "part of a named day", "<dated_part>"),
    Rule("timex", "clock", "<zoned>"),
    Rule("timex", "part of the day", "<day_part>", guard=when.is_not_a_name),
    Rule("timex", "the end of a range", "<digits>", lambda n: t.Date(n) if 0 < n < 32 else None, when.after_month),
    Rule("timex", "Friday night", "<day> <part_word>", lambda day, part: t.combine(day, t.DayPart(part))),
    Rule(
        "timex",
        "Friday nights",
        "<weekday_name> <parts_word>",
        lambda d, p: t.combine(t.Every("week", 1, (d,)), t.DayPart(p)),
    ),
    Rule("timex", "every Friday night", "<recurrence> <part_word>", lambda every, p: t.combine(every, t.DayPart(p))),
    Rule("timex", "early Friday", f"{_EDGE} on? <day>", _shaded_day),
    Rule(
        "timex",
        "early Friday morning",
        f"{_EDGE} on? <day> <part_word>",
        lambda s, day, p: t.combine(day, shaded(s, p)),
    ),
    Rule("timex", "late last night", f"{_EDGE} <dated_part>", _shaded_day),
    Rule("timex", "the morning of", "the <part_word> of <day>", lambda part, day: t.combine(day, t.DayPart(part))),
    Rule("timex", "time and day", "<zoned> ,? <day>", t.combine),
    Rule("timex", "time and night", "<zoned> <dated_part>", t.combine),
    Rule("timex", "mid-afternoon yesterday", "<day_part> <near_day>", t.combine),
    Rule("timex", "day and time", "<day> ,? <clock> <zone>?", lambda day, clock, zone: t.combine(day, clock)),
    Rule("timex", "around a time", "around|about <zoned>", lambda time: Modified("APPROX", time)),
    Rule("timex", "each July", "each|every <yearly>", lambda time: t.combine(t.Every("year"), time)),
    Rule("timex", "the first nine months", "the first|latest|final|remaining|initial|same <counted>"),
    Rule("timex", "the six months", "the <counted>", guard=when.is_plural),
    Rule("timex", "a three-year period", "a|an|the <counted> period"),
    Rule("timex", "the year-earlier nine months", f"{_YEAR_AGO} <counted>"),
    Rule("timex", "recent years", "recent|coming|past|future <units>", _vague),
    Rule("timex", "the past years", "the past|last|first|early|final <units>", _vague),
    Rule("timex", "past two years", "past <counted>"),
    Rule("timex", "the weeks ahead", "the <units> ahead", _vague),
    Rule("timex", "the years", "the years", lambda: _vague("year"), when.after("over", "through")),
    Rule("timex", "years ago", "<units> ago", lambda unit: _PAST),
    Rule("timex", "years later", "<units> later|earlier", _vague),
    Rule("timex", "three times a week", "<number> times a|per <unit>", lambda times, unit: t.Every(unit)),
    Rule("timex", "the start of 7-9pm", "<hour>", t.Clock, when.opens_hours),
    Rule("timex", "years", "<units>", _vague, when.is_free_unit),
    Rule("timex", "the day", "the day", lambda: t.Period("day"), when.is_noun),
    Rule("timex", "the other day", "the other day|night|week", lambda: _PAST),
    Rule("timex", "a while ago", "a long? while|time ago|back", lambda: _PAST),
    Rule("timex", "this time last year", "this time <period>"),
    Rule("timex", "all night long", "all <part_word> long", t.DayPart),
    Rule("timex", "the second day", "the? <ordinal> straight|consecutive? {day|night|week|month|year}", _ordinal_unit),
    Rule("timex", "one day", "one day", lambda: _FUTURE, when.is_some_day),
    Rule("timex", "someday", "someday", lambda: _FUTURE),
    Rule("timex", "a later date", "a later|future date", lambda: _FUTURE),
    Rule("timex", "duration", "<duration>", guard=when.is_no_rate),
    Rule("timex", "now", "right? now", lambda: _NOW),
    Rule("timex", "currently", "currently|nowadays|presently", lambda: _NOW),
    Rule("timex", "these days", "these days", lambda: _NOW),
    Rule("timex", "the present", "the present|moment", lambda: _NOW, when.after("at", "for", "to")),
    Rule("timex", "recently", "more|most? recently", lambda: _PAST),
    Rule("timex", "the past", "the recent? past", lambda: _PAST, when.is_noun),
    Rule("timex", "the time", "the|that time", lambda: _PAST, when.at_the_time),
    Rule("timex", "the future", "the near|foreseeable|distant? future", lambda: _FUTURE),
    Rule("timex", "the near term", "the near|short term", lambda: _FUTURE, when.is_noun),
)
RULES = (*(rule for rule in SHARED if rule.name not in _MAIL_ONLY), *_NEWS)
