"""Word to the organizer of what a guest wrote, and the other way round."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.reading.acts import Act, Acts
from sherlock.scheduling.letters import phrases, questions, status
from sherlock.scheduling.letters.addressing import MOST_ANSWERS, answer, tell_organizer, write
from sherlock.scheduling.meeting import Meeting, Person, Phase
from sherlock.scheduling.received import Received
from sherlock.scheduling.recurrence import frequency_of

UNVERIFIED = "I couldn't verify that it really came from them"
UNREADABLE = "I couldn't read it"
REPEATED = "it looks like an automatic reply that keeps coming"

MOST_REPORTS = 5
"""Of how many senders' held mail the organizer is told, for one meeting."""


def pass_on(
    meeting: Meeting, writer: Person, acts: Acts, passed: Acts, mail: Received, *, unread: bool, obscure: bool = False
) -> None:
    """Answer what the assistant knows, and give the organizer what is `passed`.

    If `unread`, the mail may want more than it got. An `obscure` one may yet have been the answer that is awaited.
    """
    name = meeting.organizer.first_name
    passed = Acts(act for act in passed if _is_news(meeting, act))
    enquiry = bool(acts.of("details")) and not acts.of("decline")
    unseen = not any(meeting.person(address.email) is meeting.organizer for address in mail.recipients)
    foreign = any(doubt.kind == "language" for doubt in mail.doubts)
    maybe = bool(acts.of("tentative")) and meeting.principal(writer).asked
    worth_telling = passed or foreign or obscure or (unseen and (enquiry or unread or acts.of("tentative", "decline")))
    if unread and not mail.words and writer.asked:
        report_held(meeting, writer.email, UNREADABLE)
    told = any(phrases.quoted(mail.words) in letter.text for letter in meeting.outgoing if mail.words)
    if worth_telling and not told and mail.words and (passed or writer.answers < MOST_ANSWERS):
        _tell(meeting, writer, passed, mail, obscure=obscure)
        told = True
    elif maybe and not told and not writer.spoke and writer.answers < MOST_ANSWERS:
        writer.answers += 1
        tell_organizer(meeting, _undecided(meeting, writer))
    if meeting.phase is Phase.STOPPED:
        meeting.unanswered.pop(writer.email, None)
    elif enquiry and not (acts.of("accept", "second") and meeting.negotiating):
        rest = f"I've passed your note on to {name}." if told else ""
        copied = [] if mail.private or told else [meeting.organizer]
        answer(meeting, writer, status.facts(meeting, writer), rest, cc=copied)
    elif told and writer.email in meeting.unanswered:
        answer(meeting, writer, f"Thanks. I've passed that on to {name}.")


def _undecided(meeting: Meeting, writer: Person) -> str:
    leaning = phrases.stretches_in_words(writer.maybe, meeting.zone(meeting.organizer))
    news = f"{writer.first_name} can't confirm {leaning or 'a time'} for {phrases.title(meeting)} yet"
    return f"{news}, so I've booked nothing and am waiting for their answer."


def _is_news(meeting: Meeting, act: Act) -> bool:
    """Whether a guest's wish differs from how things stand."""
    if act.kind == "move" and meeting.settled:
        return [window.start for window in act.available] != [meeting.settled.start]
    if act.kind == "length":
        return act.number not in (None, meeting.minutes)
    if act.kind == "repeat":
        return not meeting.rrule or frequency_of(act.value) != frequency_of(meeting.rrule)
    return act.kind != "place" or act.value.casefold() not in meeting.place.casefold()


def _tell(meeting: Meeting, writer: Person, passed: Acts, mail: Received, *, obscure: bool) -> None:
    title, name, words = phrases.title(meeting), writer.first_name, phrases.quoted(mail.words)
    terms = Acts(replace(a, person=writer.email) for a in passed.of("length", "place", "repeat") if a.number or a.value)
    leaving = Acts(a for a in passed.of("people") if meeting.person(a.person) in meeting.guests and meeting.guests[1:])
    if passed.of("link"):
        writer.quiet = True
        lead = f"{name} has sent a booking page for {title}, which I can't use:"
        tell_organizer(meeting, lead, words, "If you book there, tell me and I'll step back.")
    elif (wishes := Acts([*terms, *leaving])) and not writer.dropped:
        questions.put_to_organizer(meeting, writer, wishes, f"{name} wrote about {title}:", words, private=mail.private)
    elif obscure and not passed:
        lead = f"I couldn't tell from this whether {name} can make any of the times for {title}:"
        tell_organizer(meeting, lead, words, "If it settles the time, tell me which and I'll book it.")
    else:
        why = ", and I think it needs you" if passed.of("question") else ""
        tell_organizer(meeting, f"{name} wrote about {title}{why}:", words)
    meeting.notes.append(f"{writer.email}'s mail was passed on to the organizer.")


