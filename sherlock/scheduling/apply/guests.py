"""What a guest's mail does. Guests speak for themselves: their "cancel" is a decline and their "move" a request."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from sherlock.mail.rsvp import Rsvp
from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.reading.result import Evidence
from sherlock.scheduling.apply import people, series
from sherlock.scheduling.apply.statements import options_for, record, statement, withdraw_offers
from sherlock.scheduling.letters import notices, phrases, questions
from sherlock.scheduling.letters.addressing import tell_organizer
from sherlock.scheduling.meeting import Meeting, Person, Phase, Statement
from sherlock.scheduling.policy import Decision, stage_of
from sherlock.scheduling.position import position_of
from sherlock.scheduling.received import Received
from sherlock.windows import Window, offers, subtract

PLAINLY_NO = 0.85  # A no that names other times than the booking's may be about something else.
_TRIP = timedelta(days=2)
_DAWN = 5
_SAME_DAY = timedelta(hours=12)


def carry_out(meeting: Meeting, writer: Person, decision: Decision, mail: Received) -> bool:
    """Act on the mail of a guest or an aide, and say whether there was anything to act on."""
    acts, guest = decision.act, meeting.principal(writer)
    if stage_of(meeting) == "over" or writer.dropped:
        return False
    if acts.of("stop") and not acts.of("decline"):
        writer.quiet = True
        meeting.notes.append(f"{writer.email} asked for no more reminders.")
        notices.stopped(meeting, writer, mail)
        return True
    attended, joined = guest.role != "helper", people.bring_in(meeting, writer, acts, mail)
    meeting.sequence += joined and meeting.phase is Phase.BOOKED
    if attended and guest.role == "helper":  # What they can't make is no matter to their stand-in.
        yes = Acts(replace(act, kind="accept", unavailable=()) for act in acts.of("accept", "proxy"))
        if yes and meeting.negotiating:
            _answer(meeting, guest, yes, mail)
        return True
    rezoned = _note_zone(meeting, guest, acts, mail)
    if acts.of("decline", "absent") and not (acts.of("once") and meeting.rrule):
        return decline(meeting, guest, mail.words)
    if slot := meeting.settled:
        return _about_booking(meeting, writer, acts, mail, slot) or joined
    return _answer(meeting, writer, acts, mail) or joined or rezoned


def _answer(meeting: Meeting, writer: Person, acts: Acts, mail: Received) -> bool:
    """Record a reply to the options, for whoever it speaks for."""
    guest, options = meeting.principal(writer), options_for(meeting, writer, mail)
    said = statement(meeting, acts, mail, options)
    if maybe := acts.of("tentative"):
        withdraw_offers(guest)
        said = replace(said, available=(), picks=())
        writer.maybe, guest.asked = maybe[0].available, guest.needed and bool(meeting.rounds)
    reported = {meeting.person(act.person) for act in acts.of("proxy", "times") if act.person}
    if (maybe and not reported) or acts.chance("times", "reject", "accept", "second", "proxy") < LIKELY:
        return note_absence(meeting, guest, acts, mail)
    if acts.of("proxy") and not reported:
        reported = {*(other for other in meeting.guests if len(meeting.guests) == 2 or other.brought_by == guest.email)}
    others = [other for other in meeting.guests if other in reported and other is not guest]
    if meeting.organizer in reported and guest is not meeting.organizer and not (others or acts.of("accept", "second")):
        return False  # The organizer's time is for the organizer to give.
    if said.available and not others:
        notices.came_back(meeting, guest)
    if said.available or said.unavailable:
        for other in others:  # Someone's own word counts for more than a report of it.
            if not (other.declined or (said.available and position_of(other, meeting.minutes).available)):
                record(meeting, other, replace(said, adds=True))
        if not others or acts.of("accept", "second"):
            record(meeting, guest, said)
            writer.asked = False
    return bool(said.available or said.unavailable)


def _about_booking(meeting: Meeting, writer: Person, acts: Acts, mail: Received, slot: Window) -> bool:
    guest, said = meeting.principal(writer), statement(meeting, acts, mail)
    moving = acts.of("move")
    if acts.of("accept") and not moving and (floated := _floated_date(meeting, said)):
        lead = f"{guest.first_name} has answered about {phrases.title(meeting)}:"
        questions.put_to_organizer(meeting, guest, floated, lead, phrases.quoted(mail.words), private=mail.private)
        return True
    if meeting.rrule and (acts.of("once") or (not moving and said.unavailable)):
        dates = [window for act in acts for window in (*act.previous, *act.unavailable)]
        missed = series.missed(meeting, dates, mail.sent)
        if missed or acts.of("once"):
            change = Act("move", available=said.available, previous=missed) if said.available or moving else None
            notices.put_wish(meeting, writer, [change or Act("cancel", previous=missed), Act("once")], mail)
        return bool(missed or acts.of("once"))
    if not moving and (acts.of("keep") or offers(said.available, slot.start, slot.end)):
        if guest.wish and not acts.of("keep") and not _names_the_booking(guest.wish, said, slot):
            return False
        notices.came_back(meeting, guest)
        return True
    clash = any(map(slot.overlaps, said.unavailable))
    corrected = acts.of("accept") and any(window.exact for window in said.available)
    refuses = acts.of("reject") and (not said.unavailable or acts.chance("reject") >= PLAINLY_NO)
    if not (moving or clash or corrected or refuses):
        return False
    _wish_to_move(meeting, writer, said, mail)
    return True


def _names_the_booking(wish: Statement, said: Statement, slot: Window) -> bool:
    """Whether a yes is plainly not to the guest's own wish. A bare one may be, and so may one that names their day."""
    same_day = any(abs(window.start - slot.start) < _SAME_DAY for window in wish.available)
    return any(evidence.text for evidence in said.evidence) and not same_day


