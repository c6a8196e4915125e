"""An admin's last word on a mail. It is carried out at once and as it stands, or refused with the reason."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection, delete, select, update

from sherlock.errors import InputError
from sherlock.reading.acts import AGREEING, LIKELY, Acts, Kind
from sherlock.reading.result import Reading
from sherlock.reading.views.acts import NAMES
from sherlock.scheduling import policy
from sherlock.scheduling.answers import FINAL, GOING_ON
from sherlock.scheduling.apply import apply, corrected
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.meeting import Letter, Meeting, Person, Phase
from sherlock.service import corrections, first_contact, readings
from sherlock.service.context import Service
from sherlock.service.meeting_store import LoadedMeeting, advance_later, load_meeting, preferences_of, store_meeting
from sherlock.service.readings import Labels, ReadMail
from sherlock.service.received import as_sent, received
from sherlock.service.threads import by_main_address, renamed, take_zones
from sherlock.storage import admins, lists, queue, users
from sherlock.storage.database import now
from sherlock.storage.tables import mail as tables
from sherlock.storage.tables.jobs import jobs

_WEIGHTY: tuple[Kind, ...] = (*GOING_ON, *FINAL, *AGREEING, "decline")
_SEEKING = (Phase.COLLECTING, Phase.PROPOSED, Phase.STUCK)


@dataclass(frozen=True, slots=True)
class Case:
    """A mail of a meeting that an admin may correct.

    It is `held` for review, or else was acted on. It `opened` the meeting, or came while that was `seeking` a time.
    """

    meeting_id: str
    message: int
    read: ReadMail
    arrived: datetime
    job_id: int | None
    held: bool
    opened: bool
    seeking: bool


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a reading does to its meeting at once. `idle` acts do nothing, and `another` starts a second meeting."""

    notes: Sequence[str] = ()
    letters: Sequence[Letter] = ()
    idle: Sequence[Kind] = ()
    another: bool = False


def cases(db: Connection, meeting_id: str) -> list[Case]:
    """The meeting's mail, oldest first, but for what never counted, came from a calendar or is no longer kept."""
    phases = {line.message: line.kind for line in lists.timeline(db, meeting_id) if line.message}
    waiting = db.scalars(select(jobs.c.message).where(jobs.c.meeting_id == meeting_id, jobs.c.cause == "review"))
    wanted = tables.messages.c.id.in_([*phases, *waiting])
    mail = select(tables.messages.c.id, tables.messages.c.received_at, tables.readings.c.document)
    query = mail.add_columns(jobs.c.id.label("job"), jobs.c.state, jobs.c.cause, jobs.c.meeting_id).select_from(
        tables.messages.join(tables.readings).outerjoin(jobs, jobs.c.message == tables.messages.c.id)
    )
    found = []
    for row in db.execute(query.where(wanted).order_by(tables.messages.c.id)):
        read = readings.parse(row.document)
        held = (row.state, row.cause, row.meeting_id) == ("held", "review", meeting_id)
        if (held or row.state in (None, "done")) and not read.mail.rsvp:
            opened, seeking = row.id == next(iter(phases), row.id), phases.get(row.id) in _SEEKING
            found.append(Case(meeting_id, row.id, read, row.received_at, row.job, held, opened, seeking))
    return found


def find(db: Connection, meeting_id: str, message: int) -> Case | None:
    """One of the meeting's `cases`."""
    return next((case for case in cases(db, meeting_id) if case.message == message), None)


def held_as(db: Connection, job_id: int) -> Case | None:
    """The case of a job that is held for review."""
    entry = queue.get(db, job_id)
    case = find(db, entry.meeting_id, entry.message) if entry and entry.meeting_id and entry.message else None
    return case if case and case.held else None


def foresee(service: Service, case: Case, reading: Reading) -> Outcome:
    """What `settle` would do. Nothing is stored."""
    with service.read() as db:
        return _carry_out(service, db, _meeting(db, case).meeting, case, reading)


