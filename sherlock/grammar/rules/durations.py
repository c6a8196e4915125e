"""Lengths of time."""

from dataclasses import replace

from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import NUMBERS, words
from sherlock.grammar.lookalikes import ends_freely
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import DAYS, MINUTES, MONTHS, Duration

_ORDER = [*MINUTES, *DAYS, *MONTHS]
_FRACTIONS = {"1/2": 0.5, "1/4": 0.25, "3/4": 0.75, "½": 0.5, "¼": 0.25, "¾": 0.75}
_OTHER_SENSE = words("second quarter night weekend")


def _one(unit: str) -> Duration | None:
    return None if unit in ("second", "quarter") else Duration(1, unit)


def _sum(first: Duration, second: Duration) -> Duration | None:
    smaller = _ORDER.index(second.unit) < _ORDER.index(first.unit)
    whole = not first.vague and first.amount == int(first.amount)
    return replace(first, plus=second) if smaller and whole and second.unit not in _OTHER_SENSE else None


def _hours_and_minutes(text: str) -> Duration | None:
    hours, mark, minutes = text.partition("h")
    return _hours_and(hours, minutes) if mark and len(hours) == 1 else None


def _hours_and(hours: int | str, minutes: str) -> Duration:
    return Duration(int(hours), "hour", plus=Duration(int(minutes), "minute"))


def _hour_and_some(minutes: str) -> Duration:
    return _hours_and(1, str(NUMBERS[minutes]))


def _longer(shorter: float, length: Duration) -> Duration | None:
    return length if shorter < length.amount else None


def _in_larger_unit(first: Duration, second: Duration) -> Duration | None:
    return second if _sum(replace(second, amount=1), first) else None


def _more(length: Duration, fraction: float) -> Duration:
    return Duration(length.amount + fraction, length.unit)


def modified(mod: str, length: Duration) -> Duration:
    return replace(length, mod=mod)


def _is_glued(tokens: Tokens, start: int, end: int) -> bool:
    return not tokens.gap(end - 1)


