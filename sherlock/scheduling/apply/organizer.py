"""What the organizer's mail does: it sets the terms, and alone may book, move, cancel and stop."""

from dataclasses import replace

from sherlock.reading.acts import AGREEING, ONE_OFF, Act, Acts
from sherlock.scheduling.apply import changes, people, series
from sherlock.scheduling.apply.statements import options_for, record, statement, withdraw_offers
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.letters.addressing import answer_privately, tell_organizer
from sherlock.scheduling.meeting import Meeting, Phase, Statement
from sherlock.scheduling.policy import Decision, stage_of
from sherlock.scheduling.position import position_of
from sherlock.scheduling.preferences import Preferences
from sherlock.scheduling.received import Received
from sherlock.windows import Windows, intersect, offers, subtract, union, whole_days_only

LONGEST_MINUTES = 24 * 60


def carry_out(meeting: Meeting, decision: Decision, mail: Received, wishes: Preferences) -> bool:
    """Act on the organizer's mail, and say whether there was anything to act on."""
    acts = decision.act
    dated = acts.of("cancel", "move") or (meeting.settled and any(act.available for act in acts.of("book")))
    if dated and acts.of("once") and meeting.rrule and (meeting.booked or meeting.agreed):
        return series.change_dates(meeting, acts, mail)
    if acts.of("cancel"):
        return changes.cancel(meeting, mail)
    if acts.of("stop"):
        return changes.stop(meeting)
    if acts.of("keep") and not any(act.available for act in acts.of("move", "book")):
        stands = meeting.settled if stage_of(meeting) == "booked" else None
        named = stands and any(offers(act.available, stands.start, stands.end) for act in acts)
        if not (named or changes.takes_back_part(meeting, acts)) and changes.take_back(meeting, mail):
            return True
    if over := stage_of(meeting) == "over":
        if not acts.of("book", "move", "request", "nudge"):
            return False
        changes.reopen(meeting)
        if acts.of("move") and not acts.of("suggest"):  # To move what was cancelled is to book it again.
            decision = replace(decision, act=(acts := Acts([*acts, Act("book")])))
    stage, before = stage_of(meeting), meeting.terms(mail.sent)
    people.invite(meeting, mail.recipients, wishes)
    missing = list(meeting.missing)
    people.rearrange(meeting, Acts((*decision.history.of("zone"), *acts)), wishes)
    if stage == "new":  # Where the mail is silent, the terms that the meeting's own people gave in its quotes stand.
        set_terms(meeting, Acts(act for act in decision.history if meeting.person(act.person)), wishes)
    set_terms(meeting, acts, wishes)
    people.retitle(meeting)
    _ask_for_addresses(meeting, [name for name in meeting.missing if name not in missing])
    after = meeting.terms(mail.sent)
    resized = (before.minutes, before.rrule) != (after.minutes, after.rrule)
    recast = any(before.roles.get(email, "helper") != role for email, role in after.roles.items())
    altered = recast or (before.place, before.unattended) != (after.place, after.unattended)
    if after.unattended > before.unattended and stage == "open":
        tell_organizer(meeting, f"I've taken you off {phrases.title(meeting)}. It goes ahead without you.")
    if stage == "booked":
        acted = changes.change_booking(meeting, decision, mail, before, resized=resized, altered=altered)
    else:
        acted = _negotiate(meeting, decision, mail, changed=resized or altered or bool(acts.of("zone")))
        if stage == "open" and (resized or altered) and not meeting.booked:
            meeting.remember(before)
    return acted or over or meeting.missing != missing


def set_terms(meeting: Meeting, acts: Acts, wishes: Preferences) -> None:
    """Take the length, rhythm and place."""
    for act in acts:
        if act.kind == "length" and act.number:
            meeting.minutes = min(act.number, LONGEST_MINUTES)
        elif act.kind == "repeat" and act.value:
            meeting.rrule = None if act.value == ONE_OFF else act.value
        elif act.kind == "place" and act.value:
            meeting.place = phrases.place(meeting, act, wishes.video_link)
        meeting.unattended |= act.kind == "absent"


def _ask_for_addresses(meeting: Meeting, names: list[str]) -> None:
    if names:
        tell_organizer(
            meeting,
            f"I have no address for {phrases.listing(names)}. Reply with it, or with them on Cc, and I'll invite them.",
        )


