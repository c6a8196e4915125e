"""Clock times and parts of the day."""

import re
from dataclasses import replace

from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import DIGITS, MONTHS, NUMBERS, ORDINAL_DIGITS, words
from sherlock.grammar.lookalikes import counts_nothing, is_odd_time
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import AnyOf, Clock, DayPart, Point

_BEFORE_MILITARY = words("at from to - until between and or before after by around about , say")
_BEFORE_ONE = words("at after before until by from between around about say")
_GREETINGS = words("good g")
_LONGEST_MEETING = 6  # hours: "2h" is a length and "14h" a time


def clock(hour: int, minute: int = 0, meridiem: str | None = None, padded: bool = False) -> Clock | None:
    """A clock time, if there is such a one. A `padded` hour ("09") is on the 24-hour clock."""
    if hour > 24 or minute > 59 or (hour == 24 and minute):
        return None
    if meridiem and 1 <= hour <= 12:
        return Clock(hour % 12 + (12 if meridiem == "pm" else 0), minute, settled=True)
    return Clock(hour, minute, settled=hour == 0 or hour > 12 or (padded and hour > _LONGEST_MEETING))


def _digits(text: str, meridiem: str | None = None) -> Clock | None:
    """The time in "9:30", "9.30", "9h30" or "0930"."""
    hour, minute, *_ = (text[:-2], text[-2:]) if text.isdigit() else re.split("[:;.h]", text)
    if len(minute.strip()) != 2 or ("h" in text and int(hour) <= _LONGEST_MEETING and len(hour) == 1):
        return None
    return clock(int(hour), int(minute), meridiem, padded=hour[0] == "0")


def _bare(time: Clock | None) -> Clock | None:
    return time and replace(time, bare=True)


def _military(text: str) -> Clock | None:
    time = _digits(text)
    return time and replace(time, settled=True)


def _dotted_hours(text: str) -> Clock | None:
    """The time in "14.00 hrs" or "9.15 hrs". "1.30 hrs" and "7.25 hrs" are lengths."""
    late = float(text) > _LONGEST_MEETING + 1 and text[-2:] in ("00", "15", "30", "45")
    return _military(text) if len(text) == 5 or late else None


def _past(minutes: int, hour: Clock) -> Clock | None:
    return Clock(hour.hour % 24, minutes, hour.settled) if minutes < 60 and not hour.minute else None


def _to(minutes: int, hour: Clock) -> Clock | None:
    before = (hour.hour - 1) % 24 if hour.settled else hour.hour - 1 or 12
    return Clock(before, 60 - minutes, hour.settled) if 0 < minutes < 60 and not hour.minute else None


def _is_round(tokens: Tokens, start: int, end: int) -> bool:
    """Whether digits without a colon stand where a time would: "at 1530", "Tuesday 0900"."""
    before, digits = tokens.word(start - 1), tokens.words[start]
    led = before in _BEFORE_MILITARY or before.endswith("day") or before == "tomorrow" or tokens.key(end) == "-"
    led |= tokens.key(start - 1) == "#/#" or (tokens.key(end) == "on" and tokens.key(end + 2) in ORDINAL_DIGITS)
    like_a_year = digits[:2] in ("19", "20") and len(digits) == 4 and before != "at" and not before.endswith("day")
    return (led or digits[0] == "0" or tokens.key(end) in ("ZONE", "utc")) and digits[-1] in "05" and not like_a_year


def _is_no_date(tokens: Tokens, start: int, end: int) -> bool:
    return not is_odd_time(tokens, start)


