"""Which open question a reply is about, and what it says to that."""

from dataclasses import replace
from datetime import datetime, time

from sherlock.reading.acts import LIKELY, Act, Acts, Kind
from sherlock.scheduling.letters.addressing import looks_ours
from sherlock.scheduling.meeting import Meeting, Person, Question
from sherlock.scheduling.received import Received
from sherlock.windows import Window, offers, union

HEDGE = 0.4  # A maybe that is this likely counts.
PLAIN_YES = 0.7

GOING_ON: tuple[Kind, ...] = ("request", "book", "move")
FINAL: tuple[Kind, ...] = ("cancel", "stop", "keep")
TIMED: tuple[Kind, ...] = (*GOING_ON, "accept", "second", "proxy", "times")
_ENDING: tuple[Kind, ...] = ("cancel", "stop", "decline")
_NO: tuple[Kind, ...] = ("reject", "keep")


def open_question(meeting: Meeting, writer: Person, in_reply_to: str) -> Question | None:
    """The question that a reply is about: that of the letter it answers, or else the latest.

    The organizer's yes to some other letter of the assistant's is about that letter.
    """
    direct = [question for question in writer.questions if in_reply_to and question.letter == in_reply_to]
    last = next(reversed(direct or writer.questions), None)
    if direct or not last or last.unclear or not last.letter or writer is not meeting.organizer:
        return last
    offer = any(in_reply_to in offer.letters for offer in meeting.rounds)
    return None if (writer.asked if offer else looks_ours(meeting.assistant, in_reply_to)) else last


def with_answer(meeting: Meeting, question: Question, acts: Acts, mail: Received) -> tuple[Acts, bool | None]:
    """A reply's acts together with those of the question that stand, and whether it is answered, refused or neither."""
    asked = Acts(act if act.quoted else replace(act, probability=1.0) for act in question.acts)
    kinds = {act.kind for act in asked}
    put = [window for act in asked if not act.quoted for window in act.available]
    named = [window for act in acts if act.probability >= HEDGE for window in act.available]
    overheard = question.private and not (mail.private or mail.addressed or mail.in_reply_to == question.letter)
    keeps = "keep" not in kinds and acts.chance("keep") >= LIKELY > acts.chance(*GOING_ON)
    if question.unclear and acts.chance(*(kind for kind in _ENDING if kind not in kinds)) >= LIKELY:
        return acts, True
    if keeps and question.guest and "move" in kinds and _just_moved(meeting) and acts.chance("reject") < LIKELY:
        return Acts([Act("keep", LIKELY)]), None  # It may mean the time that stands, or the one before.
    stands = meeting.settled and offers(named, meeting.settled.start, meeting.settled.end)
    if stands and question.guest and acts.chance("reject") >= LIKELY > acts.chance(*GOING_ON):
        return acts.but("reject", "keep", "times"), False  # "No, it has to be Monday", which is booked.
    other_times = any(window not in put for window in named)
    only_limits = question.unclear and not put and any(act.unavailable for act in acts.of("times", "reject"))
    if (other_times or (only_limits and not any(act.unavailable for act in asked))) and not keeps:
        if overheard or not (question.unclear or asked.of(*TIMED)):
            return acts, None
        return _with_other_times(meeting, question, asked, acts, put, named), True
    yeses = kinds.intersection((*FINAL, *GOING_ON))
    if not overheard:
        yeses.add("accept")
    if asked.of(*TIMED, "people") and not (overheard and asked.of(*TIMED)):
        yeses.add("book")
    sending: tuple[Kind, ...] = ("book", "request", "nudge") if "approval" in kinds and not overheard else ()
    yeses.update(sending)
    if named and not overheard:  # To give the very times that were put is a yes, and so is the same kind of change.
        yeses.add("times")
    echoed = question.guest and acts.chance(*kinds.intersection(("repeat", "length", "place"))) >= LIKELY
    agrees = acts.chance(*yeses) >= (LIKELY if named else PLAIN_YES) or (echoed and not overheard)
    hedged = acts.chance("tentative", *(kind for kind in _NO if kind not in kinds)) >= HEDGE
    if agrees and not hedged:
        news = acts.but("accept", "tentative", *sending, *(("book",) if asked.of(*TIMED) else ()))
        if named and put:  # The yes is to only some of the times put.
            chosen = union(named)
            asked = Acts(replace(act, available=chosen) if act.available and not act.quoted else act for act in asked)
        news = Acts(replace(act, probability=1.0) if echoed and act.kind in kinds else act for act in news)
        return Acts([*asked, *(act for act in news if act.kind not in kinds or act.number or act.value)]), True
    if keeps or (not overheard and acts.chance("reject") >= LIKELY):
        return acts.but("reject", "keep", "times", *kinds.intersection(FINAL)), False
    return acts, None


def _with_other_times(
    meeting: Meeting, question: Question, asked: Acts, acts: Acts, put: list[Window], named: list[Window]
) -> Acts:
    """The `named` times take the place of those that were `put`. Of an unclear request, the rest stands."""
    rest = asked.but(*FINAL) if question.unclear else asked.of("move", "once", "accept")
    rest = Acts(act if act.quoted else replace(act, available=(), unavailable=()) for act in rest)
    if question.unclear and len(put) == len(named) == 1 and put[0].exact and _is_a_day(named[0]):
        start = datetime.combine(named[0].start.date(), put[0].start.time(), named[0].end.tzinfo)
        same_hour = (meeting.slot(start),)  # "Sorry, Thursday" corrects only the day.
        acts = Acts(replace(act, available=same_hour) if act.available else act for act in acts)
    inside = all(offers(put, window.start, window.end) for window in named)
    plain = not question.guest or inside or acts.chance("move", "book") >= LIKELY
    return Acts([*rest, *acts, *[Act("suggest")] * (not plain)])


def _is_a_day(window: Window) -> bool:
    return window.start.time() == window.end.time() == time() and (window.end.date() - window.start.date()).days == 1


def _just_moved(meeting: Meeting) -> bool:
    before = meeting.before
    return bool(before and before.slot and meeting.settled and before.slot.start != meeting.settled.start)
