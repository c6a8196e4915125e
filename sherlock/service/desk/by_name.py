"""Orders and questions about meetings that a user names by person, topic or day."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.reading.again import read_again
from sherlock.scheduling import conversation
from sherlock.scheduling.apply import apply
from sherlock.scheduling.desk import orders, policy
from sherlock.scheduling.desk.exchange import Asked, Order
from sherlock.scheduling.desk.letters import meetings as letters
from sherlock.scheduling.desk.orders import Match
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.policy import addressed
from sherlock.service.desk import matching
from sherlock.service.desk.visit import Visit
from sherlock.service.received import for_the_writer
from sherlock.windows import Windows, union


def take_answer(visit: Visit) -> bool:
    """Act on the reply to "which?" or "shall I?", and say whether the mail is one."""
    last, acts, reading = visit.last, visit.acts, visit.read.reading
    if not (last and last.asked and (put := [order for order in last.orders if order.meeting_id in visit.loaded])):
        return False
    deed, agrees = orders.deed_of(Acts(put[0].acts)).kind, acts.chance("accept", "reject") >= LIKELY
    named = matching.among(visit, put)
    other_deed = visit.taken.of(*policy.ORDERS, *policy.TERMS).but(deed, "keep")
    other_time = visit.taken.of("move") and any(act.available for act in acts) and (reading.naming or not named)
    elsewhere = visit.taken.of(deed) and not agrees and (reading.naming or orders.old_time(acts)) and len(named) != 1
    errand = visit.taken.of(*policy.QUESTIONS, *policy.CHANGES, "details") or acts.chance("request") >= LIKELY
    if other_deed or other_time or elsewhere or (errand and not agrees):
        return False
    if not named and (reading.naming or any(act.available or act.previous for act in acts)):
        acts = acts.but("accept", deed)  # It is a yes to something that wasn't listed.
    left, asked = orders.answered(last.asked, put, acts, named)
    if asked:
        _ask(visit, asked, left)
    elif left:
        _carry_out(visit, [orders.confirmed(order) if last.asked == "whether" else order for order in left])
    else:
        visit.paragraphs.append(letters.UNCHANGED)
    return True


def take_order(visit: Visit) -> bool:
    """Deal with the meetings that a mail names, and say so, unless it is about that of its own thread."""
    taken, reading = visit.taken, visit.read.reading
    if not taken.of(*policy.ORDERS, *policy.TERMS, "details"):
        return False
    if visit.thread:
        if matching.is_for_thread(visit):
            return False
        reading = read_again(visit.read.message, reading, conversation.opening(visit.service.assistant, ()))
    when = reading.previous or orders.old_time(Acts(act for act in reading.acts if not act.quoted))
    pool = orders.in_hand(visit.meetings, taken, visit.now)
    named = bool(reading.naming or when or matching.gives_old_time(reading))
    spoken_of = [order.meeting_id for order in visit.last.orders] if visit.last else []
    hinted = matching.mentioned(visit, pool)
    if not taken.of(*policy.ORDERS, "details") and not (named or spoken_of or hinted or taken.of("every")):
        return False
    if named:
        match = matching.best(visit, pool, when)
    elif hinted:
        own = pool.keys() & {visit.thread.row.id} if visit.thread else set()
        match = Match(tuple({*hinted, *own}), sure=not taken.of("cancel", "stop"))
    elif spoken_of and not (taken.of("details") or set(spoken_of).isdisjoint(pool)):
        match = Match(tuple(meeting_id for meeting_id in spoken_of if meeting_id in pool), sure=True)
    else:
        match = Match(tuple(pool), sure=bool(taken.of("nudge")))
    if not match.ids and visit.thread and taken.of("cancel", "move") and not taken.of("every"):
        match = Match(tuple(pool.keys() & {visit.thread.row.id}))
    if taken.of("details") and not taken.of(*policy.ORDERS).but("nudge") and not _can_nudge(visit, match):
        _report(visit, match if named or hinted else None, when)
    elif not match.ids:
        _none_found(visit, when, changing=True)
    elif len(match.ids) > letters.MOST_LISTED:
        visit.paragraphs += letters.too_many(len(match.ids))
    else:
        _order(
            visit, match, when, together=not (named or hinted) and bool(taken.of("nudge", "keep") or _listed_all(visit))
        )
    return True


def take_message(visit: Visit) -> bool:
    """Hand "tell Bob …" to the next meeting with Bob, and say whether there is one. Its own thread's comes first."""
    message = next((act for act in visit.acts.of("question") if act.value), None)
    if not message or (visit.thread and addressed(visit.thread.meeting, message).value):
        return False
    pool = orders.in_hand(visit.meetings, Acts(), visit.now)
    keys = (key for key in matching.mentioned(visit, pool) if addressed(pool[key], message).value)
    given = sorted((Order(key, orders.slot_of(pool[key], visit.now), (message,)) for key in keys), key=_soonest)
    _carry_out(visit, given[:1])
    return bool(given)


