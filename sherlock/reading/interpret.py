"""Puts a message's acts together from the model's judgement and the times that composition made of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import get_args

from sherlock.conversation import Participant
from sherlock.message import Message
from sherlock.reading import names
from sherlock.reading.acts import AGREEING, LIKELY, Act, Acts, Change, Kind
from sherlock.reading.enquiries import asked_about
from sherlock.reading.judgement import Judgement, Label, Mark
from sherlock.reading.proposals import with_proposals
from sherlock.reading.times import Times
from sherlock.windows import Windows, intersect, subtract, union

POSSIBLE = 0.2  # An act that is less likely than this is left out.
LONGEST_PLACE = 600
MOST_FROM_FORWARD = 4

_OFFERING: tuple[Kind, ...] = (*AGREEING, "request", "book", "move", "times", "agenda", "free", "travel")
_REFUSING: tuple[Kind, ...] = ("times", "reject", "auto", "block", "unrule")
_DETAILED: tuple[Kind, ...] = ("length", "place", "people", "zone", "repeat")
_BY_NAME: tuple[Kind, ...] = ("move", "cancel", "nudge", "keep", "absent", "details", "every", "block", "unrule")


def acts_of(message: Message, judgement: Judgement, times: Times) -> tuple[Act, ...]:
    """The acts, the likeliest first."""
    others = message.conversation.others if message.conversation else ()
    chances = {kind: chance for kind, chance in judgement.acts.items() if chance >= POSSIBLE and kind not in _DETAILED}
    offered, refused = (chances.keys() & kinds for kinds in (_OFFERING, _REFUSING))
    if (times.available and not offered) or (times.unavailable and not refused):
        chances.setdefault("times", POSSIBLE)
    acts = [
        *(_timed(Act(kind, chance), judgement, times) for kind, chance in chances.items()),
        *_terms(message, judgement, times),
        *_zones(message, judgement, times, others),
        *_people(message, judgement, others),
    ]
    whole = with_proposals(Acts(found for act in acts for found in _about(act, message, judgement, others)), message)
    worded = (act if act.words else replace(act, words=_words(message, judgement, act.kind)) for act in whole)
    return tuple(sorted(worded, key=lambda act: -act.probability))


def with_times(acts: Sequence[Act], available: Windows, unavailable: Windows) -> tuple[Act, ...]:
    """The acts with these times in place of their own."""
    own = [act for act in acts if not act.quoted]
    kinds = {act.kind for act in own}
    if (available and kinds.isdisjoint(_OFFERING)) or (unavailable and kinds.isdisjoint(_REFUSING)):
        own.append(Act("times"))
    timed = (
        replace(
            act,
            available=available if act.kind in (*_OFFERING, "tentative") else (),
            unavailable=unavailable if act.kind in _REFUSING else (),
        )
        for act in own
    )
    return (*timed, *(act for act in acts if act.quoted))


def _timed(act: Act, judgement: Judgement, times: Times) -> Act:
    """The act with the times that it speaks of. A yes is no surer than the time that it is a yes to."""
    if act.kind == "tentative":
        return replace(act, available=times.available)
    if act.kind in _OFFERING:
        firm = subtract(times.available, times.tentative) if times.tentative else times.available
        doubted = judgement.acts.get("tentative", 0.0) >= POSSIBLE
        act = replace(act, available=firm if firm or doubted else times.available)
    if act.kind in AGREEING and act.available:
        taken = [item.certainty for item in judgement.times if item.role == "available"]
        chance = act.probability + sum(judgement.acts.get(kind, 0.0) for kind in AGREEING if kind != act.kind)
        chance += judgement.acts.get("book", 0.0) * (act.kind == "accept")  # Whoever books a time can make it.
        likeliest = act.probability >= max(judgement.acts.get(kind, 0.0) for kind in AGREEING)
        act = replace(act, probability=min(chance if likeliest else act.probability, max(taken, default=1.0), 1.0))
    if act.kind in _REFUSING:
        act = replace(act, unavailable=times.unavailable)
    previous = times.previous
    if judgement.acts.get("once", 0.0) >= POSSIBLE and not any(item.role == "previous" for item in judgement.times):
        previous = times.unavailable  # Only the dates that are named, as in "skip Monday", and not a series' first.
    return replace(act, previous=previous) if act.kind in ("move", "cancel", "once", "every") else act


def _terms(message: Message, judgement: Judgement, times: Times) -> Iterator[Act]:
    """The length, place and rhythm. Each rests on the model's view of the mail and of its words alike."""
    text, chance = message.text, judgement.acts.get
    lengths = [j for j in judgement.expressions if j.role == "duration"]
    if times.minutes and not judgement.does("buffer", "commute"):
        found = [(j.certainty, j.expression.text) for j in lengths]
        sure, words = [*found, *((m.probability, text[m.start : m.end]) for m in judgement.marked("length")), (1, "")][
            0
        ]
        asked = chance("length", 0.0) if words else max(chance("length", 0.0), chance("move", 0.0))
        yield Act("length", fmean([asked, sure]), words, number=times.minutes)
    elif times.exact_minutes and not (message.conversation and message.conversation.writer == "guest"):
        yield Act("length", max(chance(kind, 0.0) for kind in ("book", "move", "length")), number=times.exact_minutes)
    if places := judgement.marked("place"):
        sure = fmean([chance("place", 0.0), max(mark.probability for mark in places)])
        yield Act("place", sure, place := _place(text, places), value=place)
    if times.rrule:
        yield Act("repeat", max(chance("repeat", 0.0), LIKELY), value=times.rrule)


