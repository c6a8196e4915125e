"""All that is known of one meeting, and the state machine that it moves through."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import TypeAdapter

from sherlock.mail.headers import Address, canonical
from sherlock.reading import places
from sherlock.reading.acts import Act
from sherlock.reading.result import Evidence, Rival
from sherlock.windows import DEFAULT_MINUTES, Window, Windows

Status = Literal["collecting", "proposed", "booked", "cancelled", "failed"]
Part = Literal["organizer", "required", "optional", "helper"]

_TITLES = ("mr", "mrs", "ms", "mx", "dr", "prof", "professor", "sir", "rev", "the")


class Phase(StrEnum):
    """Where a meeting stands."""

    COLLECTING = "collecting"  # Nothing is on the table yet.
    PROPOSED = "proposed"  # Options are out, and answers are awaited.
    STUCK = "stuck"  # No time fits, someone dropped out or nobody answers: the organizer has been told.
    AGREED = "agreed"  # Everyone has accepted a time that is not on the calendar yet.
    BOOKED = "booked"
    CANCELLED = "cancelled"
    STOPPED = "stopped"  # The organizer has taken over. A booked event stays.
    FAILED = "failed"  # An outside scheduler gave up.


_ANY_TIME = {Phase.COLLECTING, Phase.CANCELLED, Phase.STOPPED}
_OUTCOMES = {Phase.BOOKED, Phase.FAILED}
_NEGOTIATING = {Phase.PROPOSED, Phase.STUCK, Phase.AGREED}
NEXT: dict[Phase, set[Phase]] = {
    Phase.COLLECTING: _ANY_TIME | _NEGOTIATING | _OUTCOMES,
    Phase.PROPOSED: _ANY_TIME | _NEGOTIATING | _OUTCOMES,
    Phase.STUCK: _ANY_TIME | _NEGOTIATING | _OUTCOMES,
    Phase.AGREED: _ANY_TIME | _OUTCOMES,
    Phase.BOOKED: _ANY_TIME | _OUTCOMES | {Phase.AGREED},
    Phase.FAILED: _ANY_TIME | _OUTCOMES,
    Phase.STOPPED: _ANY_TIME,
    Phase.CANCELLED: {Phase.COLLECTING},
}


@dataclass(frozen=True, slots=True)
class Statement:
    """What one mail says of one person's time.

    Its offer replaces the person's earlier one unless it `adds`, and `lifts` their earlier refusals where it
    covers them. `picks` are the starts that it agrees to. A `soft` one chooses among options and refuses nothing
    else. If it is `private`, some participant didn't get the mail. Only someone's last statement keeps its
    mail's `rivals`.
    """

    message_id: str
    sent: datetime
    available: Windows = ()
    unavailable: Windows = ()
    evidence: tuple[Evidence, ...] = ()
    picks: tuple[datetime, ...] = ()
    adds: bool = False
    lifts: bool = True
    soft: bool = False
    private: bool = False
    rivals: tuple[Rival, ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    """The `acts` that a yes from the person who was asked will carry out: their own, or the wish of a `guest`.

    An `unclear` one is about the words for a time. To a `private` one, a bare yes in the thread is no answer.
    """

    acts: tuple[Act, ...]
    evidence: tuple[Evidence, ...] = ()
    guest: str = ""
    unclear: bool = False
    private: bool = False
    message_id: str = ""  # of the mail that raised it
    letter: str = ""  # the Message-ID of the letter that put it


@dataclass(frozen=True, slots=True)
class Terms:
    """A meeting as it stood before a change, which "put it back" restores. `roles` are by address."""

    slot: Window | None
    minutes: int
    rrule: str | None
    place: str
    unattended: bool
    skipped: tuple[date, ...]
    roles: dict[str, Part]
    changed_at: datetime
    moved: dict[date, datetime] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class DateMove:
    """An order to put a series' meeting of `day` within `available`, which still awaits a look at the calendars.

    A `forced` one goes against them, and one that `undoes` the last change can't itself be taken back.
    """

    day: date
    available: Windows
    forced: bool = False
    undoes: bool = False


@dataclass(slots=True, eq=False)
class Person:
    """A participant. A `helper` doesn't attend. One who `speaks_for` someone gets the mail and answers for them.

    `asked` says that their answer is awaited, `spoke` that they have said something not yet acted on, and `quiet`
    that they get no reminders. `questions` await their yes or no, and `wish`, a request to move, the organizer's.
    `maybe` is what they said might suit. `response` is their answer to the invitation. `letters` counts the mails that
    they were sent, and `answers` those since their last news that only answered theirs.
    """

    email: str
    name: str = ""
    role: Part = "required"
    timezone: str | None = None
    speaks_for: str | None = None
    brought_by: str | None = None  # The guest who brought them in. Their calendar is then never read.
    is_list: bool = False
    statements: list[Statement] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    wish: Statement | None = None
    maybe: Windows = ()
    enquired: Windows = ()  # The options that they have asked about since their last answer.
    asked: bool = False
    spoke: bool = False
    quiet: bool = False
    declined: bool = False
    wavers: bool = False  # An organizer who has said maybe must agree to the time, however free they are.
    response: str | None = None
    calendar_response: str | None = None  # Their answer as the organizer's calendar last showed it.
    letters: int = 0
    answers: int = 0
    latest: dict[str, str] = field(default_factory=dict)  # The digests of their last few mails, by Message-ID.

    @property
    def first_name(self) -> str:
        """What to call them: their first name, or else their address."""
        words = self.name.partition("(")[0].rpartition(",")[2].split() or self.name.replace(",", " ").split()
        if not words or "@" in self.name:
            local = self.email.partition("@")[0]
            return local.capitalize() if local.isalpha() and not self.is_list else self.email
        return " ".join(words) if words[0].rstrip(".").lower() in _TITLES or self.is_list else words[0]

    @property
    def needed(self) -> bool:
        """Whether the meeting can't happen without them."""
        return self.role in ("organizer", "required")

    @property
    def dropped(self) -> bool:
        """Whether they neither attend nor answer for anyone."""
        return self.role == "helper" and not self.speaks_for

    @property
    def unclear(self) -> bool:
        """Whether they have yet to say which times they meant."""
        return any(question.unclear for question in self.questions)

    def close_questions(self, guest: str = "") -> None:
        """Forget what they were asked about that guest's wish, or else about their own words."""
        self.questions = [question for question in self.questions if question.guest != guest]