def take_new_time(visit: Visit) -> bool:
    """Ask whether to move a meeting that a mail mentions beside a time, and say whether there is one."""
    times = union(*(act.available for act in visit.acts))
    hinted = matching.mentioned(visit, orders.in_hand(visit.meetings, Acts(), visit.now)) if times else ()
    if len(hinted) == 1:
        acts = (Act("move", available=times), *(a for a in visit.acts.of("length", "place") if a.probability > LIKELY))
        _ask(visit, "whether", [Order(hinted[0], orders.slot_of(visit.meetings[hinted[0]], visit.now), acts)])
    return len(hinted) == 1


def _soonest(order: Order) -> float:
    return order.slot.start.timestamp() if order.slot else float("inf")


def _listed_all(visit: Visit) -> bool:
    return bool(visit.last and visit.last.asked == "whether")


def _can_nudge(visit: Visit, match: Match) -> bool:
    return bool(visit.taken.of("nudge")) and any(visit.loaded[key].meeting.negotiating for key in match.ids)


def _order(visit: Visit, match: Match, when: Windows, *, together: bool) -> None:
    every, given = bool(visit.taken.of("every")), []
    for meeting_id in match.ids:
        meeting = visit.loaded[meeting_id].meeting
        reading = matching.beside(visit, meeting)
        old = when if when and orders.slot_of(meeting, visit.now, when) else reading.previous * bool(when)
        acts = orders.for_meeting(meeting, Acts(reading.acts), visit.taken, old, every=every)
        slot = (old and orders.slot_of(meeting, visit.now, old)) or orders.slot_of(meeting, visit.now)
        given.append(Order(meeting_id, slot, acts, for_the_writer(reading.doubts)))
    given.sort(key=_soonest)
    asked = "whether" if together and len(given) > 1 else orders.question_for(match, visit.taken)
    if together and match.sure and visit.taken.of("keep"):  # "Undo", to the letter that listed what was done.
        asked = None
    if asked == "whether" and not (match.sure or every or together):
        visit.paragraphs.append(letters.UNSURE)
    if asked:
        _ask(visit, asked, given)
    else:
        _carry_out(visit, given)


def _ask(visit: Visit, asked: Asked, put: Sequence[Order]) -> None:
    visit.paragraphs += letters.question(asked, put, visit.meetings, visit.now)
    visit.exchange = replace(visit.exchange, asked=asked, orders=tuple(put))


def _carry_out(visit: Visit, given: Sequence[Order]) -> None:
    """One meeting answers for itself. For several, one letter says what was done."""
    done = []
    for order in given:
        loaded = visit.loaded[order.meeting_id]
        meeting, mail = loaded.meeting, replace(visit.told, doubts=order.doubts, in_reply_to="")
        if not orders.stands(order, meeting, visit.now):
            visit.paragraphs.append(letters.moved_on(meeting))
            continue
        decision = apply(meeting, meeting.organizer, order.acts, mail, visit.wishes)
        meeting.notes.append(f"{visit.user.email} named the meeting in a mail to the assistant.")
        visit.changed.append(loaded)
        if len(given) > 1 and not decision.ask:
            meeting.unanswered.pop(visit.user.email, None)
            done += [order] * bool(decision.act.of(orders.deed_of(Acts(order.acts)).kind))
    if done:
        visit.paragraphs += letters.done(done, visit.meetings, visit.now)
        visit.exchange = replace(visit.exchange, orders=tuple(Order(order.meeting_id) for order in done))


def _report(visit: Visit, match: Match | None, when: Windows) -> None:
    """Say how the named meetings stand, or else all of them."""
    live = orders.in_hand(visit.meetings, Acts(), visit.now)
    ids = tuple(live) if match is None else match.ids or matching.best(visit, visit.meetings, when).ids
    if match is not None and not ids:
        _none_found(visit, when, changing=False)
    elif match is not None and len(ids) == 1:
        visit.paragraphs += letters.details(visit.meetings[ids[0]])
    else:
        visit.paragraphs += letters.overview([live[key] for key in ids if key in live], visit.now)
    visit.exchange = replace(visit.exchange, orders=tuple(map(Order, ids[: letters.MOST_LISTED])))


def _none_found(visit: Visit, when: Windows, *, changing: bool) -> None:
    others, naming = list(orders.in_hand(visit.meetings, Acts(), visit.now).values()), visit.read.reading.naming
    if visit.taken.of("nudge", "keep") and not visit.taken.of("cancel", "move") and others:
        visit.paragraphs += [letters.NOTHING_TO_DO, *letters.overview(others, visit.now)]
    else:
        said = phrases.listing(f"“{e.text}”" for e in visit.read.reading.entities if e.role == "previous")
        words = phrases.stretches_in_words(when, visit.home) if when else said
        visit.paragraphs += letters.none_found(naming, words, others, visit.now, changing=changing)
