"""The organizer's changes to a meeting that has its time: moving, cancelling, stopping, and taking those back."""

from dataclasses import replace
from datetime import timedelta

from sherlock.reading.acts import Act, Acts
from sherlock.scheduling.apply import series
from sherlock.scheduling.apply.statements import record, statement, withdraw_offers
from sherlock.scheduling.letters import phrases, questions
from sherlock.scheduling.letters.addressing import answer_privately, tell_organizer, write
from sherlock.scheduling.meeting import Meeting, Person, Phase, Statement, Terms
from sherlock.scheduling.policy import Decision
from sherlock.scheduling.position import position_of
from sherlock.scheduling.received import Received
from sherlock.windows import Window, offers, union

UNDO_WITHIN = timedelta(days=7)


def change_booking(
    meeting: Meeting, decision: Decision, mail: Received, before: Terms, *, resized: bool, altered: bool
) -> bool:
    """Move the meeting or update its invitation. It was `resized` in length or rhythm, or `altered` otherwise."""
    acts, slot = decision.act, meeting.settled
    assert slot
    said = statement(meeting, acts, mail)
    if acts.of("move") and not said.available:  # "Please change it as he asks."
        said = replace(said, available=union(*(act.available for act in decision.history)))
    if meeting.rrule:
        said = replace(said, available=series.first_of(said.available))
    exact = len(said.available) == 1 and said.available[0].exact
    stays = exact and said.available[0].start == slot.start
    recut = before.rrule != meeting.rrule or acts.chance("length") > acts.chance("move")
    stays |= resized and recut and not (said.available or said.unavailable)
    moves = not stays and bool(acts.of("move") or (acts.of("book") and exact))
    if moves:
        seek(meeting, said, "The organizer asked to move the meeting.", ordered=exact and not acts.of("suggest"))
    elif resized:
        start = series.next_start(meeting, slot, mail.sent)
        seek(meeting, replace(said, available=(meeting.slot(start),)), "Its terms changed.", ordered=True)
    elif altered:
        meeting.sequence += meeting.phase is Phase.BOOKED
    else:
        return not decision.ask and _mind_clash(meeting, said, slot, mail)
    meeting.remember(before)
    return True


def _mind_clash(meeting: Meeting, said: Statement, slot: Window, mail: Received) -> bool:
    """The organizer can't make the booked time, but has given no order."""
    if missed := series.missed(meeting, said.unavailable, mail.sent) if meeting.rrule else ():
        questions.ask(meeting, meeting.organizer, Acts([Act("cancel", previous=missed), Act("once")]), mail)
    elif not meeting.rrule and any(map(slot.overlaps, said.unavailable)):
        moving = Act("move", available=said.available, unavailable=said.unavailable)
        questions.ask(meeting, meeting.organizer, Acts([moving]), mail)
    else:
        return False
    return True


def seek(meeting: Meeting, said: Statement, why: str, *, ordered: bool) -> None:
    """Look for a time again. One that is `ordered` is booked at once, and the new invitation asks the guests."""
    moves = not (meeting.settled and ordered and offers(said.available, meeting.settled.start, meeting.settled.end))
    meeting.enter(Phase.COLLECTING, why)
    for person in meeting.people:
        withdraw_offers(person)
        person.asked = person.spoke = False
        if moves:
            wish, person.wish, person.questions, person.declined = person.wish, None, [], False
            if wish and (not said.available or any(w.overlaps(o) for w in said.available for o in wish.available)):
                person.statements.append(wish)
    meeting.rounds.clear()
    record(meeting, meeting.organizer, replace(said, adds=False, soft=False))
    # An order whose own limits leave no room for its time is no order for any other.
    meeting.insisted = ordered and bool(position_of(meeting.organizer, meeting.minutes).available)
    meeting.forced = False


def cancel(meeting: Meeting, mail: Received) -> bool:
    """Call the meeting off."""
    waiting = _offered_times(meeting)
    meeting.remember(meeting.terms(mail.sent))
    meeting.sequence += bool(meeting.booked or meeting.agreed)
    meeting.enter(Phase.CANCELLED, "The organizer cancelled the meeting.")
    for person in meeting.people:
        person.wish, person.questions = None, []
    if not meeting.booked:
        if waiting:
            news = f"{meeting.organizer.first_name} has called off {phrases.title(meeting)}"
            write(meeting, waiting, f"{news}, so there's no need to pick a time.", cc=[meeting.organizer])
        answer_privately(meeting, f"Done: I've dropped {phrases.title(meeting)}.")
    return True


