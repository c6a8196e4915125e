"""Who may do what at each stage of a meeting, and how sure the reader must be: one table, by the cost of a mistake."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Literal, NamedTuple

from sherlock.conversation import Participant, Writer
from sherlock.reading.acts import AGREEING, LIKELY, Act, Acts, Kind
from sherlock.reading.proposals import addressee
from sherlock.scheduling.answers import FINAL, GOING_ON, HEDGE, PLAIN_YES, TIMED, open_question, with_answer
from sherlock.scheduling.meeting import Meeting, Person, Phase, Question
from sherlock.scheduling.position import position_of
from sherlock.scheduling.received import Received

Stage = Literal["new", "open", "booked", "over"]
Verdict = Literal["act", "ask", "pass on"]
Effect = Kind | Literal["shorten", "drop", "reveal", "relay", "allow"]

NEVER = 2.0
WORTH_SHOWING = 0.2  # What a guest may want of a booking is shown to an organizer who didn't get the mail.
PLAINLY_MAYBE = 0.8  # A guest who may have said yes is asked, unless their maybe is this sure.
PLAINLY_ONCE = 0.6  # Below this, a mail that may be about one date of a series changes nothing unasked.


class Row(NamedTuple):
    """From `sure` up an act gets the `verdict`. From `doubtful` up, or beside one of its `hedges`, the `fallback`."""

    writer: Writer
    stages: tuple[Stage, ...]
    effects: tuple[Effect, ...]
    verdict: Verdict
    sure: float = LIKELY
    doubtful: float = NEVER
    hedges: tuple[Kind, ...] = ()
    fallback: Verdict | None = "ask"
    leads_to: Stage | None = None


_SAME_DAY = timedelta(hours=6)
_LIVE: tuple[Stage, ...] = ("open", "booked")
_ANY: tuple[Stage, ...] = ("new", "open", "booked", "over")
_UNSETTLED: tuple[Kind, ...] = ("tentative", "suggest")

TABLE = (
    # To offer times costs a second mail at worst, so the likeliest reading will do.
    Row("organizer", ("new",), ("request",), "act", 0.3, leads_to="open"),
    Row("organizer", ("new", "open"), ("times", "place", "repeat", "people", "zone"), "act", 0.4),
    Row("organizer", ("new", "open"), ("length",), "act"),
    Row("organizer", ("open",), ("request", "nudge", "reject", "also"), "act"),
    Row("organizer", ("open",), ("allow",), "act", 0.35, hedges=("tentative", "reject"), fallback=None),
    Row("organizer", ("open",), ("tentative",), "act", 0.7),
    Row("guest", ("new", "open"), ("times", "reject", "tentative", "also", "auto"), "act", HEDGE),
    # To book needs a plain yes or a plain order.
    Row("organizer", ("new",), ("book",), "act", 0.6, hedges=("tentative",), fallback=None, leads_to="booked"),
    Row("organizer", ("open",), ("book",), "act", 0.75, 0.45, ("tentative",), leads_to="booked"),
    Row("organizer", ("open",), ("accept", "second", "proxy", "move"), "act", 0.6, NEVER, ("tentative",), None),
    Row("guest", ("open",), AGREEING, "act", 0.6, 0.35, ("tentative",), leads_to="booked"),
    # To move, cancel, shorten, drop someone or show private words costs trust, and needs a sure order.
    Row("organizer", ("booked",), ("move", "book"), "act", 0.7, 0.35, ("tentative",), leads_to="open"),
    Row("organizer", ("new", "open"), ("cancel",), "act", 0.85, 0.35, _UNSETTLED, leads_to="over"),
    Row("organizer", ("booked", "over"), ("cancel",), "act", 0.85, 0.3, _UNSETTLED, leads_to="over"),
    Row("organizer", ("new", "open"), ("drop",), "act", 0.7, 0.4, ("tentative",)),
    Row("organizer", ("booked",), ("shorten", "drop", "repeat"), "act", 0.8, 0.4, ("tentative",)),
    Row("organizer", _ANY, ("reveal",), "act", 0.85, 0.5),
    Row("organizer", (*_LIVE, "over"), ("relay",), "act", 1.0, LIKELY),
    Row("organizer", _LIVE, ("keep",), "act", 0.8, 0.5),
    Row("organizer", ("over",), ("keep", "book", "move", "request", "nudge"), "act", 0.7, 0.4, leads_to="open"),
    Row("organizer", ("new", *_LIVE), ("stop",), "act", 0.7, 0.45, leads_to="over"),
    Row("organizer", ("booked", "over"), ("length", "place", "people", "zone"), "act", 0.6),
    Row("organizer", _ANY, ("absent",), "act", 0.7),
    Row("organizer", ("booked", "over"), ("times", "reject"), "act", 0.35),
    Row("organizer", (*_LIVE, "over"), ("once", "suggest"), "act", 0.35),
    Row("organizer", _ANY, ("details",), "act"),
    # Guests speak for themselves. What is the organizer's to decide or to answer goes to the organizer.
    Row("guest", ("open",), ("decline",), "act", 0.7, 0.35, ("tentative",), "pass on"),
    Row("guest", ("booked",), ("decline", "move", "reject"), "act", 0.6, 0.35, fallback="pass on"),
    Row("guest", _LIVE, ("absent",), "act", 0.7),
    Row("guest", ("booked",), ("accept", "times", "once", "keep", "auto"), "act"),
    Row("guest", _LIVE, ("people", "zone", "details", "stop"), "act"),
    Row("guest", _LIVE, ("length", "shorten", "repeat", "drop", "cancel"), "pass on", 0.6),
    Row("guest", _LIVE, ("place", "reveal"), "pass on"),
    Row("guest", _ANY, ("question", "link"), "pass on", 0.4),
    Row("guest", ("booked", "over"), ("request",), "pass on"),
)

_ROWS = {(row.writer, stage, effect): row for row in TABLE for stage in row.stages for effect in row.effects}
_INSTEAD_OF_CANCELLING: tuple[Kind, ...] = (*GOING_ON, "keep", "length", "place", "stop")
_ALIKE: tuple[tuple[Kind, ...], ...] = (AGREEING, ("move", "book"))


@dataclass(frozen=True, slots=True)
class Decision:
    """What to carry out, to put to the writer, and to pass on to the organizer.

    `history` is what the organizer's quotes say. What is asked is `unclear` where the doubt is about words for a time.
    `closes` is the open question that the mail settles, and `refuses` says that the answer is no.
    """

    act: Acts
    ask: Acts = field(default_factory=Acts)
    pass_on: Acts = field(default_factory=Acts)
    history: Acts = field(default_factory=Acts)
    unclear: bool = False
    closes: Question | None = None
    refuses: bool = False


def stage_of(meeting: Meeting) -> Stage:
    """The stage that the table goes by. A booked meeting is open again while a new time is sought."""
    if meeting.phase in (Phase.CANCELLED, Phase.STOPPED):
        return "over"
    return "booked" if meeting.settled else "open" if meeting.organizer.statements else "new"


def asks_for_meeting(acts: Sequence[Act]) -> bool:
    """Whether a user's mail in a thread with no meeting starts one."""
    own = Acts(act for act in acts if not act.quoted)
    timed = Acts(
        act for act in own if act.available and not own.of("rule", "unrule", "agenda", "free", "travel", "move")
    )
    chance = max(own.chance("request") + own.chance("book"), timed.chance("accept", "times") - HEDGE)
    return chance >= _ROWS["organizer", "new", "request"].sure


