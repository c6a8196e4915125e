"""From acts to what a person has said of their time."""

from collections.abc import Iterable
from dataclasses import replace

from sherlock.errors import InputError
from sherlock.reading.acts import Acts
from sherlock.reading.result import Evidence
from sherlock.scheduling.meeting import Meeting, Person, Phase, Statement
from sherlock.scheduling.position import MOST_NAMED, position_of
from sherlock.scheduling.received import Received
from sherlock.windows import Window, Windows, lasting, names_its_days, offers, subtract, union, with_room

MOST_STATEMENTS = 200


def statement(meeting: Meeting, acts: Acts, mail: Received, options: Iterable[Window] = ()) -> Statement:
    """What these acts say together. A yes takes the `options` that it covers, and refuses no other time."""
    available = union(*(act.available for act in acts if act.kind != "tentative"))
    if len(available) <= MOST_NAMED:  # A gap that just holds the meeting names its start.
        available = tuple(replace(w, exact=True) if w.end - w.start == meeting.length else w for w in available)
    unavailable = with_room(union(*(act.unavailable for act in acts)), lasting(available, meeting.minutes))
    agreeing = acts.of("accept", "second", "proxy", "book")
    picks = tuple(option.start for option in options if agreeing and offers(available, option.start, option.end))
    readers = {person for address in mail.recipients if (person := meeting.person(address.email))}
    return Statement(
        mail.parent.message_id,
        mail.sent,
        available,
        unavailable,
        tuple(evidence for evidence in mail.evidence if _backs(evidence, available, unavailable)),
        picks,
        adds=bool(acts.of("also")),
        lifts=names_its_days(available),
        soft=bool(picks) and all(window.start in picks for window in available),
        private=mail.private or len(readers) < len(meeting.attendees) - 1,
        rivals=mail.rivals,
    )


def record(meeting: Meeting, person: Person, said: Statement) -> None:
    """Add to what someone has said."""
    if len(person.statements) >= MOST_STATEMENTS:
        raise InputError(f"{person.email} has given times in {MOST_STATEMENTS} mails, the limit for one meeting.")
    before = position_of(person, meeting.minutes)
    if said.available and not subtract(said.available, before.unavailable):
        # "Wednesday is fine now" only takes back a refusal, so the rest of their offer stands.
        ranged = bool(before.available) and not all(window.exact for window in said.available)
        said = replace(said, lifts=True, adds=said.adds or ranged)
    person.statements = [*(replace(old, rivals=()) for old in person.statements), said]
    if meeting.phase is Phase.FAILED:
        meeting.enter(Phase.COLLECTING, "New times came in.")
    person.spoke, person.asked, person.maybe, person.answers, person.wavers = True, False, (), 0, False
    person.declined, person.enquired = person.declined and not said.available, ()


def withdraw_offers(person: Person) -> None:
    """Forget the times that someone offered or picked. What they ruled out stands."""
    person.statements = [replace(said, available=(), picks=()) for said in person.statements]


def options_for(meeting: Meeting, writer: Person, mail: Received) -> list[Window]:
    """The options that a mail answers, and those that are out now."""
    rounds = (meeting.round_for(writer, mail.in_reply_to), meeting.round_for(writer))
    return [meeting.slot(start) for start in sorted({start for offer in rounds if offer for start in offer.starts})]


def _backs(evidence: Evidence, available: Windows, unavailable: Windows) -> bool:
    windows = {"available": available, "unavailable": unavailable}.get(evidence.role, ())
    return bool(windows) and subtract(evidence.windows, windows) != union(evidence.windows)
