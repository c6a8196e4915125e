"""Joins neighbouring pieces ("Tuesday", "at 2", "ET") into one expression, and stops where the role could change."""

from itertools import takewhile

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Match, Parser
from sherlock.grammar.facets import facet, points_back
from sherlock.grammar.lexicon import WEEKDAYS, words
from sherlock.grammar.lookalikes import NUMERIC
from sherlock.grammar.tokens import OTHER, Tokens

LINKS = words(", - : ; ( ) | 's at on of in for during over say time t")
_PAUSES = words(", - : ; ( |")
_STOPS = frozenset((OTHER, "", ".", "or", "and"))
_READINGS = 3  # of the first piece that are tried, longest first
_MOST_PIECES = 8
_SHORT_CLAUSE = 7  # tokens
_LONGEST_LINK = 4  # tokens
_WIDEST_LINK = 6  # characters, spaces aside
# After a pause, a piece that one of these follows is the subject of a new clause.
_VERBS = words("works work is isn would wouldn suits could should might looks sounds doesn won though instead however")
_VERBS |= words("excepted excluded aside apart")
_BEFORE_CLOCK = words("at : - from during between after before until around")
_EXCEPTIONS = words("except barring bar excluding")
_TIMES = ("clock", "hours", "opens hours", "closes hours")
_DAYS = ("weekday", "date", "near day")
_CLASHES = {
    frozenset(pair)
    for pair in (
        *(("clock", other) for other in _TIMES),
        *(("hours", other) for other in _TIMES),
        *(("days", other) for other in (*_DAYS, "opens days", "closes days")),
        *(("near day", other) for other in ("week", "month", "year", "opens days", "closes days", "any day", "every")),
        *(("date", other) for other in ("opens days", "closes days", "any day", "month")),
        *(("month", other) for other in ("week", "opens days", "closes days")),
        *(("year", other) for other in ("weekday", "week", *_TIMES)),
        *(("moment", other) for other in (*_TIMES, *_DAYS, "days", "week", "month", "year", "part", "every")),
        ("moment", "closes days"),
        ("weekday", "any day"),
    )
}


def _slot(node: t.Node) -> str:
    """What a part settles. An expression fills each slot once."""
    match node:
        case t.Clock() | t.Point("same time" | "this time"):
            return "clock"
        case t.Weekday():
            return "weekday"
        case t.Date() | t.Named("holiday"):
            return "date"
        case t.DayPart(name):
            return "part" if name != "early morning" else "first thing"
        case t.Every(weekdays=weekdays):
            return "every weekday" if weekdays else "every"
        case t.Echo():
            return "echo"
        case t.Point("any day"):
            return "any day"
        case t.Named():
            return "month"
        case t.Year():
            return "year"
    name = facet(node)
    if isinstance(node, t.Bound) and name != "moment":
        return f"{'opens' if node.opens else 'closes'} {'hours' if name == 'time' else 'days'}"
    if isinstance(node, t.Range | t.AnyOf) and name != "moment":
        return "hours" if name == "time" else "days"
    return {"day": "near day", "period": "week"}.get(name, name)


def _slots(tree: t.Node) -> set[str]:
    return {_slot(part) for part in t.parts_of(tree)}


def longest_run(parser: Parser, start: int) -> Match | None:
    """The longest expression that begins at a token."""
    best = None
    for piece in sorted(parser.matches("piece", start), key=lambda match: -match.end)[:_READINGS]:
        run = _extended(parser, piece)
        if best is None or run.end > best.end:
            best = run
        if _is_complete(parser.tokens, best.end):
            break
    return best


def _is_complete(tokens: Tokens, end: int) -> bool:
    """Whether a run stops where no other reading of its first piece would have gone on."""
    key = tokens.key(end + 1) if tokens.keys[end] in (",", ";") else tokens.keys[end]
    return key in _STOPS or key in WEEKDAYS


