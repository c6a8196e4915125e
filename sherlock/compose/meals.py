"""A meal sets the time of day where no other is given: "Lunch on Tuesday?"."""

import re

from sherlock.compose.draft import Draft, Mention, clocks
from sherlock.compose.thread import Thread
from sherlock.grammar import tree as t

_MEAL = re.compile(
    r"(?<!after )(?<!before )(?<!for the )\b(?:(?P<breakfast>breakfast)|(?P<lunch>lunch(?:eon)?)|(?P<dinner>dinner|supper|dine)"
    r"|(?P<drinks>drinks|a drink|happy hour|beers?|pints?|cocktails?))\b"
)
_EVENING = re.compile(r"\b(?:night|tonight|evening|party)\b")
ASKED = 300  # How much of the earlier message is searched for a meal.


def serve(draft: Draft, thread: Thread) -> None:
    """Narrow the whole days on offer to the meal that the message is about. An evening meal also makes "at 7" pm."""
    offered = [m for m in draft.live("available") if not m.windows and (m.timeless or _ambiguous(m))]
    if not offered:
        return
    message = draft.message
    general = _only(message.subject.lower()) or _unblocked(draft)
    if not general and message.earlier and (meal := _only(message.earlier[-1].text[:ASKED].lower())):
        general = meal if thread.offers(offered[0].start) else None
    evening = _EVENING.search(message.subject.lower())
    for mention in offered:
        meal = (
            _only(draft.words.before(mention.peers[0].start) + " " + draft.words.after(mention.peers[-1].end))
            or general
        )
        if not mention.timeless:
            mention.meridiem = mention.meridiem or (
                "pm" if evening or meal in ("dinner", "drinks") else "am" if meal == "breakfast" else None
            )
        elif meal:
            mention.time = t.DayPart("evening" if meal == "drinks" else meal)
            draft.guesses.add("meal")


def _ambiguous(mention: Mention) -> bool:
    return mention.time is not None and any(
        not clock.settled and 5 <= clock.hour <= 9 for clock in clocks(mention.time)
    )


def _only(words: str) -> str | None:
    """The meal that the words name, unless they name several."""
    meals = {match.lastgroup for match in _MEAL.finditer(words)}
    return "drinks" if meals == {"drinks", "dinner"} else meals.pop() if len(meals) == 1 else None


def _unblocked(draft: Draft) -> str | None:
    """The meal that the text names, outside the sentences that are about other times."""
    elsewhere = {
        draft.words.sentence(j.expression.start)
        for j in draft.judgement.expressions
        if j.role != "available" and not _MEAL.fullmatch(j.expression.text.lower())
    }
    found = (
        match for match in _MEAL.finditer(draft.words.plain) if draft.words.sentence(match.start()) not in elsewhere
    )
    return _only(" ".join(match[0] for match in found))
