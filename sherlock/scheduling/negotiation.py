"""One step of the negotiation: book what everyone accepts, or else offer, wait, remind, or turn to the organizer."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from sherlock.scheduling import approval
from sherlock.scheduling.letters import escalation, offers, status
from sherlock.scheduling.meeting import Person, Phase
from sherlock.scheduling.position import position_of
from sherlock.scheduling.slots import choice
from sherlock.scheduling.slots.hours import WAKING
from sherlock.scheduling.slots.rules import Rule, Situation

MOST_REMINDERS = 2
PATIENCE = (1, 2, 2)
"""The working days of silence before each reminder, and then before the organizer is told."""

_SPECIFIC = timedelta(days=1)


def negotiate(situation: Situation, *, reminding: bool) -> None:
    """Take the meeting as far as it can go now. `reminding` says whether the assistant's mail really leaves."""
    meeting = situation.meeting
    news = meeting.phase is Phase.COLLECTING or any(person.spoke for person in meeting.attendees)
    lacking = meeting.missing and not meeting.guests
    refused = any(guest.needed and guest.declined for guest in meeting.guests)
    if not lacking and (not refused or (meeting.insisted and meeting.booked)):
        if start := agreed_start(situation):
            chosen = all(start in situation.positions[p.email].picks for p in situation.people[1:] if p.needed)
            ordered = meeting.insisted and not chosen
            why = "The organizer ordered the booking." if ordered else "Everyone has accepted a time."
            if not approval.withholds_invitation(situation, start):
                meeting.agree(start, why)
        elif news:
            _respond(situation)
        elif meeting.remind_at and meeting.remind_at <= situation.now:
            _chase(situation)
    if meeting.phase is Phase.PROPOSED and reminding and not meeting.remind_at:
        meeting.remind_at = _after_working_days(situation, PATIENCE[meeting.reminders])
    for person in meeting.people:
        person.spoke = False
    if meeting.phase is not Phase.AGREED:
        status.acknowledge(meeting)


def agreed_start(situation: Situation) -> datetime | None:
    """The best start that breaks no rule, that somebody has pointed to, and that every needed person accepts."""
    meeting = situation.meeting
    needed = [person for person in situation.people if person.needed]
    pointed = {start for person in needed for start in situation.positions[person.email].picks}
    if not pointed and (meeting.insisted or (len(needed) == 1 and meeting.guests)):
        offered = meeting.rounds[-1].starts if meeting.rounds else ()
        pointed = set(choice.best(situation, among=offered) or choice.best(situation))
        pointed = set(approval.approved_starts(situation)) or pointed
    accepted = [start for start in pointed if all(accepts(situation, person, start) for person in needed)]
    return next(iter(choice.best(situation, among=accepted, count=1)), None)


def accepts(situation: Situation, person: Person, start: datetime) -> bool:
    """Whether someone needs no further asking about a start, if no rule is against it."""
    position, slot = situation.positions[person.email], situation.meeting.slot(start)
    if person.unclear:
        return False
    if start in position.picks or situation.meeting.insisted:
        return True
    if person.role != "organizer":
        specific = (w for w in position.available if not w.exact and w.end - w.start <= _SPECIFIC)
        return any(window.start <= slot.start and slot.end <= window.end for window in specific)
    if person.wavers:
        return False
    if situation.meeting.unattended:
        return True
    known = situation.free_busy_of(person)
    if known.busy is None or not known.preferences:
        return False
    starts = np.array([start.timestamp()])
    if not situation.offer_rule(person, position.available).allows(starts)[0] and position.available:
        return False
    usual = situation.hours(person).hold(starts, situation.seconds)
    usual &= situation.holidays(person).miss(starts, situation.seconds)
    return bool(usual[0]) or start.timestamp() in situation.named(person)


