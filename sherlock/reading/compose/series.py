"""Meetings that repeat: their rule, and their first date."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.grammar import extract
from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY
from sherlock.grammar.facets import facet, swapped
from sherlock.grammar.normalise import rrule
from sherlock.reading.acts import ONE_OFF
from sherlock.reading.compose.dates import WEEK
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.resolving import Placed
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import ALTERNATIVE, cue
from sherlock.windows import Window, Windows, subtract

MOST = 7  # mentions or marks that a rule is read from

_ONCE = cue("one.off|one.time|(?:just|only) (?:the )?once", then="$")
_PER = cue("a|per", then=r" \w+$")


def rule(mentions: Sequence[Mention], available: Windows, setting: Setting) -> str | None:
    """The RRULE that the offered times and the words marked as the rhythm come to. It is weekly unless they say."""
    offered = [mention for mention in mentions if mention.role == "available" and mention.source == "text"][:MOST]
    opening = setting.conversation and setting.conversation.phase == "new" and setting.does("book")
    if not (setting.does("repeat") or (opening and any(m.recurs and m.clocked for m in offered))):
        return None  # To book "Mondays at 9" is to book a series.
    text, marks = setting.message.text, setting.judgement.marked("rhythm")[:MOST]
    if marks and _ONCE.search(text[marks[-1].start : marks[-1].end].lower()):
        return ONE_OFF
    trees = [tree for mark in marks for tree in _rhythm(text[mark.start : mark.end][:200])]
    written = [_monthly(mention.written) for mention in offered]
    trees = trees or _unmarked(written, setting)
    repeats = _on_days([*trees, *written], offered, setting)
    # In a request, "before June" may only limit the first date.
    ends = [
        part for tree in (*trees, *(written if _is_set(setting) else ())) for part in t.parts_of(tree) if _ends(part)
    ]
    context = setting.context
    if available and ends and isinstance(ends[0], t.Stretch):
        context = replace(context, sent=available[0].start - 2 * DAY)  # "For six weeks" counts from the first meeting.
    return rrule(t.combine(*repeats, *ends[:1]), context)


def _unmarked(offered: Sequence[t.Node], setting: Setting) -> list[t.Node]:
    """The last rhythm that a mail names, where it repeats the meeting but no words are marked for that."""
    others = [j.expression.tree for j in setting.judgement.expressions if j.role == "irrelevant"]
    rhythms = [tree for tree in others if isinstance(tree, t.Every) and not (tree.weekdays and offered)]
    told = any(isinstance(part, t.Every) for tree in offered for part in t.parts_of(tree))
    return [] if told else [*rhythms[-1:]]


def _monthly(tree: t.Node) -> t.Node:
    """In a series, "the second Tuesday of the month" is that of every month."""
    for part in t.parts_of(tree):
        if isinstance(part, t.Nth) and isinstance(part.unit, t.Weekday) and part.of == t.Period("month"):
            return swapped(tree, part, t.Every("month", 1, (part.unit.day,), part.index))
    return tree


def _rhythm(words: str) -> list[t.Node]:
    """What the words for a rhythm say. In "an hour a month" and "per week" the last word is all that counts."""
    trees = [found.tree for found in extract(words)]
    if any(isinstance(node, t.Every) for tree in trees for node in t.parts_of(tree)):
        return trees
    if _PER.search(words.lower()):
        return [found.tree for found in extract(f"every {words.split()[-1]}")]
    apart = [tree for tree in trees if isinstance(tree, t.Duration) and tree.unit in ("week", "month")]
    return [t.Every(tree.unit, round(tree.amount)) for tree in apart if tree.amount in (1, 2)] or trees


def _on_days(trees: Sequence[t.Node], offered: Sequence[Mention], setting: Setting) -> list[t.Every]:
    """The recurrences among the trees, on the weekdays named, unless one of those is still to be chosen."""
    repeats = [part for tree in trees for part in t.parts_of(tree) if isinstance(part, t.Every)] or [t.Every("week")]
    days = [mention for mention in offered if mention.recurs or isinstance(mention.days, t.Weekday)]
    if len(days) > 1:
        every_one = _is_set(setting) or "twice" in setting.words.plain
        if not every_one or ALTERNATIVE.search(setting.words.gap(days[0].end, days[-1].start)):
            return [replace(every, weekdays=(), index=None) for every in repeats]
    elif not any(every.weekdays for every in repeats):
        return repeats
    return repeats + [t.Every("week", 1, (m.days.day,)) for m in days if isinstance(m.days, t.Weekday)]


def first_dates(
    mentions: Sequence[Mention], offered: Sequence[Placed], available: Windows, setting: Setting
) -> Windows:
    """What is offered for a series' first meeting: its next turn if it is set, or else the week that it starts in."""
    series = setting.does("repeat")
    rhythmic = series or any(mention.recurs for mention in mentions if mention.role == "available")
    recurs = all(placed.mention.recurs or (rhythmic and placed.open) for placed in offered)
    bounds = (bound for m in mentions if m.role == "available" for bound in m.day_bounds)
    starts = (series or (recurs and all(window.exact for window in available))) and any(b.opens for b in bounds)
    if not available or not (starts or (recurs and _is_set(setting))):
        return available
    if booked := setting.conversation and setting.conversation.booked:
        monday = booked.start.date() - booked.start.weekday() * DAY
        available = tuple(window for window in available if starts or window.start.date() >= monday) or available
    first = available[0]
    if first.exact and (_is_set(setting) or len({window.start.time() for window in available}) == 1):
        return (replace(first, open=False),)
    end = first.start.replace(hour=0, minute=0) + WEEK
    week = subtract(available, [Window(end, max(end, available[-1].end))])
    return tuple(replace(window, open=False) for window in (week[:1] if recurs and _is_set(setting) else week))


def _is_set(setting: Setting) -> bool:
    return setting.intent == "fix" or (setting.moves and not setting.does("suggest"))


def _ends(part: t.Node) -> bool:
    """Whether it says how long a series goes on."""
    return isinstance(part, t.Stretch) or (isinstance(part, t.Bound) and not part.opens and facet(part) != "time")
