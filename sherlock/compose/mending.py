"""Mends the model's slips where the text's own structure shows them up."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sherlock.judgement import Judged, Judgement
from sherlock.phrasing.wording import JOINER, Wording, cue
from sherlock.reading import Role

LEAST_SCORE = 0.25

_CANNOT = "(?:just |really )?(?:can't|cant|cannot|can not|won't be able to)"
_REFUSING = cue(
    f"(?:i|we|he|she|sorry|^) ?{_CANNOT} (?:do|make|manage|meet)(?: it)?",
    "(?:i'm|we're|am|is|are) (?:busy|unavailable|tied up|not available|not free)",
    then="(?: on| at)? $",
)
_BARE_NO = re.compile(r"(?:^|, |just |but )(?:no|not)(?: on)? $")
_REFUSED = re.compile(
    r"(?:'s| is| are)? ?(?:(?:doesn't|don't|does not|won't|will not|doesnt) (?:work|suit)|no good"
    r"|(?:isn't|not) (?:good|possible))\b(?! for you)"
)
_HEDGE = cue("if|not that|unless|why|whether|in case|until|before|only|except")
_OWN_CLAUSE = re.compile(r"\?|'s|,? (?:is|are|works?|would|will|should|looks?|sounds?|suits?|though|i|we|he|she)\b")
_NO_TIMES = ("duration", "long_duration", "now", "past", "recurrence", "year")


def mended(judgement: Judgement, words: Wording) -> Judgement:
    """The judgement with a time for its meeting, one role for each list, and plain refusals held."""
    if judgement.final:
        return judgement
    judged = _with_a_time(judgement)
    if all(item.role == "irrelevant" for item in judged):
        return judgement
    expressions: list[Judged] = []
    for run in map(_agreed, _lists(judged, words)):
        start, end = run[0].expression.start, run[-1].expression.end
        refused = run[0].role == "available" and _plainly_refused(words, start, end)
        expressions += [replace(item, role="unavailable") for item in run] if refused else run
    return replace(judgement, expressions=tuple(expressions))


def _with_a_time(judgement: Judgement) -> Sequence[Judged]:
    """A message that arranges something most likely says when, so its best candidate needs less of a score."""
    judged = judgement.expressions
    if judgement.intent in ("none", "cancel", "move") or any(
        item.role not in ("irrelevant", "duration") for item in judged
    ):
        return judged
    times = (item for item in judged if item.role == "irrelevant" and item.expression.kind not in _NO_TIMES)
    best = max(times, key=lambda item: item.score, default=None)
    if best is None or best.score < LEAST_SCORE or best.certainty == 1:
        return judged
    role: Role = "unavailable" if judgement.intent == "away" else "available"
    return [replace(item, role=role, certainty=item.score) if item is best else item for item in judged]


def _plainly_refused(words: Wording, start: int, end: int) -> bool:
    """Whether the words next to a time leave no doubt that it is turned down. Offering it is the costliest slip."""
    before, after = words.before(start), words.after(end)
    if after.strip(" ,.!") in ("", "please", "sorry", "though") and _BARE_NO.search(words.lead(start)):
        return True
    return bool(_REFUSED.match(after) or _REFUSING.search(before)) and not _HEDGE.search(before) and "?" not in after


def _lists(judged: Sequence[Judged], words: Wording) -> Iterator[list[Judged]]:
    """The candidates in runs that must have one role. In "not Monday, Tuesday works" the comma ends the run."""
    run, closed = [judged[0]], False
    for item in judged[1:]:
        left, right = run[-1].expression, item.expression
        gap = words.gap(left.end, right.start)
        comma = gap.strip() == ","
        joined = JOINER.fullmatch(gap) and left.kind not in _NO_TIMES and right.kind not in _NO_TIMES
        if joined and not (closed and comma) and (" or " in gap or not _OWN_CLAUSE.match(words.plain, right.end)):
            run.append(item)
            closed = not comma
        else:
            yield from _split_pair(run, closed)
            run, closed = [item], False
    yield from _split_pair(run, closed)


def _split_pair(run: list[Judged], closed: bool) -> list[list[Judged]]:
    """Two times with only a comma between are a contrast as often as a list: "not the 14th, the 16th"."""
    return [[item] for item in run] if len(run) == 2 and not closed else [run]


def _agreed(run: list[Judged]) -> list[Judged]:
    """The list with the role that its members are surest of. The first, which stands nearest the verb, breaks ties."""
    if len(run) == 1:
        return run
    votes: dict[Role, float] = defaultdict(float)
    for item in run:
        votes[item.role] += item.certainty**2
    role = max(votes, key=votes.__getitem__)
    score = min(item.score for item in run if item.role == role)
    return [item if item.role == role else replace(item, role=role, score=score, certainty=0.5) for item in run]
