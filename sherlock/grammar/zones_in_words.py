"""The zone that free words give: "our LA office", "Portland, Maine", "Pacific time", "three hours behind us"."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from sherlock.grammar import tree as t
from sherlock.grammar.extraction import extract
from sherlock.grammar.zones import ABBREVIATIONS, country_of, find_zone, places, zones_called, zones_in

LONGEST = 120  # characters
LONGEST_NAME = 4  # words

_WORD = re.compile(r"(?:utc|gmt) ?[+-] ?\d+(?::\d\d)?|[a-z]+(?:/[a-z_]+)+|[^\W\d_]+", re.I)
_APART = re.compile(
    r"\b(?:(?P<ahead>ahead|later|in front|more than|on from)|behind|back from|earlier|less than)\b", re.I
)
# Calendars give the winter offset all year: "(UTC-05:00) Eastern Time (US & Canada)".
_CALENDAR_LABEL = re.compile(r"\(?(?:UTC|GMT)[+-]\d\d:\d\d\) ([^(,]+)")
_ORDINARY = frozenset(("in", "me", "or", "ok", "hi", "oh", "on", "us", "art", "cat", "eat", "wet", "west", "z", "act"))


def zone_in(words: str, beside: str, code: str, when: datetime) -> str | None:
    """The IANA zone that some words give to a writer in the country `code`. Hours apart count from `beside`."""
    words = words[:LONGEST].replace("−", "-").replace(".", "")
    if (label := _CALENDAR_LABEL.match(words)) and (zone := _named(label[1], beside, code, when)):
        return zone
    apart = _APART.search(words)
    lengths = [found.tree for found in extract(words[: apart.start()])] if apart else []
    if not (apart and lengths and isinstance(lengths[-1], t.Duration) and lengths[-1].minutes):
        return _named(words, beside, code, when)
    base = ZoneInfo(_named(words[apart.end() :], beside, code, when) or beside)
    shift = timedelta(minutes=lengths[-1].minutes if apart["ahead"] else -lengths[-1].minutes)
    return _named(words[: apart.start()], beside, code, when) or _at(_offset(base, when) + shift, base.key, when)


def _named(words: str, home: str, code: str, when: datetime) -> str | None:
    """The first place or zone that is named. A state or country after a town says which of its name is meant."""
    named = {name: zones for name in _names(words, home, code) if (zones := _zones(name, home, code, when))}
    found = list(named.values())
    if len(found) < 2:
        return found[0][0] if found else None
    town, region = found[0], found[1]
    placed = "," in words or " ".join(list(named)[:2]) in words.lower()
    agreed = (
        zone for zone in town for other in region if _offset(ZoneInfo(zone), when) == _offset(ZoneInfo(other), when)
    )
    within = (zone for zone in town if country_of(zone) == country_of(region[0]) and len(town) == 1)
    return next(agreed, None) or (next(within, None) if "," not in words else None) or (region if placed else town)[0]


def _names(words: str, home: str, code: str) -> Iterator[str]:
    """The longest known names among the words, in order."""
    written = _WORD.findall(words)
    start = 0
    while start < len(written):
        for end in range(min(start + LONGEST_NAME, len(written)), start, -1):
            name = " ".join(written[start:end]).lower().rpartition("/")[2].replace("_", " ")
            name = name.replace(" ", "") if name[-1].isdigit() else name
            ordinary = name in _ORDINARY and not written[start].isupper()
            if not ordinary and name not in ("my", "our", "local") and find_zone(name, home, code):
                yield name
                start = end - 1
                break
        start += 1


def _zones(name: str, home: str, code: str, when: datetime) -> list[str]:
    zone = find_zone(name, home, code)
    if not isinstance(zone, ZoneInfo):
        like = _at(_offset(zone, when), home, when) if zone else None
        return [like] if like else []
    return list(dict.fromkeys([zone.key, *zones_called(name, code)]))


def _offset(zone: tzinfo, when: datetime) -> timedelta:
    return zone.utcoffset(when) or timedelta()


def _at(offset: timedelta, near: str, when: datetime) -> str | None:
    """The likeliest zone with that offset: a well-known one in the same country, or any there, or one elsewhere."""
    known = [zone for zone in ABBREVIATIONS.values() if zone != "UTC"]
    own = zones_in(country_of(near))
    candidates = (*(zone for zone in known if zone in own), *known, *own, *places().values())
    return next((zone for zone in candidates if _offset(ZoneInfo(zone), when) == offset), None)
