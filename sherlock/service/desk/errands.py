"""What concerns the user alone: their rules, their agenda, their free time and help."""

from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.scheduling.desk import agenda, orders, policy, rules
from sherlock.scheduling.desk.letters import agenda as agenda_letters
from sherlock.scheduling.desk.letters import meetings as letters
from sherlock.scheduling.desk.letters import rules as rule_letters
from sherlock.scheduling.meeting import Person
from sherlock.scheduling.preferences import Preferences
from sherlock.service.desk import blocks, calendar
from sherlock.service.desk.visit import Visit
from sherlock.storage import users
from sherlock.windows import Window, Windows, union

NO_PROFILE = "I can keep rules only for registered users, so I've changed nothing. Please ask your admin to add you."
NOT_SHOWN = "I couldn't update your calendar just now, but I'll go by this all the same."
_ASKING: tuple[rules.Fault, ...] = ("block", "rule", "travel", "zone", "commute", "cap")


def change_rules(visit: Visit) -> bool:
    """Set, correct or take back rules, and say whether the mail was about those."""
    acts, taken, last, wishes = visit.acts, visit.taken, visit.last, visit.wishes
    latest = last if last and last.after else next((e for e in reversed(visit.earlier) if e.after), None)
    own = taken.of(*policy.CHANGES) or (taken.of(*policy.SETTINGS) and not (last and last.asked))
    other = taken.of(*policy.QUESTIONS, "move", "cancel") or acts.chance("request", "book") >= LIKELY
    aside = (
        other
        or visit.read.reading.naming
        or (visit.thread and last and not last.asked and acts.chance("reject", "also") < LIKELY)
    )
    if last and last.acts and not (own or aside) and (more := rules.continued(last, acts)):
        wishes = wishes if acts.chance("also") >= LIKELY else rules.undone(wishes, last)
        acts, taken, own = more, policy.taken(more, beside=False), more
    if not own:
        bare = taken.of("keep") and not (other or visit.read.reading.naming)
        meant = latest and latest is (last or (None if visit.thread else visit.earlier[-1]))
        if latest and meant and (bare or (last and not other and acts.chance("reject") >= LIKELY)):
            _settle(visit, rules.Revision(rules.undone(wishes, latest)), Acts(), undoing=True)
            return True
        return False
    if taken.of("block") and not any(act.available or act.unavailable for act in acts):
        acts = Acts([*acts, Act("times", unavailable=visit.read.reading.previous)])
    if taken.of("block") and not taken.of("rule"):
        acts = Acts(replace(act, unavailable=_local(visit, act.unavailable)) for act in acts)
    user = Person(visit.user.email, visit.user.name)
    _settle(visit, rules.revise(wishes, user, taken, acts, latest), acts, undoing=bool(taken.of("unrule")))
    return True


def change_block(visit: Visit) -> bool:
    """Move or cancel a block, and say whether the mail is about one."""
    if revision := blocks.revision(visit):
        visit.taken = Acts()
        _settle(visit, revision, Acts(), undoing=False)
    return bool(revision)


def offer_as_usual(visit: Visit) -> bool:
    """Ask about a length or a place that is given for no meeting, and say whether there is one."""
    terms = Acts(act for act in visit.taken.of("length", "place") if act.number or act.value)
    if terms:
        visit.paragraphs.append(rule_letters.as_usual(terms))
        visit.exchange = replace(visit.exchange, asked="usual", acts=(Act("rule"), *terms))
    return bool(terms)


def answer_questions(visit: Visit) -> None:
    """Add the agenda, the free times, the rules and the help that were asked for."""
    taken, wishes, home = visit.taken, visit.wishes, visit.home
    if taken.of("agenda", "free"):
        asked = _local(visit, union(*(act.available for act in taken.of("agenda", "free"))))
        view = agenda.in_view(
            asked or union(*(act.previous for act in visit.acts)), visit.now, wishes.zone_at(visit.now, home)
        )
        around = Window(view[0].start - timedelta(days=1), view[-1].end + timedelta(days=1))
        busy, caveat = calendar.busy(visit, around)
        items = agenda.items(view, calendar.booked(visit, around), busy, wishes)
        visit.paragraphs.append(caveat)
        if taken.of("agenda"):
            visit.paragraphs += agenda_letters.agenda(view, items, visit.user.email, wishes, home)
        if taken.of("free"):
            gaps = agenda.free(view, items, wishes, home, visit.read.reading.duration_minutes)
            visit.paragraphs += agenda_letters.free(view, gaps, items, visit.user.email, wishes, home)
        cut = asked and not asked[-1].open and asked[-1].end > view[-1].end
        visit.paragraphs.append(agenda_letters.CUT_SHORT if cut else "")
    if taken.of("rules"):
        visit.paragraphs += [rule_letters.listed(wishes, home), "To change any of it or take it back, just tell me."]
    if taken.of("help"):
        visit.paragraphs += letters.how_to(visit.service.assistant.email)


def _settle(visit: Visit, revision: rules.Revision, acts: Acts, *, undoing: bool) -> None:
    """Make the revision the user's, and state it."""
    with visit.service.read() as db:
        if not users.get(db, visit.service.vault, visit.user.email):
            visit.paragraphs.append(NO_PROFILE)
            return
    before, after = visit.wishes, rules.current(revision.wishes, visit.now)
    stated = rule_letters.changes(before, after, visit.home)
    asking = any(fault in _ASKING for fault in revision.faults)
    visit.exchange = replace(
        visit.exchange, acts=() if undoing else rules.of_rules(acts), asked="detail" if asking else None
    )
    if stated:
        caveat = NOT_SHOWN
        with calendar.patiently(visit):
            calendar.show_blocks(visit.service, visit.user, before, after)
            caveat = ""
        visit.wishes, visit.exchange = after, replace(visit.exchange, before=before, after=after)
        visit.paragraphs += [*stated, caveat, *_clashes(visit, before), "" if undoing else rule_letters.UNDO]
    elif not revision.faults:
        visit.paragraphs.append("There was nothing to change.")
    visit.paragraphs += [rule_letters.FAULTS[fault] for fault in revision.faults]
    if not stated and revision.faults in ((), ("unrule",)):
        visit.paragraphs.append(rule_letters.listed(before, visit.home))


def _clashes(visit: Visit, before: Preferences) -> list[str]:
    new = [block.window for block in visit.wishes.blocks if block not in before.blocks]
    new += agenda.newly_closed(before, visit.wishes, visit.now, visit.home)
    if not new or visit.taken.of("cancel", "move", "unrule"):
        return []
    live = orders.in_hand(visit.meetings, Acts(), visit.now).values()
    slots = [(meeting, slot) for meeting in live if (slot := orders.slot_of(meeting, visit.now, new))]
    return letters.still_booked(slots) if slots else []


def _local(visit: Visit, windows: Windows) -> Windows:
    return rules.on_local_clock(windows, visit.wishes, ZoneInfo(visit.read.message.timezone), visit.home)
