"""An admin's changes to a reading, and the mail that they keep as training data."""

import hashlib
import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any, get_args

from sherlock.errors import InputError
from sherlock.mail.text import isolate
from sherlock.message import Message, zone_named
from sherlock.reading.acts import Act, Change, Kind
from sherlock.reading.interpret import with_times
from sherlock.reading.judgement import Judged, Pick
from sherlock.reading.labelled import ROLES, Span, SpanLabel, judgement_of
from sherlock.reading.model.passage import state_of
from sherlock.reading.result import Evidence, Reading, Role
from sherlock.scheduling.apply.organizer import LONGEST_MINUTES
from sherlock.scheduling.letters.phrases import stretch
from sherlock.service import readings
from sherlock.service.context import Service
from sherlock.service.readings import Labels, ReadMail
from sherlock.service.stages.read import reader_for
from sherlock.windows import Window, lasting, subtract, union

SHOWN = 0.3  # The acts that are this likely are shown for review, and a release makes them certain.
BY_MARK: dict[SpanLabel, Kind] = {
    "length": "length",
    "place": "place",
    "rhythm": "repeat",
    "zone": "zone",
    "their_zone": "zone",
    **dict.fromkeys(get_args(Change), "people"),
}
"""These acts follow from the words that are marked, and are not chosen."""

_LABEL_OF = {judged: label for label, judged in ROLES.items()}


def labels(kinds: Iterable[Kind], spans: Iterable[Span]) -> Labels:
    """Labels in the one form that compares equal."""
    chosen = set(kinds) - set(BY_MARK.values())
    in_order = sorted(set(spans), key=lambda span: (span.start, span.end, span.label))
    return Labels(tuple(kind for kind in get_args(Kind) if kind in chosen), tuple(in_order))


def labels_of(service: Service, read: ReadMail) -> Labels:
    """The labels behind the stored reading. It keeps only the roles of times, so the model gives the rest again."""
    if read.labels:
        return read.labels
    [guess] = reader_for(service.settings).judge([isolate(read.message)])
    stored = {entity.start: entity.role for entity in read.reading.entities}
    judged = [replace(j, role=stored.get(j.expression.start, j.role)) for j in guess.expressions]
    spans = [_span(time) for time in replace(guess, expressions=tuple(judged)).times if time.role != "irrelevant"]
    spans += [Span(mark.start, mark.end, mark.label) for mark in guess.marks if mark.label != "time"]
    return labels((act.kind for act in certain(read.reading).acts if not act.quoted), spans)


def certain(reading: Reading) -> Reading:
    """The reading as an admin vouches for it: with no doubts, and sure of the acts that a review shows."""
    shown = (act for act in reading.acts if act.probability >= SHOWN or act.kind == "times")
    acts = tuple(replace(act, probability=1.0) for act in shown)
    return replace(reading, needs_review=False, doubts=(), confidence=1.0, acts=acts)


def with_labels(service: Service, read: ReadMail, chosen: Labels) -> Reading:
    """The reading that follows from the admin's labels. What was read from quoted mail stays as it was."""
    old, message = read.reading, isolate(read.message)
    if any(not 0 <= span.start < span.end <= len(message.text) for span in chosen.spans):
        raise InputError("A mark lies outside the mail's text.")
    if chosen == labels_of(service, read):
        return certain(old)
    judgement = replace(judgement_of(message, chosen.spans, _kinds(chosen)), final=True)
    new = certain(reader_for(service.settings).assemble(message, judgement))
    was = {entity.start: entity for entity in old.entities}
    entities = (
        replace(e, cue=was[e.start].cue, scope=was[e.start].scope) if e.start in was else e for e in new.entities
    )
    acts = (*(act for act in new.acts if not act.quoted), *(act for act in certain(old).acts if act.quoted))
    return replace(new, entities=tuple(entities), acts=acts)


def check_marks(read: ReadMail, chosen: Labels, composed: Reading, reading: Reading) -> None:
    """Refuse marked words from which nothing was `composed`, unless the admin has made up for that in the `reading`."""
    judgement, done = judgement_of(isolate(read.message), chosen.spans, ()), {act.kind for act in reading.acts}
    by_hand = (composed.available, composed.unavailable) != (reading.available, reading.unavailable)
    for mark in judgement.marks:
        words = read.message.text[mark.start : mark.end]
        if mark.label == "time" and not (by_hand or (read.labels and chosen == read.labels)):
            raise InputError(f"“{words}” can't be read as a time. Add a window for it.")
        if BY_MARK.get(mark.label) in set(_kinds(chosen)) - done - {"people"}:
            raise InputError(f"“{words}” can't be read as it is marked. Mark other words, or ignore these.")


