"""Questions that a yes or a no settles. Each names both sides of one doubt."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.reading.acts import Act, Acts
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.letters.addressing import answer, tell_organizer, write
from sherlock.scheduling.meeting import Meeting, Person, Phase, Question
from sherlock.scheduling.received import Received
from sherlock.scheduling.recurrence import in_words
from sherlock.windows import Window, stretches, union

MOST_DATES = 4

_WHICH = "Thanks! Which of the times would you like?"
_WHEN = "Which day and time would suit you?"
_GOES_ON = "I'll carry on as before"
_UNBOOKED = {Phase.CANCELLED: "it stays cancelled", Phase.STOPPED: "I'll leave it to you"}


def ask(meeting: Meeting, writer: Person, acts: Acts, mail: Received, *, unclear: bool = False) -> None:
    """Put what a mail may have meant to its writer alone."""
    in_charge = writer is meeting.organizer
    text = _about_words(meeting, writer, acts, mail) if unclear else proposal(meeting, writer, acts)
    question = Question(
        acts, mail.evidence, "", unclear or not in_charge, in_charge and not unclear, mail.parent.message_id
    )
    _keep_open(writer, question, answer(meeting, writer, text))


def ask_again(meeting: Meeting, writer: Person) -> None:
    """Repeat someone's latest question."""
    question = writer.questions[-1]
    _keep_open(
        writer, question, answer(meeting, writer, f"Just to be sure. {proposal(meeting, writer, Acts(question.acts))}")
    )


def put_to_organizer(meeting: Meeting, guest: Person, acts: Acts, *lead: str, private: bool) -> None:
    """Ask about a guest's wish. It is `private` unless the organizer may as well answer the guest in the thread."""
    private = private or bool(acts.of("cancel", "people"))
    letter = tell_organizer(meeting, *lead, proposal(meeting, meeting.organizer, acts))
    _keep_open(meeting.organizer, Question(acts, guest=guest.email, private=private), letter)


def put_choice(meeting: Meeting, acts: Acts, lead: str) -> None:
    """Ask the organizer about something that the assistant has found, and that no mail said."""
    letter = tell_organizer(meeting, f"{lead} {proposal(meeting, meeting.organizer, acts)}")
    _keep_open(meeting.organizer, Question(acts, private=True), letter)


def _keep_open(person: Person, question: Question, letter: str) -> None:
    """It takes the place of the last of its kind. One that could not be sent awaits no answer."""
    person.close_questions(question.guest)
    if letter:
        person.questions.append(replace(question, letter=letter))


def proposal(meeting: Meeting, reader: Person, acts: Acts) -> str:
    """The question whose yes carries out these acts."""
    zone, title, slot = meeting.zone(reader), phrases.title(meeting), _standing(meeting)
    times = phrases.stretches_in_words(union(*(act.available for act in acts)), zone)
    if reader is not meeting.organizer:
        return f"Just to be sure: does {times} work for you? If so, I'll take that as your choice." if times else _WHICH
    stands = f"it stays on {phrases.when(slot.start, zone)}" if slot else _UNBOOKED.get(meeting.phase, _GOES_ON)
    if meeting.rrule and slot:
        named = union(*(act.previous for act in acts))
        dates = phrases.listing(phrases.day(window.start, zone) for window in named[:MOST_DATES])
        dates += " and later dates" * (len(named) > MOST_DATES)
        one = f"{title} on {dates}" if dates else f"the next {title}"
        title, stands = one if acts.of("once") else f"the whole {title} series", "the series stays as it is"
    otherwise = "nothing changes" if acts.but("question") else "I'll send nothing"
    stands = f"Unless you say yes, {stands if acts.of('cancel', 'move', 'book') else otherwise}."
    if meeting.negotiating and any(guest.declined and guest.needed for guest in meeting.guests):
        stands = "I'll write to nobody until I hear from you."
    first, *rest = acts.but("once", "book") if acts.of("move") else acts.but("once")
    deeds = dict.fromkeys(
        [_deed(meeting, first, acts, title, times), *(_deed(meeting, a, acts, "it", times) for a in rest)]
    )
    shown = "".join(f"\n\n{phrases.quoted(act.value)}" for act in acts.of("question"))
    return f"Shall I {phrases.listing(deeds)}? {stands}{shown}"


def readers_of(meeting: Meeting, message: Act) -> list[Person]:
    """The guests whom the organizer's message is for."""
    return [guest for guest in meeting.guests if message.person in ("", guest.email)]


