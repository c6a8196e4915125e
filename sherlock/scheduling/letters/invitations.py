"""The event of a meeting that has its time, and the letters that go with each change to it."""

from dataclasses import replace
from datetime import date, datetime

from sherlock.event import Attendee, Event, Moved
from sherlock.reading import places
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.letters.addressing import answer_privately, tell_organizer, write
from sherlock.scheduling.meeting import Meeting, Person, Phase
from sherlock.scheduling.recurrence import rule_from
from sherlock.windows import Window


def standing_slot(meeting: Meeting) -> Window | None:
    """Where the event belongs, or None if there should be none."""
    return None if meeting.phase is Phase.CANCELLED else meeting.agreed or meeting.booked


def event_of(meeting: Meeting, slot: Window) -> Event:
    """The event as the organizer's calendar holds it."""
    zone = meeting.zone(meeting.organizer)
    return Event(
        uid=meeting.uid,
        start=slot.start,
        end=slot.end,
        timezone=zone.key,
        summary=meeting.title,
        organizer=meeting.organizer.email,
        attendees=tuple(Attendee(guest.email, guest.name, not guest.needed) for guest in meeting.guests),
        location=meeting.place,
        rrule=meeting.rrule and rule_from(meeting.rrule, slot.start, zone),
        sequence=meeting.sequence - 1,
        skipped=(*meeting.skipped, *meeting.skipping),
        moved=tuple(Moved(day, start, start + (slot.end - slot.start)) for day, start in sorted(meeting.moved.items())),
        conference=places.conference(meeting.place),
        free=meeting.organizer not in meeting.present,
    )


def copy_of(meeting: Meeting, slot: Window) -> Event:
    """The event for any other calendar, which takes the link that the organizer's has made."""
    return replace(event_of(meeting, slot), location=meeting.link or meeting.place, conference=None, free=False)


def invitation_of(meeting: Meeting, slot: Window, cancelled_for: tuple[str, ...] = ()) -> Event:
    """The event as the assistant mails it. Answers go to its organizer, so that is the assistant."""
    event, organizer = copy_of(meeting, slot), meeting.organizer
    host = (Attendee(organizer.email, organizer.name),) if organizer in meeting.present else ()
    attendees = (*host, *event.attendees)
    return replace(event, organizer=meeting.assistant.email, attendees=tuple(map(Attendee, cancelled_for)) or attendees)


def announce(meeting: Meeting, now: datetime, *, inviting: bool) -> None:
    """The calendar now agrees with the meeting: tell the people. `inviting` is off where the calendar's server does."""
    before, slot = meeting.booked, standing_slot(meeting)
    attending = meeting.present if slot else []
    dropped = [
        meeting.person(email) or Person(email) for email in meeting.invited if email not in {p.email for p in attending}
    ]
    title = f"“{meeting.title}”"
    if before and dropped and (inviting or not slot):
        news = f"I've taken you off the invitation to {title}, on" if slot else f"{title} is cancelled. It was set for"
        write(meeting, dropped, f"{news} {_times(meeting, before, dropped)}.", method="CANCEL" if inviting else None)
    told = meeting.organizer in attending or (meeting.organizer in dropped and (inviting or not slot))
    if slot:
        away = None if meeting.organizer in attending else meeting.organizer.email
        write(
            meeting,
            attending,
            f"{title} {_news(meeting, slot, attending)}.",
            phrases.where(meeting),
            "" if inviting else f"The invitation comes from {meeting.organizer.first_name}'s calendar.",
            cc=[p for p in meeting.people if p.role == "helper" and p.speaks_for not in (None, away)],
            method="REQUEST" if inviting else None,
        )
        if not told:
            news = _news(meeting, slot, [meeting.organizer])
            tell_organizer(meeting, f"{title} {news}. It goes ahead without you, and your time stays free.")
        for person in meeting.people:
            person.response = person.response if before and before.start == slot.start else None
            if meeting.agreed:
                person.asked, person.maybe, person.answers = False, (), 0
                person.questions = [question for question in person.questions if not question.unclear]
    elif before and not told:
        tell_organizer(meeting, f"I've cancelled {title}.")
    meeting.booked, meeting.announced = slot or before, meeting.sequence
    meeting.announced_at, meeting.followed, meeting.revived = now, False, False
    meeting.skipped, meeting.skipping = meeting.skipped + meeting.skipping, []
    standing = event_of(meeting, slot).exceptions if slot and meeting.moved else meeting.moved
    meeting.moved, meeting.moving = {day: at for day, at in meeting.moved.items() if day in standing}, []
    meeting.invited = [person.email for person in attending]
    if meeting.phase is Phase.AGREED and slot:
        meeting.insisted = meeting.forced = False
        meeting.enter(Phase.BOOKED, f"Booked for {phrases.when(slot.start, meeting.zone(meeting.organizer))}.")
    meeting.unanswered = {email: mail for email, mail in meeting.unanswered.items() if email == meeting.organizer.email}
    if slot or before:
        sent = "cancellation" if not slot else "updated invitation" if before else "invitation"
        answer_privately(meeting, f"Done. I've sent the {sent} for {title}.")