def with_quotes(reading: Reading, kept: Collection[int]) -> Reading:
    """The reading with only these of its quoted acts, which count from 0."""
    quoted = [act for act in reading.acts if act.quoted]
    own = [act for act in reading.acts if not act.quoted]
    return replace(reading, acts=(*own, *(act for number, act in enumerate(quoted) if number in kept)))


def with_length(reading: Reading, minutes: int | None) -> Reading:
    """The reading of a mail that sets this length, or none."""
    if minutes == reading.duration_minutes:
        return reading
    if minutes is not None and not 0 < minutes <= LONGEST_MINUTES:
        raise InputError(f"A meeting lasts from 1 to {LONGEST_MINUTES} minutes.")
    others = (act for act in reading.acts if act.kind != "length" or act.quoted)
    acts = [replace(act, available=lasting(act.available, minutes)) for act in others]
    acts += [Act("length", number=minutes)] if minutes else []
    return replace(reading, duration_minutes=minutes, available=lasting(reading.available, minutes), acts=tuple(acts))


def with_windows(reading: Reading, available: Sequence[Window], unavailable: Sequence[Window], zone: str) -> Reading:
    """The reading with these windows. Where the mail's words don't back a window, its own description does."""
    blocked = union(unavailable)
    offered = subtract(lasting(available, reading.duration_minutes), blocked)
    if (offered, blocked) == (reading.available, reading.unavailable):
        return reading
    sides: dict[Role, Sequence[Window]] = {"available": offered, "unavailable": blocked}
    unchanged = {("available", w) for w in reading.available} | {("unavailable", w) for w in reading.unavailable}
    evidence = [e for e in reading.evidence if e.role not in sides or e.source == "earlier"]
    for role, windows in sides.items():
        for window in windows:
            words = reading.evidence_for(window, role) if (role, window) in unchanged else ()
            evidence += words or [Evidence(stretch(window, zone_named(zone)), role, (window,))]
    acts = with_times(reading.acts, offered, blocked)
    return replace(reading, available=offered, unavailable=blocked, evidence=tuple(dict.fromkeys(evidence)), acts=acts)


def export(service: Service) -> Iterator[str]:
    """A line of labelled JSON, as `sherlock train` and `sherlock evaluate` read it, for each mail that is kept."""
    with service.read() as db:
        for read in readings.kept(db).values():
            yield json.dumps(_labelled(read.message, read.reading, read.labels)) + "\n"


def _span(time: Judged | Pick) -> Span:
    words = time.expression if isinstance(time, Judged) else time.reference
    label = _LABEL_OF[time.role, time.shade if time.role == "available" else "plain"]
    return Span(words.start, words.end, label, time.traits)


def _kinds(chosen: Labels) -> list[Kind]:
    """The chosen acts, and those that the marks come to. The minutes of a buffer are no meeting's length."""
    marked = {BY_MARK.get(span.label) for span in chosen.spans}
    marked -= {"length"} if {"buffer", "commute"}.intersection(chosen.kinds) else set()
    return [kind for kind in get_args(Kind) if kind in marked or kind in chosen.kinds]


def _labelled(message: Message, reading: Reading, chosen: Labels | None) -> dict[str, Any]:
    record = _written(message) | {"subject": message.subject} | ({"locale": message.locale} if message.locale else {})
    digest = hashlib.sha256(ascii((message.id, record)).encode()).hexdigest()
    if chosen:
        repeats = ["repeat"] if reading.rrule else []
        acts, marks = list(dict.fromkeys([*_kinds(chosen), *repeats])), [asdict(span) for span in chosen.spans]
        record |= {"state": state_of(message), "acts": acts, "marks": marks}
    return {
        "id": f"review-{digest[:16]}",
        **record,
        **({"earlier": [_written(earlier) for earlier in message.earlier]} if message.earlier else {}),
        "intent": reading.intent,
        "entities": [
            {"start": e.start, "end": e.end, "role": e.role} for e in reading.entities if e.role != "irrelevant"
        ],
        "available": [window.to_json() for window in reading.available],
        "unavailable": [window.to_json() for window in reading.unavailable],
    }


def _written(message: Message) -> dict[str, Any]:
    return {"sent": message.sent.isoformat(), "timezone": message.timezone, "text": message.text}
