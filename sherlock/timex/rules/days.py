"""Days and times of day. A preposition between two of them parts their tags."""

from dataclasses import replace

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Rule
from sherlock.grammar.rules.clocks import clock, half_day, shaded
from sherlock.grammar.rules.periods import STEPS
from sherlock.timex import guards as when
from sherlock.timex.nodes import Modified

_EDGE = "{early|late|earlier|later}"


def _shaded_day(shade: str, day: t.Node) -> t.Node:
    return Modified("START" if shade.startswith("earl") else "END", day)


def _in_week(day: t.Node, which: str) -> t.Node:
    return t.combine(t.Period("week", STEPS[which]), day)


def _settled(time: t.Clock, part: str) -> t.Clock | None:
    """The clock time that a part of the day makes of an hour."""
    early = part == "morning" or (part == "night" and time.hour % 12 < 5)
    return time if time.settled else clock(time.hour, time.minute, "am" if early else "pm")


RULES = (
    Rule("day", "last May 5", "last|this|next <date>"),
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
    Rule("zoned", "4 in the morning", "<plain_time> in the <part_word>", _settled),
    Rule("zoned", "at 8", "<bare_clock>", guard=when.follows_at),
    Rule("timex", "day", "<day>"),
    Rule("timex", "part of a named day", "<dated_part>"),
    Rule("timex", "clock", "<zoned>"),
    Rule("timex", "part of the day", "<day_part>", guard=when.is_not_a_name),
    Rule("timex", "the end of a range", "<digits>", lambda n: t.Date(n) if 0 < n < 32 else None, when.after_month),
    Rule("timex", "Friday night", "<day> <part_word>", lambda day, part: t.combine(day, t.DayPart(part))),
    Rule("timex", "early Friday", f"{_EDGE} <day>", _shaded_day),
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
    Rule("timex", "the start of 7-9pm", "<hour>", t.Clock, when.opens_hours),
    Rule("timex", "the day", "the day", lambda: t.Period("day"), when.is_noun),
    Rule("timex", "all night long", "all <part_word> long", t.DayPart),
    Rule("zoned", "4ish", "<plain_time> -? ish", lambda time: replace(time, about=True)),
    Rule("dated_part", "this eve", "this eve", lambda: t.combine(t.Period("day"), t.DayPart("evening"))),
    Rule(
        "timex", "5 this morning", "<bare_clock> this <part_word>", _settled, when.after("at", "since", "until", "by")
    ),
    Rule(
        "timex",
        "tomorrow am",
        "<plain_day> {am|pm}",
        lambda day, half: t.combine(day, half_day(half)),
        when.is_half_day,
    ),
    Rule("timex", "one evening", "one <part_word>", t.DayPart),
    Rule(
        "timex",
        "by the end of the day",
        "the? end of the? day",
        lambda: Modified("END", t.Period("day")),
        when.after("by", "before", "until"),
    ),
    Rule("zoned", "5 o clock", "<hour> o clock", clock),
)
