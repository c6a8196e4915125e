"""Which of a user's meetings an order means, and what their answer to "which?" or "shall I?" comes to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sherlock.conversation import Participant
from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.reading.naming import Fit, Naming
from sherlock.scheduling.answers import HEDGE, PLAIN_YES
from sherlock.scheduling.apply import series
from sherlock.scheduling.desk.exchange import Asked, Order
from sherlock.scheduling.desk.policy import ORDERS, TERMS
from sherlock.scheduling.meeting import Meeting, Phase
from sherlock.windows import Window, Windows, union

Meetings = dict[str, Meeting]
"""By id."""


@dataclass(frozen=True, slots=True)
class Match:
    """The meetings that fit best. It is `sure` if all that the user said of them is so."""

    ids: tuple[str, ...] = ()
    sure: bool = False


def slot_of(meeting: Meeting, now: datetime, within: Sequence[Window] = ()) -> Window | None:
    """When a meeting next takes place, within some windows if any are given."""
    first, windows = meeting.settled or meeting.booked, within or [Window(now, now.replace(year=now.year + 8))]
    if first and meeting.rrule:
        return next(iter(series.missed(meeting, windows, now)), None)
    return first if first and first.end > now and any(map(first.overlaps, windows)) else None


def in_hand(meetings: Meetings, acts: Acts, now: datetime) -> Meetings:
    """The meetings to which such an order could apply: those with a time to come, or for which one is sought."""

    def counts(meeting: Meeting) -> bool:
        over = meeting.phase is Phase.CANCELLED or (meeting.phase is Phase.STOPPED and not meeting.booked)
        ahead = bool(slot_of(meeting, now)) or not (meeting.settled or meeting.booked) or meeting.negotiating
        if acts.of("keep") and not acts.of("cancel", "move"):
            return ahead and (over or bool(meeting.before))
        if acts.of("nudge") and not acts.of("details", "move"):
            return meeting.negotiating
        return ahead and not over

    return {meeting_id: meeting for meeting_id, meeting in meetings.items() if counts(meeting)}


def old_time(acts: Acts) -> Windows:
    """The times by which a mail names a meeting. Only a move has other times to give."""
    previous, others = union(*(act.previous for act in acts)), union(*(act.unavailable for act in acts))
    return previous or others or (() if acts.of("move") else union(*(act.available for act in acts)))


def matching(meetings: Meetings, naming: Naming, acts: Acts, on_time: Callable[[str], Fit] | None) -> Match:
    """The meetings with the most of the people, topic and time that are named. One of those people must be in it."""
    scores: dict[str, tuple[bool, int]] = {}
    for meeting_id, meeting in meetings.items():
        people, topic = naming.fits(meeting.title, guests_of(meeting))
        people = [max(people)] if people and acts.of("every") else people
        if people and not any(people):
            continue
        timed = [on_time(meeting_id)] if on_time else []
        fits = [*people, *timed, *([] if topic is None else [topic])]
        if any(fits):
            # A topic is seldom given in the subject's own words, and a firm's name may be shortened.
            vouched = [*people, *timed] and all(fit is Fit.ALL for fit in (*people, *timed))
            loose = vouched and (topic is Fit.SOME or not acts.of("cancel"))
            scores[meeting_id] = bool(loose) or min(fits) is Fit.ALL, sum(fits)
    best = max(scores.values(), default=(False, 0))
    return Match(tuple(meeting_id for meeting_id, score in scores.items() if score == best), best[0])


def guests_of(meeting: Meeting) -> list[Participant]:
    """The people by whom a meeting may be named."""
    return [Participant(person.email, person.name) for person in meeting.people[1:]]


def question_for(match: Match, acts: Acts) -> Asked | None:
    """What to ask before acting. All meetings of a day or a person are always listed first."""
    if acts.of("every"):
        return "whether"
    return "which" if len(match.ids) > 1 else None if match.sure else "whether"


def for_meeting(meeting: Meeting, acts: Acts, taken: Acts, named: Windows, *, every: bool) -> tuple[Act, ...]:
    """The acts as that meeting is to take them. To name one date of a series is not to end it."""
    terms = {act.kind for act in taken.of(*TERMS)}
    own = [act for act in acts if act.kind in (*ORDERS, *terms, "times", "once", "suggest", "tentative")]
    if named and not named[-1].open and meeting.rrule and acts.of("cancel", "move"):
        own = [replace(act, previous=named) if act.kind in ("cancel", "move", "once") else act for act in own]
        own += [Act("once", 1.0 if every else LIKELY, previous=named)] * (acts.chance("once") < LIKELY or every)
    dropped = {meeting.person(act.person) for act in own if act.kind == "people" and act.value == "drop"}
    replaced = any(act.kind == "people" and act.value in ("add", "sub") for act in own)
    if meeting.guests and dropped.issuperset(meeting.guests) and not replaced:  # With nobody left, the table asks.
        own = [Act("cancel", LIKELY)]
    if every and named and acts.of("move") and not any(act.available for act in acts):
        own.append(Act("times", unavailable=named))
    return tuple(own)


def stands(order: Order, meeting: Meeting, now: datetime) -> bool:
    """Whether a meeting still has the time that it had when the order was given."""
    if not order.slot:
        return not slot_of(meeting, now)
    slot = slot_of(meeting, now, [order.slot])
    return slot is not None and slot.start == order.slot.start


def confirmed(order: Order) -> Order:
    """The order after a yes to a letter that named its meeting and said that it would be moved or cancelled."""
    acts, deed = Acts(order.acts), deed_of(Acts(order.acts))
    if deed.kind not in ("cancel", "move"):
        return order
    if deed.kind == "cancel" and order.slot and deed.previous and not acts.of("once"):
        deed = replace(deed, previous=(order.slot,))  # The letter gave its time, whatever day the user had in mind.
    rest = (act for act in acts.but("tentative", *ORDERS) if deed.kind == "move" or act.kind == "once")
    sure = (replace(act, probability=1.0) if act.probability >= LIKELY else act for act in rest)
    return replace(order, acts=(replace(deed, probability=1.0), *sure))


def deed_of(acts: Acts) -> Act:
    """The chief thing that an order is for."""
    chief = Acts(act for act in acts.of(*ORDERS) if act.probability >= LIKELY) or acts.of(*ORDERS, *TERMS)
    return max(chief, key=lambda act: act.probability)


def answered(
    asked: Asked, orders: Sequence[Order], acts: Acts, named: Sequence[Order]
) -> tuple[list[Order], Asked | None]:
    """The orders that a reply leaves, and what must still be asked about them. It has `named` some of them."""
    no, every = acts.chance("reject", "keep"), acts.chance("every") >= LIKELY
    deed = deed_of(Acts(orders[0].acts)).kind
    no = acts.chance("reject") if deed == "keep" else no
    yes = acts.chance("accept", deed) >= PLAIN_YES and max(no, acts.chance("tentative")) < HEDGE
    some = 0 < len(named) < len(orders)
    if no >= LIKELY:  # "All but Bob" leaves the others, and "no, just Bob" would leave the wrong ones: so ask.
        return ([order for order in orders if order not in named], "whether") if some else ([], None)
    if max(no, acts.chance("tentative")) >= HEDGE:
        return list(orders), asked
    if asked == "which" and len(named) == 1:
        return list(named), None
    if some:
        return list(named), asked
    return list(orders), None if yes and (asked == "whether" or every) else asked
