"""Meetings that repeat, as opposed to a person's habits ("I can only do Fridays")."""

import re
from dataclasses import replace

from sherlock.compose.draft import Draft, Mention, dates_of
from sherlock.grammar import tree as t
from sherlock.grammar.normalise import rrule

_REPEATS = re.compile(r"\b(?:every|each|daily|(?:bi-?)?(?:weekly|monthly)|fortnightly|quarterly|once|alternate)\b")
_SERIES = re.compile(r"\b(?:recurring|standing|regular|repeating|ongoing)\b")
_HABIT = re.compile(r"\b(?:free|available|open|around|i can|in the office|in town|works?)\b")
_NEW_SERIES = re.compile(
    r"\b(?:an?|new|it|this|them|meet|talk|sync|repeat\w*|recur\w*|up)(?: new| short| quick| [\w-]*minute| §+)? $"
)


def rule(draft: Draft) -> str | None:
    """The RRULE of the meeting. One that is already set offers only its next occurrence."""
    offered = [m for m in draft.mentions if m.role == "available" and m.source == "text"]
    repeating = [m for m in offered if _repeats(m.tree) and _is_series(draft, m)]
    trees = [mention.tree for mention in repeating] + _apart(draft)
    if not trees or not draft.live("available"):
        return None
    if (
        len({mention.dates[0].weekday() for mention in draft.live("available") if mention.dates}) > 1
        and " or " in draft.words.masked
    ):
        # Which of the alternatives the series falls on is still to be chosen.
        trees = [replace(part, weekdays=()) if isinstance(part, t.Every) else part for part in t.parts_of(trees[0])]
        return rrule(t.combine(*trees), draft.context)
    limits = [m.tree for m in offered if isinstance(m.tree, t.Bound) and not m.tree.opens and m.timeless]
    named = (part for m in offered[:7] if m not in repeating for part in t.parts_of(m.tree))
    weekdays = [part for part in named if isinstance(part, t.Every) or (isinstance(part, t.Weekday) and not part.which)]
    if repeating and draft.intent != "propose":
        _first_only([m for m in draft.live("available") if len(m.dates) > 1])
    return rrule(t.combine(*trees[:2], *weekdays, *limits[:1]), draft.context)


def _repeats(tree: t.Node) -> bool:
    return any(isinstance(node, t.Every) for node in t.parts_of(tree))


def _is_series(draft: Draft, mention: Mention) -> bool:
    if draft.intent != "propose" or _SERIES.search(draft.words.plain):
        return True
    simple = all(
        node.interval == 1 and node.unit in ("day", "week")
        for node in t.parts_of(mention.tree)
        if isinstance(node, t.Every)
    )
    habit = simple and _HABIT.search(draft.words.before(mention.start)[-25:])
    return bool(_REPEATS.search(mention.text.lower())) and not habit


def _apart(draft: Draft) -> list[t.Node]:
    """The "weekly" of "set up a weekly call". In "our weekly call is on Friday" it only names the meeting."""
    return [
        judged.expression.tree
        for judged in draft.judgement.expressions
        if judged.role == "irrelevant"
        and isinstance(judged.expression.tree, t.Every)
        and _NEW_SERIES.search(draft.words.lead(judged.expression.start))
        and draft.intent in ("propose", "fix")
        and _REPEATS.match(judged.expression.text.lower())
        and not re.match(
            r"\W*(?:report|basis|update|summary|newsletter|rate|fee|payment)", draft.words.after(judged.expression.end)
        )
    ]


def _first_only(mentions: list[Mention]) -> None:
    for mention in mentions:
        mention.windows = mention.windows[:1]
        mention.dates = dates_of(mention.windows)