def _floated_date(meeting: Meeting, said: Statement) -> Acts:
    """The move of one date that the organizer has put forward but not ordered, unless a reply names other times."""
    for acts in (Acts(question.acts) for question in meeting.organizer.questions if question.message_id):
        put = [window for act in acts.of("move") for window in act.available]
        if put and acts.of("once") and all(any(map(window.overlaps, put)) for window in said.available):
            return acts
    return Acts()


def _wish_to_move(meeting: Meeting, writer: Person, said: Statement, mail: Received) -> None:
    guest = meeting.principal(writer)
    guest.wish = replace(said, adds=False, soft=False)
    meeting.notes.append(f"{guest.email} asked to move the meeting.")
    notices.put_wish(meeting, writer, [Act("move", available=said.available)], mail)


def _note_zone(meeting: Meeting, guest: Person, acts: Acts, mail: Received) -> bool:
    """Take a guest's own zone, and say whether they must be asked again in it."""
    before = meeting.zone(guest)
    own = (act for act in acts.of("zone") if not (act.person or _is_a_trip(act, acts, mail)))
    guest.timezone = next((act.value for act in own), guest.timezone)
    moved = guest.asked and meeting.negotiating and meeting.zone(guest) != before and not acts.of("tentative")
    guest.spoke = guest.spoke or moved
    return moved


def _is_a_trip(zone: Act, acts: Acts, mail: Received) -> bool:
    """Whether they will have left: it is named with days that they are away, or they take a time in its small hours."""
    away = (w for e in mail.evidence if e.role == "unavailable" and e.text in zone.words for w in e.windows)
    taken = [w.start.astimezone(ZoneInfo(zone.value)) for act in acts.of("accept") for w in act.available if w.exact]
    asleep = bool(taken) and all(start.hour < _DAWN for start in taken)
    return asleep or any(window.end - window.start >= _TRIP and not window.open for window in away)


def note_absence(meeting: Meeting, guest: Person, acts: Acts, mail: Received) -> bool:
    """An absence in a mail that is no answer counts, but brings new options only if it leaves none."""
    said, options = replace(statement(meeting, acts, mail), available=(), picks=()), options_for(meeting, guest, mail)
    if not meeting.negotiating or guest not in meeting.guests:
        return False
    if not subtract(said.unavailable, position_of(guest, meeting.minutes).unavailable):
        return False
    asked, spoke, maybe, answers = guest.asked, guest.spoke, guest.maybe, guest.answers
    record(meeting, guest, said)
    guest.asked, guest.maybe, guest.answers = asked, maybe, answers
    guest.spoke = spoke or not subtract(options, said.unavailable)
    return True


def record_rsvp(meeting: Meeting, person: Person, rsvp: Rsvp, acts: Sequence[Act], mail: Received) -> None:
    """Record an answer to the current invitation, with the times in its note. An older one changes nothing."""
    current = rsvp.uid == meeting.uid and rsvp.sequence >= meeting.announced - 1 and not rsvp.occurrence
    if not (current and meeting.booked and meeting.phase is Phase.BOOKED) or person.role == "helper":
        return
    declines = rsvp.status == "declined" and person is not meeting.organizer
    note = Acts(act for act in acts if act.probability >= LIKELY and not act.quoted)
    said = statement(meeting, note.of("times", "move"), mail)
    said = replace(said, available=subtract(said.available, [meeting.booked]) if not mail.doubts else ())
    if rsvp.proposed and rsvp.proposed[0] > mail.sent:
        wanted = (meeting.slot(rsvp.proposed[0]),)
        said = replace(said, available=wanted, evidence=(Evidence("Proposed from the calendar", "available", wanted),))
    if said.available and (declines or rsvp.proposed):
        person.declined, person.response = declines, rsvp.status if declines else person.response
        _wish_to_move(meeting, person, said, mail)
    elif declines:
        decline(meeting, person, mail.words)
    else:
        respond(meeting, person, rsvp.status)
        if person is not meeting.organizer and (asks := note.of("question", "details", "length", "place", "move")):
            notices.pass_on(meeting, person, Acts(), asks, mail, unread=False)


def respond(meeting: Meeting, person: Person, status: str) -> None:
    """Record an answer to the invitation that is no refusal."""
    if person.declined:
        notices.came_back(meeting, person)
    person.response = status
    meeting.notes.append(f"{person.email} answered the invitation: {status}.")


def decline(meeting: Meeting, person: Person, words: str = "") -> bool:
    """A guest won't come. The organizer is asked what should follow."""
    if person is meeting.organizer:
        tell_organizer(meeting, f"Your assistant wrote about {phrases.title(meeting)}:", phrases.quoted(words))
    elif not person.declined:
        person.declined, person.asked, person.response = True, False, "declined"
        meeting.notes.append(f"{person.email} declined.")
        if person.needed and meeting.negotiating:
            meeting.enter(Phase.STUCK, "A required guest declined.")
        if person.needed:
            notices.declined(meeting, person, words)
    return True
