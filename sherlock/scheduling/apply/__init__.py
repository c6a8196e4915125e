"""Carries out a mail's acts on its meeting. What follows is left in the meeting: its phase, letters and notes."""

from collections.abc import Sequence
from dataclasses import replace

from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.scheduling import approval
from sherlock.scheduling.apply import guests, organizer
from sherlock.scheduling.letters import notices, questions, status
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.policy import Decision, decide, may_want_something
from sherlock.scheduling.preferences import Preferences
from sherlock.scheduling.received import Received

MOST_DIGESTS = 100
_ANSWERS = ("accept", "second", "proxy", "reject", "times", "tentative", "decline")
REPEATS = 3
"""The same words, this many times in a row, come from a machine."""


def apply(meeting: Meeting, writer: Person, acts: Sequence[Act], mail: Received, wishes: Preferences) -> Decision:
    """Decide on a participant's believed mail, and act. `wishes` are the organizer's."""
    # The mail may have been here before, and be back after a review or a retry.
    own_id, in_charge = mail.parent.message_id, writer is meeting.organizer
    put_before = [question for question in writer.questions if question.message_id == own_id]
    writer.questions = [question for question in writer.questions if question not in put_before]
    writer.statements = [said for said in writer.statements if said.message_id != own_id]
    meeting.heard = [*meeting.heard, *mail.digests][-MOST_DIGESTS:]
    decision = decide(meeting, writer, acts, mail)
    if absence := decision.act.of("auto"):
        guests.note_absence(meeting, meeting.principal(writer), absence, mail)
        return decision
    if _repeats(writer, mail) and not _matters(decision, in_charge=in_charge):
        if not in_charge:
            notices.report_held(meeting, writer.email, notices.REPEATED)
        return Decision(Acts())
    writer.quiet = False
    if mail.private:
        meeting.unanswered[writer.email] = mail.parent
    elif not writer.dropped:
        meeting.thread = replace(mail.parent, subject=meeting.thread.subject)
    if question := decision.closes:
        writer.questions.remove(question)
        mail = replace(mail, evidence=(*mail.evidence, *question.evidence))
    earlier = [question for question in writer.questions if not question.guest]
    if in_charge:
        acted = notices.relay(meeting, decision.act) | organizer.carry_out(meeting, decision, mail, wishes)
    else:
        acted = guests.carry_out(meeting, writer, decision, mail)
    if acted:
        writer.questions = [question for question in writer.questions if question not in earlier]
    if put_before and put_before[0].acts == decision.ask:
        writer.questions += put_before
        meeting.unanswered.pop(writer.email, None)
    elif decision.ask:
        questions.ask(meeting, writer, decision.ask, mail, unclear=decision.unclear)
        writer.spoke &= in_charge or not decision.ask.of("accept")  # New options wait for the answer.
    elif question and not acted and approval.is_about_draft(question):
        approval.take_answer(meeting, question, refused=decision.refuses)
        acted = True
    elif question and decision.refuses and not acted:
        questions.refused(meeting, writer, question)
    handled = bool(acted or decision.ask or decision.refuses)
    if not in_charge:
        unread = not (handled or decision.act.of("details", "tentative"))
        obscure = unread and writer.asked and any(not act.quoted for act in acts if act.kind in _ANSWERS)
        unread |= bool(meeting.settled) and not decision.ask and may_want_something(acts)
        notices.pass_on(meeting, writer, decision.act, decision.pass_on, mail, unread=unread, obscure=obscure)
    elif decision.act.of("details"):
        status.report(meeting, writer)
    elif not handled and mail.private and _is_pending(writer) and Acts(acts).chance("accept") >= LIKELY:
        questions.ask_again(meeting, writer)  # Their yes came under some other letter.
    elif not handled:
        status.nothing_done(meeting, acts, mail)
    return decision


def _is_pending(writer: Person) -> bool:
    """Whether a yes-or-no question still awaits their answer."""
    return bool(writer.questions) and not (
        writer.questions[-1].unclear or approval.is_about_draft(writer.questions[-1])
    )


def _repeats(writer: Person, mail: Received) -> bool:
    """Note the mail, and say whether it only repeats its writer's last few."""
    if mail.digests:
        writer.latest = dict([*(writer.latest | {mail.parent.message_id: mail.digests[-1]}).items()][-REPEATS:])
    return len(writer.latest) == REPEATS and len(set(writer.latest.values())) == 1


def _matters(decision: Decision, *, in_charge: bool) -> bool:
    """Whether the same words mean something new, as a third "yes" does."""
    picked = any(act.available for act in decision.act.of("accept", "second"))
    return picked or decision.refuses or (in_charge and bool(decision.act))
