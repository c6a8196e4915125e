"""One mail's meaning for its meeting: the reader's windows, joined with any answer to the assistant's options."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta

from sherlock.mail.mime import Mail
from sherlock.reading import Evidence, Reading, Role
from sherlock.scheduling import cues
from sherlock.scheduling.meeting import Heard, Meeting, Person, Round, Statement
from sherlock.scheduling.people import recipients
from sherlock.scheduling.picks import Picks, read_picks, yes_or_no
from sherlock.scheduling.stance import stance_of
from sherlock.scheduling.wording import gist
from sherlock.windows import Window, Windows, offers, subtract, union

WHICH = "More than one time is on offer."
_BROAD = timedelta(days=3)


def round_answered(meeting: Meeting, writer: Person, in_reply_to: str) -> Round | None:
    """The options that a reply is about: those of the letter it answers, or else the last that its writer got."""
    theirs = [offer for offer in meeting.rounds if writer.email in offer.readers]
    replied_to = [offer for offer in theirs if in_reply_to and in_reply_to in offer.letters]
    return (replied_to or theirs)[-1] if theirs else None


def says_yes(meeting: Meeting, mail: Mail, reading: Reading) -> bool | None:
    """Whether a mail that names no time plainly agrees, or plainly doesn't."""
    if any(entity.role in ("available", "unavailable") for entity in reading.entities):
        return None
    return yes_or_no(mail.text, _names(meeting))


def understand(meeting: Meeting, writer: Person, mail: Mail, reading: Reading, sent: datetime) -> Heard:
    """What a mail asks for. A plain order or a plain answer needs no review, whatever the reader made of it."""
    text = cues.plain(mail.text)
    others = {address.canonical for address in recipients(mail, meeting.assistant)}
    seen_by = [person for email in others if (person := meeting.person(email))]
    blank = Statement(mail.message_id, sent, private=not others or len(seen_by) < len(meeting.people) - 1)
    doubt = (" ".join(reading.review_reasons) or "The message is unclear.") if reading.needs_review else ""
    heard = Heard(reading.intent, _stated(blank, reading, text), reading.duration_minutes, reading.rrule, doubt)
    if cues.says_cancel(text, meeting.assistant.name) and not reading.available:
        return Heard("cancel", blank)
    offer = round_answered(meeting, writer, mail.in_reply_to)
    if not offer or (not meeting.negotiating and reading.intent in ("cancel", "move", "none")):
        return heard
    options = [meeting.slot(start).in_zone(meeting.zone(writer)) for start in offer.starts]
    picks = read_picks(mail.text, [option.start for option in options], _names(meeting))
    if not picks and reading.intent != "cancel" and meeting.negotiating:
        answer = says_yes(meeting, mail, reading)
        if answer is False and not reading.available:
            picks = Picks(refused=set(range(len(options))))
        elif answer and (agreed := _agreed_to(meeting, options)):
            picks = Picks(accepted=agreed)
        elif answer and writer.asked and (doubt or not reading.available):
            return Heard("propose", blank, doubt=WHICH)
    if picks:
        heard = _with_picks(heard, picks, options, reading, text)
    # An organizer who takes one of the alternatives offered to them alone is changing their request.
    among_others = writer.role != "organizer" or len(offer.readers) > 1
    return _in_answer_to(heard, options, text, soft=among_others)


def _names(meeting: Meeting) -> list[str]:
    return [meeting.assistant.name, *(person.first_name for person in meeting.people[:10])]


def _stated(blank: Statement, reading: Reading, text: str) -> Statement:
    """The reader's windows, and how they bear on what the writer said before."""
    if reading.intent in ("none", "cancel"):
        return blank
    available = reading.available
    broad = (
        bool(available)
        and available[-1].end - available[0].start > _BROAD
        and len(available) != len(_words(reading, "available"))
    )
    broad |= any(window.end - window.start > _BROAD for window in available)
    return replace(
        blank,
        available=available,
        unavailable=reading.unavailable,
        evidence=tuple(evidence for evidence in reading.evidence if evidence.role in ("available", "unavailable")),
        adds=bool(cues.ADDS.search(text)) and not cues.REPLACES.search(text),
        lifts=not broad or bool(cues.REOPENS.search(text)),
        summary=gist(_words(reading, "available"), _words(reading, "unavailable")),
    )


