"""Bounds, and the pieces that an expression in mail is joined from."""

from dataclasses import replace
from functools import partial

from sherlock.grammar.engine import Rule
from sherlock.grammar.lexicon import DIGITS, MONTHS, ORDINAL_DIGITS, WEEKDAYS, words
from sherlock.grammar.lookalikes import counts_nothing, ends_freely
from sherlock.grammar.rules.clocks import clock, half_day, shaded
from sherlock.grammar.rules.periods import full_week
from sherlock.grammar.rules.ranges import follows_a_move
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import (
    AnyOf,
    Around,
    Bound,
    Clock,
    DayPart,
    Duration,
    Named,
    Node,
    Nth,
    Offset,
    Part,
    Period,
    Point,
    Stretch,
    Weekday,
    Zone,
    combine,
    parts_of,
)

_ASKS_FOR_MINUTES = words("quick need grab find spare book just got have us me")
_PHRASE_ENDS = words("is works would if so but i we and or please for should suits on though then only")
_COMES_EARLY = words("leave leaving left arrive arriving in be work working stay staying up out running off away")
_COMES_EARLY |= words("finish finishing finishes close closing closes open start done home")
_VISITS = words("come coming came stop stopping stopped drop dropping dropped swing swinging pop popping")
_AVOIDS = words("keep stay steer shy keeping staying")
_GOES_THROUGH = words("run walk talk go read think work")
_BEFORE_A_VERB = words("to ll 's we us can could will should and")
_NOON_EVENTS = words("conference meeting lecture class mass prayer prayers rounds")
_CLAUSE_VERBS = words("is was works doesn isn")
_INCLUSIVE = ",|(? inclusive|included|inclusively|incl )?"
_ENDS = "is|'s|runs? out|over|up|done|through|ends|closes"
_CLOSE = "close|end|eod|cob|eob|cop of? the? day|business|play?"
_OUTERMOST = "{latest|earliest}"
_THAT_MONTH = Period("month", anchored=True)
_ST_PATRICK = Named("holiday", "st patrick's day")
_NOW, _THEN = Point("now"), Point("then")