def _standing(meeting: Meeting) -> Window | None:
    """The time that holds while a question is open."""
    return None if meeting.phase is Phase.CANCELLED else meeting.settled or meeting.booked


def _deed(meeting: Meeting, act: Act, beside: Acts, title: str, times: str) -> str:
    slot, person = _standing(meeting), meeting.person(act.person)
    exact = times and all(window.exact for window in act.available)
    match act.kind:
        case "cancel" if beside.of("once") and meeting.rrule:
            return f"cancel {title}, and keep the other dates"
        case "cancel":
            return f"cancel {title} for everyone"
        case "stop":
            return f"leave {title} to you from here"
        case "keep" if meeting.before and (old := meeting.before.slot) and old != slot:
            return f"put {title} back on {phrases.when(old.start, meeting.zone(meeting.organizer))}"
        case "keep":
            return f"put {title} back as it was"
        case "move" | "book" if slot and exact:
            return f"move {title} to {times} {act.value}".rstrip()
        case "move" | "book" if slot:
            return f"try {times} for {title} instead" if times else f"look for a new time for {title}"
        case "move" | "book" if meeting.phase is Phase.CANCELLED and times:
            return f"take up {title} again, and {'book it for' if exact else 'try'} {times}"
        case "book" if meeting.phase is not Phase.CANCELLED:
            return f"send the invitation for {title}{times and f' on {times}'} without waiting for answers"
        case "length" if act.number:
            return f"make {title} {phrases.length(act.number)} instead of {phrases.length(meeting.minutes)}"
        case "repeat":
            return f"have {title} repeat {in_words(act.value)}"
        case "place":
            return f"put “{phrases.place(meeting, act)}” in everyone's invitation to {title}"
        case "question":
            return f"send {phrases.who(readers_of(meeting, act))} the words below, in the thread about {title}"
        case "people":
            return f"go ahead with {title} without {person.first_name if person else act.person}"
    return f"take up {title} again"


def _about_words(meeting: Meeting, writer: Person, acts: Acts, mail: Received) -> str:
    """The question about a time that can be read in two ways, or in none."""
    kind, zone, own = mail.doubts[0].kind, meeting.zone(writer), [act for act in acts if not act.quoted]
    if kind == "language":
        return "I'm sorry, I can only read English. Could you give me the day and time in English?"
    if kind == "which":
        listed = meeting.round_for(writer)
        return f"{_WHICH}\n\n{phrases.numbered(listed.starts, zone)}" if listed else _WHEN
    available, unavailable = union(*(act.available for act in own)), union(*(act.unavailable for act in own))
    coming = [window for window in available if window.end > mail.sent]
    lead = "I'd like to be sure I have the time right."
    if coming:
        guess = phrases.stretches_in_words(coming if coming[0].exact else stretches(coming), zone)
        again = "the time with its zone" if kind == "zone" else "the day and time"
        return f"{lead} Did you mean {guess}? If not, please give me {again}."
    if available:
        return f"Sorry, that time has already passed. {_WHEN}"
    if unavailable and kind != "unread":
        return f"{lead} Should I rule out {phrases.stretches_in_words(unavailable, zone, 'and')}?"
    return f"{lead} {_WHEN}"


def refused(meeting: Meeting, writer: Person, question: Question) -> None:
    """The answer was no."""
    acts = Acts(question.acts)
    if question.unclear and not meeting.settled:
        rest = tuple(act if act.quoted else replace(act, available=(), unavailable=()) for act in acts)
        _keep_open(writer, Question(rest, unclear=True), answer(meeting, writer, f"Thanks. {_WHEN}"))
        return
    guest = meeting.person(question.guest) if question.guest and acts.of("move", "once") else None
    waiting = [person for person in meeting.people if person is guest or (person.wish and acts.of("keep"))]
    stays(meeting, waiting)
    told = f", and have told {phrases.who(waiting)}" if waiting else ""
    answer(meeting, writer, f"Understood. I've changed nothing{told}.")


def stays(meeting: Meeting, people: Sequence[Person]) -> None:
    """Tell those who wanted or expected a move that there is none."""
    slot = meeting.settled or meeting.booked
    for person in people:
        person.wish, person.asked = None, False
        meeting.organizer.close_questions(person.email)
        when = f"on {phrases.when(slot.start, meeting.zone(person))}" if slot and not meeting.rrule else "as it is"
        lead = "" if person is meeting.organizer else f"I've heard back from {meeting.organizer.first_name}: "
        write(meeting, [person], f"{lead}{phrases.title(meeting)} stays {when}.")
