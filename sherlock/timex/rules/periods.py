"""Weeks, months, years and longer, as news names them."""

import re

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import TENS
from sherlock.grammar.rules.periods import STEPS
from sherlock.timex import guards as when
from sherlock.timex.nodes import NOW, Beside, Reported, YearEnding, vague

_YEARS = range(1000, 2100)
_DECADES = {word[:-1] + "ies": tens for word, tens in TENS.items()}
YEAR_AGO = "the? comparable|corresponding? year -? ago|earlier"
_SHARE = "{early|mid|late}"


def _early_year(text: str) -> t.Year | None:
    return t.Year(int(text)) if int(text) in _YEARS else None


def _decade(tens: int | None) -> t.Year | None:
    return t.Year(1900 + tens, "decade") if tens and tens % 10 == 0 else None


def _beside(unit: str, offset: int) -> t.Period | None:
    return None if unit in t.MINUTES else t.Period(unit, offset, anchored=True)


def _ordinal_unit(index: int, unit: str) -> t.Node:
    return t.Period("day" if unit == "night" else unit)


def _share(share: str, time: t.Node | None) -> t.Node | None:
    return time and t.Part(share, time)  # type: ignore[arg-type]


RULES = (
    Rule("year", "an early year", "{####}", _early_year, when.is_year),
    Rule("whole", "the nineties", "the {" + "|".join(_DECADES) + "}", lambda word: _decade(_DECADES[word])),
    Rule("whole", "the full year", "the full|whole|entire -? year", lambda: t.Period("year")),
    Rule("whole", "the current year", "the current <unit>", lambda unit: None if unit in t.MINUTES else t.Period(unit)),
    Rule("whole", "the next year or so", "the? next <unit> or so|two", lambda unit: t.Stretch(t.Duration(1, unit), 1)),
    Rule(
        "whole",
        "the next 12 to 18 months",
        "the? next|past|last <number> to|or|- <number> <units>",
        lambda *a: vague(a[2]),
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
    Rule("whole", "that summer", "that <season>", lambda name: t.Named("season", name)),
    Rule("whole", "the latest year", "the latest fiscal? year", lambda: t.Period("year", -1)),
    Rule("whole", "the 1988 third quarter", "the <year> <yearly>", t.combine),
    Rule("whole", "the fiscal first quarter", "the|its? fiscal -? <yearly>"),
    Rule("whole", "the first half", "the {first|second} - half", lambda n: t.Nth(1 + (n == "second"), "half")),
    Rule("whole", "the year-ago third quarter", f"{YEAR_AGO} <yearly>", lambda q: t.combine(t.Period("year", -1), q)),
    Rule("timex", "the latest quarter", "the latest|recent? quarter", Reported),
    Rule("timex", "the latest period", "the latest period", Reported),
    Rule("timex", "the year-ago quarter", f"{YEAR_AGO} quarter|period", lambda: Reported(1)),
    Rule("timex", "last year's quarter", "last year 's quarter|period", lambda: Reported(1)),
    Rule("timex", "the same period last year", "the same|corresponding period|quarter last year", lambda: Reported(1)),
    Rule(
        "timex",
        "the 1988 quarter",
        "the <year_number> quarter|period",
        lambda year: t.combine(t.Year(year), Reported()),
    ),
    Rule("timex", "year-earlier", "year - ago|earlier", lambda: t.Offset(t.Duration(1, "year"), -1, NOW)),
    Rule(
        "timex",
        "over the next year",
        "the next|coming {week|month|year|decade|century}",
        lambda unit: t.Stretch(t.Duration(1, unit), 1),
        when.after("over", "within", "for", "in", "during"),
    ),
    Rule("timex", "offset", "<offset>"),
    Rule("timex", "period", "<period>"),
    Rule("timex", "this time last year", "this time <period>"),
    Rule("timex", "the second day", "the? <ordinal> straight|consecutive? {day|night|week|month|year}", _ordinal_unit),
    Rule("whole", "the 80s", "the '? <digits> s|'s", _decade),
    Rule("whole", "'80s", "' <digits> s", _decade),
    Rule("whole", "the '80's", "the? {'##} 's", lambda text: _decade(int(text[1:]))),
    Rule(
        "whole",
        "an early decade",
        "the {####} s",
        lambda n: t.Year(int(n), "decade") if re.fullmatch("1[0-8][1-9]0", n) else None,
    ),
    Rule("period", "the mid-90s", f"the {_SHARE} -? <digits> s", lambda share, n: _share(share, _decade(n))),
    Rule("period", "early to mid-June", "the? early|mid -? to -? {mid|late} -? <whole>", _share),
    Rule("whole", "the century", "the {decade|century}", t.Period, when.after("of")),
    Rule("whole", "the turn of the century", "the turn of the century|millennium", lambda: t.Year(2000)),
    Rule(
        "whole",
        "the fall of 2019",
        "the <season> of <year>",
        lambda name, year: t.combine(year, t.Named("season", name)),
    ),
    Rule(
        "whole",
        "since the fall",
        "the <season>",
        lambda name: t.Named("season", name),
        when.after("since", "to", "into", "throughout"),
    ),
    Rule("whole", "summertime", "the? <season> time", lambda name: t.Named("season", name)),
    Rule("whole", "the following March", "the following <yearly>", lambda time: Beside(1, time)),
    Rule("whole", "the previous March", "the previous|preceding <yearly>", lambda time: Beside(-1, time)),
    Rule("whole", "last season", "{this|next|last} season|semester", lambda which: t.Period("year", STEPS[which])),
    Rule("whole", "the end of the season", "the season|semester", lambda: t.Period("year"), when.follows_share),
    Rule(
        "timex",
        "this flu season",
        "{this|next|last} {?|school|holiday} season",
        lambda which, kind: t.Period("year", STEPS[which]),
        when.has_modifier,
    ),
    Rule(
        "timex",
        "next tax year",
        "the? {this|next|last} {?} {year|week|weekend}",
        lambda which, kind, unit: t.Period(unit, STEPS[which]),
        when.has_modifier,
    ),
    Rule("timex", "the end of 2010-11", "<digits>", YearEnding, when.closes_years),
    Rule(
        "timex",
        "ten years on",
        "<duration> on",
        lambda length: t.Offset(length, 1, t.Point("then")),
        when.opens_sentence_alone,
    ),
    Rule("timex", "a year ago today", "<duration> ago today", lambda length: t.Offset(length, -1, t.Period("day"))),
    Rule(
        "whole",
        "fall 2014",
        "<season> <year_number>",
        lambda name, year: t.combine(t.Year(year), t.Named("season", name)),
    ),
    Rule("timex", "spring", "spring", lambda: t.Named("season", "spring"), when.is_no_verb),
)
