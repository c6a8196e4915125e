"""The windows that a language model states for marked words, and the checks that they must pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sherlock.grammar.resolve import Context, resolve
from sherlock.message import Message
from sherlock.reading.acts import AGREEING
from sherlock.reading.judgement import Judgement
from sherlock.reading.labelled import ROLES, Span, label_of
from sherlock.reading.result import Role
from sherlock.reading.second.labels import Labelled
from sherlock.reading.second.notation import windows_of
from sherlock.windows import Window, Windows, subtract


@dataclass(frozen=True, slots=True)
class Stated:
    """Marked words with their windows. `known` are the candidates among them, as the grammar found them."""

    span: Span
    words: str
    known: tuple[str, ...]
    windows: Windows

    @property
    def role(self) -> Role:
        """The role of its label."""
        return ROLES[self.span.label][0]


def stated_in(labels: Labelled, judgement: Judgement) -> list[Stated]:
    """A mail's times bear on each other, so unless all pass their checks, none counts. An old time may be left out."""
    spans = [s for s in labels.spans if s.label in ROLES and label_of(s) == "time"]
    try:
        stated = [_stated(labels, judgement, s) for s in spans if labels.values[s] or s.label != "previous"]
    except ValueError:
        return []
    return stated if _takes_an_option(labels.message, judgement, stated) else []


def _stated(labels: Labelled, judgement: Judgement, span: Span) -> Stated:
    message = labels.message
    found = [j.expression for j in judgement.expressions if _within(span, j.expression.start, j.expression.end)]
    picks = [p.reference for p in judgement.picks if _within(span, p.reference.start, p.reference.end)]
    context = Context(message.sent, message.timezone, message.locale)
    problems = (problem.kind for expression in found for problem in resolve(expression.tree, context).problems)
    if labels.english and span.label != "previous" and "contradiction" in problems:
        raise ValueError("only the writer can settle words that contradict themselves")
    options = message.conversation.options if message.conversation else ()
    if options and any(place >= len(options) for pick in picks if not pick.bare for place in pick.places):
        raise ValueError("there is no such option")
    windows = windows_of(labels.values[span], message)
    if span.label != "previous" and windows[0].start < message.moment:
        windows = subtract(windows, [Window(windows[0].start, message.moment)])
    if not windows and ROLES[span.label][0] == "available":
        raise ValueError("it has passed")
    put = {window.start: window for window in _put(message) if window.exact}
    rank = int(span.label == "fallback")
    windows = tuple(replace(w, end=put.get(w.start, w).end if w.exact else w.end, rank=rank) for w in windows)
    known = (*(expression.text for expression in found), *(pick.text for pick in picks))
    return Stated(span, message.text[span.start : span.end], known, windows)


def _takes_an_option(message: Message, judgement: Judgement, stated: Sequence[Stated]) -> bool:
    """A plain yes to times that were put must be a yes to one of them."""
    put, taken = _put(message), [window for one in stated if one.role == "available" for window in one.windows]
    if not (put and taken and judgement.does(*AGREEING)) or judgement.does("times", "move", "book"):
        return True
    return all(any(w.start == o.start if w.exact and o.exact else w.overlaps(o) for o in put) for w in taken)


def _put(message: Message) -> Windows:
    if not (conversation := message.conversation):
        return ()
    picks = (pick for other in conversation.others for pick in other.picks)
    return (*conversation.options, *conversation.floated, *picks, *filter(None, [conversation.booked]))


def _within(span: Span, start: int, end: int) -> bool:
    return span.start < end and start < span.end
