"""Words that may be meant for someone else. A pattern only proposes them: the organizer sees them and must say yes."""

import re
from collections.abc import Sequence

from sherlock.reading.acts import LIKELY, Act, Acts
from sherlock.scheduling.meeting import Meeting, Person
from sherlock.scheduling.received import Received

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


def with_proposals(meeting: Meeting, writer: Person, acts: Sequence[Act], mail: Received) -> Acts:
    """The acts, and a guest's number or link as a place, or the organizer's message for a guest as a `question`."""
    own = Acts(act for act in acts if not act.quoted)
    if writer is meeting.organizer:
        relayed = own.chance("question") >= LIKELY and mail.private and message_for(meeting, mail.words)
        return Acts([*acts, relayed] if relayed else acts)
    contact = _contact(mail.words) if own.chance("place", "auto") < LIKELY else ""
    return Acts([*acts, Act("place", value=contact)] if contact else acts)


def message_for(meeting: Meeting, words: str) -> Act | None:
    """What "tell Bob …" would have the assistant send, if Bob is a guest. It is for all where it has no `person`."""
    for match in _MESSAGE.finditer(words):
        name, text = (match["told"] or match["let"] or match["sent"]).casefold(), match["words"]
        if match["order"]:
            text = "Please " + re.sub(r"\b(?:his|their)\b", "your", text).rstrip("?")
        named = [guest for guest in meeting.guests if name in (guest.first_name.casefold(), "him", "her")]
        if len(named) == 1 or (name in _EVERYONE and meeting.guests):
            return Act("question", LIKELY, person=named[0].email if named else "", value=text[0].upper() + text[1:])
    return None


def _contact(words: str) -> str:
    """A number or a link in a sentence, or one that is all of the mail. One in a signature is neither."""
    lines = words.strip().splitlines()
    said = (line for line in lines if len(lines) == 1 or _PROSE.search(line))
    return next((match[0] for line in said if (match := _CONTACT.search(line))), "")
