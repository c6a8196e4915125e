"""Fills in, from what a language model states, what composition could not make of a mail's words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from sherlock.errors import InputError
from sherlock.message import zone_named
from sherlock.reading.acts import Kind
from sherlock.reading.compose.lengths import LONGEST_MEETING, LONGEST_SLOT
from sherlock.reading.compose.resolving.overlaps import beside_starts
from sherlock.reading.judgement import Judgement, Mark
from sherlock.reading.labelled import SpanLabel
from sherlock.reading.result import Doubt, Evidence, Role
from sherlock.reading.second.agreement import agreed
from sherlock.reading.second.labels import Labelled
from sherlock.reading.second.stated import Stated
from sherlock.reading.times import Times
from sherlock.windows import Windows, intersect, lasting, stretches, subtract, union

# The model can't state what recurs, and one more day ruled out would here be blocked or cancelled.
_UNCHECKED: tuple[Kind, ...] = ("rule", "unrule", "block", "once")
_RULES = {
    "daily": "FREQ=DAILY",
    "weekly": "FREQ=WEEKLY",
    "fortnightly": "FREQ=WEEKLY;INTERVAL=2",
    "monthly": "FREQ=MONTHLY",
}


def filled(labels: Labelled, judgement: Judgement, stated: Sequence[Stated], times: Times) -> Times:
    """Composition's times with the words that it couldn't place, and then only as far as the model agrees."""
    composed, times, books = times, _with_terms(times, labels), bool(labels.message.conversation)
    new_zone = (times.sender_zone, times.their_zones) != (composed.sender_zone, composed.their_zones)
    unplaced = [one for one in stated if not labels.english or _is_unplaced(one, times.doubts, new_zone=new_zone)]
    if unplaced:
        settled = [one if one in unplaced else _by_grammar(one, times, unplaced) for one in stated]
        times = _with_windows(times, settled, judgement, books)
    timeless = not any(span.label in ("available", "unavailable", "tentative", "fallback") for span in labels.spans)
    if not labels.english and timeless:
        return replace(times, doubts=tuple(doubt for doubt in times.doubts if doubt.kind != "language"))
    times = replace(times, doubts=tuple(d for d in times.doubts if not any(_settles(one, d) for one in unplaced)))
    if not stated or times.rrule or judgement.does(*_UNCHECKED):
        return times
    return agreed(times, _with_windows(times, stated, judgement, books))


def _is_unplaced(one: Stated, doubts: Sequence[Doubt], *, new_zone: bool) -> bool:
    """Whether the grammar knows less than half of the words, as of "Tuesday of Holy Week", or they are in doubt.

    With a `new_zone`, which only the model could name, so are the times that are told on another clock.
    """
    if new_zone and "abroad" in one.span.traits:
        return True
    return 2 * sum(map(len, set(one.known))) < len(one.words) or any(_quotes(doubt, one) for doubt in doubts)


def _quotes(doubt: Doubt, one: Stated) -> bool:
    quoted = doubt.text.partition("“")[2].partition("”")[0]
    return bool(quoted) and any(words in quoted for words in (one.words, *one.known))


def _settles(one: Stated, doubt: Doubt) -> bool:
    return doubt.kind == "language" or (doubt.kind == "which" and one.role == "available") or _quotes(doubt, one)


def _by_grammar(one: Stated, times: Times, unplaced: Sequence[Stated]) -> Stated:
    """Words that the grammar placed stay there. The words that it couldn't place may narrow them, or be their frame."""
    theirs = (e for e in times.evidence if e.role == one.role and any(words in e.text for words in one.known))
    placed = union(*(evidence.windows for evidence in theirs))
    frames = stretches(window for other in unplaced for window in other.windows)
    framed = () if subtract(one.windows, frames) else one.windows
    narrowed = intersect(placed, one.windows) if framed or intersect(placed, frames) else ()
    return replace(one, windows=narrowed or framed or placed or one.windows)


def _with_windows(times: Times, stated: Sequence[Stated], judgement: Judgement, books: bool) -> Times:
    """A role for which no words are marked keeps what composition implied, such as the options of a bare no."""
    roles = {one.role for one in stated}

    def windows(role: Role, implied: Windows) -> Windows:
        return union(*(one.windows for one in stated if one.role == role)) if role in roles else implied

    offered, minutes = windows("available", times.available), None
    if "available" in roles and (minutes := _set_length(offered, times, judgement)) and books:
        offered = (replace(offered[0], exact=True),)
    offered = lasting(offered, times.minutes) if times.minutes else offered
    starts = tuple(window for window in offered if window.exact)
    refused = beside_starts(windows("unavailable", subtract(times.unavailable, starts)), starts)
    available = subtract(offered, refused)
    firm = (one.windows for one in stated if one.role == "available" and one.span.label != "tentative")
    evidence = (Evidence(one.words, one.role, one.windows) for one in stated if one.windows)
    return replace(
        times,
        available=available,
        unavailable=refused,
        previous=windows("previous", times.previous),
        tentative=subtract(available, union(*firm)) if "available" in roles else times.tentative,
        exact_minutes=minutes,
        evidence=(*(e for e in times.evidence if e.role not in roles), *evidence),
        assumed=(),
    )


def _set_length(offered: Windows, times: Times, judgement: Judgement) -> int | None:
    """The minutes of a time that is set as one short range, which is then the meeting itself."""
    if len(offered) != 1 or offered[0].exact or not judgement.does("book", "move") or judgement.does("suggest"):
        return None
    minutes = (offered[0].end - offered[0].start) // timedelta(minutes=1)
    return minutes if minutes <= LONGEST_SLOT and times.minutes in (None, minutes) else None


def _with_terms(times: Times, labels: Labelled) -> Times:
    """The length, rhythm and zones. In English mail the model's count only where composition has none."""

    def value(label: SpanLabel) -> str:
        return next((labels.values[span] for span in labels.spans if span.label == label), "")

    minutes = int(length) if (length := value("length")).isdecimal() and len(length) < 5 else 0
    marked = (span for span in labels.spans if span.label == "their_zone")
    theirs = ((Mark(span.start, span.end, "their_zone"), _zone(labels.values[span])) for span in marked)
    said: dict[str, Any] = {
        "minutes": minutes if minutes <= LONGEST_MEETING else 0,
        "rrule": "repeat" in labels.acts and _RULES.get(value("rhythm")),
        "sender_zone": _zone(value("zone")),
        "their_zones": tuple((mark, zone) for mark, zone in theirs if zone),
    }
    return replace(times, **{k: v for k, v in said.items() if v and not (labels.english and getattr(times, k))})


def _zone(name: str) -> str | None:
    with suppress(InputError):
        return zone_named(name).key if name else None
    return None
