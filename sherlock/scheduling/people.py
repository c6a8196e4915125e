"""Who takes part, going by the organizer's To and Cc and what the organizer says of them."""

import re
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from sherlock.errors import InputError
from sherlock.grammar.zones import country, find_zone
from sherlock.mail.headers import Address, Headers, canonical
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.preferences import Preferences

MOST_PEOPLE = 200

_NOBODY = re.compile(r"(?:no-?reply|do-?not-?reply|mailer-daemon|postmaster)\b")
_LIST = re.compile(
    r"(?:(?:[\w.-]+[.-])?(?:team|all|everyone|staff|list|announce)|(?:all|dl|team|list)-[\w.-]+)@|.*@(?:lists?\.|googlegroups\.)"
)
_JOB = r"(?:(?:executive |personal )?assistant|EA|PA|secretary)"
_HELPER = re.compile(rf"\b(my|your|his|her|their|\w+(?='s))(?:'s)? {_JOB}\b", re.I)
_HELPER_TITLE = re.compile(rf"\b{_JOB} (?:to|of|for) (\w+)", re.I)
_OPTIONAL = re.compile(
    r"(?<!not )\b(?:optional(?:ly)?|FYI|for (?:visibility|awareness|info\w*)|nice to have|not (?:required|essential)"
    r"|(?:do|does)(?:n't| not) (?:need|have) to (?:attend|come|join|be there)|no need to (?:attend|come|join)"
    r"|welcome to join|if (?:she|he|they)(?:'s|'re| is| are)? (?:can|free|available|around|wants?|likes?))\b",
    re.I,
)
_WITHOUT = re.compile(r"\b(?:ahead|book\w*|meet|proceed|it|on) without\b", re.I)
_REQUIRED = re.compile(
    r"\b(?:not optional|(?:is|are) (?:required|essential)|(?:must|has to|needs to) (?:attend|be there))", re.I
)
_DROPPED = re.compile(r"\b(?:remove|drop|uninvite)\b", re.I)
_BCC = re.compile(r"\b(?:(?:to|on|in|into) bcc|bcc'?(?:ing|e?d))\b|\(bcc\)", re.I)
_MOVING = re.compile(r"[\s,!(–—-]+(?:(?:I'm |I am )?(?:moving|putting) you )?", re.I)
_WHERE = re.compile(
    r"(?:'s |,? who's |(?:,? who)? is | \()(?:based |located |over )?[io]n (?:the )?([A-Z]\w+(?: [A-Z]\w+){0,2})"
)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n\n")


def recipients(mail: Headers, assistant: Address) -> list[Address]:
    """A mail's To and Cc, without its sender and the assistant."""
    left_out = {assistant.canonical, mail.sender.canonical if mail.sender else ""}
    if assistant.domain == "localhost":  # No address is set, so the default stands for that name at any domain.
        name = assistant.email.removesuffix(assistant.domain)
        left_out |= {a.canonical for a in (*mail.to, *mail.cc) if a.canonical.startswith(name)}
    return [address for address in (*mail.to, *mail.cc) if address.canonical not in left_out]


def update_people(meeting: Meeting, mail: Headers, text: str, wishes: Preferences) -> bool:
    """Apply a mail of the organizer's to the participants, and say whether that changed who attends."""
    before = [(person.email, person.role) for person in meeting.attendees]
    addressed = recipients(mail, meeting.assistant)
    if len({*(a.canonical for a in addressed), *(canonical(p.email) for p in meeting.people)}) > MOST_PEOPLE:
        raise InputError(f"The mail has too many recipients: a meeting can have {MOST_PEOPLE} people.")
    for address in addressed:
        if not meeting.person(address.email) and not _NOBODY.match(address.email):
            is_list = bool(_LIST.match(address.email))
            meeting.people.append(
                Person(address.email, address.name, "optional" if is_list else "required", is_list=is_list)
            )
            meeting.notes.append(f"{address.email} was added.")
    _find_helpers(meeting, mail, text, wishes)
    guests = meeting.guests
    for cue in _OPTIONAL.finditer(text):
        for person in _meant(text, cue, guests):
            person.role = "optional"
    for cue in _WITHOUT.finditer(text):
        for person in _right_after(text, cue, guests) or [g for g in guests if g.declined or g.asked]:
            person.role = "optional"
    for cue in _REQUIRED.finditer(text):
        for person in _meant(text, cue, guests):
            person.role = "optional" if person.is_list else "required"
    leaving = [person for cue in _DROPPED.finditer(text) for person in _right_after(text, cue, guests)]
    leaving += _moved_to_bcc(meeting, addressed, text)
    _find_zones(guests, text, meeting.zone(meeting.organizer).key)
    for person in {person.email: person for person in leaving}.values():
        meeting.people.remove(person)
        meeting.notes.append(f"{person.email} was taken off.")
    return before != [(person.email, person.role) for person in meeting.attendees]


