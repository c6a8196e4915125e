"""The grammar's rules, by topic. `SHARED` serves any text; `MAIL` adds what a scheduling message builds from it."""

from sherlock.grammar.rules import (
    clocks,
    days,
    durations,
    holidays,
    numbers,
    periods,
    pieces,
    pointers,
    ranges,
    repeats,
    week_numbers,
    zones,
)

SHARED = (
    *numbers.RULES,
    *clocks.RULES,
    *zones.RULES,
    *durations.RULES,
    *holidays.RULES,
    *days.RULES,
    *periods.RULES,
    *week_numbers.RULES,
    *repeats.RULES,
)
MAIL = (*SHARED, *week_numbers.MAIL_RULES, *ranges.RULES, *pointers.RULES, *pieces.RULES)
