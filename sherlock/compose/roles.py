"""From judged candidates to mentions, mending the slips that the text's own structure shows up."""

import re

from sherlock.compose.draft import Draft, Mention
from sherlock.compose.picks import labelled
from sherlock.compose.wording import cue
from sherlock.grammar import Expression
from sherlock.grammar import tree as t
from sherlock.grammar.facets import facet

_DAILY = t.Every("day")
_ASIDE = ("irrelevant", "duration")
_REFUSING = cue(
    "(?:i|we|he|she|sorry|^) ?(?:just |really )?(?:can't|cant|cannot|can not|won't be able to) (?:do|make|manage)(?: it)?",
    then="(?: on| at)? $",
)
_BARE_NO = re.compile(r"(?:^|, )(?:no|not)(?: on)? $")
_REFUSED = re.compile(
    r"(?:'s| is| are)? ?(?:(?:doesn't|don't|does not|won't|will not|doesnt) (?:work|suit)|no good|isn't (?:good|possible)"
    r"|not (?:good|possible))\b(?! (?:for you|either way))"
)
_HEDGE = cue("if|unless|why|whether|in case|until|before|only|except|but for")


def mentions(draft: Draft, *, offering: bool) -> list[Mention]:
    """The mentions that bear on the meeting. When `offering` is set, each item of a numbered list is an offer."""
    judged = [j for j in draft.judgement.expressions if offering or j.role not in _ASIDE]
    found = [Mention.of(j.expression, j.role) for j in judged if not _is_label(draft, j.expression)]
    if offering:
        for mention in found:
            mention.listed = labelled(draft.words.plain[max(mention.start - 12, 0) : mention.start])
        listed = [mention for mention in found if mention.listed and mention.role != "unavailable"]
        for mention in listed if len(listed) > 1 else ():
            mention.role = "available"
    for mention in found:
        if mention.role == "available" and _plainly_refused(draft, mention):
            mention.role = "unavailable"
    found = [mention for mention in found if mention.role not in _ASIDE and facet(mention.tree) != "zone"]
    for mention in found:
        mention.sentence = draft.words.sentence(mention.start)
    return _without_each_day(found)


def _without_each_day(found: list[Mention]) -> list[Mention]:
    """Beside named days, "9 to 5 each day" speaks of those days and not of a series."""
    daily = [m for m in found if _DAILY in t.parts_of(m.tree) and "each" in m.text.lower()]
    if not daily or not any(m.days and m.days != _DAILY for m in found):
        return found
    for mention in daily:
        rest = [part for part in t.parts_of(mention.tree) if part != _DAILY]
        mention.tree, mention.spent = t.combine(*rest) if rest else mention.tree, not rest
        mention.take(mention.tree)
    return [mention for mention in found if not mention.spent]


def _is_label(draft: Draft, expression: Expression) -> bool:
    """Whether a bare number only numbers the item that follows it."""
    words = draft.words.masked
    if not (len(expression.text) == 1 and words[expression.end : expression.end + 3] in (") §", ". §")):
        return False
    return words[expression.end] == ")" or not words.endswith(("at ", "or ", "do ", "say "), 0, expression.start)


def _plainly_refused(draft: Draft, mention: Mention) -> bool:
    """Whether the words next to a time leave no doubt that it is turned down. Offering it is the costliest slip."""
    words = draft.words
    before, after = words.before(mention.start), words.after(mention.end)
    if _BARE_NO.search(words.lead(mention.start)) and after.strip(" ,.!") in ("", "please", "sorry", "though"):
        return True
    if not (_REFUSING.search(before) or _REFUSED.match(after)):
        return False
    return not _HEDGE.search(before) and "?" not in after