def asks_for_another(meeting: Meeting, acts: Sequence[Act], mail: Received, *, renamed: bool) -> bool:
    """Whether the organizer's mail in this meeting's thread, perhaps under a new subject, asks for a new meeting."""
    own = Acts(act for act in acts if not act.quoted)
    if meeting.settled and not meeting.rrule and meeting.settled.end < mail.sent:
        return own.chance("request", "book") >= LIKELY
    wanted = own.chance("request", "book") if renamed and meeting.settled else own.chance("request")
    done = meeting.settled and meeting.phase is not Phase.CANCELLED
    return bool(done or renamed) and wanted >= LIKELY and wanted > own.chance("move", "keep")


def may_want_something(acts: Sequence[Act]) -> bool:
    """Whether a guest's mail about a booking may ask or wish for something, however faintly, and is no mere thanks."""
    own = Acts(act for act in acts if not act.quoted)
    return (
        own.chance("question", "move", "cancel", "decline", "reject") >= WORTH_SHOWING and own.chance("accept") < LIKELY
    )


def decide(meeting: Meeting, writer: Person, acts: Sequence[Act], mail: Received) -> Decision:
    """Sort a mail's acts by the table. An act with no row, or one that is too unlikely, is dropped."""
    who: Writer = "organizer" if writer is meeting.organizer else "guest"
    stage, said = stage_of(meeting), Acts(act for act in acts if not act.quoted)
    if said.chance("auto") >= LIKELY:  # Its absence counts, but not its opening hours, and it is never answered.
        return Decision(Acts([Act("auto", unavailable=tuple(window for act in said for window in act.unavailable))]))
    if writer.dropped:
        return Decision(Acts(), pass_on=Acts(act for act in said if act.probability >= LIKELY))
    said = Acts(addressed(meeting, act) if act.kind == "question" else act for act in said)
    question = open_question(meeting, writer, mail.in_reply_to)
    whole, answer = with_answer(meeting, question, said, mail) if question else (said, None)
    own = Acts(_in_place(stage, who, Acts(act for act in whole if not act.quoted)))
    found: dict[Verdict | None, list[Act]] = {"act": [], "ask": [], "pass on": [], None: []}
    for act in own:
        verdict = _verdict(meeting, _row(meeting, who, act, mail), act, own)
        found["ask" if verdict == "act" and not answer and _names_another_day(meeting, act) else verdict].append(act)
    if Acts(found["act"]).of("accept"):  # "Howard can do Wednesday" is a yes, and the doubt is only whose.
        found["act"] += (act for act in found["ask"] if act.kind == "proxy" and act.probability >= LIKELY)
    if Acts(found["act"]).of("reject") and position_of(writer, meeting.minutes).picks:  # Their other picks stand.
        found["ask"] = [act for act in found["ask"] if act.kind != "accept"]
    carried, ask = Acts(found["act"]), Acts(found["ask"])
    quoted = (act for act in (*whole, *acts) if act.quoted and who == "organizer")
    history = Acts(
        act for act in quoted if act.probability >= _ROWS[who, stage, "reveal"].sure or not _reveals(act, mail)
    )
    decision = Decision(
        carried,
        _one_doubt(ask, carried),
        Acts(found["pass on"]),
        history,
        closes=None if answer is None else question,
        refuses=answer is False,
    )
    return _with_doubts(meeting, writer, decision, mail) if mail.doubts else decision


