"""Whose time a mention is: "Bob is out Monday"."""

import re

from sherlock.compose.draft import Draft
from sherlock.compose.wording import BLANK

_SUBJECT = re.compile(
    r"\b(?:(?P<self>I|[Ww]e|[Mm]y|[Oo]ur|[Ll]et's|i)\b|(?P<other>[Hh]e|[Ss]he)\b"
    r"|(?P<name>(?:(?:Mrs?|Ms|Dr|Prof)\.? )?[^\W\d_a-z][^\W\d_]+(?: [^\W\d_a-z][^\W\d_]+)?)"
    r"(?:['’]s (?:out|off|away|on|in|at|free|busy|got|not|back|calendar|schedule|diary)"
    r"| (?:is|isn['’]t|has|will|won['’]t|can|cannot|could|would|does|doesn['’]t|do not|prefers|leaves|returns|flies|works (?:on|from)|needs))\b)"
)
_NOT_NAMES = frozenset(
    [
        "sherlock",
        "it",
        "that",
        "this",
        "there",
        "here",
        "what",
        "which",
        "when",
        "who",
        "how",
        "where",
        "why",
        "anything",
        "anytime",
        "nothing",
        "everything",
        "everyone",
        "everybody",
        "nobody",
        "someone",
        "anyone",
        "either",
        "neither",
        "both",
        "all",
        "any",
        "none",
        "they",
        "you",
        "and",
        "but",
        "so",
        "or",
        "if",
        "then",
        "also",
        "otherwise",
        "please",
        "thanks",
        "lunch",
        "dinner",
        "breakfast",
        "coffee",
        "meeting",
        "call",
        "time",
        "date",
        "office",
        "room",
        "agenda",
        "the",
        "hi",
        "hello",
        "hey",
        "dear",
        "maybe",
        "perhaps",
        "just",
        "sorry",
        "unfortunately",
        "sadly",
        "ideally",
        "alternatively",
        "yes",
        "no",
        "ok",
        "okay",
        "sure",
        "now",
        "still",
        "only",
        "else",
        "one",
        "other",
        "either",
        "whatever",
        "training",
        "class",
        "session",
        "conference",
        "presentation",
        "interview",
        "registration",
        "team",
        "things",
        "work",
        "today",
        "tomorrow",
    ]
)


def attribute(draft: Draft) -> None:
    """Name the person who is the subject of each mention's clause, where that is not the sender."""
    text, named = draft.message.text, None
    for mention in draft.mentions:
        if mention.source != "text":
            continue
        if mention is not mention.peers[0]:
            mention.person = mention.peers[0].person
            continue
        found = list(_SUBJECT.finditer(text, mention.start - len(draft.words.lead(mention.start)), mention.start))
        found = [match for match in found if _is_person(draft, match)]
        if not found and draft.words.before(mention.start).strip() in ("", "on"):
            following = _SUBJECT.search(text, mention.end, mention.end + min(len(draft.words.after(mention.end)), 40))
            found = (
                [following]
                if following and following.start() <= mention.end + 2 and _is_person(draft, following)
                else []
            )
        if found:
            named = _name(found[-1]) or named
            mention.person = None if found[-1]["self"] else named


def _is_person(draft: Draft, match: re.Match[str]) -> bool:
    return not match["name"] or (_name(match) is not None and draft.words.masked[match.end("name") - 1] != BLANK)


def _name(match: re.Match[str]) -> str | None:
    words = (match["name"] or "").split()
    if not words or words[-1].lower() in _NOT_NAMES or not words[-1].istitle():
        return None
    return " ".join(word for word in words if word.lower() not in _NOT_NAMES)
