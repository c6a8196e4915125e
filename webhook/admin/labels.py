"""A mail's acts and marked words as the fields of the review form, and back."""

import re
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from werkzeug.datastructures import MultiDict

from sherlock.errors import InputError
from sherlock.grammar import extract
from sherlock.mail.text import isolate
from sherlock.message import Message
from sherlock.reading.acts import Kind
from sherlock.reading.labelled import ROLES, Span, SpanLabel
from sherlock.reading.references import references
from sherlock.scheduling.policy import TABLE
from sherlock.service import corrections
from sherlock.service.readings import Labels

IGNORED = "irrelevant"
TIMES: dict[SpanLabel, str] = {
    "available": "Offered or taken",
    "unavailable": "Ruled out",
    "fallback": "Second choice",
    "tentative": "Might suit",
    "previous": "Old time",
    "length": "Length",
}
DETAILS: dict[SpanLabel, str] = {
    "rhythm": "Rhythm",
    "place": "Place or link",
    "zone": "The writer's zone",
    "their_zone": "Someone else's zone",
    "add": "Person added",
    "drop": "Person dropped",
    "optional": "Person made optional",
    "need": "Person made required",
    "aide": "Aide",
    "sub": "Stand-in",
    "for": "Person spoken for",
    "like": "Person gone along with",
    "who": "Person who names a meeting",
    "about": "Topic that names a meeting",
    "count": "Count",
}
MISMATCH = "The form doesn't match the mail. Reload the page."

_PLACE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class Row(NamedTuple):
    """Words of the mail, with one of `TIMES` or `DETAILS`, or `IGNORED`."""

    start: int
    end: int
    label: str


def rows_of(message: Message, labels: Labels) -> list[Row]:
    """The marked words, and those that might be times or options, in the order of the text."""
    text, choosing = isolate(message).text, message.conversation and message.conversation.options
    found = [(words.start, words.end) for words in extract(text, message.locale)]
    pointing = [(words.start, words.end) for words in references(text)] if choosing else []
    found += [(start, end) for start, end in pointing if not any(a < end and start < b for a, b in found)]
    marked = [Row(span.start, span.end, span.label) for span in labels.spans]
    taken = {(row.start, row.end) for row in marked}
    timed = [row for row in marked if row.label in ROLES]
    free = (at for at in found if at not in taken and not any(r.start < at[1] and at[0] < r.end for r in timed))
    return sorted([*marked, *(Row(*at, IGNORED) for at in free)])


def kinds_for(message: Message) -> tuple[list[Kind], list[Kind]]:
    """The acts to choose from: those that count from this writer in a meeting's thread, and the rest."""
    writer = message.conversation.writer if message.conversation else "organizer"
    usual = {effect for row in TABLE if row.writer == writer for effect in (*row.effects, *row.hedges)}
    kinds = [kind for kind in get_args(Kind) if kind not in corrections.BY_MARK.values()]
    return [kind for kind in kinds if kind in usual], [kind for kind in kinds if kind not in usual]


def submitted(form: MultiDict[str, str], stored: Labels) -> Labels:
    """The form's acts and rows. A row that is as it was `stored` keeps its traits, which the form doesn't show."""
    kinds: list[Any] = form.getlist("act")
    roles: list[Any] = form.getlist("role")
    places = [_PLACE.fullmatch(place) for place in form.getlist("place")]
    known = set(kinds) <= set(get_args(Kind)) and set(roles) <= {*TIMES, *DETAILS, IGNORED}
    if not (known and all(places) and len(places) == len(roles)):
        raise InputError(MISMATCH)
    rows = zip(filter(None, places), roles, strict=True)
    spans = (Span(int(at[1]), int(at[2]), role) for at, role in rows if role != IGNORED)
    unchanged = {replace(span, traits=()): span for span in stored.spans}
    return corrections.labels(kinds, (unchanged.get(span, span) for span in spans))


def with_words(labels: Labels, message: Message, words: str, label: Any) -> Labels:
    """The labels with one more, on the first place where the mail has these words."""
    if not (words.strip() and label in {*TIMES, *DETAILS}):
        return labels
    pattern, text = r"\s+".join(map(re.escape, words.split())), isolate(message).text
    if not (found := re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I)):
        raise InputError(f"The mail doesn't have the words “{words}”.")
    return corrections.labels(labels.kinds, [*labels.spans, Span(*found.span(), label)])