def _after_at(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in ("at", "say", "about", "around", "by")


def _is_no_pronoun(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "one" is an hour, as it is not in "the Friday one"."""
    ranged = tokens.key(start - 1) in ("-", "to", "and", "or") and tokens.key(start - 2) in (*NUMBERS, "noon")
    led = tokens.word(start - 1) in _BEFORE_ONE or tokens.word(end) in ("o'clock", "ish", "sharp")
    return tokens.words[start] != "one" or ranged or led


def _is_in_words(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the minutes are spelled out like the hour, as they are not in "one 45 minute call"."""
    return tokens.key(start + 1) not in DIGITS


def _no_greeting(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) not in _GREETINGS


def _is_no_thing(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) not in ("the", "one")


def _ends_of_the_day() -> AnyOf:
    return AnyOf((DayPart("early morning"), DayPart("end of day")))


def half_day(meridiem: str) -> DayPart:
    """What "a.m." or "p.m." means with no hour."""
    return DayPart("morning" if meridiem == "am" else "afternoon")


def _means_roughly(tokens: Tokens, start: int, end: int) -> bool:
    dates = tokens.word(end) in ("-", "to") and tokens.word(end + 2) in MONTHS  # "I'm around 15-19 March"
    return not dates and tokens.word(start - 1) not in ("how", "what", "talk", "think", "thinking")


def _after_for(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) == "for" and tokens.word(end) not in ("of", "after", "before")


def shaded(shade: str, part: str) -> DayPart:
    """The early, middle or late share of a part of the day."""
    shade = {"later": "late", "earlier": "early", "middle": "mid", "end": "late", "start": "early"}.get(shade, shade)
    return DayPart(f"{shade} {part}" if part != "night" else part)


_MERIDIEM = "{am|pm}"
_SHADE = "{early|mid|late|later|earlier}"

RULES = (
    Rule("clock", "hour and meridiem", f"<hour> {_MERIDIEM}", lambda hour, meridiem: clock(hour, 0, meridiem)),
    Rule("clock", "hours and minutes", f"{{#:#}} {_MERIDIEM}?", _digits),
    Rule("clock", "digits and meridiem", f"{{#.#|###|####}} {_MERIDIEM}", _digits),
    Rule("clock", "o'clock", f"<hour> o'clock {_MERIDIEM}?", lambda hour, meridiem: clock(hour, 0, meridiem)),
    Rule("clock", "o'clock with minutes", "{#:#|#.#} o'clock", _digits),
    Rule("clock", "spoken time", f"<hour> -? <spoken_minutes> {_MERIDIEM}", clock),
    Rule("clock", "24-hour time", "{#:#|####} h|hours|hour", _military),
    Rule("clock", "dotted 24-hour time", "{#.#} h|hours", _dotted_hours),
    Rule("clock", "continental hour", "<hour> h", lambda h: Clock(h, settled=True) if h > _LONGEST_MEETING else None),
    Rule("clock", "noon", "12|twelve|#:#? noon", lambda: Clock(12, settled=True)),
    Rule("clock", "mid-day", "mid -? day", lambda: Clock(12, settled=True)),
    Rule("clock", "midnight", "12|twelve|#:#? midnight", lambda: Clock(24, settled=True)),
    Rule("clock", "mid-night", "mid -? night", lambda: Clock(24, settled=True)),
    Rule("clock", "half past", "half -? past? <whole_hour>", lambda hour: _past(30, hour), counts_nothing),
    Rule("clock", "quarter past", "a? quarter past|after <whole_hour>", lambda hour: _past(15, hour)),
    Rule("clock", "quarter to", "a? quarter to|until|before <whole_hour>", lambda hour: _to(15, hour)),
    Rule("clock", "minutes past", "<number> minute|minutes? past <whole_hour>", _past, counts_nothing),
    Rule("clock", "minutes to", "<number> minute|minutes to <whole_hour>", _to, counts_nothing),
    Rule("clock", "twenty to", "twenty to <whole_hour>", lambda hour: _to(20, hour), counts_nothing),
    Rule("clock", "twenty-five to", "twenty -? five to <whole_hour>", lambda hour: _to(25, hour), counts_nothing),
    Rule("clock", "at ten to", "{five|ten} to <whole_hour>", lambda n, h: _to(5 if n == "five" else 10, h), _after_at),
    Rule("whole_hour", "hour", f"<hour> o'clock? {_MERIDIEM}?", lambda hour, meridiem: clock(hour, 0, meridiem)),
    Rule("whole_hour", "noon", "noon", lambda: Clock(12, settled=True)),
    Rule("spoken_minutes", "minutes", "<number> minutes?", lambda n: n if 10 <= n < 60 or n == 0 else None),
    Rule("spoken_minutes", "oh five", "oh <digit_word>"),
    Rule("bare_clock", "bare hour", "<hour>", lambda hour: _bare(clock(hour)) if hour else None, _is_no_pronoun),
    Rule("bare_clock", "dotted time", "{#.#}", lambda text: _bare(_digits(text)), _is_no_date),
    Rule("bare_clock", "time without a colon", "{###|####}", lambda text: _bare(_digits(text)), _is_round),
    Rule("bare_clock", "spoken time", "<hour_word> -? <spoken_minutes>", clock, _is_in_words),
    Rule("plain_time", "clock", "<clock> sharp?"),
    Rule("plain_time", "bare clock", "<bare_clock> sharp?"),
    Rule("time", "time", "<plain_time>"),
    Rule(
        "time",
        "about a time",
        "about|around|~ about? <plain_time> ish?",
        lambda time: replace(time, about=True),
        _means_roughly,
    ),
    Rule("time", "-ish", "<plain_time> -? ish", lambda time: replace(time, about=True, bare=False)),
    Rule("time", "noonish", "noonish", lambda: Clock(12, settled=True, about=True)),
    Rule(
        "same_time",
        "same time",
        "the|that? exact? same|identical time|times|timing|timings|hour|hours|slot",
        lambda: Point("same time"),
    ),
    Rule("same_time", "time unchanged", "time|timing|hour|hours unchanged", lambda: Point("same time")),
    Rule("same_time", "time as before", "time|timing|hour|hours as before", lambda: Point("same time")),
    Rule("same_time", "timing remains same", "time|timing|hour remains|stays the? same", lambda: Point("same time")),
    Rule("same_time", "usual time", "the|our? usual time|timing|slot|hour", lambda: Point("same time")),
    Rule("day_part", "part of the day", "the? <part_word>", DayPart, _no_greeting),
    Rule(
        "day_part", "any morning", "any|one|some|a|an weekday? <part_word>", lambda part: DayPart(part, habitual=True)
    ),
    Rule("day_part", "all morning", "all|most of? the? <part_word>", DayPart),
    Rule("day_part", "the rest of the morning", "the? rest|remainder of the <part_word>", DayPart),
    Rule("day_part", "for the day", "the day", lambda: DayPart("all day"), _after_for),
    Rule("day_part", "weeknights", "weeknights|weeknight", lambda: DayPart("evening", habitual=True)),
    Rule("day_part", "the whole morning", "the? whole|entire <part_word>", DayPart),
    Rule("day_part", "mornings", "the|most|weekday? <parts_word>", lambda part: DayPart(part, habitual=True)),
    Rule("day_part", "late morning", f"the? {_SHADE} -? <part_word>", shaded),
    Rule("day_part", "late mornings", f"{_SHADE} -? <parts_word>", lambda *a: replace(shaded(*a), habitual=True)),
    Rule("day_part", "late in the morning", f"{_SHADE} in the <part_word>", shaded),
    Rule("day_part", "late at night", "late at night", lambda: DayPart("late evening")),
    Rule("day_part", "end of the morning", "the? {start|middle|end} of the <part_word>", shaded),
    Rule("day_part", "in the a.m.", f"the {_MERIDIEM}", half_day),
    Rule("day_part", "the first half of the day", "the? first half of the day", lambda: DayPart("morning")),
    Rule("day_part", "the second half of the day", "the? second half of the day", lambda: DayPart("afternoon")),
    Rule("day_part", "first thing", "first|1st thing", lambda: DayPart("early morning")),
    Rule("day_part", "last thing", "last thing", lambda: DayPart("end of day"), _is_no_thing),
    Rule("day_part", "either end of the day", "either|both end|ends of the day", _ends_of_the_day),
    Rule("day_part", "my lunch break", "my|his|her lunch break|hour", lambda: DayPart("lunch", habitual=True)),
    Rule("day_part", "at dawn", "at dawn|sunrise|daybreak", lambda: DayPart("early morning")),
    Rule("day_part", "early in the day", "early|earlier in the day", lambda: DayPart("morning")),
    Rule("day_part", "later in the day", "later in the day", lambda: DayPart("afternoon")),
    Rule("day_part", "late in the day", "late in the day", lambda: DayPart("late afternoon")),
    Rule("day_part", "start of the day", "the? start|beginning of the? day", lambda: DayPart("early morning")),
    Rule(
        "day_part",
        "end of the day",
        "the? end|close of the? working|work? day|business|play|workday",
        lambda: DayPart("end of day"),
    ),
    Rule("day_part", "the last hour of the day", "the last hour of the day", lambda: DayPart("end of day")),
    Rule("day_part", "EOD", "the? eod|cob|eob|cop", lambda: DayPart("end of day")),
    Rule("day_part", "lunchtime", "around? lunchtime", lambda: DayPart("lunch")),
    Rule("day_part", "lunchtimes", "lunchtimes", lambda: DayPart("lunch", habitual=True)),
    Rule("day_part", "meal time", "around? {breakfast|lunch|dinner} -? time|hour", DayPart),
    Rule("day_part", "around lunch", "around|over|during lunch", lambda: DayPart("lunch")),
    Rule("day_part", "dinnertime", "dinnertime", lambda: DayPart("dinner")),
    Rule("day_part", "after lunch", "after|post -? lunch", lambda: DayPart("after lunch")),
    Rule("day_part", "once lunch is over", "once|when lunch is|'s over|done|out", lambda: DayPart("after lunch")),
    Rule("day_part", "from lunch on", "from lunch onwards|on?", lambda: DayPart("after lunch")),
    Rule("day_part", "before lunch", "before|until|pre -? lunch|lunchtime", lambda: DayPart("morning")),
    Rule("day_part", "up to lunch", "up to|until lunch|lunchtime", lambda: DayPart("morning")),
    Rule("day_part", "after dinner", "after dinner", lambda: DayPart("after dinner")),
    Rule("day_part", "after work", "after -? work|hours", lambda: DayPart("evening")),
    Rule("day_part", "after school", "after school|class", lambda: DayPart("late afternoon")),
    Rule("day_part", "before work", "before work", lambda: DayPart("breakfast")),
    Rule("day_part", "working hours", "business|working|work hours", lambda: DayPart("daytime", habitual=True)),
    Rule("day_part", "office hours", "during|within|in office hours", lambda: DayPart("daytime", habitual=True)),
    Rule("day_part", "daytime", "the? daytime", lambda: DayPart("daytime")),
    Rule("day_part", "during the day", "during the day", lambda: DayPart("daytime")),
    Rule("day_part", "overnight", "overnight", lambda: DayPart("night")),
    Rule("day_part", "all day", "all -|the? day long?", lambda: DayPart("all day")),
    Rule("day_part", "the whole day", "the? whole|entire|full day", lambda: DayPart("all day")),
    Rule("day_part", "most of the day", "most|much of the day", lambda: DayPart("all day")),
    Rule("day_part", "the rest of the day", "the? rest|remainder of the day", lambda: DayPart("all day")),
)
