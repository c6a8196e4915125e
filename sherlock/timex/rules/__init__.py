"""The extents that TimeML marks, and the words of news and chat that mail does not need.

TimeML leaves prepositions outside a tag, gives each end of a range its own, and tags vague words such as "recently".
"""

from sherlock.grammar.rules import SHARED
from sherlock.timex.rules import days, lengths, periods, references, repeats

# Rules whose words TimeML leaves out, splits between tags, or values otherwise.
_MAIL_ONLY = frozenset(
    (
        *("after lunch", "before lunch", "after dinner", "after work", "after school", "before work", "around lunch"),
        *("first thing", "working hours", "during the day", "any morning", "EOD", "for the day", "that time"),
        *("day in a list", "last day in a list", "dotted day and month", "the day after a day", "days from a day"),
        *("the week after a day", "the Friday before a day", "after that", "all of", "the holidays", "3d", "week 10"),
        *("30 minutes to an hour", "Friday week", "continental hour", "about a time", "H1", "the Friday after"),
        *("the week after", "the week before", "the morning after", "the rest of the morning", "30m", "1h30"),
        *("the first two weeks of", "end of the day", "the next day or two", "the current week"),
        *("15 to 20 minutes", "all day", "the whole day"),
    )
)
RULES = (
    *(rule for rule in SHARED if rule.name not in _MAIL_ONLY),
    *periods.RULES,
    *days.RULES,
    *repeats.RULES,
    *references.RULES,
    *lengths.RULES,
)
