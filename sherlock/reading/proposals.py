"""Words that may be meant for someone else. A pattern only proposes them: the organizer sees them and must say yes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sherlock.conversation import Participant
from sherlock.message import Message
from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.reading.naming import Fit, fit, naming_of

SEARCHED = 1500  # characters

_CONTACT = re.compile(
    r"https://[\w.-]{0,60}?\b(?:zoom\.us|meet\.google\.com|teams\.(?:microsoft|live)\.com|webex\.com|whereby\.com)/\S*\w"
    r"|(?<![\w/.-])(?:\+\d(?:[ ().-]{0,2}\d){7,13}|\(?\d{3}\)?[ .-]?\d{3}[ .-]\d{4}|0\d{1,4}(?: ?\d){6,9})(?![\w/-])"
)
_PROSE = re.compile(r"(?<!\S)[a-z]{2}")
_MESSAGE = re.compile(
    r"\b(?:(?:tell|ask|remind) (?P<told>\w+)(?: (?P<order>to)\b)?|let (?P<let>\w+) know"
    r"|(?:pass|send|forward) (?:\w+ ){0,3}?to (?P<sent>\w+):)(?: that\b)?[:,]?\s+(?P<words>\S.*?)\s*(?:\n\s*\n|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_EVERYONE = ("them", "everyone", "everybody")
_ANYONE = ("him", "her")


def with_proposals(acts: Acts, message: Message) -> Acts:
    """The acts, with the organizer's message for a guest in a `question`, or a guest's number or link as a place."""
    conversation = message.conversation
    if not conversation or message.quoted:
        return acts
    if conversation.writer == "guest":
        contact = _contact(_words(message)) if acts.chance("place", "auto") < LIKELY else ""
        return Acts([*acts, Act("place", LIKELY, contact, value=contact)]) if contact else acts
    if not conversation.alone or acts.chance("question") < LIKELY:
        return acts
    return Acts(_told(act, _words(message), conversation.others) if act.kind == "question" else act for act in acts)


def addressee(person: str, people: Sequence[Participant]) -> Participant | None:
    """The only one of these people whom a message for that `person` can be for."""
    if "@" in person:
        return next((other for other in people if other.email == person), None)
    found = [p for p in people if person.casefold() in _ANYONE or fit(person, p.name or p.email) is Fit.ALL]
    return found[0] if len(found) == 1 else None


def _words(message: Message) -> str:
    return "\n".join(line.rstrip() for line in message.text.splitlines()).strip()[:SEARCHED]


def _told(question: Act, words: str, others: Sequence[Participant]) -> Act:
    """The question with what "tell Bob …" would have the assistant send. It is for all where it has no `person`."""
    for match in _MESSAGE.finditer(words):
        name, text = match["told"] or match["let"] or match["sent"], match["words"]
        if match["order"]:
            text = "Please " + re.sub(r"\b(?:his|their)\b", "your", text).rstrip("?")
        if name.casefold() in (*_EVERYONE, *_ANYONE) or naming_of([name], ()):
            known = addressee(name, others)
            person = "" if name.casefold() in _EVERYONE else known.email if known else name
            return replace(question, person=person, value=text[0].upper() + text[1:])
    return question


def _contact(words: str) -> str:
    """A number or a link in a sentence, or one that is all of the mail. One in a signature is neither."""
    lines = words.splitlines()
    said = (line for line in lines if len(lines) == 1 or _PROSE.search(line))
    return next((match[0] for line in said if (match := _CONTACT.search(line))), "")
