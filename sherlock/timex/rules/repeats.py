"""Sets of times."""

from sherlock.grammar import tree as t
from sherlock.grammar.engine import Rule
from sherlock.timex import guards as when

RULES = (
    Rule("timex", "recurrence", "<recurrence>", guard=when.is_not_a_name),
    Rule(
        "timex",
        "Friday nights",
        "<weekday_name> <parts_word>",
        lambda d, p: t.combine(t.Every("week", 1, (d,)), t.DayPart(p)),
    ),
    Rule("timex", "every Friday night", "<recurrence> <part_word>", lambda every, p: t.combine(every, t.DayPart(p))),
    Rule("timex", "each July", "each|every <yearly>", lambda time: t.combine(t.Every("year"), time)),
    Rule("timex", "three times a week", "<number> times a|per <unit>", lambda times, unit: t.Every(unit)),
    Rule(
        "timex", "every spring", "each|every <season>", lambda name: t.combine(t.Every("year"), t.Named("season", name))
    ),
    Rule("timex", "twice daily", "once|twice -? <recurrence>"),
    Rule("timex", "three times daily", "<number> times <recurrence>", lambda times, every: every),
    Rule(
        "timex",
        "every single morning",
        "each|every {?|single|other} <part_word>",
        lambda word, part: t.combine(t.Every("day"), t.DayPart(part)),
        when.has_modifier,
    ),
    Rule(
        "timex",
        "every damn day",
        "each|every {?} {day|week|month|year}",
        lambda word, unit: t.Every(unit),
        when.has_modifier,
    ),
    Rule("timex", "once or twice a year", "once or twice a|an|per <unit>", t.Every),
)
