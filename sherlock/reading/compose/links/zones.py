"""Zones that are stated once for several times: "10 or 2 ET", "all times Pacific", "I'm in Berlin"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sherlock.grammar import tree as t
from sherlock.grammar.zones import ABBREVIATIONS, OURS, THEIRS
from sherlock.reading.compose.dates import any_of
from sherlock.reading.compose.links.link import Link, Passage
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import BLANK, cue
from sherlock.reading.judgement import Mark

_GENERAL = re.compile(
    r"(?:times(?: above| below| listed| shown| given)?(?: are)?|time ?zone:|[(,] ?(?:all|both)"
    r"|(?:,|that's|that is)(?= [a-z ]{2,20} time[,.;?]))"
    r"(?: in)? (?:the )?(?P<name>[a-z]+(?:[+-][\d:]+|(?: [a-z]+){0,3}))"
)
_ASIDE = re.compile(r" ?\(([a-z ]{2,20})\)|(?: in|, (?:that is|i\.?e\.?|so),?) ([a-z]+(?: [a-z]+)?)")
_THERE = re.compile(
    r",? (?:(?:over |out )?there\b(?!'| (?:is|are|was|will|would|may|might|should)\b)|\w+'s (?:time|end)\b"
    r"|where(?:ver)? (?:he|she|they) ?(?:is|are|'s|'re)\b)"
)
_FOR_THEM = re.compile(r" for (?:him|her|them)\b")
_HERE = re.compile(
    r",? (?:(?:over |out )?here\b(?!')|where(?:ver)? i(?: am|'m|'ll be)\b|(?:at |on )?my (?:end|side)\b)"
)
_WHERE_YOU_ARE = re.compile(r",? (?:where(?:ver)? you(?: are|'re)|(?:at |on )your (?:end|side)|(?P<plain>for you))\b")
_SUITS = cue(r"how|what about|is|are|would|does|ha(?:ve|s)|\w+'ve|book\w*|h[eo]ld\w*")
_THEY_GO_ON = re.compile(r",? (?:and|but|who|where)\b(?!.*\b(?:so|i|my|me|we|our|us|let's|please)\b)")
_EVERYONE = re.compile(r" (?:local(?: time)? )?(?:for|in) (?:every|all|each|both)")
_OWN_DAY = cue("(?:and|but) (?:i|my)")
_THEIR_PART = cue("your|his|her|their", then=" $")
_THEIR_DAY = cue(
    r"(?:he|she|they|and|who)(?: only| usually)? "
    r"(?:(?:doesn't|can't|cannot|won't) \w+|(?:has|needs) to \w+|stops|starts"
    r"|works|finishes|leaves|(?:log|knock|get)s \w+)",
    then=r"(?: \w+){0,2} $",
)
_RESTATED = re.compile(rf"{BLANK}[^{BLANK}]{{0,12}}(?:\(|(?:which|that)(?: is|'s| would be)|i\.?e\.?|so) ?$")
_REGIONS = ("eastern", "central", "mountain", "pacific")


def links(passage: Passage) -> Iterator[Link]:
    """A time with no zone takes the one zone of its sentence, or else the message's, or else its writer's."""
    setting = passage.setting
    timed = [mention for mention in passage.mentions if mention.time or mention.moment]
    if not timed:
        return
    told = {mention: link for mention in timed if (link := _told(setting, mention))}
    yield from told.values()
    stated: dict[int, set[t.Node]] = defaultdict(set)
    for mention in (m for m in timed if not _RESTATED.search(setting.words.lead(m.start))):
        zone = told[mention].targets[0].zone if mention in told else mention.zone
        stated[mention.sentence].update(part for part in t.parts_of(zone or t.All(())) if isinstance(part, t.Zone))
    general = _general(setting)
    is_organizer = setting.conversation is not None and setting.conversation.writer == "organizer"
    for mention in (mention for mention in timed if mention.zone is None and mention not in told):
        own_day = mention.bounds and _OWN_DAY.search(setting.words.before(mention.start))
        nearby = stated[mention.sentence] if mention.clocked and not own_day else set()
        listed = (told[peer].targets for peer in passage.peers(mention) if peer in told and peer.start < mention.start)
        if not mention.clocked and (targets := next(listed, None)):
            yield Link("the zone of its list", mention, "zone", targets)
        elif len(nearby) == 1:
            yield _link("the zone of its sentence", mention, next(iter(nearby)))
        elif general and mention.clocked:
            yield _link("the zone of all times", mention, t.Zone(general))
        elif setting.sender_zone and not is_organizer and not mention.points_back:
            yield _link("where the writer is", mention, t.Zone(setting.sender_zone))


def _link(rule: str, mention: Mention, zone: t.Node) -> Link:
    return Link(rule, mention, "zone", (Mention(0, 0, "", "irrelevant", zone=zone),))


def _told(setting: Setting, mention: Mention) -> Link | None:
    """The zone that "my time", "your time (Eastern)" or "there" stands for."""
    plain, name = setting.words.plain, mention.zone.name if isinstance(mention.zone, t.Zone) else None
    if name in THEIRS and (aside := _aside(setting, mention)):
        return _link("the zone named beside it", mention, t.Zone(aside))
    if "abroad" in mention.traits and name in (None, *OURS, *THEIRS) and (abroad := _nearest(setting, mention)):
        return _link("the clock that the model took it to be on", mention, t.Zone(abroad))
    if name in OURS and (own := setting.sender_zone or (setting.their_zone if name == "local" else None)):
        return _link("the writer's own time", mention, t.Zone(own))
    if name in OURS and (unknown := setting.judgement.marked("zone")):
        return _link("a place of no known zone", mention, t.Zone(plain[unknown[0].start : unknown[0].end]))
    if name == "my" and setting.conversation and not setting.conversation.zoned:
        return _link("a clock that nobody has named", mention, t.Zone("your own"))
    if mention.zone is not None:
        return None
    known = setting.other_zone if setting.conversation else setting.their_zone
    if mention.clocked and _THERE.match(plain, mention.end):
        there = setting.their_zone or setting.sender_zone or known
        return _link("the time there", mention, t.Zone(there)) if there else None
    if known and _HERE.match(plain, mention.end):
        return _link("the time here", mention, t.Zone(setting.sender_zone or setting.message.timezone))
    if known and mention.time and _is_yours(setting, mention):
        return _link("the time where the reader is", mention, t.Zone(known))
    if setting.their_zone and _EVERYONE.match(plain, mention.end) and not isinstance(mention.time, t.Clock):
        zones = (setting.message.timezone, *setting.their_zones.values())
        return _link("hours that hold for everyone", mention, any_of(map(t.Zone, zones)))
    return _link("someone else's day", mention, t.Zone(known)) if known and _is_theirs(setting, mention) else None


def _aside(setting: Setting, mention: Mention) -> str | None:
    """The place of "your time (Eastern)" and "her time in New York"."""
    match = _ASIDE.match(setting.words.plain, mention.end)
    name = (match[1] or match[2]) if match else ""
    return next(filter(setting.zone_called, (name, name.partition(" ")[0])), None)


def _nearest(setting: Setting, mention: Mention) -> str | None:
    """The zone marked in a time's sentence or else nearest to it, or failing that the other party's."""
    zones = setting.own_zones | setting.their_zones

    def distance(mark: Mark) -> tuple[bool, int]:
        apart = setting.words.sentence(mark.start) != mention.sentence
        return apart, max(mention.start - mark.end, 3 * (mark.start - mention.end))  # A place is mostly told first.

    return zones[min(zones, key=distance)] if zones else setting.other_zone


def _is_yours(setting: Setting, mention: Mention) -> bool:
    """Whether a time is told on the reader's clock. "How is 3 for you?" only asks whether it suits."""
    match = _WHERE_YOU_ARE.match(setting.words.plain, mention.end)
    if not match:
        return False
    lead = setting.words.lead(mention.start)
    return bool(_RESTATED.search(lead)) or not (match["plain"] and _SUITS.search(lead))


