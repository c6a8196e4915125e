"""Picks, and which of a pick and a time holds where the same words could be either."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sherlock.grammar import tree as t
from sherlock.reading.compose.background import Background, Offer
from sherlock.reading.compose.dates import matches
from sherlock.reading.compose.liked import named, owns
from sherlock.reading.compose.mention import THAT_DAY, THEN, Mention
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.words import cue
from sherlock.reading.judgement import Pick
from sherlock.windows import DEFAULT_MINUTES

_BEFORE_HOUR = re.compile(r"(?:\b(?:at|after|before|around|by|until|till|from)|@) ?$")
_NUMBERED = cue(r"opt\w*|number|no|slots?|choice")
_PRONOUN = cue("the|an?|that|this|which|another|my|your", then=r"(?: (?!option|number|slot|choice)[\w-]+){0,2} $")
_NUMBER = re.compile(r"(?:the )?(\d\d?)(?:st|nd|rd|th)?")
_SOME = re.compile(r"(?:one|two|\d) of ")
_INDIFFERENT = cue(
    r"(?:\w+n't|not) (?:mind|care|matter|fussed|bothered) which|no preference|i'm easy|up to you",
    "you (?:can )?(?:choose|pick|decide)(?![ ](?!one|for))|your (?:call|choice|pick)(?! [a-z])",
)
_TOUCHING = re.compile(r"(?:'s)? ?(?:of |on |in |the |from ){0,2}")
_COMPARATIVE = re.compile("(?:earlier|sooner|later)(?: (?:times?|slots?|options?|dates?|days?))?")


def among(times: list[Mention], setting: Setting, background: Background) -> list[Mention]:
    """The times with the picks in their places."""
    found: list[Mention] = []
    beaten: set[Mention] = set()
    for pick in setting.judgement.picks:
        reference, offer = pick.reference, background.offer(pick.reference.start)
        index = bisect_right(times, reference.start, key=lambda time: time.end)
        beside = times[max(index - 1, 0) : index + 1]
        rival = next((time for time in beside if time.start < reference.end and reference.start < time.end), None)
        if rival and not _outweighs(pick, rival, offer, setting):
            continue
        if rival:
            beaten.add(rival)
        if setting.counters and _COMPARATIVE.fullmatch(reference.text.lower()) and _names_a_start(times):
            continue  # "A bit later. Make it 2pm."
        if not rival and (day := _narrowed_by(pick, beside, setting)):
            beaten.add(day)
            found.append(replace(day, places=reference.places or (0 if reference.scope == "earliest" else -1,)))
        elif side := _beside_option(pick, times[:index][-1:], offer, setting):
            found.append(side)
        elif (rival or not _qualifies(pick, beside, setting)) and (mention := _mention(pick, offer, setting)):
            found.append(mention)
    found += (time for time in times if time not in beaten)
    if all(mention.role != "available" for mention in found):
        found += _left_open(setting, background)
    return sorted(found, key=lambda mention: mention.start)


def _names_a_start(times: Sequence[Mention]) -> bool:
    return any(time.role == "available" and isinstance(time.time, t.Clock) for time in times)


def _left_open(setting: Setting, background: Background) -> list[Mention]:
    """A yes that leaves the choice to the assistant takes every option that it doesn't turn down."""
    match = _INDIFFERENT.search(setting.words.plain) if setting.does("accept") else None
    if not match or setting.does("second") or named(setting) or len(background.offer(match.start()).put) < 2:
        return []
    start, end = match.span()
    text, sentence = setting.message.text[start:end], setting.words.sentence(start)
    return [Mention(start, end, text, "available", scope="others", sentence=sentence, group=start)]


def _outweighs(pick: Pick, time: Mention, offer: Offer, setting: Setting) -> bool:
    """Whether "2" or "the 2nd" is an option's place, and neither an hour nor a date."""
    reference = pick.reference
    if not (reference.start <= time.start and time.end <= reference.end and offer.options) or time.traits:
        return False
    if any(place >= len(offer.options) for place in reference.places):
        return False
    if _NUMBERED.search(reference.text.lower()) or isinstance(time.written, t.Duration):
        return True
    counters = setting.counters and pick.role == "available"
    match time.written:
        case t.Clock(hour, 0, bare=True):
            floated = _is_floated(hour, offer, setting)
            return offer.numbered and not (counters or floated or _BEFORE_HOUR.search(setting.words.lead(time.start)))
        case t.Date(day, None):
            return not counters and all(day != date.day for option in offer.options for date in option.dates)
    return reference.scope != "all" and not counters


