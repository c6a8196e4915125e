"""From a judged message to its Reading."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sherlock.message import Message
from sherlock.reading import confidence, history, standing
from sherlock.reading.acts import AGREEING, LIKELY, Act
from sherlock.reading.compose import compose
from sherlock.reading.confidence import Calibration
from sherlock.reading.interpret import acts_of
from sherlock.reading.judgement import Judged, Judgement, Label, Pick
from sherlock.reading.naming import naming_of
from sherlock.reading.result import Doubt, Reading
from sherlock.reading.rivals import rivals
from sherlock.reading.times import Times

MEAL_MINUTES = {"lunch": 60, "dinner": 90}

_NAMING: tuple[Label, ...] = ("who", "about")
_PRONOUNS = ("then", "that", "it", "they")  # They stand for what was put, as a bare yes or no does.
_LOST = Doubt("which", "It answers a letter of which there is no record.")

Judge = Callable[[Message], Judgement]
Fill = Callable[[Times], Times]


def assemble(
    message: Message,
    judgement: Judgement,
    judge: Judge,
    read: history.Read,
    calibration: Calibration,
    fill: Fill | None = None,
) -> Reading:
    """`judge` is for an earlier message that this one leans on, and `read` for those that an organizer quotes.

    `fill` may fill in what composition left open.
    """
    message, judgement = _afresh(message, judgement), standing.for_this_meeting(standing.completed(judgement), message)
    account = history.account(message, read)
    judgement = _by_its_quotes(message, judgement, account)
    if message.conversation and account.acts:
        message = replace(message, conversation=history.informed(message.conversation, account.acts))
    times = _composed(message, judgement, judge)
    others = rivals(judgement, times, lambda other: _composed(message, other, judge)) if message.arranges else ()
    times = fill(times) if fill else times
    if _picks_blindly(message, judgement):
        times = replace(times, available=(), unavailable=(), evidence=(), doubts=(_LOST,))
    chance = calibration.confidence(confidence.features(message, judgement, times))
    doubts = _doubts(message, judgement, times) or (() if times.available else account.doubts)
    chance, doubts = (min(chance, 0.5), doubts) if doubts else (chance, calibration.doubts(message, judgement, chance))
    own = standing.detailed(acts_of(message, judgement, times), message, judgement)
    acts = (*own, *history.standing(account.acts, times.unavailable))
    return Reading(
        id=message.id,
        intent=judgement.intent,
        duration_minutes=times.minutes or times.exact_minutes,
        confidence=chance,
        needs_review=bool(doubts),
        entities=times.entities,
        available=times.available,
        unavailable=times.unavailable,
        doubts=doubts,
        rrule=times.rrule,
        previous=times.previous,
        evidence=(*times.evidence, *(replace(e, source="earlier") for quote in account.quotes for e in quote.evidence)),
        assumed=times.assumed,
        sender_zone=times.sender_zone,
        meal=times.meal,
        acts=(*acts, *_meal_length(message, times, acts)),
        certainty=min(
            [confidence.certainty(message, judgement, times), *(quote.certainty for quote in account.quotes)]
        ),
        naming=naming_of(*([message.text[m.start : m.end] for m in judgement.marked(label)] for label in _NAMING)),
        rivals=(*others, *(rival for quote in account.quotes for rival in quote.rivals)),
    )


def _composed(message: Message, judgement: Judgement, judge: Judge) -> Times:
    """The times. What is only doubtfully ruled out is left out of an offer, but is no reason to ask the writer."""
    judgement = replace(judgement, marks=tuple(mark for mark in judgement.marks if mark.label != "time"))
    times = compose(message, judgement, judge)
    if not (times.doubts and message.arranges and any(map(_doubtfully_out, judgement.times))):
        return times
    expressions = tuple(replace(j, role="irrelevant") if _doubtfully_out(j) else j for j in judgement.expressions)
    picks = tuple(pick for pick in judgement.picks if not _doubtfully_out(pick))
    surer = compose(message, replace(judgement, expressions=expressions, picks=picks), judge)
    return times if surer.doubts else surer


def _doubtfully_out(time: Judged | Pick) -> bool:
    return time.role == "unavailable" and time.certainty < LIKELY


def _afresh(message: Message, judgement: Judgement) -> Message:
    """A request under a new subject leans on none of the old meeting's times."""
    old = message.conversation
    if not (old and old.renamed and judgement.does("request", "book")) or judgement.does("move", "keep"):
        return message
    if old.phase != "booked" and not judgement.does("request"):
        return message
    return replace(message, conversation=replace(old, phase="new", options=(), floated=(), frame=(), booked=None))


def _by_its_quotes(message: Message, judgement: Judgement, account: history.Account) -> Judgement:
    """A forward with no words of its own asks for a meeting if the mail in it is about finding a time for one."""
    opening = message.conversation and message.conversation.phase == "new"
    if not (opening and account.quotes) or message.text.strip() or judgement.final:
        return judgement
    last = next((quote.intent for quote in account.quotes[::-1] if quote.intent != "none"), "none")
    if last not in ("propose", "fix"):
        return replace(judgement, acts={}, intent="none")
    return replace(judgement, acts={"request": LIKELY}, intent="propose")


def _picks_blindly(message: Message, judgement: Judgement) -> bool:
    """Whether a mail answers options of which no record is left, as after a backup was restored."""
    lost = message.conversation and message.conversation.lost and message.conversation.phase != "booked"
    return bool(lost) and (judgement.does(*AGREEING) or bool(judgement.picks))


def _doubts(message: Message, judgement: Judgement, times: Times) -> tuple[Doubt, ...]:
    """What only the writer can settle. In a conversation, words that can't be read matter only if no others can."""
    conversation = message.conversation
    unread = tuple(
        Doubt("unread", f"“{message.text[mark.start : mark.end]}” seems to be a time, but could not be read.")
        for mark in judgement.marked("time")[:3]
        if judgement.intent != "none" and message.text[mark.start : mark.end].lower() not in _PRONOUNS
    )
    if not conversation:
        return (*times.doubts, *unread)
    choosing = (conversation.writer, conversation.phase) == ("guest", "offered")
    doubts = tuple(doubt for doubt in times.doubts if doubt.kind != "unsure" and (choosing or doubt.kind != "which"))
    told = times.available or (times.unavailable and conversation.phase != "new")
    return doubts if doubts or told else unread


def _meal_length(message: Message, times: Times, acts: Sequence[Act]) -> list[Act]:
    opening = message.conversation and message.conversation.phase == "new"
    if opening and times.meal in MEAL_MINUTES and not any(act.kind == "length" for act in acts):
        return [Act("length", LIKELY, times.meal, number=MEAL_MINUTES[times.meal])]
    return []
