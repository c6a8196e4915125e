"""The grammar's rules, by topic. `SHARED` serves any text; `MAIL` adds what a scheduling message builds from it."""

from sherlock.grammar.rules import bounds, clocks, days, durations, holidays, numbers, periods, recurrences, zones

SHARED = (
    *numbers.RULES,
    *clocks.RULES,
    *zones.RULES,
    *durations.RULES,
    *holidays.RULES,
    *days.RULES,
    *periods.RULES,
    *recurrences.RULES,
)
MAIL = (*SHARED, *bounds.RULES)