def _extended(parser: Parser, first: Match) -> Match:
    tokens, pieces, end = parser.tokens, [first], first.end
    if tokens.keys[end] == OTHER or isinstance(first.value, t.Duration):
        return first
    filled = _slots(first.value)
    while piece := _next_piece(parser, pieces, filled):
        pieces.append(piece)
        filled |= _slots(piece.value)
    end = pieces[-1].end
    keys = tokens.keys[first.start : end]
    if tokens.keys[end] == ")" and keys.count("(") > keys.count(")"):
        end += 1
    if len(pieces) == 1:
        return first
    tree = t.All(t.parts_of(t.combine(*(piece.value for piece in pieces))), span=tokens.span(first.start, end))
    return Match(first.start, end, tree, "run", tuple(pieces))


def _next_piece(parser: Parser, pieces: list[Match], filled: set[str]) -> Match | None:
    tokens, end = parser.tokens, pieces[-1].end
    timed = not filled.isdisjoint((*_TIMES, "part", "first thing", "moment"))
    for at in range(end, end + _LONGEST_LINK + 1):
        key = tokens.keys[at]
        if timed and "zone" not in filled and (zone := parser.longest("zone", at)):
            return zone
        if timed and "echo" not in filled and key in ("(", "/", ",", "|") and (echo := _echo(parser, at, filled)):
            return echo
        piece = parser.longest("piece", at)
        if piece and isinstance(piece.value, t.Duration) and tokens.keys[end:at] == ["for"]:
            return _repeats_for(piece, filled)
        if piece:
            return piece if _joins(tokens, pieces, filled, piece) else None
        if key not in LINKS:
            break
    return None


def _repeats_for(piece: Match, filled: set[str]) -> Match | None:
    """How long a recurrence goes on: "for six weeks"."""
    if filled.isdisjoint(("every", "every weekday")) or "week" in filled or piece.value.minutes is not None:
        return None
    stretch = t.Stretch(piece.value, 1, span=piece.value.span)
    return Match(piece.start, piece.end, stretch, "for so long", (piece,))


def _echo(parser: Parser, at: int, filled: set[str]) -> Match | None:
    """The same time in a second zone, after the mark at `at`."""
    time = parser.longest("piece", at + 1)
    if not time or facet(time.value) != "time" or ("zone" not in filled and parser.tokens.keys[at] != "("):
        return None
    zone = parser.longest("zone", time.end)
    named = [word for word in parser.tokens.words[max(at - 3, 0) : at] if zone and word in zone.value.name.split()]
    if not zone or named:
        return None
    echo = t.Echo(time.value, zone.value, span=parser.tokens.span(time.start, zone.end))
    return Match(time.start, zone.end, echo, "second zone", (time, zone))


def _joins(tokens: Tokens, pieces: list[Match], filled: set[str], piece: Match) -> bool:
    adding = _slots(piece.value)
    link = tokens.keys[pieces[-1].end : piece.start]
    if sum(map(len, link)) > _WIDEST_LINK or ("'s" in link and facet(piece.value) != "time"):
        return False
    if tokens.word(pieces[-1].end - 1) in ("am", "pm") and _ends_sentence(tokens, pieces[-1].end):
        return False
    if _stands_apart(tokens, pieces[-1], link, piece) or (";" in link and points_back(piece.value)):
        return False
    if not link and pieces[-1].value != piece.value:
        adding.discard("part")
    if _is_bare(pieces[-1].value) and len(pieces) == 1 and tokens.key(pieces[0].start) != "at" and "on" not in link:
        spaced = link or "\n" in tokens.gap(piece.start)
        if (spaced and "part" not in adding) or adding == {"week"}:
            return False
    if "duration" in adding or t.Point("now") in (piece.value, pieces[0].value) or len(pieces) >= _MOST_PIECES:
        return False
    if all(t.Period("day") in t.parts_of(match.value) for match in (pieces[0], piece)):
        adding.discard("near day")
    if ("weekday" in adding and "month" in filled) or ("weekday" in filled and piece.value == t.Every("day")):
        return False
    if filled & adding or any(frozenset((old, new)) in _CLASHES for old in filled for new in adding):
        return False
    if _is_bare(piece.value) and not _takes_bare_hour(tokens, filled, link, piece):
        return False
    paused = not _PAUSES.isdisjoint(link) or tokens.words[piece.start - 1].endswith(".")
    if not paused and "\n" not in tokens.gap(piece.start):
        return "for" not in link or "week" in adding
    return not _ends_clause(tokens, pieces[0], filled, piece) and _joins_across_pause(tokens, filled, adding, piece)