def put_wish(meeting: Meeting, writer: Person, acts: Sequence[Act], mail: Received) -> None:
    """Ask the organizer about a guest's wish to move the meeting or to leave out a date."""
    guest, wish = meeting.principal(writer), Acts(acts)
    what = "can't make one date of" if wish.of("cancel") else "would like to move"
    who = writer if guest is meeting.organizer else guest
    lead = f"{who.first_name} {what} {phrases.title(meeting)}{':' if mail.words else '.'}"
    questions.put_to_organizer(meeting, guest, wish, lead, phrases.quoted(mail.words), private=mail.private)
    if mail.words:
        answer(meeting, writer, phrases.checking(meeting))


def relay(meeting: Meeting, acts: Acts) -> bool:
    """Send the organizer's message to its guests, and say whether there is one."""
    for act in acts.of("question"):
        readers, name = questions.readers_of(meeting, act), meeting.organizer.first_name
        sent = readers and write(meeting, readers, f"{name} has asked me to pass this on:", phrases.quoted(act.value))
        tell_organizer(meeting, f"Done. I've sent it to {phrases.who(readers)}." if sent else "I couldn't send it.")
        meeting.notes += ["A message from the organizer was passed on."] * bool(sent)
    return bool(acts.of("question"))


def checking(meeting: Meeting, guests: Sequence[Person]) -> None:
    """Tell guests that the organizer is being asked, unless their times are only known from a quote."""
    for guest in guests:
        if guest.letters or guest.email in meeting.unanswered:
            write(meeting, [guest], phrases.checking(meeting))


def declined(meeting: Meeting, person: Person, words: str) -> None:
    """Ask the organizer what a required guest's refusal should lead to."""
    others = any(guest.needed and not guest.declined for guest in meeting.guests)
    acts = Acts([Act("people", person=person.email, value="drop") if others else Act("cancel")])
    lead = f"{person.first_name} won't be able to join {phrases.title(meeting)}{':' if words else '.'}"
    questions.put_to_organizer(meeting, person, acts, lead, phrases.quoted(words), private=True)


def came_back(meeting: Meeting, guest: Person) -> None:
    """A guest takes back their refusal or their wish to move, so the organizer need not decide on it."""
    asked = [Acts(question.acts) for question in meeting.organizer.questions if question.guest == guest.email]
    if (guest.declined or guest.wish) and asked and asked[0].of("cancel", "people", "move"):
        meeting.organizer.close_questions(guest.email)
        news = f"{guest.first_name} can make {phrases.title(meeting)} after all"
        tell_organizer(meeting, f"{news}, so there's no need to answer my question.")
    guest.declined, guest.wish = False, None


def stopped(meeting: Meeting, person: Person, mail: Received) -> None:
    """A guest's "stop" ends their own reminders and nothing else."""
    meeting.unanswered.pop(person.email, None)
    lead = f"I won't chase {person.first_name} about {phrases.title(meeting)} any more, because of this:"
    tell_organizer(meeting, lead, phrases.quoted(mail.words))


def report_held(meeting: Meeting, sender: str, why: str = UNVERIFIED) -> None:
    """Tell the organizer, once, that a reply in the thread didn't count. None of its words are passed on."""
    if person := meeting.person(sender):
        person.quiet = True
    over = meeting.phase in (Phase.CANCELLED, Phase.STOPPED)
    if person is meeting.organizer:
        tell_organizer(
            meeting, f"I couldn't read your mail about {phrases.title(meeting)}. Please send it as plain text."
        )
        return
    if over or sender in meeting.reported or len(meeting.reported) >= MOST_REPORTS:
        return
    meeting.reported.append(sender)
    if person:
        why += ". I won't remind them, so please check with them"
    else:
        why = "that address isn't one that you included. To bring them in, reply in the thread with them on Cc"
    tell_organizer(meeting, f"I've set aside a reply about {phrases.title(meeting)} from {sender}, because {why}.")