def addressed(meeting: Meeting, question: Act) -> Act:
    """A `question` with its message only if that is for this meeting's guests. It is then unsure until it is shown."""
    guest = addressee(question.person, [Participant(guest.email, guest.name) for guest in meeting.guests])
    if not (question.value and (guest if question.person else meeting.guests)):
        return replace(question, person="", value="")
    return replace(question, probability=min(question.probability, LIKELY), person=guest.email if guest else "")


def _row(meeting: Meeting, who: Writer, act: Act, mail: Received) -> Row | None:
    """An invitation that is out has the same protection while a new time is sought."""
    stage, effect = stage_of(meeting), _effect(meeting, who, act, mail)
    if effect == "cancel" and meeting.phase is Phase.CANCELLED:
        return None
    guarded = stage == "open" and meeting.booked and effect in ("cancel", "drop", "shorten")
    return _ROWS.get((who, "booked" if guarded else stage, effect))


def _effect(meeting: Meeting, who: Writer, act: Act, mail: Received) -> Effect:
    if act.kind == "length" and (meeting.settled or meeting.booked) and (act.number or 0) < meeting.minutes:
        return "shorten"
    if act.kind == "people" and act.value == "drop":
        return "drop"
    if act.kind == "question" and act.value:
        return "relay"
    if act.kind == "accept" and not act.available and len(meeting.referred) > 1 and who == "organizer" and mail.private:
        return "allow"  # The organizer's bare yes only lets the guests choose among the times.
    return "reveal" if _reveals(act, mail) else act.kind


def _reveals(act: Act, mail: Received) -> bool:
    return act.kind == "place" and mail.private


def _verdict(meeting: Meeting, row: Row | None, act: Act, beside: Acts) -> Verdict | None:
    if row is None or act.probability < min(row.sure, row.doubtful):
        return None
    rival = beside.chance(*_INSTEAD_OF_CANCELLING) if act.kind == "cancel" else 0.0
    if rival > act.probability:
        return None
    if (hedge := beside.chance(*row.hedges)) >= HEDGE:
        plain_maybe = row.writer == "guest" and row.fallback == "ask" and hedge >= PLAINLY_MAYBE
        return None if plain_maybe else row.fallback
    once = beside.chance("once") if meeting.rrule and meeting.booked and row.writer == "organizer" else 0.0
    if act.kind in ("length", "place", "people") and once >= PLAINLY_ONCE:
        return None
    undated = act.kind == "cancel" and any(a.available for a in beside) and not any(a.previous for a in beside)
    vague = act.kind in ("cancel", "move", "book") and once > 0 and (once < PLAINLY_ONCE or undated)
    return row.verdict if act.probability >= row.sure and rival < LIKELY and not vague else row.fallback


