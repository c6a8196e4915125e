"""Times that repeat."""

from sherlock.grammar.engine import Rule
from sherlock.grammar.lookalikes import ends_freely
from sherlock.grammar.rules.periods import is_whole
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import DayPart, Duration, Every, combine

WORKDAYS = (0, 1, 2, 3, 4)
_ADVERBS = {
    "hourly": Every("hour"),
    "daily": Every("day"),
    "everyday": Every("day"),
    "nightly": Every("day"),
    "weekly": Every("week"),
    "biweekly": Every("week", 2),
    "fortnightly": Every("week", 2),
    "monthly": Every("month"),
    "bimonthly": Every("month", 2),
    "quarterly": Every("quarter"),
    "semiannually": Every("month", 6),
    "annually": Every("year"),
    "yearly": Every("year"),
}


def _every(unit: str, interval: int = 1) -> Every:
    if unit == "workday":
        return Every("week", 1, WORKDAYS)
    if unit == "day" and (interval % 7 == 0 or interval == 15):  # "Fifteen days" is the Romance fortnight.
        return Every("week", interval // 7)
    if unit == "weekend":
        return Every("week", interval, (5, 6))
    return Every("week", 2 * interval) if unit == "fortnight" else Every(unit, interval)


def _counted(length: Duration) -> Every | None:
    return _every(length.unit, int(length.amount)) if length.amount >= 1 else None


def _is_numbered(tokens: Tokens, start: int, end: int) -> bool:
    """Whether weeks are odd or even by their numbers, as they are not in "an odd week" or "days, even weeks"."""
    before = tokens.word(start - 1)
    opens = before in (".", "?", "!", ":", "only") or "\n" in tokens.gap(start)
    opens |= before in (",", "for") and tokens.word(start) == "odd"
    if "the" in tokens.words[start:end]:
        return tokens.word(end - 1) == "weeks"
    return tokens.word(start) not in ("odd", "even") or (opens and tokens.word(end - 1) == "weeks")


def _by_parity(word: str) -> Every:
    return Every("week", 2, parity=int(word == "odd"))


def _ends_clause(tokens: Tokens, start: int, end: int) -> bool:
    return tokens.word(end) in ("", ".", ",", "?", "!", "instead", "is", "would")


def _adverb(*words: str) -> Every | None:
    known = _ADVERBS.get("".join(words))
    return known and Every(known.unit, known.interval)


def _monthly(index: int | None, day: int) -> Every | None:
    return Every("month", 1, (day,), index or -1) if (index or 0) <= 5 else None


def _weekly(other: str | None, days: tuple[int, ...]) -> Every:
    return Every("week", 2 if other else 1, tuple(sorted(set(days))))


def _alternate(day: int) -> Every:
    return Every("week", 2, (day,))


def _run_of_days(first: int, last: int) -> Every | None:
    return _weekly(None, tuple(range(first, last + 1))) if first < last else None


RULES = (
    Rule("weekday_list", "two weekdays", "<weekday_name> ,? and|/? <weekday_name>", lambda *days: days),
    Rule("weekday_list", "more weekdays", "<weekday_name> ,|/? <weekday_list>", lambda day, days: (day, *days)),
    Rule("recurrence", "every Tuesday", "every|each <weekday_name>", lambda day: Every("week", 1, (day,))),
    Rule("recurrence", "every Monday and Friday", "every|each {other}? <weekday_list>", _weekly),
    Rule("recurrence", "every Monday to Friday", "every|each <weekday_name> to|through|- <weekday_name>", _run_of_days),
    Rule("recurrence", "Tuesdays", "every|most? <weekdays_name>", lambda day: Every("week", 1, (day,))),
    Rule("recurrence", "every other Tuesday", "every other|alternate|second|2nd <weekday_name>", _alternate),
    Rule("recurrence", "Tuesdays to Thursdays", "<weekdays_name> to|through|- <weekdays_name>", _run_of_days),
    Rule("recurrence", "alternate Tuesdays", "alternate|alternating <weekdays_name>", _alternate),
    Rule("recurrence", "every morning", "every|each <part_word>", lambda part: combine(Every("day"), DayPart(part))),
    Rule("recurrence", "every week", "every|each single? <unit>", _every),
    Rule("recurrence", "every other week", "every other|alternate <unit>", lambda unit: _every(unit, 2)),
    Rule("recurrence", "every third week", "every|each <ordinal> <unit>", lambda n, unit: _every(unit, n), is_whole),
    Rule("recurrence", "TTh", "tth|tuth", lambda: Every("week", 1, (1, 3))),
    Rule("recurrence", "MWF", "mwf", lambda: Every("week", 1, (0, 2, 4))),
    Rule("recurrence", "every two weeks", "every|each <counted>", _counted),
    Rule("recurrence", "a week on, a week off", "one|a? week on ,|and? one|a? week off", lambda: _every("week", 2)),
    Rule("recurrence", "alternate weeks", "alternate|alternating weeks", lambda: _every("week", 2)),
    Rule(
        "recurrence", "in odd weeks", "every|in|on? the? {odd|even} -? numbered? week|weeks", _by_parity, _is_numbered
    ),
    Rule("recurrence", "every other", "every other", lambda: _every("week", 2), _ends_clause),
    Rule("recurrence", "a 14-day rhythm", "a|the? <counted> rhythm|cadence|intervals", _counted),
    Rule("recurrence", "once in two weeks", "once in|every <counted>", _counted),
    Rule("recurrence", "twice a month", "twice a|per|/|-? month|mo|monthly", lambda: _every("week", 2)),
    Rule("recurrence", "once a week", "once|twice in? a|an|per|every|/ <unit>", _every),
    Rule("recurrence", "once in the month", "once in the {week|month}", _every),
    Rule("recurrence", "week in, week out", "week in ,|and? week out", lambda: _every("week")),
    Rule("recurrence", "two-weekly", "<number> - {weekly|monthly}", lambda n, word: _every(word[:-2], n or 1)),
    Rule("recurrence", "once a mo", "once a|per|/ mo", lambda: _every("month")),
    Rule("recurrence", "one time per week", "one|1 time a|per <unit>", _every),
    Rule("recurrence", "one week out of two", "one week out? of|in|on two", lambda: _every("week", 2), ends_freely),
    Rule("recurrence", "one Friday out of two", "one <weekday_name> out? of|in two", _alternate, ends_freely),
    Rule("recurrence", "weekdays", "weekdays", lambda: _every("workday")),
    Rule("recurrence", "weekends", "weekends", lambda: _every("weekend")),
    Rule("recurrence", "weekly", "{" + "|".join(_ADVERBS) + "}", _adverb),
    Rule("recurrence", "bi-weekly", "{bi|semi} -? {weekly|monthly|annually}", _adverb),
    Rule("recurrence", "each first Monday", "the|every? <ordinal> <weekday_name> of? each|every month", _monthly),
    Rule("recurrence", "first Monday monthly", "the? <ordinal> <weekday_name> ,? monthly", _monthly),
    Rule("recurrence", "monthly on a day", "monthly on the <ordinal> <weekday_name>", _monthly),
    Rule("recurrence", "once a month on a day", "once a month on the <ordinal> <weekday_name>", _monthly),
    Rule("recurrence", "every first Monday", "every|each <ordinal> <weekday_name> of the month", _monthly),
    Rule("recurrence", "second Tuesdays", "<ordinal> <weekdays_name>", _monthly),
    Rule("recurrence", "every first Monday, for short", "every <ordinal> <weekday_name>", _monthly),
    Rule(
        "recurrence",
        "each last Friday",
        "the|every? last <weekday_name> of? each|every month",
        lambda d: _monthly(None, d),
    ),
)
