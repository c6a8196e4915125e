"""Answers to a user who names meetings, asks how they stand, or asks for help."""

from collections.abc import Sequence
from datetime import datetime

from sherlock.reading.acts import LIKELY, Acts
from sherlock.reading.naming import Naming
from sherlock.scheduling.desk.exchange import Order
from sherlock.scheduling.desk.orders import Meetings, deed_of, slot_of
from sherlock.scheduling.letters import phrases, status
from sherlock.scheduling.meeting import Meeting, Phase
from sherlock.windows import Window, union

MOST_LISTED = 30

UNCHANGED = "Understood. I've changed nothing."
CANNOT = f"{status.CANNOT} {status.CAN_DO} For all else that I can do, write “help”."
NOTHING_TO_DO = "I found nothing to do that to, so I've changed nothing."
UNSURE = "I'd like to be sure that I have the right meeting."
ONLY_MINE = "I can only change meetings that I arranged for you."
_VERBS = {"cancel": "cancel", "move": "move", "nudge": "chase", "keep": "put back"}
_EXAMPLES = (
    "What's on tomorrow? When am I free next week? Who are you waiting for?",
    "Block Friday afternoon.",
    "No meetings before 10. Leave 15 minutes between meetings. At most 4 meetings a day.",
    "I'm working from London next week.",
    "Move my call with Sam to Thursday at 3. Cancel everything on Tuesday.",
    "Show me your first letter to a guest before it goes.",
    "What are my rules?",
)


def how_to(address: str) -> list[str]:
    """What can be said to the assistant."""
    return [
        f"{status.CAN_DO} To have one arranged, cc {address} on your mail to the guests, and say what you need: "
        "“find us 30 minutes next week”. I'll offer them times, and send the invitation.",
        "You can also write to me alone, in your own words:",
        phrases.bullets(_EXAMPLES),
        "I always say what I've changed, and “undo” takes it back.",
    ]


def unclear(sought: Sequence[Meeting], now: datetime) -> list[str]:
    """The answer to a mail that can't be made out: what is under way, and what can be said."""
    return [
        "I wasn't sure what you'd like me to do, so I've changed nothing.",
        *(overview(sought, now) if sought else []),
        "For a new meeting, cc me on your mail to the guests, or give me their addresses. Or tell me such things as:",
        phrases.bullets(_EXAMPLES),
    ]


def overview(meetings: Sequence[Meeting], now: datetime) -> list[str]:
    """What is open and who is waited for, and then what is booked."""
    sought = [meeting for meeting in meetings if meeting.negotiating]
    booked = [meeting for meeting in meetings if not meeting.negotiating]
    lines = [f"{_named(meeting)}: {_waiting(meeting)}" for meeting in sought]
    paragraphs = (
        ["Here is what I'm arranging:", _few(lines)] if sought else ["Nothing is open, and I'm not waiting for anyone."]
    )
    return [*paragraphs, *(["Booked and still to come:", _few([line(m, now) for m in booked])] if booked else [])]


def details(meeting: Meeting) -> list[str]:
    """How one meeting stands, with the times that are on offer."""
    zone, offered = meeting.zone(meeting.organizer), meeting.phase is Phase.PROPOSED and meeting.rounds
    times = phrases.bullets(phrases.when(start, zone) for start in meeting.rounds[-1].starts) if offered else ""
    return [status.facts(meeting, meeting.organizer), *(["I've offered:", times] if times else [])]


def line(meeting: Meeting, now: datetime, order: Order | None = None) -> str:
    """A meeting with its people and its time, which is that of the `order` if there is one."""
    slot = (order and order.slot) or slot_of(meeting, now)
    when = phrases.when(slot.start, meeting.zone(meeting.organizer)) if slot else "no time yet"
    once = order and Acts(order.acts).chance("once") >= LIKELY
    series = (
        " (only this date of the series)" if once else " and the rest of the series" if order else ", and repeating"
    )
    return f"{_named(meeting)}: {when}{series if meeting.rrule and slot else ''}"


def none_found(naming: Naming, when: str, others: Sequence[Meeting], now: datetime, *, changing: bool) -> list[str]:
    """No meeting fits what the user named."""
    whom = naming.people and f" with {phrases.listing(naming.people)}"
    what = f"{whom or ''}{naming.topic and f' about “{naming.topic}”'}{when and f' for {when}'}"
    lead = f"I have no meeting on record{what}" + (f", so I've changed nothing. {ONLY_MINE}" if changing else ".")
    return [lead, *(["These are the ones that I have:", _few([line(m, now) for m in others])] if others else [])]