@dataclass(frozen=True, slots=True)
class Parent:
    """A mail that the assistant can reply to."""

    message_id: str
    references: tuple[str, ...] = ()
    subject: str = ""


@dataclass(frozen=True, slots=True)
class Letter:
    """A mail from the assistant. `method` makes it an invitation or a cancellation."""

    message_id: str
    to: tuple[str, ...]
    cc: tuple[str, ...]
    text: str
    parent: Parent
    method: Literal["REQUEST", "CANCEL"] | None = None


@dataclass(frozen=True, slots=True)
class Round:
    """Numbered options, with the letters that carried them and the people who got those."""

    starts: tuple[datetime, ...]
    letters: tuple[str, ...]
    readers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Draft:
    """A first letter that the organizer was shown: its times, and a digest of its readers and terms."""

    starts: tuple[datetime, ...]
    terms: str
    approved: bool = False


@dataclass(slots=True)
class Meeting:
    """One meeting. The first of `people` is the organizer."""

    assistant: Address
    uid: str
    title: str
    thread: Parent  # The latest mail that wasn't private.
    people: list[Person]
    phase: Phase = Phase.COLLECTING
    minutes: int = DEFAULT_MINUTES
    place: str = ""
    rrule: str | None = None
    published: str = ""  # A digest of the latest published constraints.
    outside: bool = False  # An outside scheduler has taken charge.
    unattended: bool = False  # The organizer won't be there.
    untitled: str = ""  # What kind of meeting it is, where its title is to be made from that and its people.
    missing: list[str] = field(default_factory=list)  # Guests whom the organizer named, but gave no address for.
    first_contact: str = ""  # The Message-ID of a guest's request, until the organizer takes it up.
    heard: list[str] = field(default_factory=list)  # Digests of the latest mails that were read.

    rounds: list[Round] = field(default_factory=list)
    insisted: bool = False  # The organizer wants it booked without waiting for answers.
    forced: bool = False  # They want it booked even against calendars and refusals.
    before: Terms | None = None
    revived: bool = False  # The guests were told that it is off, and have yet to hear that it is back on.
    draft: Draft | None = None
    reminders: int = 0
    remind_at: datetime | None = None
    wake_at: datetime | None = None  # When the next look at the meeting is planned.

    agreed: Window | None = None  # The time that is about to be put on the calendar.
    followed: bool = False  # The agreed time came from the calendar.
    booked: Window | None = None  # The time on the calendar. It stays during a move.
    skipped: list[date] = field(default_factory=list)  # Dates left out of the series, in the organizer's zone.
    skipping: list[date] = field(default_factory=list)  # Those that are about to be.
    moved: dict[date, datetime] = field(default_factory=dict)  # Dates of the series that start at another time.
    moving: list[date] = field(default_factory=list)  # Those whose new time is still to be announced.
    date_moves: list[DateMove] = field(default_factory=list)
    sequence: int = 0  # Counts the changes to the event. Those beyond `announced` are still to be carried out.
    announced: int = 0
    announced_at: datetime | None = None
    invited: list[str] = field(default_factory=list)
    mailed: list[str] = field(default_factory=list)  # Guests whom the calendar's server failed to invite.
    written_to: str = ""  # Identifies the calendar that holds the event.
    link: str = ""  # The online meeting that the calendar made.
    link_for: str = ""  # The kind that it was last asked for.
    shown: dict[str, str] = field(default_factory=dict)  # The UIDs of the tentative events, by a digest of each.

    unanswered: dict[str, Parent] = field(default_factory=dict)  # Private mail that is owed an answer, by sender.
    reported: list[str] = field(default_factory=list)  # Senders whose held mail the organizer was told of.
    written: int = 0  # Counts letters.
    capped: bool = False  # The organizer was told that no more will be written.
    outgoing: list[Letter] = field(default_factory=list)  # Whoever stores the meeting takes out these and `notes`.
    notes: list[str] = field(default_factory=list)  # Lines for the timeline.

    @property
    def organizer(self) -> Person:
        """Whoever asked for the meeting."""
        return self.people[0]

    @property
    def attendees(self) -> list[Person]:
        """The organizer and the guests, without helpers."""
        return [person for person in self.people if person.role != "helper"]

    @property
    def guests(self) -> list[Person]:
        """Those who attend, apart from the organizer."""
        return self.attendees[1:]

    @property
    def present(self) -> list[Person]:
        """Those whose time the meeting takes: the attendees, without an organizer who stays away."""
        return self.guests if self.unattended and self.guests else self.attendees

    @property
    def in_person(self) -> bool:
        """Whether it is at a physical place."""
        return places.is_physical(self.place)

    @property
    def length(self) -> timedelta:
        """How long the meeting lasts."""
        return timedelta(minutes=self.minutes)

    @property
    def negotiating(self) -> bool:
        """Whether a time is being sought."""
        return self.phase in (Phase.COLLECTING, Phase.PROPOSED, Phase.STUCK)

    @property
    def settled(self) -> Window | None:
        """The meeting's time, unless one is being sought."""
        return self.agreed or (None if self.negotiating else self.booked)

    @property
    def referred(self) -> tuple[datetime, ...]:
        """The latest options, if they were put to the organizer alone."""
        last = self.rounds[-1] if self.rounds and self.negotiating else None
        return last.starts if last and last.readers == (self.organizer.email,) else ()

    @property
    def status(self) -> Status:
        """The phase as the API reports it."""
        match self.phase:
            case Phase.COLLECTING | Phase.STUCK:
                return "collecting"
            case Phase.PROPOSED | Phase.AGREED:
                return "proposed"
            case Phase.BOOKED:
                return "booked"
            case Phase.STOPPED if self.booked:
                return "booked"
            case Phase.FAILED:
                return "failed"
        return "cancelled"

    def person(self, email: str) -> Person | None:
        """The participant with that address, whatever its letter case or plus tag."""
        wanted = canonical(email)
        return next((person for person in self.people if canonical(person.email) == wanted), None)

    def principal(self, writer: Person) -> Person:
        """Whose answer a writer's is."""
        return self.person(writer.speaks_for or writer.email) or writer

    def round_for(self, writer: Person, in_reply_to: str = "") -> Round | None:
        """The options that a reply is about: those of the letter it answers, or else the last that its writer got."""
        theirs = [offer for offer in self.rounds if {writer.email, writer.speaks_for} & set(offer.readers)]
        shared = [offer for offer in self.rounds if offer.readers != (self.organizer.email,)]
        if writer is self.organizer and writer.asked and theirs:
            return theirs[-1]
        replied_to = [offer for offer in (*shared, *theirs) if in_reply_to and in_reply_to in offer.letters]
        return next(reversed(replied_to or theirs or shared), None)

    def zone(self, person: Person) -> ZoneInfo:
        """A participant's zone, or the organizer's where theirs is unknown."""
        return ZoneInfo(person.timezone or self.organizer.timezone or "UTC")

    def slot(self, start: datetime) -> Window:
        """The stretch that the meeting would take from `start`."""
        begun = Window(start, start)
        return Window(begun.start, begun.start + self.length, exact=True)

    def on_offer(self, now: datetime) -> list[Window]:
        """The options that are out, or that await the organizer's approval, and are still to come."""
        out = self.rounds[-1].starts if self.phase is Phase.PROPOSED and self.rounds else ()
        drafted = self.draft.starts if self.draft and self.negotiating else ()
        return [self.slot(start) for start in sorted({*out, *drafted}) if start > now]

    def terms(self, now: datetime) -> Terms:
        """How things stand."""
        slot, roles = self.settled or self.booked, {person.email: person.role for person in self.people}
        skipped, moved = tuple(self.skipped), dict(self.moved)
        return Terms(slot, self.minutes, self.rrule, self.place, self.unattended, skipped, roles, now, moved)

    def remember(self, before: Terms) -> None:
        """Keep the terms from before a change. Of the roles, only those that it changed."""
        was = {person.email: before.roles.get(person.email, "helper") for person in self.people}
        self.before = replace(before, roles={p.email: was[p.email] for p in self.people if was[p.email] != p.role})

    def enter(self, phase: Phase, why: str) -> None:
        """Move to another phase, and say why on the timeline."""
        if phase not in NEXT[self.phase]:
            raise ValueError(f"a meeting that is {self.phase} can't become {phase}")
        self.phase = phase
        if phase is not Phase.PROPOSED:
            self.remind_at = None
        if phase is not Phase.AGREED:
            self.agreed, self.followed = None, False
        self.notes.append(why)

    def agree(self, start: datetime, why: str) -> None:
        """Settle on a time, which is then to be put on the calendar."""
        self.enter(Phase.AGREED, why)
        self.agreed = self.slot(start)
        self.sequence += 1

    def forget(self, email: str) -> None:
        """Remove every trace of someone who is not the organizer."""

        def others(emails: Iterable[str]) -> list[str]:
            return [other for other in emails if canonical(other) != canonical(email)]

        if self.person(email) and self.negotiating:
            self.organizer.spoke = True  # The search goes on as if they had taken the person off.
        self.people[1:] = [person for person in self.people[1:] if others([person.email])]
        for person in self.people:
            if person.speaks_for and not others([person.speaks_for]):
                person.speaks_for = None
            if person.brought_by and not others([person.brought_by]):
                person.brought_by = person.email
            named = [
                (question, [question.guest, *(act.person for act in question.acts)]) for question in person.questions
            ]
            person.questions = [question for question, emails in named if others(emails) == emails]
        if self.before:
            self.before = replace(self.before, roles={key: self.before.roles[key] for key in others(self.before.roles)})
        self.rounds = [replace(offer, readers=tuple(others(offer.readers))) for offer in self.rounds]
        self.invited, self.reported = others(self.invited), others(self.reported)
        self.mailed = others(self.mailed)
        self.unanswered = {sender: self.unanswered[sender] for sender in others(self.unanswered)}

    def to_json(self) -> dict[str, Any]:
        """The stored form."""
        return _ADAPTER.dump_python(self, mode="json")

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_json`."""
        return _ADAPTER.validate_python(data)


_ADAPTER: TypeAdapter[Any] = TypeAdapter(Meeting)