def _respond(situation: Situation) -> None:
    """Someone has spoken and nothing is agreed: offer anew, unless the options that are out still serve."""
    meeting = situation.meeting
    rules, options = _attainable(situation)
    if not options:
        escalation.report_no_fit(situation)
        return
    options = approval.approved_starts(situation, rules) or options
    current = meeting.rounds[-1].starts if meeting.phase is Phase.PROPOSED else ()
    standing = [start for start in current if not choice.objections(situation, start, rules)]
    needed = [person for person in situation.people if person.needed]
    named = {start for person in needed for start in situation.positions[person.email].picks}
    unserved = [p for p in needed if p.spoke and not any(accepts(situation, p, start) for start in standing)]
    shown_to = {email for offer in meeting.rounds if offer.starts == current for email in offer.readers}
    newcomers = [p for p in needed[1:] if current and p.email not in shown_to]
    withdrawn = meeting.organizer.spoke and len(standing) < len(current) and not named
    waiting = standing and any(person.asked for person in needed)
    if waiting and not (unserved or newcomers or withdrawn or named & set(options) - set(current)):
        return
    loosened = rules != choice.binding(situation)
    if loosened and set(options) == set(current) and [offer.starts for offer in meeting.rounds[-2:-1]] == [current]:
        escalation.report_no_fit(situation)  # They have been asked twice, and have not moved.
        return
    meeting.reminders, meeting.remind_at = 0, None
    if newcomers and len(standing) == len(current):
        options = list(current)

    def offer(within: Situation) -> None:
        offers.offer(within, options, _to_ask(within, options), loosened=loosened)

    if not approval.withholds(situation, options, offer):
        offer(situation)


def _attainable(situation: Situation) -> tuple[list[Rule], list[datetime]]:
    """The best options, and the rules that they keep. Offers may be set aside, but never refusals or calendars."""
    meeting, rules = situation.meeting, choice.binding(situation)
    if options := choice.best(situation, rules):
        return rules, options
    firm = [rule for rule in rules if rule.cause != "not_offered"]
    # To choose one option is not to refuse the others.
    offers = [(p, position_of(p, meeting.minutes, soft=False).available) for p in situation.people if p.needed]
    rules = firm + [situation.offer_rule(person, available) for person, available in offers if available]
    if options := choice.best(situation, rules):
        return rules, options
    # What only the organizer's own request stands against is for the organizer to decide.
    last = meeting.organizer.statements[-1]
    overruling = meeting.organizer.spoke and bool(last.picks) and not last.soft
    if not overruling and choice.best(situation, choice.beyond_request(situation, rules), count=1):
        return rules, []
    # A counter-proposal that can't be had leaves the guest's other times unknown.
    kept = [(p, a) for p, a in offers if p is meeting.organizer or not (overruling or all(w.exact for w in a))]
    rules = firm + [situation.offer_rule(person, available) for person, available in kept if available]
    return rules, choice.best(situation, rules)


def _to_ask(situation: Situation, options: Sequence[datetime]) -> list[Person]:
    """Those who have not accepted every option. If all have, the guests choose, or else the organizer."""
    needed = [person for person in situation.people if person.needed]
    return [p for p in needed if not all(accepts(situation, p, start) for start in options)] or needed[1:] or needed


def _chase(situation: Situation) -> None:
    meeting = situation.meeting
    meeting.remind_at = None
    silent = [person for person in situation.people if person.needed and (person.asked or person.unclear)]
    rules, options = _attainable(situation)
    current = meeting.rounds[-1].starts
    if not any(choice.objections(situation, start, rules) for start in current):
        options = list(current)
    if meeting.reminders >= MOST_REMINDERS or (silent and not options):
        escalation.report_silence(situation, silent)
    elif not silent:
        _respond(situation)
    else:
        meeting.reminders += 1
        if reachable := [person for person in silent if not person.quiet]:
            offers.remind(situation, options, reachable)


def _after_working_days(situation: Situation, days: int) -> datetime:
    """The first moment in the host's working hours that is that many working days from now."""
    meeting = situation.meeting
    wishes = situation.free_busy_of(meeting.present[0]).preferences or WAKING
    moment = situation.now.astimezone(meeting.zone(meeting.present[0]))
    while days:
        moment += timedelta(days=1)
        days -= moment.weekday() in wishes.work_days
    clock = min(max(moment.time(), wishes.work_start), wishes.work_end)
    return datetime.combine(moment.date(), clock, moment.tzinfo)
