"""Days and weeks that mail names by another time: "the week right after", "the two days before", "in between"."""

from sherlock.grammar.engine import Rule
from sherlock.grammar.facets import facet
from sherlock.grammar.lexicon import WEEKDAYS, words
from sherlock.grammar.lookalikes import NUMERIC, ends_at_after
from sherlock.grammar.rules.pieces import is_a_week, stops
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import Around, Bound, Duration, Node, Nth, Offset, Period, Point, Range, Weekday, combine

_THEN = Point("then")
_PERSONS = words("i we you he she they")
# After one of these, "the week" is the present one, whatever follows it.
_IN_THE_WEEK = words("in of during through throughout over into all")
_BEFORE_NEXT = words(
    "of be early late mid for into until all then so maybe try or and , do throughout during in but not"
)
_BEFORE_THAT_WEEK = words("day days time anytime sometime of for in during early late until do try or")
_AFTER_NEXT = words("looks seems might could will instead")
_CLOSELY = "right|straight|just|immediately|directly?"
_AWAY = "{after|before|ahead|prior|beforehand} of|to?"
_WHO = "i|we|you|he|she|they '|'s? m|re|am|are|is|get|gets|come|comes?"
_GO = "go|goes|leave|leaves|fly|flies|travel|travels|start|starts"


def _is_after(side: str) -> bool:
    return side in ("after", "following")


def _beside(unit: str, side: str) -> Period:
    return Period(unit, 1 if _is_after(side) else -1, anchored=True)


def _week_beside(side: str, day: Node) -> Around:
    return Around(
        "week", Offset(Duration(6, "day"), 1, day) if _is_after(side) else Offset(Duration(7, "day"), -1, day)
    )


def _run_beside(length: Duration, side: str, point: Node | None) -> Nth | None:
    if length.minutes is not None or (point and facet(point) not in ("day", "period")):
        return None
    edge = Bound("after" if _is_after(side) else "before", point or _THEN)
    return Nth(1 if edge.opens else -1, length.unit, edge, max(int(length.amount), 1))


def _weekday_beside(day: int, side: str) -> Nth:
    return Nth(1 if _is_after(side) else -1, Weekday(day), Bound("after" if _is_after(side) else "before", _THEN))


def _at_least(length: Duration, side: str, day: Node | None) -> Bound | None:
    after = _is_after(side)
    edge = Offset(length, 1 if after else -1, day or _THEN)
    return Bound("from" if after else "by", edge) if length.minutes is None else None


def _soon_after(length: Duration, day: Node | None = None) -> Nth | None:
    return _run_beside(length, "after", day)


def _first_working(length: Duration) -> Nth | None:
    return _soon_after(Duration(length.amount, "workday") if length.unit == "day" else length)


def _end_of_that_week(end: str, days: int) -> Nth:
    return Nth(1 if end == "first" else -1, "day", Period("week", anchored=True), max(days, 1))