def _is_count(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "one" counts its unit, as it does not in "first one week of 3/22"."""
    pronoun = tokens.words[start] == "one" and tokens.word(start - 1) == "first" and tokens.word(start - 2) != "the"
    return not (pronoun and tokens.word(end) in ("of", "commencing", "beginning", "starting"))


def _opens_number(tokens: Tokens, start: int, end: int) -> bool:
    return bool(tokens.gap(start)) and _is_glued(tokens, start, end)


RULES = (
    Rule("unit", "unit", "<unit_word>"),
    Rule("unit", "working day", "business|working|work|trading -? day", lambda: "workday"),
    Rule("unit", "weekday", "weekday|workday", lambda: "workday"),
    Rule("unit", "kind of unit", "calendar|working|work|business|fiscal|financial|school|academic <unit_word>"),
    Rule("units", "units", "<units_word>"),
    Rule("units", "working days", "business|working|work|trading -? days", lambda: "workday"),
    Rule("units", "weekdays", "weekdays|workdays", lambda: "workday"),
    Rule("units", "kind of units", "calendar|working|fiscal <units_word>"),
    Rule("amount", "whole amount", "<number>"),
    Rule("amount", "decimal amount", "{#.#}", float),
    Rule("amount", "1,5", "<digits> , 5", lambda n: n + 0.5, _is_glued),
    Rule("amount", ".5", ". 5", lambda: 0.5, _opens_number),
    Rule("amount", "fraction", "{#/#|½|¼|¾}", _FRACTIONS.get),
    Rule("amount", "mixed fraction", "<number> -? {#/#|½|¼|¾}", lambda n, f: _FRACTIONS.get(f) and n + _FRACTIONS[f]),
    Rule("amount", "and a half", "<number> -? and -? a? -? half", lambda n: n + 0.5),
    Rule("vague_amount", "a couple", "a? couple of?", lambda: 2),
    Rule("vague_amount", "a few", "a? few", lambda: 3),
    Rule("vague_amount", "several", "several|some|many", lambda: 3),
    Rule("counted", "so many units", "<amount> -|+? more|full|whole|clear|straight|consecutive? <units>", Duration),
    Rule("counted", "so many unit", "<amount> -|+? more|full|whole|clear? <unit>", Duration, _is_count),
    Rule("counted", "a few units", "<vague_amount> more? <units>", lambda n, unit: Duration(n, unit, vague=True)),
    Rule("counted", "2h", "<amount> h", lambda n: Duration(n, "hour")),
    Rule("counted", "30m", "<number> m", lambda n: Duration(n, "minute") if n % 5 == 0 else None),
    Rule(
        "counted",
        "3d",
        "<number> {d|w|y}",
        lambda n, u: Duration(n, {"d": "day", "w": "week"}.get(u, "year")),
        _is_glued,
    ),
    Rule("length", "counted", "<counted>"),
    Rule("length", "one unit", "a|an|another full|whole? <unit>", _one),
    Rule("length", "a full hour", "the? full|whole hour", lambda: Duration(1, "hour")),
    Rule("length", "half a unit", "a? half -? a|an? -? <unit>", lambda unit: Duration(0.5, unit)),
    Rule("length", "half hours", "half -? hours", lambda: Duration(0.5, "hour")),
    Rule(
        "length",
        "a fraction of an hour",
        "{#/#|½} of? an hour",
        lambda f: _FRACTIONS.get(f) and Duration(_FRACTIONS[f], "hour"),
    ),
    Rule("length", "a quarter of an hour", "a? quarter -? of? an? hour", lambda: Duration(15, "minute")),
    Rule("length", "three quarters of an hour", "three -? quarters of an hour", lambda: Duration(45, "minute")),
    Rule("length", "1h30", "{#:#}", _hours_and_minutes),
    Rule("length", "an hour and a half", "a|an? <unit> -? and -? a? -? half", lambda unit: Duration(1.5, unit)),
    Rule("length", "two hours and a half", "<counted> and a? half", lambda length: _more(length, 0.5)),
    Rule("length", "an hour and a quarter", "a|an|one? <unit> and a quarter", lambda unit: Duration(1.25, unit)),
    Rule("length", "an hour and ten minutes", "a|an <unit> and <counted>", lambda u, d: _sum(Duration(1, u), d)),
    Rule("length", "hours and minutes", "<counted> ,|and? <length>", _sum),
    Rule("length", "1 hr 15", "<number> hour|hours {15|20|30|45}", _hours_and, ends_freely),
    Rule("length", "an hour ten", "an hour and? {ten|fifteen|twenty|thirty|15|20|30|45}", _hour_and_some, ends_freely),
    Rule("length", "a day or two", "a|an <unit> or two", lambda unit: Duration(2, unit, vague=True)),
    Rule("length", "15 to 20 minutes", "<amount> -|to|or|/ <counted>", _longer),
    Rule("duration", "length", "<length>"),
    Rule("duration", "hour-long", "a|an? <unit> -? long", _one),
    Rule("duration", "two hours long", "<length> -? long"),
    Rule("duration", "30 minutes to an hour", "<length> -|to <length>", _in_larger_unit),
    Rule("duration", "about", "about|around|~ <length>", lambda length: modified("APPROX", length)),
    Rule("duration", "or so", "<length> or so", lambda length: modified("APPROX", length)),
    Rule("duration", "-ish", "<length> -? ish", lambda length: modified("APPROX", length)),
    Rule("duration", "more than", "more|longer than <length>", lambda length: modified("MORE_THAN", length)),
    Rule("duration", "less than", "less|fewer than <length>", lambda length: modified("LESS_THAN", length)),
    Rule("duration", "nearly", "nearly|almost <length>", lambda length: modified("LESS_THAN", length)),
    Rule("duration", "at least", "at least <length>", lambda length: modified("EQUAL_OR_MORE", length)),
    Rule("duration", "no more than", "no more than <length>", lambda length: modified("EQUAL_OR_LESS", length)),
)