def _negotiate(meeting: Meeting, decision: Decision, mail: Received, *, changed: bool) -> bool:
    """The organizer writes while a time is being sought."""
    acts, organizer = decision.act, meeting.organizer
    opening = not organizer.statements
    if opening and not acts.of("request", "book", "move", "nudge"):
        return False
    if acts.of("tentative") and not (decision.ask or acts.but("tentative")):
        organizer.wavers = True
        answer_privately(meeting, f"Understood. I'll ask you before I book {phrases.title(meeting)}.")
        return True
    told = _take_account(meeting, decision, mail)
    options = options_for(meeting, organizer, mail)
    if organizer.asked and meeting.referred:
        acts = _as_answer(meeting, acts)
    said = statement(meeting, acts, mail, options)
    chosen = {start for guest in meeting.guests for start in position_of(guest, meeting.minutes).picks}
    limits = (said.available or said.unavailable) and not (said.picks or chosen or mail.private)
    if acts.of("nudge") or (
        not opening and ((acts.of("request") and not said.available) or (limits and mail.addressed))
    ):
        meeting.enter(Phase.COLLECTING, "The organizer had the guests asked again.")
    elif not (opening or told or changed or said.available or said.unavailable or acts.of("book")):
        return False
    vouched = {meeting.person(act.person) if act.person else None for act in acts.of("proxy")}
    goes_ahead = acts.of("book") or (acts.of("accept", "second") and not chosen.isdisjoint(said.picks))
    for guest in meeting.guests:
        declined = guest.declined
        if guest.declined and guest.needed and goes_ahead and len(meeting.guests) > 1:
            people.take_off(meeting, guest)
        guest.declined = guest.declined and not (guest.needed and (said.available or acts.of("nudge", "book")))
        if declined and not (guest.declined and guest.needed):
            organizer.close_questions(guest.email)
        if said.available and (guest in vouched or (None in vouched and len(meeting.guests) == 1)):
            record(meeting, guest, replace(said, unavailable=(), soft=False, private=True))
    moves = meeting.booked and acts.of("move") and not acts.of("suggest") and len(said.available) == 1
    if acts.of("book") or (moves and said.available[0].exact):
        said = _ordered(meeting, said)
    elif said.available:
        meeting.insisted = meeting.forced = False
        if not (opening or said.soft):
            overrule(meeting, said.available)
        shared = any(
            start in offer.starts and len(offer.readers) > 1 for offer in meeting.rounds for start in said.picks
        )
        if acts.of(*AGREEING) and not shared and all(window.exact for window in said.available):
            said = replace(said, soft=False)  # To take a time that was put to them alone changes their request.
    record(meeting, organizer, said)
    return True


def _as_answer(meeting: Meeting, acts: Acts) -> Acts:
    """To times that were put to the organizer alone, a plain yes or no is about all the days that a guest asked for."""
    put, asked = union(map(meeting.slot, meeting.referred)), position_of(meeting.organizer, meeting.minutes).available
    refused = not subtract(put, union(*(act.unavailable for act in acts.of("reject"))))
    days: Windows = ()
    for guest in meeting.guests if asked else ():
        offered = position_of(guest, meeting.minutes).available
        if whole_days_only(offered) and not intersect(offered, asked):
            days += offered
            if refused and not any(act.available for act in acts):
                withdraw_offers(guest)
    yes = union(put, days if whole_days_only(asked) else ())
    return Acts(replace(act, available=act.available or yes) if act.kind == "accept" else act for act in acts)


def overrule(meeting: Meeting, available: Windows) -> None:
    """New times replace the guests' offers that lie elsewhere. In answer to an impasse, they beat refusals too."""
    for guest in meeting.guests:
        position = position_of(guest, meeting.minutes)
        if not intersect(position.available, available):
            withdraw_offers(guest)
        if meeting.phase is Phase.STUCK and not subtract(available, position.unavailable):
            guest.statements = [replace(s, unavailable=subtract(s.unavailable, available)) for s in guest.statements]


def _take_account(meeting: Meeting, decision: Decision, mail: Received) -> bool:
    """Record what the organizer's quotes say of who can meet when."""
    quoted = decision.history.of("times", "accept")
    authors = [person for person in meeting.people if any(meeting.person(act.person) is person for act in quoted)]
    for author in authors:
        own = Acts(act for act in quoted if meeting.person(act.person) is author)
        said = statement(meeting, own, mail, options_for(meeting, author, mail))
        record(meeting, meeting.principal(author), replace(said, private=True))
    return bool(authors)


def _ordered(meeting: Meeting, said: Statement) -> Statement:
    """Book without asking anyone, unless nobody has narrowed the time down, which makes the order a request."""
    positions = [position_of(person, meeting.minutes) for person in meeting.attendees]
    exact = bool(said.available) and all(window.exact for window in said.available)
    narrowed = exact or bool(meeting.rounds) or positions[0].picks or any(p.available for p in positions[1:])
    again = {window.start for window in said.available} <= positions[0].picks  # "Book it anyway."
    meeting.forced = meeting.insisted and meeting.phase is Phase.STUCK and again
    meeting.insisted = bool(narrowed)
    for guest in meeting.guests if exact and meeting.rounds else ():
        withdraw_offers(guest)
    return replace(said, soft=False)