def _place(text: str, marks: Sequence[Mark]) -> str:
    """The marked words, with what lies between those that stand close: "our office, 41 Wooster Street"."""
    runs = [[marks[0].start, marks[0].end]]
    for mark in marks[1:]:
        if mark.start - runs[-1][1] <= len(" at the "):
            runs[-1][1] = mark.end
        else:
            runs.append([mark.start, mark.end])
    parts = dict.fromkeys(" ".join(text[start:end].split()) for start, end in runs[:3])
    return ", ".join(part + ")" * (part.count("(") > part.count(")")) for part in parts)[:LONGEST_PLACE]


def _zones(message: Message, judgement: Judgement, times: Times, others: Sequence[Participant]) -> Iterator[Act]:
    chance = max(judgement.acts.get("zone", 0.0), LIKELY)
    if times.sender_zone:
        yield Act("zone", chance, unavailable=_away_there(message, judgement, times), value=times.sender_zone)
    placed: set[Participant] = set()
    for mark, zone in times.their_zones:
        whose = names.last_named(message.text[: mark.end], others)
        for person in [whose] if whose else [other for other in others if not other.timezone]:
            if person not in placed:
                placed.add(person)
                yield Act("zone", chance, message.text[mark.start : mark.end], person.email, value=zone)


def _away_there(message: Message, judgement: Judgement, times: Times) -> Windows:
    """What a guest rules out in the words that give their zone: "I'm in Tokyo until Wednesday"."""
    if not (message.conversation and message.conversation.writer == "guest"):
        return ()
    words = _words(message, judgement, "zone")
    away = union(*(e.windows for e in times.evidence if e.role == "unavailable" and e.text in words))
    return intersect(away, times.unavailable)


def _people(message: Message, judgement: Judgement, others: Sequence[Participant]) -> Iterator[Act]:
    """Changes of people. A private request that names nobody is about those in its text or in its forward."""
    text, chance, conversation = message.text, judgement.acts.get("people", 0.0), message.conversation
    opening = conversation and conversation.phase == "new" and conversation.alone and judgement.does("request", "book")
    labels: tuple[Label, ...] = (*get_args(Change), "who") if opening else get_args(Change)
    found = [
        Act(
            "people",
            fmean([1.0 if mark.label == "who" else chance, mark.probability]),
            text[mark.start : mark.end],
            person,
            value=change,
        )
        for mark in judgement.marked(*labels)
        for person, change in [(names.person_of(text, mark, others), "add" if mark.label == "who" else mark.label)]
    ]
    own = [Participant(message.author)]  # A signature's name is nobody to invite.
    found = [act for act in found if "@" in act.person or act.value != "add" or not names.named(act.person, own)]
    known = {other.email: other.name for other in others}
    for act in found:
        if act.person:
            yield replace(act, words=known.get(act.person) or act.words)
        elif act.value == "drop":
            yield replace(act, kind="absent", value="")
        elif act.value == "optional":
            yield act
    if opening and not any("@" in act.person and act.probability >= LIKELY for act in found):
        typed = [Participant(address[0].lower()) for address in names.addresses(text)]
        forwarded = others if len(others) <= MOST_FROM_FORWARD else others[:1]
        for person in typed or (() if found else forwarded):
            yield Act("people", 1.0, person.name or person.email, person.email, value="add")


def _about(act: Act, message: Message, judgement: Judgement, others: Sequence[Participant]) -> list[Act]:
    """The act once for each person whom it is about, and with the topic or the options that it names."""
    text = message.text
    if act.kind in ("question", "details"):
        act = replace(act, previous=asked_about(message, judgement, act.kind))
    if act.kind == "proxy" or (act.kind == "times" and not judgement.does(*AGREEING)):
        marks = judgement.marked("for")
    elif act.kind in _BY_NAME:
        marks, topics = judgement.marked("who"), judgement.marked("about")
        act = replace(act, value=" ".join(text[mark.start : mark.end] for mark in topics))
    else:
        return [act]
    people = dict.fromkeys(names.person_of(text, mark, others) for mark in marks)
    return [replace(act, person=person) for person in people] or [act]


def _words(message: Message, judgement: Judgement, kind: Kind) -> str:
    start, end = judgement.cues.get(kind, (0, len(message.text)))
    return " ".join(message.text[start:end].split(maxsplit=40)[:40])