def _names_no_day(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a pointer ends here, or goes on to an hour: "the Thursday before it at 3"."""
    return stops(tokens, start, end) or tokens.word(end) == "at"


def _closes_a_list(tokens: Tokens, start: int, end: int) -> bool:
    return _follows_a_day(tokens, start, end) and tokens.word(start - 3) == "the"


def _week_from(day: Node) -> Node:
    return combine(Around("week", day), Bound("from", day))


def _first_back(unit: str) -> Node:
    day = Period("workday", 1, anchored=True)
    return day if unit == "day" else Around(unit, day)


def _is_another(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(start - 1) not in _IN_THE_WEEK


def _is_beside(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "the week" lies beside another time, as it does not in "later in the week after lunch"."""
    of_hours = tokens.word(start + 2) in ("after", "before") or tokens.key(end) in ("lunch", "noon", *NUMERIC)
    return _is_another(tokens, start, end) or not of_hours


def _is_demonstrative(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "that" points at the week, as it does not in "I know that next week is hard"."""
    return tokens.word(start - 1) in _BEFORE_THAT_WEEK


def _goes_on(tokens: Tokens, start: int, end: int) -> bool:
    """Whether a sequence is told: "touring through March 26, then home the next week"."""
    return "then" in tokens.words[max(start - 3, 0) : start]


def _is_described(tokens: Tokens, start: int, end: int) -> bool:
    """Whether the words that follow say which week: "the week of the audit", "the week we launch"."""
    described = tokens.word(end) in ("of", "when", "that", *_PERSONS) and "\n" not in tokens.gap(end)
    return described and _is_another(tokens, start, end)


def _lacks_week(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "next" is next week, as in "this week is full, so early next"."""
    ends = stops(tokens, start, end) or tokens.word(end) in _AFTER_NEXT
    return tokens.word(start - 1) in _BEFORE_NEXT and ends and is_a_week(tokens, start, end)


def _lacks_weekday(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "next" is a week on, as in "not this Thursday but next"."""
    before = [word for word in tokens.words[max(start - 3, 0) : start] if word != ","]
    return len(before) > 1 and before[-1] == "but" and before[-2] in WEEKDAYS and _names_no_day(tokens, start, end)


def _follows_a_day(tokens: Tokens, start: int, end: int) -> bool:
    listed = tokens.word(start - 1) in ("or", "and") and tokens.word(start - 2) in ("day", *WEEKDAYS)
    return listed and ((stops(tokens, start, end) and ends_at_after(tokens, start, end)) or tokens.word(end) == "to")


def _is_gap(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "in between" names no ends of its own."""
    return stops(tokens, start, end) or tokens.word(end) in ("that", "to", "at", "will", "could", "then")


def _past_that_hour(minutes: int) -> Offset:
    named = combine(Period("day", anchored=True), Point("same time"))
    return Offset(Duration(minutes, "minute"), 1, named, from_hour=True)


def _names_no_hour(tokens: Tokens, start: int, end: int) -> bool:
    return stops(tokens, start, end) or tokens.word(end) in ("instead", "be", "suit", "work")


def _between() -> Range:
    return Range(_THEN, _THEN)


RULES = (
    Rule("later_side", "right after", f"{_CLOSELY} after|following|thereafter", lambda: "after"),
    Rule("later_side", "that follows", "that|which follow|follows", lambda: "after"),
    Rule("side", "after", "<later_side>"),
    Rule("side", "right before", f"{_CLOSELY} before|prior|preceding", lambda: "before"),
    Rule("whole", "next, of weeks", "next", lambda: Period("week", 1), _lacks_week),
    Rule("whole", "the next, of weeks", "the next", lambda: Period("week", 1), _lacks_week),
    Rule("piece", "but next", "the? next", lambda: Offset(Duration(7, "day"), 1, _THEN), _lacks_weekday),
    Rule("piece", "the day or week right after", "the {day|week} <side> that|it?", _beside, _is_beside),
    Rule("piece", "day after", "day after", lambda: Period("day", 1, anchored=True, otherwise=2), ends_at_after),
    Rule("piece", "half past, of that hour", "a? <minute_mark> past", _past_that_hour, _names_no_hour),
    Rule("minute_mark", "half or quarter", "{half|quarter}", lambda share: 30 if share == "half" else 15),
    Rule("minute_mark", "round minutes", "<number>", lambda n: n if n in (5, 10, 15, 20, 25) else None),
    Rule("piece", "that next week", "that next week", lambda: _beside("week", "after"), _is_demonstrative),
    Rule("piece", "then the next week", "the whole|entire? next week", lambda: _beside("week", "after"), _goes_on),
    Rule("piece", "the week before", "the preceding|previous {day|week}", lambda unit: _beside(unit, "before")),
    Rule("piece", "the week leading up", "the week leading|running up", lambda: _beside("week", "before")),
    Rule("piece", "the week right after a day", "the week <side> <day>", _week_beside),
    Rule("piece", "the two days after", "the <counted> <side> that|it? <day_point>?", _run_beside),
    Rule("piece", "at least two days before", f"at least <duration> {_AWAY} that|it? <day>?", _at_least),
    Rule("piece", "within two days after", "within <duration> after|afterwards that|it? <day>?", _soon_after),
    Rule("piece", "within a week of that", "within <duration> of that|it|then", _soon_after, stops),
    Rule("piece", "within a week of something", "within <duration> of <day>?", _soon_after),
    Rule("piece", "soon after", "soon|shortly after|afterwards that?", lambda: Bound("after", _THEN), stops),
    Rule("piece", "or Friday before", "<weekday_name> {before} that?", _weekday_beside, _closes_a_list),
    Rule("piece", "the week I'm back", f"the {{day|week}} {_WHO} back|home|return|returns", _first_back),
    Rule("piece", "the week before I go", f"the {{day|week}} {{before}} {_WHO} {_GO}", _beside),
    Rule("piece", "my first week back", "my|your|his|her|our|the first {day|week} back", _first_back),
    Rule("piece", "my first two days back", "my|your|his|her|our|the first <counted> back|after", _first_working),
    Rule("piece", "the first two days of it", "the {first|last} <number> days of it", _end_of_that_week),
    Rule("piece", "the week from the 15th", "the week from <date>", _week_from, stops),
    Rule("piece", "the week of something", "the week", lambda: Period("week", anchored=True), _is_described),
    Rule(
        "piece",
        "that whole week",
        "that whole|entire|final|last|first|particular|very {day|week|fortnight|month}",
        lambda unit: Period(unit, anchored=True),
    ),
    Rule("piece", "after this hour", "{after|before} this hour|time|point|date", lambda side: Bound(side, _THEN)),
    Rule(
        "piece",
        "the Monday following",
        "the <weekday_name> <side> that|it?",
        _weekday_beside,
        _names_no_day,
    ),
    Rule("piece", "the preceding Monday", "the preceding <weekday_name>", lambda day: _weekday_beside(day, "before")),
    Rule("piece", "and the next", "the next", lambda: Period("day", 1, anchored=True), _follows_a_day),
    Rule("piece", "or Tuesday after", "<weekday_name> <later_side> that?", _weekday_beside, _follows_a_day),
    Rule("piece", "in between", "in -? between", _between, _is_gap),
    Rule("piece", "the week in between", "the week|weeks|day|days in? -? between", _between, _is_gap),
    Rule("piece", "the week in the middle", "the one? week|days in the middle", _between, _is_gap),
    Rule("piece", "between the two", "in? between the|those|these two dates|days|trips?", _between, _is_gap),
    Rule("piece", "between those", "in? between them|those|these dates|days|trips?", _between, _is_gap),
)
