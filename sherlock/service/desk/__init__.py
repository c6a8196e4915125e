"""A verified user's mail to the assistant alone. The answer goes to their own address, and to nobody else."""

from dataclasses import replace

from sqlalchemy import Connection

from sherlock.errors import TransientError
from sherlock.reading.acts import LIKELY, Acts
from sherlock.scheduling.desk import policy, rules
from sherlock.scheduling.desk.exchange import Exchange
from sherlock.scheduling.desk.letters import meetings as letters
from sherlock.scheduling.letters.addressing import looks_ours
from sherlock.scheduling.received import Received
from sherlock.service import exchanges, tentative
from sherlock.service.context import Service
from sherlock.service.desk import by_name, errands
from sherlock.service.desk.visit import Visit
from sherlock.service.meeting_store import LoadedMeeting, advance_later, preferences_of, store_meeting
from sherlock.service.readings import ReadMail
from sherlock.service.replies import keeps_coming, reply
from sherlock.storage import admins, meetings, users
from sherlock.storage.database import lock, now
from sherlock.storage.jobs import Job
from sherlock.storage.users import User


def attend(
    service: Service, job: Job, read: ReadMail, told: Received, user: User, thread: LoadedMeeting | None
) -> ReadMail | None:
    """Do what the mail asks of the desk. Returns what is left of it for its `thread` or a new meeting, if anything."""
    acts = Acts(act for act in read.reading.acts if not act.quoted)
    if acts.chance("auto") >= LIKELY or any(doubt.kind == "language" for doubt in told.doubts):
        return read
    with service.read() as db:
        earlier = exchanges.recent(db, user.email)
    last = exchanges.answered_by(read.mail, earlier)
    taken = policy.taken(acts, beside=bool(thread))
    wishes, exchange = rules.current(preferences_of(user), now()), Exchange(told.parent.message_id, now())
    visit = Visit(service, job, user, read, told, acts, taken, thread, earlier, last, wishes, exchange)
    if any(old.mail == exchange.mail for old in earlier):  # It is back after a retry or a review of what was left.
        return _rest(visit)
    answered = by_name.take_answer(visit)
    if (not answered and errands.change_block(visit)) or errands.change_rules(visit):
        visit.taken = visit.taken.but("keep", *policy.TERMS)
    ordered = answered or by_name.take_order(visit) or by_name.take_message(visit)
    errands.answer_questions(visit)
    if not (visit.paragraphs or visit.changed) and not _answer_vaguely(visit):
        return read
    rest = None if ordered else _rest(visit)
    with service.write() if rest else service.finishing(job) as db:
        _store(db, visit, answered=answered)
    return rest


def _answer_vaguely(visit: Visit) -> bool:
    """Deal with a mail that plainly asks for nothing, and say whether it is one. It starts no meeting."""
    acts, conversation = visit.acts, visit.read.message.conversation
    likely = {act.kind for act in acts if act.probability >= LIKELY}
    if visit.last and visit.last.asked and acts.chance("reject", "keep") >= LIKELY:
        visit.paragraphs.append(letters.UNCHANGED)
    elif visit.thread or (conversation and conversation.others) or not policy.only_gives_times(acts):
        return False
    elif visit.last and likely <= {"accept"}:
        pass  # "Thanks" needs no answer.
    elif not likely and looks_ours(visit.service.assistant, visit.told.in_reply_to):
        return False
    elif "question" in likely:
        visit.paragraphs.append(letters.CANNOT)
    elif not (by_name.take_new_time(visit) or errands.offer_as_usual(visit)):
        sought = [meeting for meeting in visit.meetings.values() if meeting.negotiating]
        visit.paragraphs += letters.unclear(sought, visit.now)
    return True


def _rest(visit: Visit) -> ReadMail | None:
    reading = visit.read.reading
    if left := policy.left_over(visit.acts, visit.taken, beside=bool(visit.thread)):
        return replace(visit.read, reading=replace(reading, acts=(*left, *(act for act in reading.acts if act.quoted))))
    return None


def _store(db: Connection, visit: Visit, *, answered: bool) -> None:
    service, user, exchange = visit.service, visit.user, visit.exchange
    if exchange.after:
        lock(db, f"user {user.email}")
        if users.get(db, service.vault, user.email) != user:
            raise TransientError("The user's profile changed in the meantime.", retry_after=0)
        stored = visit.wishes.model_dump(mode="json", exclude_unset=True)
        users.save(db, service.vault, replace(user, preferences=stored))
        if visit.wishes.show_holds != preferences_of(user).show_holds:
            tentative.show_all_later(db, replace(user, preferences=stored))
        admins.record(db, user.email, "change rules by mail", user.email)
    for loaded in visit.changed:
        store_meeting(service, db, loaded, visit.job.message)
        advance_later(db, loaded)
    home = visit.changed[0] if len(visit.changed) == 1 else visit.thread
    if home:
        meetings.link(db, home.row.id, exchange.mail)
    if (visit.last or not visit.taken) and not (exchange.after or visit.changed) and keeps_coming(db, user, visit.told):
        return
    if text := "\n\n".join(filter(None, visit.paragraphs)):
        exchange = replace(
            exchange, letter=reply(service, db, user, visit.told.parent, text, home.row.id if home else None)
        )
    exchanges.record(db, user.email, exchange, visit.last if answered else None)