def _is_theirs(setting: Setting, mention: Mention) -> bool:
    """Whether hours are told as part of another person's day: "your morning", "she is in Rome and starts at 9"."""
    if isinstance(mention.time, t.Clock):
        return False
    words = setting.words
    places = (mark for mark in setting.their_zones if mark.end <= mention.start)
    gaps = (words.gap(m.end, mention.start) for m in places if words.sentence(m.start) == mention.sentence)
    if mention.time and any(map(_THEY_GO_ON.match, gaps)):
        return True
    before = words.before(mention.start)
    return bool(
        _THEIR_PART.search(before) or _THEIR_DAY.search(before) or _FOR_THEM.match(setting.words.plain, mention.end)
    )


def _general(setting: Setting) -> str | None:
    """The zone of "all times Pacific", and of one that is set off by commas."""
    for match in _GENERAL.finditer(setting.words.plain):
        words = match["name"].split()
        for count in range(len(words), 0, -1):
            name, following = " ".join(words[:count]), words[count : count + 1]
            capitals = name in ABBREVIATIONS and setting.message.text.startswith(name.upper(), match.start("name"))
            evident = capitals or name[-1].isdigit() or (name in _REGIONS and not following)
            told = evident or following in (["time"], ["timezone"])
            if told and name not in (*OURS, *THEIRS) and setting.zone_called(name):
                return name
    return None
