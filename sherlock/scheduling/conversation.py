"""A meeting as the reader is told of it."""

from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from sherlock.conversation import Conversation, Participant, Turn
from sherlock.mail.headers import Address
from sherlock.scheduling.answers import open_question
from sherlock.scheduling.meeting import Meeting, Person, Question
from sherlock.scheduling.policy import stage_of
from sherlock.scheduling.position import position_of
from sherlock.windows import Window, Windows, union


def opening(assistant: Address, recipients: Sequence[Address]) -> Conversation:
    """For a mail in a thread with no meeting."""
    others = tuple(Participant(address.email, address.name) for address in recipients)
    us = Participant(assistant.email, assistant.name)
    return Conversation("organizer", "new", alone=not recipients, others=others, assistant=us)


def answering(assistant: Address, slots: Sequence[Window | None], zone: ZoneInfo) -> Conversation:
    """For a user's reply to a question about the meetings with these times, in the order in which they were listed."""
    options = tuple(slot.in_zone(zone) for slot in slots if slot)
    return replace(opening(assistant, ()), phase="asked", options=options if len(options) == len(slots) else ())


def conversation_of(
    meeting: Meeting, writer: Person, recipients: Sequence[Address], in_reply_to: str | None
) -> Conversation:
    """For a participant's mail. `in_reply_to` is None where that is a letter of which no record is left."""
    organizer, zone = meeting.organizer, meeting.zone(writer)
    offer = None if in_reply_to is None else meeting.round_for(writer, in_reply_to)
    answering = offer and (meeting.negotiating or (writer is not organizer and in_reply_to in offer.letters))
    options = tuple(meeting.slot(start) for start in offer.starts) if offer and answering else ()
    question = open_question(meeting, writer, in_reply_to or "")
    put = tuple(window for act in question.acts if not act.quoted for window in act.available) if question else ()
    if question and question.letter == in_reply_to and not set(put) <= set(options):
        options = ()  # It is about the writer's own time, which "Sorry, Thursday" corrects.
    others = sorted((p for p in meeting.people if p is not writer), key=_last_word, reverse=True)
    suggested = (w for p in others[:1] if p.statements and p is not organizer for w in p.statements[-1].available)
    enquired = tuple(window for window in writer.enquired if any(window.start == option.start for option in options))
    maybe = writer.maybe and union(writer.maybe, enquired)
    floated = put or maybe or tuple(w for w in suggested if meeting.negotiating and w.exact and w not in options)
    latest = meeting.round_for(writer) if offer and meeting.negotiating and writer is not organizer else None
    if not floated and latest and latest is not offer and len(latest.starts) == 1:
        floated = (meeting.slot(latest.starts[0]),)  # A bare yes is to the latest question, whichever letter it quotes.
    if not floated and latest is offer and len(enquired) == 1:
        floated = enquired
    known = [_participant(meeting, person) for person in others]
    if question and writer is organizer and not put and (question.letter == in_reply_to or not recipients):
        # The question is about no time, so a bare yes to it takes none.
        options, floated, known = options * (len(options) > 1), (), [replace(other, picks=()) for other in known]
    frame = union(w for w in position_of(organizer, meeting.minutes, soft=False).available if not w.exact)
    spoke_last = _last_word(writer) > max(map(_last_word, others), default=0)
    own = writer.statements[-1].available if spoke_last else ()
    last = next((p.statements[-1] for p in others[:1] if p.statements and not spoke_last), None)
    newcomers = opening(meeting.assistant, [address for address in recipients if not meeting.person(address.email)])
    return replace(
        newcomers,
        writer="organizer" if writer is organizer else "guest",
        phase=_turn(meeting, writer, options, question),
        alone=not recipients,
        options=tuple(window.in_zone(zone) for window in options),
        floated=tuple(window.in_zone(zone) for window in floated),
        frame=tuple(window.in_zone(zone) for window in frame if not meeting.settled),
        booked=(slot := meeting.settled or meeting.booked) and slot.in_zone(zone),
        others=(*known, *newcomers.others),
        heard=tuple(meeting.heard),
        lost=in_reply_to is None,
        suggested=tuple(window.in_zone(zone) for window in own if window.exact),
        zoned=bool(writer.timezone),
        refused=last.unavailable if last and not last.available else (),
    )


def _turn(meeting: Meeting, writer: Person, options: Windows, question: Question | None) -> Turn:
    stage, acts = stage_of(meeting), question.acts if question else ()
    choosing = writer is not meeting.organizer and options and not any(act.available for act in acts)
    if (acts and not choosing) or (stage == "open" and writer.asked and len(options) == 1):
        return "asked"
    if stage == "new" and writer is meeting.organizer:
        return "new"
    return "offered" if stage in ("new", "open") else "booked"


def _last_word(person: Person) -> float:
    return person.statements[-1].sent.timestamp() if person.statements else 0


def _participant(meeting: Meeting, person: Person) -> Participant:
    position = position_of(person, meeting.minutes)
    ranks = {window.start: window.rank for window in position.available}
    picks = tuple(replace(meeting.slot(start), rank=ranks.get(start, 0)) for start in sorted(position.picks))
    return Participant(person.email, person.name, person.timezone, picks)