def too_many(count: int) -> list[str]:
    """More meetings fit than a letter lists."""
    return [
        f"That fits {count} meetings, and I take up to {MOST_LISTED} at a time, so I've changed nothing. "
        "Could you narrow it down by person, topic or day?"
    ]


def question(asked: str, orders: Sequence[Order], meetings: Meetings, now: datetime) -> list[str]:
    """Which of these is meant, or whether to go ahead with them."""
    lines = phrases.bullets(line(meetings[order.meeting_id], now, order) for order in orders)
    if asked == "which":
        kind = deed_of(Acts(orders[0].acts)).kind
        ask = f"Which one shall I {_VERBS[kind]}?" if kind in _VERBS else "Which one do you mean?"
        return [
            f"More than one meeting fits. {ask}",
            lines,
            "Tell me the day, the topic or the person. Until then, nothing changes.",
        ]
    these = "this meeting" if len(orders) == 1 else f"these {len(orders)} meetings"
    return [f"Shall I {_deed(orders, meetings, these)}?", lines, "Unless you say yes, nothing changes."]


def done(orders: Sequence[Order], meetings: Meetings, now: datetime) -> list[str]:
    """An order for several meetings has been carried out."""
    kind, these = deed_of(Acts(orders[0].acts)).kind, "this" if len(orders) == 1 else "these"
    lead = {
        "cancel": f"Done. I've cancelled {these}, and am telling the guests:",
        "move": f"I'm moving {these}, and will write to the guests:",
        "nudge": f"I'm writing again to the guests of {these}:",
        "keep": f"I'm putting {these} back:",
    }.get(kind, f"Done. I've changed {these}:")
    lines = phrases.bullets(line(meetings[order.meeting_id], now, order) for order in orders)
    return [lead, lines, *["To take that back, reply “undo”."] * (kind in ("cancel", "move"))]


def moved_on(meeting: Meeting) -> str:
    """A meeting is no longer as it was when the user was asked."""
    stands = status.standing(meeting, meeting.organizer)
    return f"I've left {phrases.title(meeting)} alone, as it has changed since I asked. {stands}"


def still_booked(meetings: Sequence[tuple[Meeting, Window]]) -> list[str]:
    """Meetings that lie in a new block, or in hours that a new rule closes."""
    lead = "This is" if len(meetings) == 1 else "These are"
    lines = [f"{_named(m)}: {phrases.when(slot.start, m.zone(m.organizer))}" for m, slot in meetings]
    return [f"{lead} already booked in that time, and will stay unless you tell me otherwise:", _few(lines)]


def _deed(orders: Sequence[Order], meetings: Meetings, these: str) -> str:
    acts, meeting = Acts(orders[0].acts), meetings[orders[0].meeting_id]
    deed, times = deed_of(acts), {union(*(act.available for act in order.acts)) for order in orders}
    when = phrases.stretches_in_words(next(iter(times)), meeting.zone(meeting.organizer)) if len(times) == 1 else ""
    match deed.kind:
        case "cancel":
            return f"cancel {these}"
        case "move" if acts.chance("suggest") >= LIKELY or not all(window.exact for one in times for window in one):
            return f"offer the guests another time for {these}{when and f' ({when})'}"
        case "move" if when or len(times) > 1:
            return f"move {these} {f'to {when}' if when else 'as you asked'}"
        case "move":
            return f"find a new time for {these}"
        case "nudge":
            return f"chase the guests of {these}"
        case "keep":
            return f"put {these} back"
        case "stop":
            return f"leave {these} to you"
        case "absent":
            return f"take you off {these}"
    return f"change {these} as you asked"


def _named(meeting: Meeting) -> str:
    names = [guest.name or guest.email for guest in meeting.guests]
    company = phrases.listing(names) if len(names) <= 3 else phrases.who(meeting.guests)
    return phrases.title(meeting) + (f", with {company}" if company else "")


def _waiting(meeting: Meeting) -> str:
    organizer, silent = meeting.organizer, [guest for guest in meeting.guests if guest.asked or guest.unclear]
    if meeting.draft and not meeting.draft.approved:
        return "waiting for you to approve my letter"
    if meeting.missing:
        return f"waiting for you to give me an address for {phrases.listing(meeting.missing)}"
    if meeting.phase is Phase.STUCK or organizer.questions or (organizer.asked and not silent):
        return "waiting for your answer to my last mail" + (
            f"; nothing yet from {phrases.who(silent)}" if silent else ""
        )
    reminded = {0: "", 1: " (reminded once)"}.get(meeting.reminders, " (reminded twice)")
    return f"waiting to hear from {phrases.who(silent)}{reminded}" if silent else "looking for a time"


def _few(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - MOST_LISTED} more"] if len(lines) > MOST_LISTED else []
    return phrases.bullets([*lines[:MOST_LISTED], *more])
