"""Zones that are stated once for several times: "10 or 2 ET", "all times Pacific", "I'm based in Berlin"."""

import re
from datetime import tzinfo
from zoneinfo import ZoneInfo

from sherlock.compose.draft import Draft
from sherlock.compose.wording import BLANK
from sherlock.grammar import tree as t
from sherlock.grammar.zones import ABBREVIATIONS, country, find_zone

_NAME = r"(?:the )?(?P<name>[a-z]+(?:[+-][\d:]+|(?: [a-z]+){0,3}))"
_OWN = re.compile(
    r"\b(?:(?P<settled>(?:i'm|i am|we're|we are) (?:now )?(?:based|located) in|my (?:time ?)?zone is)"
    rf"|(?:i'm|i am|we're|we are) (?:now |currently )?(?:on|in)) {_NAME}"
)
_GENERAL = re.compile(
    rf"(?:\btimes(?: above| below| listed| shown| given)?(?: are)?(?: in)?|\btime ?zone:|(?:[(,] ?)(?:all|both)(?: in)?) {_NAME}"
)
_WHERE = re.compile(
    r"\b(?:i'm|i am|i live) (?:over |out )?in (?:the )?([a-z ]{2,20}?)(?=$|[,.!;\n(]| (?:so|and|now|these days|by the way|btw)\b)"
)
_ASIDE = re.compile(r" ?\(([a-z ]{2,20})\)")
_OURS = (None, t.Zone("my"), t.Zone("our"))


def spread(draft: Draft) -> None:
    """Give a zone to each clock time that has none: its sentence's, or else the message's."""
    own = _stated(draft, _OWN)
    draft.sender_zone = _key(draft, own.name) if own else _whereabouts(draft)
    clocked = [mention for mention in draft.mentions if mention.clocked]
    if not clocked:
        return
    general = _stated(draft, _GENERAL) or own
    for mention in clocked:
        if (
            mention.zone == t.Zone("your")
            and (aside := _ASIDE.match(draft.words.plain, mention.end))
            and _find(draft, aside[1])
        ):
            mention.zone = t.Zone(aside[1])
    stated: dict[int, set[t.Node]] = {}
    for mention in clocked:
        if mention.zone:
            zones = {part for part in t.parts_of(mention.zone) if isinstance(part, t.Zone)}
            stated.setdefault(mention.sentence, set()).update(zones)
    for mention in clocked:
        nearby = stated.get(mention.sentence, ())
        if mention.zone is None and len(nearby) == 1:
            [mention.zone] = nearby
        elif mention.zone in _OURS:
            mention.zone = (own if mention.zone else general) or mention.zone
    used = {mention.zone for mention in clocked}
    if not draft.sender_zone and len(used) == 1 and isinstance(only := used.pop(), t.Zone) and only not in _OURS:
        # Someone who gives every time in one zone most likely lives in it.
        draft.sender_zone = _key(draft, only.name) if only.name not in ("local", "utc", "gmt") else None


def _stated(draft: Draft, pattern: re.Pattern[str]) -> t.Zone | None:
    """The zone after a cue. "I'm in London" may be a trip, so a place needs "time" or "based"."""
    for match in pattern.finditer(draft.words.plain):
        words = match["name"].split()
        for count in range(len(words), 0, -1):
            name = " ".join(words[:count])
            timed = words[count : count + 1] in (["time"], ["timezone"])
            coded = (
                name in ABBREVIATIONS and draft.message.text[match.start("name") :][: len(name)].isupper()
            ) or name[-1].isdigit()
            named = name in ("eastern", "central", "mountain", "pacific") and count == len(words)
            if (
                (timed or coded or named or match.groupdict().get("settled"))
                and name not in ("my", "our", "local")
                and _find(draft, name)
            ):
                return t.Zone(name)
    return None


def _whereabouts(draft: Draft) -> str | None:
    """The zone of a bare "I'm in Berlin". It is too weak a sign to move the message's own times."""
    match = _WHERE.search(draft.words.masked)
    if match is None or BLANK in draft.words.lead(match.start()) + draft.words.tail(match.end()):
        return None
    return _key(draft, match[1])


def _key(draft: Draft, name: str) -> str | None:
    zone = _find(draft, name)
    return zone.key if isinstance(zone, ZoneInfo) else None


def _find(draft: Draft, name: str) -> tzinfo | None:
    message = draft.message
    return find_zone(name, message.timezone, country(message.locale, message.timezone))