def _words(reading: Reading, role: Role) -> list[str]:
    return [entity.text for entity in reading.entities if entity.role == role]


def _agreed_to(meeting: Meeting, options: Sequence[Window]) -> set[int]:
    """What a bare "yes" agrees to: the only option, or the only one that others have picked."""
    if len(options) == 1:
        return {0}
    chosen = {
        start for person in meeting.attendees if person.needed for s in person.statements[-1:] for start in s.picks
    }
    agreed = {index for index, option in enumerate(options) if option.start in chosen}
    return agreed if len(agreed) == 1 else set()


def _with_picks(heard: Heard, picks: Picks, options: Sequence[Window], reading: Reading, text: str) -> Heard:
    """Join the options that were picked or refused with the times that the rest of the mail names."""
    accepted = union(_day_of(options[i]) if i in picks.days else options[i] for i in picks.accepted)
    refused = union(options[index] for index in picks.refused)
    rest = [
        entity
        for entity in reading.entities
        if entity.role in ("available", "unavailable")
        and not any(entity.start < end and start < entity.end for start, end in picks.spans)
    ]
    offered, ruled_out = (
        [entity.text for entity in rest if entity.role == role] for role in ("available", "unavailable")
    )
    more = _named_in(reading.available, reading, offered)
    blocked = _named_in(reading.unavailable, reading, ruled_out)
    if more and accepted:
        narrowed = union(options[i] for i in picks.accepted if offers(more, options[i].start, options[i].end))
        changed = cues.REPLACES.search(text) or cues.ASKS.search(text)
        accepted = narrowed or (more if changed else accepted)
    unavailable = union(refused, blocked)
    quoted = text[picks.spans[0][0] : picks.spans[-1][1]] if picks.spans else text
    words = " ".join(quoted.split())[:120]
    evidence = [Evidence(words, "available", accepted), Evidence(words, "unavailable", refused)]
    statement = replace(
        heard.statement,
        available=subtract(accepted or more, unavailable),
        unavailable=unavailable,
        evidence=(*(e for e in evidence if e.windows), *(e for e in reading.evidence if e.text in offered + ruled_out)),
        adds=bool(cues.ADDS.search(text)) and not cues.REPLACES.search(text),
        lifts=True,
        summary=gist([] if accepted else offered, ruled_out),
    )
    return replace(heard, intent="propose", statement=statement, doubt=heard.doubt if rest else "")


def _named_in(windows: Windows, reading: Reading, words: Sequence[str]) -> Windows:
    """Those of the reader's windows that these words are behind."""
    theirs = [w for e in reading.evidence if any(word in e.text for word in words) for w in e.windows]
    return tuple(window for window in windows if words and any(map(window.overlaps, theirs)))


def _day_of(option: Window) -> Window:
    midnight = datetime.combine(option.start.date(), time(), option.start.tzinfo)
    return Window(midnight, midnight + timedelta(days=1))


def _in_answer_to(heard: Heard, options: Sequence[Window], text: str, *, soft: bool) -> Heard:
    """Count an offer that covers some of the options as agreeing to those."""
    statement = heard.statement
    picks = tuple(option.start for option in options if offers(statement.available, option.start, option.end))
    choosing = soft and bool(picks) and not cues.ONLY.search(text)
    return replace(heard, statement=replace(statement, picks=picks, soft=choosing))


def restores(person: Person, statement: Statement, minutes: int) -> bool:
    """Whether an offer only takes back an earlier refusal ("Wednesday is fine now"), and so adds to the earlier offer."""
    before = stance_of(person, minutes)
    return bool(before.available and statement.available) and not subtract(statement.available, before.unavailable)