def lose_slot(meeting: Meeting) -> None:
    """The agreed time was taken at the last moment, so the search goes on."""
    meeting.enter(Phase.COLLECTING, "The agreed time was no longer free.")
    meeting.sequence -= 1
    for guest in meeting.guests:
        guest.spoke = True


def follow_calendar(meeting: Meeting, found: Window | None) -> None:
    """Go along with an event that the organizer moved or deleted in their calendar."""
    if not found:
        meeting.enter(Phase.CANCELLED, "The event was deleted in the calendar.")
        meeting.sequence, meeting.before = meeting.sequence + 1, None
        tell_organizer(meeting, f"“{meeting.title}” is gone from your calendar, so I'm treating it as cancelled.")
    elif meeting.booked and (found.start, found.end) != (meeting.booked.start, meeting.booked.end):
        meeting.before = None
        meeting.minutes = max(1, round((found.end - found.start).total_seconds() / 60))
        meeting.agree(found.start, "The event was moved in the calendar.")
        meeting.followed = True


def note_link(meeting: Meeting, link: str, *, possible: bool) -> None:
    """Keep the online meeting that the calendar gave. If it can make none, the organizer is told once."""
    kind = places.conference(meeting.place) or ""
    if kind and not (link or possible) and kind != meeting.link_for:
        calendar = {"meet": "Google", "teams": "Microsoft 365"}[kind]
        tell_organizer(
            meeting,
            f"I couldn't make a {kind.title()} link for {phrases.title(meeting)}, as that takes your {calendar} "
            "calendar. Send me a link, and I'll put it in the invitation.",
        )
    meeting.link, meeting.link_for = link if kind else "", kind


def send_link(meeting: Meeting, link: str) -> None:
    """The calendar has made the online meeting only after the booking was announced."""
    meeting.link = link
    write(meeting, meeting.present, f"Here is the link for {phrases.title(meeting)}:", link)


def _news(meeting: Meeting, slot: Window, readers: list[Person]) -> str:
    """What has become of the meeting."""
    before, when = meeting.booked, f"{_times(meeting, slot, readers)}, for {phrases.particulars(meeting)}"
    if not before:
        return f"is back on: {when}" if meeting.revived else f"is booked for {when}"
    if before.start != slot.start:
        return f"has moved to {when}"
    if meeting.skipping:
        return f"is off on {phrases.dates(meeting.skipping, meeting.zone(meeting.organizer))}. The other dates stay"
    if meeting.moving:
        return f"{_moved_dates(meeting, slot, readers)}. The other dates stay"
    if joining := [person for person in meeting.present if person.email not in meeting.invited]:
        return f"now includes {phrases.who(joining)}. It's on {when}"
    if before.end != slot.end:
        return f"is now {'longer' if slot.end > before.end else 'shorter'}. It's on {when}"
    return f"keeps its time, and I've updated the invitation. It's on {when}"


def _moved_dates(meeting: Meeting, slot: Window, readers: list[Person]) -> str:
    def words(day: date) -> str:
        if day in meeting.moved:
            usual = phrases.dates([day], meeting.zone(meeting.organizer))
            return f"of {usual} has moved to {_times(meeting, meeting.slot(meeting.moved[day]), readers)}"
        return f"is back on {_times(meeting, event_of(meeting, slot).slot_on(day) or slot, readers)}"

    return phrases.listing(map(words, dict.fromkeys(meeting.moving)))


def _times(meeting: Meeting, slot: Window, readers: list[Person]) -> str:
    """The start in each reader's zone. That of most guests comes first."""
    zones = [meeting.zone(person) for person in readers if person is not meeting.organizer]
    first = max(zones, key=zones.count, default=meeting.zone(meeting.organizer))
    return phrases.when_for(slot.start, first, map(meeting.zone, readers))