def _ends_clause(tokens: Tokens, first: Match, filled: set[str], piece: Match) -> bool:
    """Whether the words before a run close it at the comma: "barring the 10th, 11-4", "tues I can after 1, wed no"."""
    if tokens.key(piece.start - 1) != ",":
        return False
    if facet(piece.value) == "time":
        return tokens.word(first.start - 1) in _EXCEPTIONS and filled <= set(_DAYS)
    if not (filled <= set(_TIMES) and isinstance(piece.value, t.Weekday) and tokens.word(piece.end).isalpha()):
        return False
    clause = takewhile(str.isalpha, map(tokens.word, range(first.start - 1, first.start - _SHORT_CLAUSE, -1)))
    return any(word in WEEKDAYS for word in clause)


def _stands_apart(tokens: Tokens, last: Match, link: list[str], piece: Match) -> bool:
    """Whether some days begin a thought of their own, and do not narrow the piece before them."""
    if facet(piece.value) not in ("day", "period"):
        return False
    any_week = last.value == t.Period("week") and tokens.word(last.start) == "the"
    counted = _is_bare(last.value) and isinstance(piece.value, t.Bound) and tokens.key(last.start) != "at"
    closed = isinstance(last.value, t.Bound) and not last.value.opens and points_back(piece.value)
    new_topic = isinstance(piece.value, t.Part) and piece.value.share == "rest"
    return (
        counted or ";" in link or ("," in link and (any_week or closed)) or (new_topic and not _PAUSES.isdisjoint(link))
    )


def _is_bare(node: t.Node) -> bool:
    return isinstance(node, t.Clock) and node.bare


def _ends_sentence(tokens: Tokens, at: int) -> bool:
    """Whether the stop of "p.m." is also a full stop."""
    return tokens.words[at - 1].endswith(".") and tokens.written(at).istitle() and tokens.key(at) not in WEEKDAYS


def _takes_bare_hour(tokens: Tokens, filled: set[str], link: list[str], piece: Match) -> bool:
    if tokens.key(piece.end) == "(" and tokens.key(piece.end + 1) in NUMERIC and tokens.key(piece.end + 2) == ")":
        return False  # "five (5) days"
    if tokens.keys[piece.start] in ("at", "around", "about", "starting", "beginning") or "say" in link:
        return True
    return not filled <= {"month", "year", "week"} and set(link) <= {",", "-", ":", "'s", "|"} and piece.value.hour < 24


def _joins_across_pause(tokens: Tokens, filled: set[str], adding: set[str], piece: Match) -> bool:
    """Whether a piece after a comma, dash or line break adds to what came before, and starts nothing new."""
    after, then = tokens.word(piece.end), tokens.key(piece.end + 1)
    has_day = not filled.isdisjoint((*_DAYS, "days", "week", "every weekday"))
    if adding <= set(_TIMES):
        day_follows = after in WEEKDAYS or after in ("tomorrow", "today") or (after == "on" and then in WEEKDAYS)
        return not (has_day and day_follows and "\n" not in tokens.gap(piece.end) and filled != {"week"})
    if "any day" in adding or (adding == {"part"} and after == "are"):
        return False
    if after in _VERBS and (has_day or "part" in filled) and not adding <= {"part", "first thing", "date"}:
        return False
    if "weekday" in adding and "near day" in filled and "date" not in adding:
        return after not in ("or", "and") and not (after == "," and then in WEEKDAYS)
    if not has_day and not adding.isdisjoint(_DAYS):
        clock_follows = (tokens.key(piece.end) in NUMERIC and "\n" not in tokens.gap(piece.end)) or (
            after in _BEFORE_CLOCK and then in (*NUMERIC, "noon")
        )
        heads_line = "\n" in tokens.gap(piece.start) and (after in (":", "-", "|") or "\t" in tokens.gap(piece.end))
        return not clock_follows and not heads_line
    return True
