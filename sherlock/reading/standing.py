"""The details of a mail that sets rules: its minutes, its count, and what kind of times it gives."""

from collections.abc import Sequence
from dataclasses import replace
from string import punctuation

from sherlock.grammar import extract
from sherlock.grammar import tree as t
from sherlock.grammar.lexicon import NUMBERS
from sherlock.message import Message
from sherlock.reading.acts import LIKELY, Act, Kind
from sherlock.reading.compose import lengths
from sherlock.reading.compose.setting import Setting
from sherlock.reading.judgement import Judgement

CLOCKED, VAGUE, DATED, RARER = "clocked", "vague", "dated", "rarer"
"""The `value` of a rule: its times are on the clock, are days or parts of days, name dates, or skip weeks."""

FAINT = 0.15
CONCEIVABLE = 0.3

_SUBJECTS: tuple[Kind, ...] = ("buffer", "commute", "cap", "approval", "holds", "length", "place")
_BY_SIZE: tuple[Kind, ...] = ("buffer", "length", "commute")


def completed(judgement: Judgement) -> Judgement:
    """A rule is about something. Where the model is sure of a rule but not of its subject, the likeliest is taken."""
    timed = any(j.role in ("available", "unavailable") for j in judgement.expressions)
    subject = max(_SUBJECTS, key=lambda kind: judgement.acts.get(kind, 0.0))
    if timed or not judgement.does("rule") or not FAINT <= judgement.acts.get(subject, 0.0) < LIKELY:
        return judgement
    return replace(judgement, acts={**judgement.acts, subject: judgement.acts["rule"]})


def for_this_meeting(judgement: Judgement, message: Message) -> Judgement:
    """While a time is sought, what may be either a limit on that meeting or a block is the limit, which does less."""
    acts, seeking = judgement.acts, message.conversation and message.conversation.phase == "offered"
    if judgement.final or not (seeking and judgement.does("block") and acts.get("times", 0.0) >= CONCEIVABLE):
        return judgement
    limited = dict(acts)
    limited["times"] = max(acts["times"], limited.pop("block"))
    return replace(judgement, acts=limited, intent="propose")


def detailed(acts: Sequence[Act], message: Message, judgement: Judgement) -> list[Act]:
    """The acts, with those details."""
    if not any(act.kind in ("rule", "unrule", "block", "buffer", "commute", "cap") for act in acts):
        return list(acts)
    numbers: dict[Kind, int | None] = {"cap": _count(message, judgement)}
    if judgement.does("buffer", "commute"):  # Of several lengths, the gap is the shortest and the journey the longest.
        kinds, minutes = [kind for kind in _BY_SIZE if judgement.does(kind)], _minutes(message, judgement)
        if len(minutes) < len(kinds):
            kinds = sorted((kind for kind in kinds if kind != "length"), key=lambda kind: -judgement.acts[kind])
        numbers |= dict(zip(kinds, minutes, strict=False))
        acts = [*acts, *[Act("length", judgement.acts.get("length", LIKELY))] * ("length" in numbers)]
    if judgement.does("block") and not any(act.kind == "rule" for act in acts):  # "Block every Friday" is a rule.
        acts = [*acts, Act("rule", judgement.acts.get("rule", 0.0))]
    counted = (replace(act, number=numbers[act.kind]) if act.kind in numbers else act for act in acts)
    return [replace(act, value=_kind_of_times(judgement)) if act.kind == "rule" else act for act in counted]


def _minutes(message: Message, judgement: Judgement) -> list[int]:
    alone = [replace(judgement, expressions=(j,), marks=()) for j in judgement.expressions if j.role == "duration"]
    alone += [replace(judgement, expressions=(), marks=(mark,)) for mark in judgement.marked("length")]
    plain = replace(message, conversation=None)
    return sorted(filter(None, (lengths.stated(Setting(plain, one)) for one in alone[:10])))


def _count(message: Message, judgement: Judgement) -> int | None:
    """The marked number, or else the only one in the mail. The reply states it."""
    marked = [message.text[mark.start : mark.end][:30] for mark in judgement.marked("count")]
    if not marked and judgement.does("cap") and all(j.role == "irrelevant" for j in judgement.expressions):
        found = {word.strip(punctuation) for word in message.text.lower().split()} & NUMBERS.keys()
        numbers = {NUMBERS[word] for word in found - {"one"} or found}
        return numbers.pop() if len(numbers) == 1 else None
    nodes = (node for words in marked for found in extract(f"{words} minutes") for node in t.walk(found.tree))
    return next((round(node.amount) for node in nodes if isinstance(node, t.Duration)), None)


def _kind_of_times(judgement: Judgement) -> str:
    timed = [j.expression.tree for j in judgement.expressions if j.role in ("available", "unavailable")]
    if any(isinstance(part, t.Period) for tree in timed for part in t.parts_of(tree)):
        return DATED
    nodes = [node for tree in timed for node in t.walk(tree)]
    if any(isinstance(n, t.Nth) and isinstance(n.unit, t.Weekday) for n in nodes) or any(map(_skips_weeks, nodes)):
        return RARER
    if any(isinstance(n, t.Date | t.Named | t.Stretch) or (isinstance(n, t.Period) and n.offset) for n in nodes):
        return DATED
    return CLOCKED if any(isinstance(node, t.Clock) for node in nodes) else VAGUE


def _skips_weeks(node: t.Node) -> bool:
    return isinstance(node, t.Every) and (node.interval > 1 or node.unit in t.MONTHS)
