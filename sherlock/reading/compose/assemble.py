"""Puts a resolution together as the message's `Times`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from sherlock.grammar import tree as t
from sherlock.grammar.zones import OURS, THEIRS
from sherlock.reading.compose import lengths, series
from sherlock.reading.compose.background import Background
from sherlock.reading.compose.doubts import doubts
from sherlock.reading.compose.entities import People, entities
from sherlock.reading.compose.links.meals import occasion
from sherlock.reading.compose.mention import Mention
from sherlock.reading.compose.resolving import Placed, Resolution
from sherlock.reading.compose.resolving.overlaps import beside_starts
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Clocked
from sherlock.reading.judgement import Mark
from sherlock.reading.result import Assumption, Evidence
from sherlock.reading.times import Times
from sherlock.windows import Windows, intersect, lasting, subtract, union, with_room

ENGAGED = 60  # minutes
SMALL_HOURS = timedelta(hours=8)


def assembled(mentions: Sequence[Mention], resolution: Resolution, setting: Setting, background: Background) -> Times:
    """The windows of all places, with the length, the rule, the zones and the doubts."""
    zone = _only_zone(resolution, setting)
    organizer = setting.conversation and setting.conversation.writer == "organizer"
    told = Times(
        minutes=lengths.stated(setting),
        meal=occasion(setting),
        sender_zone=setting.sender_zone or (None if organizer else zone),
        their_zones=(*setting.their_zones.items(), *_guests_zone(zone if organizer else None, setting)),
        entities=tuple(entities(resolution, setting)),
        doubts=doubts(resolution, setting, background),
    )
    told = _with_windows(told, mentions, resolution, setting) if mentions else told
    return replace(told, rrule=rule) if (rule := series.rule(mentions, told.available, setting)) else told


def _with_windows(told: Times, mentions: Sequence[Mention], resolution: Resolution, setting: Setting) -> Times:
    offered, counted, people = resolution.offered, resolution.counted, People(setting)
    busy = _busy(resolution.blocked, setting)
    told = replace(told, minutes=told.minutes or lengths.to_old_end(_all(offered), busy, setting))
    starts = lasting(_all(offered), told.minutes) if told.minutes else _all(offered)
    unavailable = with_room(beside_starts(busy, starts), starts)
    available = series.first_dates(mentions, offered, subtract(starts, unavailable), setting)
    exact_minutes = lengths.of_range(offered, told.minutes, setting)
    if exact_minutes and setting.conversation and setting.judgement.does("book", "move", "accept"):
        available = tuple(replace(window, exact=True) for window in available)
    return replace(
        told,
        available=available,
        unavailable=unavailable,
        previous=_all(resolution.previous),
        tentative=_part(available, offered, lambda placed: placed.mention.shade == "tentative"),
        named=_part(available, offered, lambda placed: not placed.option),
        exact_minutes=exact_minutes,
        evidence=tuple(_evidence(placed, people) for placed in counted if placed.windows),
        assumed=tuple(sorted({name for placed in (*offered, *resolution.blocked) for name in _assumed(placed)})),
        guesses=frozenset(rule for placed in counted for rule in placed.guesses),
    )


def _all(places: Sequence[Placed]) -> Windows:
    return union(*{id(placed.windows): placed.windows for placed in places}.values())


def _busy(blocked: Sequence[Placed], setting: Setting) -> Windows:
    """What is ruled out. Where a time is sought, an engagement with only a start is taken to fill an hour."""
    if not setting.arranges:
        return _all(blocked)
    mornings = (w for placed in blocked if _is_morning(placed) for w in placed.windows if not w.exact)
    early = (replace(w, start=max(w.start - SMALL_HOURS, min(w.start, setting.now))) for w in mornings)
    engaged = lasting(_all([p for p in blocked if not p.option]), ENGAGED)
    return union(_all([p for p in blocked if p.option]), engaged, early)


def _is_morning(placed: Placed) -> bool:
    """Whoever can't do mornings can't do the hours before them either."""
    parts = t.parts_of(placed.mention.time) if placed.mention.time else ()
    starts = any(isinstance(part, t.Range) or (isinstance(part, t.Bound) and part.opens) for part in parts)
    return any(isinstance(part, t.DayPart) and part.name == "morning" for part in parts) and not starts


def _part(available: Windows, offered: Sequence[Placed], counts: Callable[[Placed], bool]) -> Windows:
    """The part of what is available that only such places offer."""
    chosen = [placed for placed in offered if counts(placed)]
    if len(chosen) == len(offered) or not chosen:
        return available if chosen else ()
    own = _all(chosen)
    starts = {window.start for window in own if window.exact}
    starts -= {window.start for placed in offered if not counts(placed) for window in placed.windows if window.exact}
    ranges = intersect((w for w in available if not w.exact), (w for w in own if not w.exact))
    return union(ranges, (window for window in available if window.exact and window.start in starts))


def _evidence(placed: Placed, people: People) -> Evidence:
    mention = placed.mention
    source = "earlier" if mention.scope else mention.source
    person = people.at(mention.start, mention.end) if mention.end > mention.start else None
    return Evidence(mention.text, mention.role, placed.windows, source, person)


def _assumed(placed: Placed) -> Iterator[Assumption]:
    if "meridiem" in placed.assumed:
        yield "meridiem"
    if "day" in placed.assumed:
        yield "day"
    if isinstance(placed.hours, Clocked) and placed.hours.zone is None and placed.mention.clocked and not placed.option:
        yield "zone"


def _only_zone(resolution: Resolution, setting: Setting) -> str | None:
    """The one zone that all times are given in, where a writer most likely lives unless they arrange the meeting."""
    used = {p.hours.zone for p in resolution.counted if isinstance(p.hours, Clocked) and p.mention.clocked}
    zone = used.pop() if len(used) == 1 else None
    if not isinstance(zone, t.Zone) or zone.name in (*OURS, *THEIRS, "utc", "gmt"):
        return None
    found = setting.zone_called(zone.name)
    if not isinstance(found, ZoneInfo) or (setting.conversation and found.key == setting.other_zone):
        return None
    return found.key


def _guests_zone(zone: str | None, setting: Setting) -> list[tuple[Mark, str]]:
    """An organizer who books a time on another clock than their own most likely gives it on their one guest's."""
    others = setting.conversation.others if setting.conversation else ()
    unknown = len(others) == 1 and not (others[0].timezone or setting.sender_zone or setting.their_zones)
    abroad = zone and setting.now.astimezone(ZoneInfo(zone)).utcoffset() != setting.now.utcoffset()
    return [(Mark(0, 0, "their_zone"), zone)] if zone and abroad and unknown and setting.does("book") else []
