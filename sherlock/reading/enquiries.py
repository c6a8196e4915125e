"""The options that a guest's question is about. The model gives their words no role, since they take nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sherlock.message import Message
from sherlock.reading.acts import Kind
from sherlock.reading.compose import compose
from sherlock.reading.judgement import Judgement, Pick
from sherlock.reading.references import references
from sherlock.windows import Windows

_OF_AN_OPTION = re.compile(r"#|\b(?:opt|slot|choice)|\w one$", re.IGNORECASE)  # Not "room 2" or "our first meeting".


def asked_about(message: Message, judgement: Judgement, kind: Kind) -> Windows:
    """The one option that the question plainly names, or else the several that its mail may name."""
    conversation = message.conversation
    if not (conversation and (conversation.writer, conversation.phase) == ("guest", "offered")):
        return ()
    picks = [Pick(reference, "available") for reference in references(message.text)]
    anywhere = _named(message, judgement, picks, 0, len(message.text))
    possible = tuple(option for option in conversation.options if any(map(option.overlaps, anywhere)))
    if len(possible) != 1:
        return possible
    plain = [pick for pick in picks if _OF_AN_OPTION.search(pick.reference.text)]
    named = _named(message, judgement, plain, *judgement.cues.get(kind, (0, len(message.text))))
    return possible if any(window.exact and window.start == possible[0].start for window in named) else ()


def _named(message: Message, judgement: Judgement, picks: Sequence[Pick], start: int, end: int) -> Windows:
    """What the words between two offsets would offer, if all their times were taken."""
    expressions = tuple(
        replace(j, role="available") if j.role == "irrelevant" else j
        for j in judgement.expressions
        if start <= j.expression.start < end
    )
    taken = Judgement(expressions, "fix", picks=tuple(pick for pick in picks if start <= pick.reference.start < end))
    return compose(message, taken, lambda _: Judgement((), "none")).available
