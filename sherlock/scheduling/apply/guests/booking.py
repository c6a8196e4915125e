"""What a guest says of a time that is booked. Any change is the organizer's to make."""

from dataclasses import replace
from datetime import timedelta

from sherlock.reading.acts import Act, Acts
from sherlock.scheduling.apply import series
from sherlock.scheduling.apply.statements import statement
from sherlock.scheduling.letters import notices, phrases, questions
from sherlock.scheduling.meeting import Meeting, Person, Statement
from sherlock.scheduling.received import Received
from sherlock.windows import Window, offers

PLAINLY_NO = 0.85  # A no that names other times than the booking's may be about something else.
_SAME_DAY = timedelta(hours=12)


def about_booking(meeting: Meeting, writer: Person, acts: Acts, mail: Received, slot: Window) -> bool:
    """Act on what is said of the booked time, and say whether there was anything to act on."""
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
    wish_to_move(meeting, writer, said, mail)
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


def wish_to_move(meeting: Meeting, writer: Person, said: Statement, mail: Received) -> None:
    """Keep the times that a guest would rather have, and ask the organizer."""
    guest = meeting.principal(writer)
    guest.wish = replace(said, adds=False, soft=False)
    meeting.notes.append(f"{guest.email} asked to move the meeting.")
    notices.put_wish(meeting, writer, [Act("move", available=said.available)], mail)