def settle(
    service: Service, case: Case, actor: str, reading: Reading, labels: Labels | None, *, keep: bool, act: bool = True
) -> None:
    """Make this the mail's reading and, unless `act` is off, carry it out. With `keep`, it becomes training data."""
    if case.held and not act:
        raise InputError("A mail that is held is either released or discarded.")
    with service.write() as db:
        loaded = _meeting(db, case)
        if find(db, case.meeting_id, case.message) != case:
            raise InputError("The mail was dealt with in the meantime, so nothing was done.")
        changed = reading != corrections.certain(case.read.reading)
        read, own = replace(case.read, reading=reading, labels=labels, kept=keep), tables.readings.c.message
        db.execute(
            update(tables.readings).where(own == case.message).values(document=readings.dump(read), corrected_by=actor)
        )
        if not (keep or case.job_id):  # It is past its retention.
            db.execute(delete(tables.readings).where(own == case.message))
        target = f"job {case.job_id}" if case.held else f"mail {case.message} of meeting {case.meeting_id}"
        admins.record(db, actor, "release" if case.held and not changed else "correct", target)
        if not act:
            return
        outcome = _carry_out(service, db, loaded.meeting, case, reading)
        sender = case.read.mail.sender.email if case.read.mail.sender else "nobody"
        loaded.meeting.notes.insert(0, f"{actor} {'corrected' if changed else 'released'} the mail from {sender}.")
        _store(service, db, loaded, case.message)
        if case.job_id and outcome.another:
            queue.run_again(db, [case.job_id])
        elif case.held:
            db.execute(update(jobs).where(jobs.c.id == case.job_id).values(state="done", finished_at=now()))


def release(service: Service, job_id: int, actor: str, *, keep: bool = False) -> None:
    """Carry out a mail that is held for review, as it was read."""
    with service.read() as db:
        case = held_as(db, job_id)
    if not case:
        raise InputError(f"Job {job_id} is not waiting for review.")
    labels = corrections.labels_of(service, case.read) if keep else None
    settle(service, case, actor, corrections.certain(case.read.reading), labels, keep=keep)


def discard(service: Service, db: Connection, ids: Iterable[int], actor: str) -> list[int]:
    """Give entries of the retry queue up. The question that a held mail led to no longer awaits an answer."""
    discarded = queue.discard(db, ids, actor)
    for entry in queue.entries(db, discarded):
        read = readings.load(db, entry.message) if entry.cause == "review" else None
        if read and (loaded := load_meeting(db, entry.meeting_id)):
            meeting, own = loaded.meeting, as_sent(read.mail, entry.message).message_id
            for person in meeting.people:
                person.questions = [question for question in person.questions if question.message_id != own]
            note = f"{actor} discarded the mail from {entry.sender}."
            if meeting.negotiating and not (meeting.organizer.statements or meeting.organizer.questions):
                meeting.enter(Phase.STOPPED, note)
            else:
                meeting.notes.append(note)
            _store(service, db, loaded, entry.message)
    return discarded


def _meeting(db: Connection, case: Case) -> LoadedMeeting:
    if not (loaded := load_meeting(db, case.meeting_id)):
        raise InputError("The mail's meeting was erased.")
    return loaded


def _store(service: Service, db: Connection, loaded: LoadedMeeting, message: int | None) -> None:
    if loaded.meeting.first_contact and loaded.meeting.organizer.statements:
        first_contact.take_in(db, loaded)
    store_meeting(service, db, loaded, message)
    if loaded.row.version and not service.settings.scheduler_url:
        advance_later(db, loaded)


