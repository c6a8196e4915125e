"""Who takes part: the organizer's recipients, those whom the organizer names, and the few whom guests bring in."""

from collections.abc import Sequence

from sherlock.errors import InputError
from sherlock.mail.headers import Address
from sherlock.mail.recipients import is_list, is_nobody, principal_in
from sherlock.reading.acts import Act, Acts
from sherlock.scheduling.letters import phrases
from sherlock.scheduling.letters.addressing import tell_organizer
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.preferences import Preferences
from sherlock.scheduling.received import Received

MOST_PEOPLE = 200
MOST_BROUGHT = 4
"""How many people the guests of one meeting may bring in."""


def invite(meeting: Meeting, addresses: Sequence[Address], wishes: Preferences) -> None:
    """Make guests of those who are new. Human assistants, known by the user's settings or their title, only help."""
    fresh = {a.canonical: a for a in addresses if not meeting.person(a.email) and not is_nobody(a)}
    if len(meeting.people) + len(fresh) > MOST_PEOPLE:
        raise InputError(f"The mail has too many recipients: a meeting can have {MOST_PEOPLE} people.")
    joined = [
        Person(a.email, a.name, "optional" if is_list(a) else "required", is_list=is_list(a)) for a in fresh.values()
    ]
    meeting.people += joined
    meeting.notes += [f"{person.email} was added." for person in joined]
    own = [meeting.person(email) for email in wishes.assistants]
    for person in joined:
        boss = principal_in(person.name).casefold()
        served = [other for other in meeting.attendees if other is not person and other.first_name.casefold() == boss]
        if person in own or served:
            person.role, person.speaks_for = "helper", (served or meeting.people)[0].email
    if joined:
        meeting.missing = []
    retitle(meeting)


def rearrange(meeting: Meeting, acts: Acts, wishes: Preferences) -> None:
    """Carry out the organizer's changes of people and zones."""
    for act in sorted(acts.of("people"), key=lambda act: act.value == "drop"):
        if "@" in act.person and act.value != "drop":
            invite(meeting, [Address(act.person, "" if "@" in act.words else act.words)], wishes)
        person = meeting.person(act.person)
        if person and person is not meeting.organizer:
            _change(meeting, person, act)
        elif not person and act.value in ("add", "sub", "need") and act.person not in meeting.missing:
            meeting.missing.append(act.person)
    for act in acts.of("zone"):
        for guest in meeting.guests if act.person else ():
            if guest is meeting.person(act.person):
                guest.timezone = act.value


def retitle(meeting: Meeting) -> None:
    """Name a meeting that has no topic after its people."""
    if meeting.untitled and not meeting.booked:
        people = meeting.guests if meeting.unattended else [p for p in meeting.attendees if p.needed]
        meeting.title = f"{meeting.untitled}: {phrases.who(people)}" if len(people) > 1 else meeting.untitled


def take_off(meeting: Meeting, person: Person) -> None:
    """Go on without a guest, and without their aides."""
    person.role, person.speaks_for, person.asked = "helper", None, False
    meeting.notes.append(f"{person.email} was taken off.")
    meeting.organizer.close_questions(person.email)
    for aide in meeting.people:
        aide.speaks_for = None if aide.speaks_for == person.email else aide.speaks_for


def _change(meeting: Meeting, person: Person, act: Act) -> None:
    others = [guest for guest in meeting.guests if guest is not person]
    match act.value:
        case "drop" if others:
            take_off(meeting, person)
        case "aide" if others:
            domain = Address(person.email).domain
            colleagues = [p for p in (*others, meeting.organizer) if Address(p.email).domain == domain]
            person.role, person.speaks_for = "helper", (colleagues or others)[0].email
        case "optional" if any(other.needed for other in others):
            person.role = "optional"
        case "need" if not person.is_list:
            person.role, person.speaks_for = "required", None
        case "add" | "sub" if person.role == "helper":
            person.role, person.speaks_for, person.declined = "required", None, False


def bring_in(meeting: Meeting, writer: Person, acts: Acts, mail: Received) -> bool:
    """Let those whom a guest copies take part, and tell the organizer. Says whether who attends has changed.

    A colleague is invited but not waited for, a stand-in takes the guest's place, and anyone else may answer for them.
    """
    guest, before = meeting.principal(writer), [(person, person.role) for person in meeting.attendees]
    if (role := guest.role) in ("helper", "organizer"):
        return False
    said = {act.person: act.value for act in acts.of("people")}
    if said.get("") == "optional" and any(other.needed and other is not guest for other in meeting.guests):
        guest.role, guest.asked = "optional", False
        tell_organizer(meeting, f"{guest.first_name} asks me not to wait for them over {phrases.title(meeting)}.")
    strangers = [address.email for address in mail.recipients if not meeting.person(address.email)]
    nameless = [change for name, change in said.items() if name and "@" not in name]
    if len(strangers) == len(nameless) == 1:  # "My wife" is whoever is new on the mail.
        said.setdefault(strangers[0], nameless[0])
    news: dict[str, list[str]] = {}
    for address in mail.recipients:
        person, change = meeting.person(address.email), said.get(address.email)
        if person is None and not (is_list(address) or is_nobody(address)):
            brought = sum(bool(other.brought_by) for other in meeting.people)
            if brought >= MOST_BROUGHT or len(meeting.people) >= MOST_PEOPLE:
                break
            person = Person(address.email, address.name, "helper", speaks_for=guest.email, brought_by=guest.email)
            meeting.people.append(person)
            meeting.notes.append(f"{guest.email} brought in {person.email}.")
        elif not (person and _may_recast(meeting, guest, person, change)):
            continue
        change = "add" if change == "sub" and guest.role == "helper" else change  # A guest has one place to give.
        if change in ("add", "need", "optional", "sub") and not person.needed:
            awaited = change == "sub" or (change == "need" and not acts.of("proxy"))
            person.role, person.speaks_for = role if awaited else "optional", None
        if change == "sub":
            meeting.organizer.close_questions(guest.email)
            guest.role, guest.speaks_for, guest.asked, person.spoke = "helper", person.email, False, True
        what = "will attend too" if person.role != "helper" else f"may answer for {guest.first_name}"
        what = f"will attend in {guest.first_name}'s place" if change == "sub" else what
        news.setdefault(what, []).append(f"{person.name} ({person.email})" if person.name else person.email)
    if news:
        who = ", and ".join(f"{phrases.listing(names)}, who {what}" for what, names in news.items())
        tell_organizer(meeting, f"For {phrases.title(meeting)}, {writer.first_name} has brought in {who}.")
    return before != [(person, person.role) for person in meeting.attendees]


def _may_recast(meeting: Meeting, guest: Person, person: Person, change: str | None) -> bool:
    """A guest may have their own aide attend, or leave their place to a fellow guest who is needed anyway."""
    if person.brought_by and person.speaks_for == guest.email:
        return change in ("add", "need", "sub")
    return change == "sub" and person.needed and person in meeting.guests and guest.role != "helper"