def _moved_to_bcc(meeting: Meeting, addressed: Sequence[Address], text: str) -> list[Person]:
    """Whoever is said to be moved, even if the writer forgot to do it, or else those who are no longer addressed."""
    if not (cue := _BCC.search(text)):
        return []
    others, still_on = meeting.people[1:], {address.canonical for address in addressed}
    named = [person for person, _, end in _mentions(text, others) if _MOVING.fullmatch(text, end, cue.start())]
    hidden = [person for person in others if canonical(person.email) not in still_on]
    return _meant(text, cue, hidden) or (hidden if addressed else []) or (named if len(others) > 1 else [])


def _find_zones(guests: Sequence[Person], text: str, home: str) -> None:
    """Take "Bob is in London" or "Bob's on Pacific time" for the zone of a guest whose zone is unknown."""
    for person, _, end in _mentions(text, guests):
        where = None if person.timezone else _WHERE.match(text, end)
        zone = where and find_zone(where[1].lower().removesuffix(" time"), home, country(None, home))
        if isinstance(zone, ZoneInfo):
            person.timezone = zone.key


def _find_helpers(meeting: Meeting, mail: Headers, text: str, wishes: Preferences) -> None:
    """Mark the human assistants: by the user's settings, by their display name, or by "my assistant Pat" on Cc."""
    copied = [person for address in mail.cc if (person := meeting.person(address.email)) and person.role != "organizer"]
    found = [(person, "my") for email in wishes.assistants if (person := meeting.person(email))]
    found += [(person, title[1]) for person in copied if (title := _HELPER_TITLE.search(person.name))]
    for cue in _HELPER.finditer(text):
        following = text[cue.end() :].lstrip(" ,(:")
        if not following.lower().startswith(meeting.assistant.name.lower()):
            apposed = [
                p for p, _, end in _mentions(text, copied) if re.fullmatch(r" ?[,(] ?| is ", text[end : cue.start()])
            ]
            found += [(person, cue[1]) for person in _right_after(text, cue, copied)[:1] or apposed]
    for helper, owner in found:
        others = [person for person in meeting.attendees if person is not helper]
        named = [person for person, _, _ in _mentions(owner, others)]
        principal = others[:1] if owner.lower() == "my" else named or others[1:2]
        if principal and helper is not meeting.organizer:
            helper.role, helper.speaks_for = "helper", principal[0].email


def _mentions(text: str, people: Sequence[Person]) -> list[tuple[Person, int, int]]:
    """Where people are named, by any word of their name or by their address, in text order."""
    known: dict[str, Person] = {}
    for person in reversed(people):
        local = person.email.partition("@")[0]
        words = re.findall(r"[^\W\d]{2,}", person.name.partition("(")[0]) or re.findall(r"[^\W\d]{2,}", local)[:1]
        known |= dict.fromkeys([person.email, *(word.lower() for word in words)], person)
    found: list[tuple[Person, int, int]] = []
    for word in re.finditer(r"[\w.+-]{1,64}@[\w.-]*\w|\w+", text):
        if named := known.get(word[0].lower()):
            continues = found and found[-1][0] is named and found[-1][2] + 1 == word.start()
            found.append((named, found.pop()[1] if continues else word.start(), word.end()))
    return found


def _right_after(text: str, cue: re.Match[str], people: Sequence[Person]) -> list[Person]:
    """The run of names that follows a cue at once."""
    named, reached = [], cue.end()
    for person, start, end in _mentions(text, people):
        if (
            start >= reached
            and re.fullmatch(r"[ ,(:]+(?:and |or )?", text[reached:start])
            and text[end : end + 2] != "'s"
        ):
            named.append(person)
            reached = end
    return named


def _meant(text: str, cue: re.Match[str], people: Sequence[Person]) -> list[Person]:
    """The people that a cue speaks of: those listed after it, or else the last named in its sentence."""
    if text[cue.end() : cue.end() + 1] in (":", " ") and (following := _right_after(text, cue, people)):
        return following
    begins = max((match.end() for match in _SENTENCE_END.finditer(text, 0, cue.start())), default=0)
    before = [mention for mention in _mentions(text, people) if begins <= mention[1] < cue.start()]
    if not before or re.search(r"\b(?:hi|hello|hey|dear) $", text[: before[-1][1]], re.I):
        return []
    run = [before.pop()]
    if re.search(r"\b(?:are|both|all|they|don't|do not)\b", text[run[0][2] : cue.end()]):
        while before and re.fullmatch(r",? (?:and |& )?", text[before[-1][2] : run[-1][1]]):
            run.append(before.pop())
    return [person for person, _, _ in run]