def _is_bound(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a relation bounds its time, as it does not in "moved from Monday" or "since Monday is a holiday"."""
    if tokens.key(start) == "by":
        return tokens.word(start - 1) not in _VISITS and tokens.word(start - 2) not in ("stop", "drop", "swing")
    if tokens.key(start) == "from" and tokens.word(start - 1) in ("apart", "aside", "choose", "pick"):
        return False
    if (
        tokens.key(start) == "from"
        and tokens.word(start - 1) == "away"
        and _AVOIDS & set(tokens.words[max(start - 3, 0) : start])
    ):
        return False
    after = end + (tokens.key(end) in DIGITS)
    if tokens.key(start) in ("starting", "beginning", "commencing") and tokens.key(after) == "or":
        return tokens.word(after + 1) in ("so", "later", "after")  # "Starting March 11 or 12" is a choice of days.
    verb = tokens.word(start - 1 - (tokens.word(start - 1) in ("it", "this", "that", "them", "things")))
    goes = verb in _GOES_THROUGH and (tokens.word(start - 1) != "work" or tokens.word(start - 2) in _BEFORE_A_VERB)
    if tokens.key(start) == "through" and (goes or not tokens.gap(start)):
        return tokens.word(start - 1) in ("(", "") or (verb == "run" and tokens.key(end - 1) in ORDINAL_DIGITS)
    if tokens.key(end - 1) == "noon" and tokens.word(end) in _NOON_EVENTS:
        return False
    if tokens.key(start) == "since":
        return tokens.key(start + 1) not in ("after", "before") and _CLAUSE_VERBS.isdisjoint(
            tokens.words[end : end + 3]
        )
    return tokens.key(start) not in ("from", "until") or not follows_a_move(tokens, start)


def _is_past_an_hour(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "past 6" is a limit, as it is not in "the past 6 months"."""
    return tokens.word(start - 1) not in ("the", "this", "these", "blog") and counts_nothing(tokens, start, end)


def _is_limit(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "latest 11" is a limit, as it is not in "the latest, at 11" or "your earliest 10am"."""
    return tokens.word(start - 1) not in ("the", "your", "my", "our") and counts_nothing(tokens, start, end)


def _is_minutes(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in _ASKS_FOR_MINUTES and ends_freely(tokens, start, end)


def _is_meridiem(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end) not in ("i", "not") or tokens.written(end - 1) != "am"


def stops(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "on" or "that" ends its phrase: "from 11 on", "after that"."""
    return not tokens.word(end)[:1].isalnum() or tokens.word(end) in _PHRASE_ENDS


def _ends_at_that(tokens: Tokens, start: int, end: int) -> bool:
    return stops(tokens, start, end) or tokens.word(end) == "to"


def _closes_clause(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end) in (".", ",", "?", "!", ")", "", "is", "works")


def _ends_a_choice(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "the last week" is a month's, as it is not in "over the last week"."""
    return tokens.word(start - 1) in ("not", "except", "preferably", "ideally", "or") and stops(tokens, start, end)


def _is_shade(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "early" belongs to the day, as it does not in "leaving early Friday"."""
    return tokens.word(start - 1) not in _COMES_EARLY


def _follows_this_week(tokens: Tokens, start: int, end: int) -> bool:
    week = tokens.word(start - 1) in ("or", "and") and tokens.word(start - 2) in ("week", "weeks")
    return week and (tokens.key(end) in ("?", "", ".", ",", "to", "for", "at", "¶") or ends_freely(tokens, start, end))


def _follows_a_month(tokens: Tokens, start: int, end: int) -> bool:
    return any(key in MONTHS or key == "month" for key in tokens.keys[max(start - 40, 0) : start]) and stops(
        tokens, start, end
    )


def _stands_alone(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "pm" is a part of the day, as in "this week, pm only"."""
    led = tokens.word(start - 1) in (",", "preferably", "ideally") and tokens.word(start - 2) != "•"
    if tokens.word(end) == "only":
        return (led or tokens.word(start - 1) in ("but", "(", ".")) and stops(tokens, start, end + 1)
    return led and tokens.written(start).islower() and tokens.word(end) in (".", "?", "please", "preferably", "")


def is_a_week(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a week was spoken of shortly before."""
    return "week" in tokens.keys[max(start - 30, 0) : start]


def _follows_a_week(tokens: Tokens, start: int, end: int) -> bool:
    return is_a_week(tokens, start, end) and stops(tokens, start, end)


def _on_their_clock(hour: Clock, whose: str) -> Node:
    return combine(replace(hour, bare=False), Zone(whose))


def _is_spanned(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) in ("over", "within", "in", "during")


def _next_week(share: str | None) -> Node:
    return Part("early" if share == "early" else "late", Period("week", 1)) if share else Period("week", 1)


def _shade(shade: str, dated: Node) -> Node:
    *day, part = parts_of(dated)
    return combine(*day, shaded(shade, part.name)) if isinstance(part, DayPart) and shade != "later" else dated


def _shade_day(shade: str, day: Node, part: str | None) -> Node:
    return combine(day, shaded(shade, part or ("morning" if shade == "early" else "afternoon")))


def _later_that_day(side: str) -> Node:
    return combine(_beside_that(side), Period("day", anchored=True))


def _either_hour(text: str, meridiem: str | None = None) -> AnyOf | None:
    first, second = map(int, text.split("/"))
    times = [time for hour in (first, second) if hour <= 12 and (time := clock(hour, 0, meridiem))]
    return AnyOf(tuple(times)) if len(times) == 2 and second == first + 1 else None


def _half_of_day(day: Node, half: str) -> Node:
    return combine(day, _half_of_any_day(half))


def _half_of_any_day(half: str) -> DayPart:
    return half_day("am" if half in ("first", "1st", "fn") else "pm")


def _names_zone(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.key(start) == "PLACE" and "time" in tokens.keys[start:end]


def _this_time(day: Node) -> Node:
    return combine(day, Point("this time"))


def _half_of_that_month(half: str) -> Part:
    return Part("first half" if half == "first" else "second half", _THAT_MONTH)


def _from(point: Node) -> Bound:
    return Bound("from", point)


def _in_its_week(moment: Node, week: Node) -> Node | None:
    floats = isinstance(parts_of(moment)[0], Weekday) and isinstance(week, Period) and week.unit == "week"
    return combine(week, moment) if floats else None


def _or_beyond(time: Clock, zone: Node | None, side: str) -> Node:
    return combine(_by(time) if side == "earlier" else _from(time), zone)


def _is_open_end(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "or later" bounds the time before it, and opens no other: "at 10 or later in the week"."""
    return stops(tokens, start, end) or tokens.word(end) not in ("in", "this", "that", "next", "than", "today", "at")


def _opens_at_hour(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "3 on" is a bound, as it is not in "we have 3 on"."""
    led = tokens.word(start - 1) in ("like", "say", "maybe", "do", "free", "anytime", "time", *WEEKDAYS)
    return led and _closes_clause(tokens, start, end)


def _follows_a_date(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.key(start - 1) in (",", "#/#", *WEEKDAYS) and tokens.key(start + 1) in ("#:#", "#.#")


def _beside_that(word: str) -> Bound:
    return Bound("after" if word == "later" else "before", _THEN)


def _same_day_and_time() -> Node:
    return combine(Period("day", anchored=True), Point("same time"))


def _weeks_out(length: Duration) -> Offset | None:
    return Offset(length, 1, _NOW) if length.unit in ("week", "month") else None


def _outermost(end: str, point: Node) -> Bound:
    return _by(point) if end == "latest" else _from(point)


def _at_late_hour(day: Node, hour: int) -> Node | None:
    return combine(day, clock(hour)) if 12 < hour < 24 else None


def _at_same_time(day: Node) -> Node:
    return combine(day, Point("same time"))


def _until_late(relation: str, time: Clock, part: str) -> Bound | None:
    """In "until 8 in the evening" the part of the day only says pm: the hours before it count too."""
    late = part != "morning" and (part != "night" or time.hour > 5) and time.hour != 12
    point = clock(time.hour, time.minute, "pm")
    bound = Bound(relation, point) if point and late else None  # type: ignore[arg-type]
    return bound if bound and not bound.opens else None


def _a_week_on(length: Duration) -> Node | None:
    return _at_same_time(Offset(length, 1, _THEN)) if length.minutes is None else None


def _ends_at_part(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end) != "of" and _is_bound(tokens, start, end)


def _is_length(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "two days" is a length, as it is not in "those two days"."""
    return tokens.key(end - 1) != "days" or tokens.word(start - 1) not in ("these", "those", "other", "remaining")


def _is_wide_tilde(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a tilde is the Japanese one, which marks a range's open end and never means "about"."""
    edge = start if tokens.key(start) == "~" else end - 1
    return tokens.written(edge) != "~" and (edge == start or stops(tokens, start, end) or "\n" in tokens.gap(end))


def _is_session(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "FN" or "AN" is the forenoon or afternoon of Indian offices."""
    return tokens.key(end - 1) == ")" or (tokens.written(end - 1).isupper() and stops(tokens, start, end))


def _by(point: Node) -> Bound:
    return Bound("by", point)


RULES = (
    Rule("shaded_part", "dated part of the day", "<dated_part>"),
    Rule("shaded_part", "late this morning", "{early|late|later|earlier} <dated_part>", _shade),
    Rule("shaded_part", "early Friday", "{early|mid|late} on? <day> <part_word>?", _shade_day, _is_shade),
    Rule("relation", "relation", "{after|before|until|through|by|since|from}"),
    Rule("relation", "starting", "starting|beginning|commencing|effective on|from|in?", lambda: "from"),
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
    Rule("relation", "until on or about", "until on or about|around", lambda: "until"),
    Rule("relation", "until after", "until after", lambda: "through"),
    Rule("edge", "time", "at? <time>", guard=counts_nothing),
    Rule("edge", "part of the day", "<day_part>"),
    Rule("edge", "day", "<day_point>"),
    Rule("limit", "edge", "<edge>"),
    Rule("limit", "tomorrow, the 5th", "<near_day> ,? <day>", combine),
    Rule("limit", "moment", "<day_then_time>"),
    Rule("limit", "moment and its date", "<day_then_time> ,? <date>", combine),
    Rule("limit", "moment and its week", "<day_then_time> of? <whole>", _in_its_week),
    Rule("limit", "offset", "<offset>"),
    Rule("limit", "then", "then", lambda: _THEN),
    Rule("piece", "at 10/11", "at {#/#}", _either_hour),
    Rule("piece", "9/10am", "{#/#} {am|pm}", _either_hour),
    Rule("piece", "range of days", "<days>"),
    Rule("piece", "day", "<day>"),
    Rule("piece", "hours", "at? <hours>"),
    Rule("piece", "up to a time, by a tilde", "~ <clock>", partial(Bound, "until"), _is_wide_tilde),
    Rule("piece", "from a time, by a tilde", "<clock> ~", _from, _is_wide_tilde),
    Rule("piece", "clock", "<time>", lambda time: None if time.bare else time),
    Rule("piece", "part of the day", "<day_part>"),
    Rule("piece", "dated part of the day", "<shaded_part>"),
    Rule("piece", "offset", "<offset>"),
    Rule("piece", "recurrence", "<recurrence>"),
    Rule("piece", "a weekday", "a weekday", lambda: Point("any day")),
    Rule("piece", "duration", "<duration>", guard=_is_length),
    Rule(
        "piece", "over the next week", "the next {week|month}", lambda unit: Stretch(Duration(1, unit), 1), _is_spanned
    ),
    Rule("piece", "later that day", "{later|earlier} on? that|the same? day", _later_that_day),
    Rule("piece", "the last week", "the last|final week", lambda: Nth(-1, "week", _THAT_MONTH), _ends_a_choice),
    Rule("piece", "period", "<period>"),
    Rule("piece", "this week or next", "{early|late}? next", _next_week, _follows_this_week),
    Rule("piece", "or the following", "the following one?", lambda: Period("week", 1, True), _follows_a_week),
    Rule("piece", "the one after", "the one after that?", lambda: Period("week", 1, True), _follows_a_week),
    Rule("piece", "the first week", "the <ordinal> week", lambda n: Nth(n, "week", _THAT_MONTH), stops),
    Rule("piece", "the first full week", "the? <ordinal> full week", lambda n: full_week(n, _THAT_MONTH), stops),
    Rule("piece", "the last full week", "the? last|final full week", lambda: full_week(None, _THAT_MONTH), stops),
    Rule("piece", "the coming one", "the coming one", lambda: Period("week", 1), is_a_week),
    Rule("piece", "the first half", "the {first|second} half", _half_of_that_month, _follows_a_month),
    Rule("piece", "the first half of the day", "the? {first|second} half", _half_of_any_day, stops),
    Rule("piece", "p.m. alone", "{am|pm}", half_day, _stands_alone),
    Rule("piece", "any day after", "any day after", lambda: Bound("after", _THEN), stops),
    Rule("piece", "bare minutes", "{15|20|25|30|45|60|90}", lambda n: Duration(int(n), "minute"), _is_minutes),
    Rule("piece", "at a bare time", "at say|like? <time>", guard=counts_nothing),
    Rule("piece", "hour 11:00", "hour|h <time>", guard=_follows_a_date),
    Rule("piece", "4 her time", "<bare_clock> {my|our|your|their|his|her} time", _on_their_clock),
    Rule("piece", "bare time", "<time>", guard=ends_freely),
    Rule("piece", "starting at", "starting|beginning|commencing at <time>", guard=counts_nothing),
    Rule("piece", "span", "<span>"),
    Rule("piece", "before the end of", "before the? end of <whole>", lambda of: _by(Part("late", of))),
    Rule("piece", "before the month is out", f"before <whole> {_ENDS}", lambda of: _by(Part("late", of))),
    Rule("piece", "before Friday is over", f"before <day> {_ENDS}", _by, stops),
    Rule("piece", "by close on Friday", f"by|before|until the? {_CLOSE} on? <day>", _by),
    Rule("piece", "bound", "<relation> <limit>", Bound, _is_bound),
    Rule("piece", "until 8 in the evening", "<relation> <time> in|at the? <part_word>", _until_late, _ends_at_part),
    Rule("piece", "until lunch is over", "until|before lunch is|'s over|done", lambda: _by(DayPart("lunch"))),
    Rule("piece", "past six", "past|post|beyond <time>", partial(Bound, "after"), _is_past_an_hour),
    Rule("piece", "beyond the 12th", "beyond <day>", partial(Bound, "after")),
    Rule("piece", "this side of", "this side of <day_point>", partial(Bound, "before")),
    Rule("piece", "later than that", "{later|earlier|sooner} than that|then", _beside_that),
    Rule("piece", "2pm Eastern or later", "starting? at? <time> <zone>? or {later|earlier}", _or_beyond, _is_open_end),
    Rule("piece", "2pm Eastern onwards", "from? <time> <zone> {onwards}", _or_beyond),
    Rule("piece", "until Friday inclusive", f"up? until|through|to <limit> {_INCLUSIVE}", partial(Bound, "through")),
    Rule("piece", "days inclusive", "<days> (? inclusive )?"),
    Rule("piece", "after that", "{after|before} that", lambda relation: Bound(relation, _THEN), _ends_at_that),
    Rule("piece", "onwards", "<edge> onwards", _from),
    Rule("piece", "from then onwards", "from <limit> onwards", _from),
    Rule("piece", "2:15 on", "<clock> on", _from, _closes_clause),
    Rule("piece", "3 on", "<bare_clock> on", _from, _opens_at_hour),
    Rule("piece", "as per 8 March", "as per <date>", _from, stops),
    Rule("piece", "Wednesday on", "<day> on", _from, _closes_clause),
    Rule("piece", "beforehand", "beforehand", lambda: Bound("before", _THEN)),
    Rule("piece", "2pm+", "<clock> +", _from, stops),
    Rule("piece", "from then on", "from <limit> on|forward", _from, stops),
    Rule("piece", "or later", "<edge> or|and later|after|beyond", _from, stops),
    Rule("piece", "or any time after", "<edge> or|and any? time|anytime|anything later|after that?", _from, stops),
    Rule("piece", "or earlier", "<edge> or earlier|before|sooner", _by, stops),
    Rule("piece", "at the latest", "by|until? <edge> at the latest", _by),
    Rule("piece", "at the earliest", "<edge> at the earliest", _from),
    Rule("piece", "11 latest", f"<edge> at? {_OUTERMOST}", lambda edge, end: _outermost(end, edge), stops),
    Rule("piece", "latest 11", f"{_OUTERMOST} at|by|from? <time>", _outermost, _is_limit),
    Rule("piece", "at the latest 11", f"at the {_OUTERMOST} at|by|from? <time>", _outermost, counts_nothing),
    Rule(
        "piece", "Thu PM", "<day> -|(? {am|pm} )?", lambda day, meridiem: combine(day, half_day(meridiem)), _is_meridiem
    ),
    Rule("piece", "10 March (FN)", "<day> (? {fn|an} )?", _half_of_day, _is_session),
    Rule(
        "piece", "tomorrow, second half", "<day> ,|in|only? the? {first|second|1st|2nd} half", _half_of_day, ends_freely
    ),
    Rule("piece", "London time 3pm", "<zone> ,|:? <clock>", lambda zone, time: combine(time, zone), _names_zone),
    Rule("piece", "this time tomorrow", "this time <day_point>", _this_time),
    Rule("piece", "that time on Friday", "that exact? time|slot|hour on? <day_point>", _at_same_time),
    Rule("piece", "Friday at that time", "<day> at that exact? time|hour", _at_same_time),
    Rule("piece", "Thursday late", "<day> ,? {early|late}", lambda day, shade: _shade_day(shade, day, None), stops),
    Rule("piece", "Friday 14 hrs", "<day> ,|at? <hour> hours", _at_late_hour),
    Rule("piece", "one day next week", "one|some day <period>"),
    Rule("piece", "post Easter", "post -? <landmark>", partial(Bound, "after")),
    Rule("piece", "Thursday eve", "<weekday> eve", lambda day: combine(day, DayPart("evening"))),
    Rule("piece", "later today", "later|earlier on|in? <near_day>"),
    Rule("piece", "all of a day", "the? all|whole|most|much|rest|remainder of? <day>"),
    Rule("piece", "in two weeks", "in <duration> '|'s? time?", lambda length: Offset(length, 1, _NOW)),
    Rule("piece", "two weeks out", "<duration> out", _weeks_out, stops),
    Rule("piece", "Paddy's week", "st|saint? .? patrick|paddy 's week", lambda: Around("week", _ST_PATRICK)),
    Rule("piece", "Holy Week", "holy week", lambda: Around("week", Named("holiday", "good friday"))),
    Rule("piece", "within two weeks", "within <duration>", lambda length: Stretch(length, 1)),
    Rule("piece", "within Friday", "within <day>", _by),
    Rule("piece", "within the hour", "within the hour", lambda: Stretch(Duration(1, "hour"), 1)),
    Rule("piece", "year to date", "{year|month} -? to -? date", lambda unit: Part("earlier", Period(unit))),
    Rule("piece", "until further notice", "until further notice", lambda: _from(Period("day"))),
    Rule("piece", "any day", "any other? working|business|work? day|weekday", lambda: Point("any day")),
    Rule("piece", "same time", "<same_time>"),
    Rule("piece", "same time a week on", "<same_time> ,|but? <duration> out|on", lambda _, n: _a_week_on(n), stops),
    Rule(
        "piece",
        "same day and time",
        "the? same day|weekday|date|time|hour and time|hour|day|weekday|date",
        _same_day_and_time,
    ),
    Rule("piece", "now", "right? now", lambda: _NOW),
    Rule("piece", "at present", "at present", lambda: _NOW),
    Rule("piece", "at this time", "at this time|moment", lambda: _NOW),
)
