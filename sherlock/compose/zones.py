"""Zones that are stated once for several times: "10 or 2 ET", "all times Pacific", "I'm based in Berlin"."""

import re
from zoneinfo import ZoneInfo

from sherlock.compose.draft import Draft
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
_OURS = (None, t.Zone("my"), t.Zone("our"))


def spread(draft: Draft) -> None:
    """Give a zone to each clock time that has none: its sentence's, or else the message's."""
    own = _stated(draft, _OWN)
    if own and isinstance(zone := _find(draft, own.name), ZoneInfo):
        draft.sender_zone = zone.key
    clocked = [mention for mention in draft.mentions if mention.clocked]
    if not clocked:
        return
    general = _stated(draft, _GENERAL) or own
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


def _find(draft: Draft, name: str) -> object:
    message = draft.message
    return find_zone(name, message.timezone, country(message.locale, message.timezone))