def _is_floated(hour: int, offer: Offer, setting: Setting) -> bool:
    """Whether someone has suggested that hour, on the writer's clock."""
    zone = setting.zone_of(t.Zone(setting.sender_zone) if setting.sender_zone else None)
    return any(known.starts[0].astimezone(zone).hour % 12 == hour for known in offer.floated)


def _narrowed_by(pick: Pick, beside: Sequence[Mention], setting: Setting) -> Mention | None:
    """The day of "the later Tuesday slot", among whose options the pick chooses."""
    reference = pick.reference
    if (
        reference.scope not in ("earliest", "latest", "places")
        or reference.bare
        or _NUMBERED.match(reference.text.lower())
    ):
        return None
    days = (time for time in beside if time.role == pick.role and not time.clocked and time.start >= reference.end)
    return next((day for day in days if _TOUCHING.fullmatch(setting.words.gap(reference.end, day.start))), None)


def _beside_option(pick: Pick, before: Sequence[Mention], offer: Offer, setting: Setting) -> Mention | None:
    """The hours of "Wednesday, but later", which are counted from that day's option."""
    reference, days = pick.reference, [day.days for day in before if day.days and day.role == pick.role == "available"]
    if not (setting.counters and _COMPARATIVE.fullmatch(reference.text.lower()) and days and before[0].timeless):
        return None
    starts = [option.starts[0] for option in offer.options if option.time and matches(days[0], option.dates[0])]
    if not starts:
        return None
    later = reference.scope == "latest"
    edge = max(starts) + timedelta(minutes=DEFAULT_MINUTES) if later else min(starts)
    side = t.Bound("from" if later else "before", t.Clock(edge.hour, edge.minute, settled=True))
    sentence = setting.words.sentence(reference.start)
    return Mention.of(reference.start, reference.end, reference.text, pick.role, side, sentence=sentence)


def _qualifies(pick: Pick, beside: Sequence[Mention], setting: Setting) -> bool:
    """Whether the words only go with a time or a name: "the Friday one", "any time Monday", "Ann's first choice"."""
    reference, words = pick.reference, setting.words
    if any(owns(mark, reference, setting) for mark in named(setting)):
        return True
    if _SOME.match(reference.text.lower()):
        return any(time.role == pick.role for time in beside)
    if reference.scope not in ("all", "that") and reference.text.lower() != "one":
        return False
    gaps = (words.gap(min(m.end, reference.end), max(m.start, reference.start)) for m in beside if m.role == pick.role)
    return any(map(_TOUCHING.fullmatch, gaps))


def _mention(pick: Pick, offer: Offer, setting: Setting) -> Mention | None:
    reference = pick.reference
    where = reference.start, reference.end, reference.text, pick.role
    sentence, text = setting.words.sentence(reference.start), reference.text.lower()
    if setting.counters and offer.in_view and _COMPARATIVE.fullmatch(text):
        # "Anything later?" asks for a time beside those that were put, and not for one of them.
        side = t.Bound("after" if reference.scope == "latest" else "before", THEN)
        same_day = len(offer.put) == 1 and "sooner" not in text and "da" not in text
        return Mention.of(*where, t.combine(side, THAT_DAY) if same_day else side, shade=pick.shade, sentence=sentence)
    number = _NUMBER.fullmatch(text)
    numbers = offer.numbered and not pick.traits
    is_hour = number and reference.bare and (not numbers or _is_floated(int(number[1]), offer, setting))
    if number and (is_hour or int(number[1]) > len(offer.options)):
        # It can be no option, so it is an hour or a date that the grammar passed over.
        tree = t.Clock(int(number[1]), bare=True) if reference.bare else t.Date(int(number[1]))
        return Mention.of(*where, tree, shade=pick.shade, traits=pick.traits, sentence=sentence)
    if not offer.in_view:
        return None
    if _SOME.match(text) or (text == "one" and _PRONOUN.search(setting.words.lead(reference.start))):
        # "The one that's free" is not the first. An organizer leaves the choice to the assistant, and a guest is asked.
        return Mention(*where, scope="all" if setting.does("book") else "that", sentence=sentence, group=where[0])
    return Mention(
        *where, scope=reference.scope, places=reference.places, shade=pick.shade, sentence=sentence, group=where[0]
    )
