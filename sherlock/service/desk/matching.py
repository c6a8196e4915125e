"""Which meeting a user's mail means."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.reading import naming as names
from sherlock.reading.acts import Acts
from sherlock.reading.again import read_again
from sherlock.reading.naming import Fit
from sherlock.reading.result import Reading
from sherlock.scheduling import conversation
from sherlock.scheduling.desk import orders
from sherlock.scheduling.desk.exchange import Order
from sherlock.scheduling.desk.orders import Match, Meetings
from sherlock.scheduling.meeting import Meeting
from sherlock.service.desk.visit import Visit
from sherlock.windows import Windows, union


def is_for_thread(visit: Visit) -> bool:
    """Whether a mail means its thread's meeting. It does unless its words lead elsewhere."""
    assert visit.thread
    own_id, meeting, taken, reading = visit.thread.row.id, visit.thread.meeting, visit.taken, visit.read.reading
    if visit.last and visit.last.orders and [order.meeting_id for order in visit.last.orders] != [own_id]:
        return False
    elsewhere = {key: other for key, other in orders.in_hand(visit.meetings, taken, visit.now).items() if key != own_id}
    if taken.of("every"):
        return not (elsewhere or taken.of("details") or reading.naming or orders.old_time(visit.acts))
    own = orders.matching({own_id: meeting}, reading.naming, taken, None)
    if reading.naming and not own.sure:
        other = orders.matching(elsewhere, reading.naming, taken, None)
        stranger = reading.naming.people and not own.ids and taken.of("cancel", "move")
        return not (other.sure or stranger or (other.ids and not own.ids))
    if (
        taken.of("cancel", "move")
        and not (reading.naming or mentioned(visit, {own_id: meeting}))
        and mentioned(visit, elsewhere)
    ):
        return False
    slot, previous = meeting.settled or meeting.booked, reading.previous
    if not gives_old_time(reading) or not previous or (slot and orders.slot_of(meeting, visit.now, previous)):
        return True
    wrong_day = slot and taken.of("cancel") and not meeting.rrule
    return not (wrong_day or any(orders.slot_of(other, visit.now, previous) for other in elsewhere.values()))


def mentioned(visit: Visit, pool: Meetings) -> tuple[str, ...]:
    """The meetings whose title or guest a mail has among its words, though the reader marked neither."""
    return tuple(key for key, m in pool.items() if names.mentions(visit.told.words, m.title, orders.guests_of(m)))


def gives_old_time(reading: Reading) -> bool:
    """Whether it has words for a meeting's present time, even if they could not be placed."""
    return any(entity.role == "previous" for entity in reading.entities)


def best(visit: Visit, pool: Meetings, when: Windows) -> Match:
    """The meetings of the pool that fit what the mail names."""
    reading = visit.read.reading

    def on_time(meeting_id: str) -> Fit:
        """A weekday, or a time without its day, may also mean a meeting that is further off."""
        meeting = pool[meeting_id]
        if slot := when and orders.slot_of(meeting, visit.now, when):
            exact = [window.start for window in when if window.exact]
            return Fit.SOME if exact and slot.start not in exact else Fit.ALL
        if visit.taken.of("every") or not (gives_old_time(reading) and orders.slot_of(meeting, visit.now)):
            return Fit.NONE
        previous = beside(visit, meeting).previous
        found = previous and orders.slot_of(meeting, visit.now, previous)
        today = (
            found and not when and found.start.astimezone(visit.home).date() == visit.now.astimezone(visit.home).date()
        )
        return Fit.NONE if not found else Fit.ALL if reading.naming or today else Fit.SOME

    timed = bool(when) or gives_old_time(reading)
    return orders.matching(pool, reading.naming, visit.taken, on_time if timed else None)


def beside(visit: Visit, meeting: Meeting) -> Reading:
    """The mail as it reads in that meeting's thread."""
    thread = conversation.conversation_of(meeting, meeting.organizer, (), "")
    return read_again(visit.read.message, visit.read.reading, replace(thread, floated=()))


def among(visit: Visit, put: Sequence[Order]) -> list[Order]:
    """Those of the listed meetings that a reply names. Failing marks, a word that only one of them has will do."""
    reading, meetings = visit.read.reading, {order.meeting_id: visit.loaded[order.meeting_id].meeting for order in put}
    when = union(
        *(act.available or act.previous or act.unavailable for act in visit.acts.but("block")), reading.previous
    )
    timely = [order for order in put if order.slot and any(map(order.slot.overlaps, when))]
    if reading.naming:
        ids = orders.matching(meetings, reading.naming, Acts(), None).ids
        both = [order for order in put if order.meeting_id in ids and order in timely]
        return both or [order for order in put if order.meeting_id in ids] or timely
    if when and len(timely) < len(put):
        return timely
    known = [" ".join([m.title, *(guest.name for guest in m.guests)]) for m in meetings.values()]
    return [
        put[index] for index in names.singled_out(visit.told.words.partition("\n\n")[0], known) if len(put) > 1
    ] or timely