def _names_another_day(meeting: Meeting, act: Act) -> bool:
    """Whether what is to be cancelled lies on some other day than this meeting, and so may be another event."""
    slot = meeting.settled
    if act.kind != "cancel" or not (slot and act.previous) or meeting.rrule:
        return False
    return not any(old.start - _SAME_DAY < slot.end and slot.start < old.end + _SAME_DAY for old in act.previous)


def _one_doubt(ask: Acts, carried: Acts) -> Acts:
    """What one question can name. A yes never chooses between ending a meeting and changing it."""
    if carried.of("cancel"):
        return Acts()
    for alike in _ALIKE:
        ask = ask.but(*alike) if carried.of(*alike) else ask
    if carried.chance("times") >= LIKELY and not carried.of("tentative"):  # A yes or an offer: the time suits them.
        ask = ask.but("accept")
    if any(act.available for act in carried.of("accept")):  # It is booked as soon as the others agree.
        ask = ask.but("book")
    if carried.of("stop"):
        ask = ask.of("cancel")
    elif carried.of(*GOING_ON, "keep"):
        ask = ask.but("cancel", "stop")
    likeliest = max(ask, key=lambda act: act.probability, default=None)
    ask = Acts([likeliest]) if likeliest and likeliest.kind in FINAL else ask.but(*FINAL)
    return Acts([*ask, *carried.of("once")]) if ask.of("cancel", "move", "book") else ask


def _with_doubts(meeting: Meeting, writer: Person, decision: Decision, mail: Received) -> Decision:
    """Where the words for a time are in doubt, all that rests on them waits for the writer's answer."""
    carried, stage = decision.act, stage_of(meeting)
    if stage == "new" and writer is meeting.organizer and carried.of("request"):
        return replace(decision, act=Acts(), ask=Acts([*carried, *decision.history]), unclear=True)
    if (carried.of("cancel", "stop", "decline") and not carried.of("once")) or decision.refuses:
        return decision
    offered = [window for act in carried for window in act.available]
    if stage == "open" and offered and all(w.end <= mail.sent for w in offered):
        if writer is not meeting.organizer:
            return decision  # A time that has passed brings new options.
        if carried.chance(*TIMED) < PLAIN_YES:
            return replace(decision, act=carried.but(*TIMED))
    only_copied = not meeting.principal(writer).asked and all(doubt.kind == "which" for doubt in mail.doubts)
    in_passing = stage in ("booked", "over") and not carried.of(*GOING_ON, "cancel", "reject")
    if not any(act.unavailable for act in carried) and (only_copied or in_passing):  # "Great, see you Tuesday."
        return replace(decision, act=carried.but(*TIMED))
    if carried.of("cancel"):
        return replace(decision, act=Acts(), ask=carried.of("cancel", "once"))
    if carried.of(*TIMED) or any(act.unavailable for act in carried):
        now = carried.of("people", "details") if writer is not meeting.organizer else Acts()
        waiting = (act for act in (*carried, *decision.ask.of(*AGREEING)) if act not in now)
        return replace(decision, act=now, ask=Acts(waiting), unclear=True)
    return decision


def _in_place(stage: Stage, who: Writer, acts: Acts) -> Iterator[Act]:
    """The acts, with what an unsure one still amounts to. What was ruled out counts, however doubtfully."""
    either = 1 - (1 - acts.chance("move")) * (1 - acts.chance("book"))  # After a booking, they come to the same.
    alike = acts.of("move", "book") if stage in ("booked", "over") and acts.chance("move", "book") >= LIKELY else ()
    yield from (replace(act, probability=either) if act in alike else act for act in acts.but("auto"))
    if stage in ("new", "open"):
        yield from (Act("times", HEDGE, a.words, a.person, unavailable=a.unavailable) for a in acts if a.unavailable)
    if (stage, who) == ("new", "organizer") and asks_for_meeting(acts):
        yield Act("request", available=tuple(window for act in acts for window in act.available))