def _carry_out(service: Service, db: Connection, meeting: Meeting, case: Case, reading: Reading) -> Outcome:
    mail, acts = as_sent(case.read.mail, case.message), reading.acts
    addresses = [address.email for address in (mail.sender, *mail.to, *mail.cc)[:1000] if address]
    known = users.find(db, service.vault, [*addresses, meeting.organizer.email])
    mail = by_main_address(mail, known)
    told = received(mail, replace(case.read, reading=reading), service.assistant, case.arrived)
    if not (writer := meeting.person(mail.sender.email if mail.sender else "")):
        raise InputError("Its writer no longer takes part in the meeting.")
    if not case.held and (not case.job_id or corrected.is_overtaken(meeting, writer, told, now())):
        raise InputError("The meeting has moved on since this mail. Move, cancel or reopen it on its own page.")
    if meeting.phase is Phase.STOPPED and not meeting.organizer.statements:
        meeting.enter(Phase.COLLECTING, "The request was restored.")
    wishes, asked = preferences_of(known.get(meeting.organizer.email)), list(writer.questions)
    misread = Acts(act for act in case.read.reading.acts if not act.quoted and act.probability >= LIKELY)
    undone = corrected.withdrawn(meeting, writer, misread, told, wishes if case.opened else None, seeking=case.seeking)
    with nullcontext() if case.held else undone:
        follows = writer is meeting.organizer and not case.opened
        if follows and policy.asks_for_another(meeting, acts, told, renamed=renamed(meeting, mail)):
            writer.questions = [question for question in asked if question.message_id != mail.message_id]
            return Outcome([*meeting.notes, "The mail starts another meeting."], meeting.outgoing, another=True)
        stage = policy.stage_of(meeting)
        decision = apply(meeting, writer, acts, told, wishes)
    take_zones(meeting, known.values())
    heeded = {act.kind for act in (*decision.act, *decision.pass_on)}
    idle = [] if decision.closes else list(dict.fromkeys(a.kind for a in acts if not (a.quoted or a.kind in heeded)))
    _check(meeting, writer, stage, decision, idle)
    _check_times(meeting, writer, reading, case.read.reading)
    return Outcome(list(meeting.notes), meeting.outgoing, idle)


def _check(
    meeting: Meeting, writer: Person, stage: policy.Stage, decision: policy.Decision, idle: Sequence[Kind]
) -> None:
    """Refuse what would come to nothing, or only to another question."""
    if decision.ask:
        raise InputError(
            f"{_named(act.kind for act in decision.ask)} is no plain order beside the other acts, so Sherlock would "
            "only ask the writer. Take away either that or what hedges or contradicts it."
        )
    if not meeting.organizer.statements:
        raise InputError(
            f"The mail that starts a meeting must have {_named(['request'])} or {_named(['book'])}. "
            "If it asks for none, discard the mail or cancel the meeting."
        )
    if lost := [kind for kind in idle if kind in _WEIGHTY]:
        who = "the organizer" if writer is meeting.organizer else "a guest"
        raise InputError(
            f"{_named(lost)} would do nothing, from {who}, beside the other acts and with the meeting {stage}."
        )
    answers = decision.act.of(*AGREEING, "times", "reject")
    timed = any(act.available or act.unavailable for act in decision.act)
    if writer is not meeting.organizer and stage == "open" and answers and not (timed or decision.closes):
        raise InputError(f"{_named([answers[0].kind])} needs its time. Mark the words for it, or add a window.")


def _check_times(meeting: Meeting, writer: Person, reading: Reading, old: Reading) -> None:
    """Refuse new windows that can be of no use, and an offer of which nothing is left."""
    if reading.available and all(window.end <= now() for window in reading.available):
        raise InputError("Every time that the mail offers has passed.")
    for window in (*reading.available, *reading.unavailable):
        words = phrases.stretch(window, meeting.zone(writer))
        if window.end <= now() and not any(map(window.overlaps, (*old.available, *old.unavailable))):
            raise InputError(f"The window in {window.start.year} has passed: {words}.")
        short = not window.exact and window.end - window.start < meeting.length
        if short and window in reading.available and window not in old.available:
            raise InputError(f"A meeting of {phrases.length(meeting.minutes)} doesn't fit into {words}.")


def _named(kinds: Iterable[Kind]) -> str:
    return phrases.listing(f"“{NAMES[kind]}”" for kind in dict.fromkeys(kinds))