def stop(meeting: Meeting) -> bool:
    """Leave the meeting to the organizer. What is booked stays."""
    meeting.sequence += bool(meeting.agreed)
    meeting.enter(Phase.STOPPED, "The organizer told the assistant to stop.")
    text = f"Understood. I've stopped and won't write to anyone about {phrases.title(meeting)} again."
    if meeting.booked:
        text += f" The booking on {phrases.when(meeting.booked.start, meeting.zone(meeting.organizer))} stays."
    tell_organizer(meeting, text)
    meeting.unanswered.clear()
    for person in meeting.people:
        person.wish, person.questions = None, []
    return True


def reopen(meeting: Meeting) -> None:
    """Take up a meeting that was cancelled or left to the organizer."""
    stands = meeting.phase is Phase.STOPPED and meeting.booked
    if meeting.phase is Phase.CANCELLED and meeting.sequence == meeting.announced:
        meeting.revived, meeting.booked = bool(meeting.booked or _offered_times(meeting)), None
    meeting.enter(Phase.COLLECTING, "The organizer took the meeting up again.")
    meeting.insisted = meeting.forced = False
    meeting.rounds.clear()
    for person in meeting.people:
        withdraw_offers(person)
        person.asked, person.declined = False, person.declined and bool(stands)
    if stands:
        _keep_booking(meeting, "Its booking stands.")


def takes_back_part(meeting: Meeting, acts: Acts) -> bool:
    """Whether a mail names the old place or length, which then is all of the last change that it takes back."""
    before = meeting.before
    if not before or not meeting.settled or meeting.phase is not Phase.BOOKED:
        return False
    places = (act.value.casefold() for act in acts.of("place"))
    return any(place in before.place.casefold() for place in places if before.place != meeting.place) or any(
        act.number == before.minutes != meeting.minutes for act in acts.of("length")
    )


def take_back(meeting: Meeting, mail: Received) -> bool:
    """Undo the last change or the order to stop, or call off a move that is under way."""
    before, now = meeting.before, meeting.terms(mail.sent)
    if meeting.phase is Phase.STOPPED and meeting.booked:
        reopen(meeting)
        tell_organizer(meeting, f"I'm looking after {phrases.title(meeting)} again.")
    elif meeting.phase is Phase.STOPPED or (
        meeting.phase is Phase.CANCELLED and not now.slot and not (before and before.slot)
    ):
        meeting.revived = meeting.phase is Phase.CANCELLED and bool(_offered_times(meeting))
        meeting.enter(Phase.COLLECTING, "The organizer took the meeting up again, and the search goes on.")
    elif meeting.phase is Phase.CANCELLED:
        reopen(meeting)
        _restore(meeting, before or now, mail)
    elif meeting.booked and meeting.negotiating:
        _keep_booking(meeting, "The organizer called off the move.")
        meeting.rrule = before.rrule if before else meeting.rrule
        invited = [person.email for person in meeting.attendees]
        meeting.sequence += invited != meeting.invited or bool(before and before.place != meeting.place)
        questions.stays(meeting, _offered_times(meeting) or [meeting.organizer])
    elif meeting.date_moves:
        meeting.date_moves.pop()
        questions.stays(meeting, [meeting.organizer])
        return True
    elif before and mail.sent - before.changed_at <= UNDO_WITHIN and bool(before.slot) == bool(now.slot):
        if not series.move_back(meeting, mail.sent):
            _restore(meeting, before, mail)
    else:
        return False
    meeting.before = None
    return True


def _keep_booking(meeting: Meeting, why: str) -> None:
    assert meeting.booked
    meeting.enter(Phase.BOOKED, why)
    meeting.minutes = (meeting.booked.end - meeting.booked.start) // timedelta(minutes=1)
    meeting.insisted = meeting.forced = False


def _restore(meeting: Meeting, before: Terms, mail: Received) -> None:
    why, same = (
        "The organizer took the last change back.",
        (before.slot, before.rrule) == (meeting.booked, meeting.rrule),
    )
    meeting.minutes, meeting.rrule, meeting.skipped = before.minutes, before.rrule, list(before.skipped)
    meeting.place, meeting.unattended, meeting.skipping = before.place, before.unattended, []
    meeting.moved, meeting.moving = dict(before.moved), []
    for person in meeting.people:
        person.role = before.roles.get(person.email, person.role)
    if before.slot is None:
        meeting.enter(Phase.COLLECTING, why)
    elif same and meeting.phase is Phase.BOOKED:
        meeting.sequence += 1
        meeting.notes.append(why)
    else:
        slot = meeting.slot(series.next_start(meeting, before.slot, mail.sent))
        seek(meeting, Statement(mail.parent.message_id, mail.sent, (slot,), private=mail.private), why, ordered=True)


def _offered_times(meeting: Meeting) -> list[Person]:
    return [person for person in meeting.guests if any(person.email in offer.readers for offer in meeting.rounds)]
