"""Half-open stretches of time and their set algebra.

A range offers any meeting that fits inside it; an exact window offers one start. Each operation takes
windows in any order, sorts them (which is linear for its own results) and then makes one pass.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import Any, Self

DEFAULT_MINUTES = 30
_FEW_DAYS = 3


def fixed(moment: datetime, zone: tzinfo | None = None) -> datetime:
    """The same instant with a fixed UTC offset: that of `zone` at the time, or else its own.

    Python adds and compares times that share a ZoneInfo by the wall clock, which is wrong when the clocks change.
    """
    if zone is None and type(moment.tzinfo) is timezone:
        return moment
    offset = moment.utcoffset()
    if offset is None:
        raise ValueError(f"{moment.isoformat()} has no time zone")
    instant = moment.replace(tzinfo=timezone(offset), fold=0)
    return instant if zone is None else fixed(instant.astimezone(zone))


@dataclass(frozen=True, slots=True)
class Window:
    """`start` up to, but not including, `end`. Both are given a fixed UTC offset, so they compare as instants.

    An `exact` window offers only its start. An `open` one was cut at the horizon. A lower `rank` is preferred.
    """

    start: datetime
    end: datetime
    exact: bool = False
    open: bool = False
    rank: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", fixed(self.start))
        object.__setattr__(self, "end", fixed(self.end))

    def overlaps(self, other: "Window") -> bool:
        """Whether the two stretches share an instant."""
        return self.start < other.end and other.start < self.end

    def in_zone(self, zone: tzinfo) -> Self:
        """The same window with the offsets of `zone`."""
        return replace(self, start=fixed(self.start, zone), end=fixed(self.end, zone))

    def to_json(self) -> dict[str, Any]:
        """The JSON form; `open` and `rank` appear only where set."""
        data: dict[str, Any] = {"start": self.start.isoformat(), "end": self.end.isoformat(), "exact": self.exact}
        if self.open:
            data["open"] = True
        if self.rank:
            data["rank"] = self.rank
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        start, end = datetime.fromisoformat(data["start"]), datetime.fromisoformat(data["end"])
        return cls(start, end, data.get("exact", False), data.get("open", False), data.get("rank", 0))


Windows = tuple[Window, ...]


def union(*groups: Iterable[Window]) -> Windows:
    """The windows of all groups, sorted and merged where they touch. Where ranks overlap, the better one holds.

    Exact windows stay apart from each other, and vanish only inside a range of the same or a better rank.
    """
    windows = [window for group in groups for window in group if window.start < window.end]
    ranges = _flatten([window for window in windows if not window.exact])
    starts: dict[datetime, Window] = {}
    for window in windows:
        if window.exact:
            twin = starts.get(window.start, window)
            starts[window.start] = replace(window, end=max(window.end, twin.end), rank=min(window.rank, twin.rank))
    if not starts:
        return tuple(ranges)
    kept = [w for w in starts.values() if (rank := _rank_within(w, ranges)) is None or rank > w.rank]
    return tuple(sorted(ranges + kept, key=lambda window: (window.start, window.end)))


def intersect(left: Iterable[Window], right: Iterable[Window]) -> Windows:
    """What both offer, at the worse of the two ranks. An exact window needs its twin or a range that holds it whole."""
    (ours, our_starts), (theirs, their_starts) = _split(left), _split(right)
    common = []
    i = j = 0
    while i < len(ours) and j < len(theirs):
        a, b = ours[i], theirs[j]
        end = min(a.end, b.end)
        is_open = all(window.open for window in (a, b) if window.end == end)
        common.append(Window(max(a.start, b.start), end, False, is_open, max(a.rank, b.rank)))
        i, j = i + (a.end == end), j + (b.end == end)
    for starts, ranges in ((our_starts, theirs), (their_starts, ours)):
        for window in starts:
            if (rank := _rank_within(window, ranges)) is not None:
                common.append(replace(window, rank=max(window.rank, rank)))
    twins = {window.start: window for window in their_starts}
    for window in our_starts:
        if twin := twins.get(window.start):
            common.append(replace(window, end=max(window.end, twin.end), rank=max(window.rank, twin.rank)))
    return union(common)


def subtract(windows: Iterable[Window], blocked: Iterable[Window]) -> Windows:
    """What is left of `windows`. Every blocked window is a stretch, and removes an exact window that it overlaps."""
    merged = union(windows)
    if not merged:
        return ()
    reach = Window(merged[0].start, max(window.end for window in merged))
    blocks = stretches(filter(reach.overlaps, blocked))
    if not blocks:
        return merged
    left = []
    for window in merged:
        hits = _overlapping(window, blocks)
        if hits and window.exact:
            continue
        start = window.start
        for block in hits:
            left.append(Window(start, block.start, rank=window.rank))
            start = block.end
        left.append(replace(window, start=start) if hits else window)
    return union(left)


def stretches(windows: Iterable[Window]) -> list[Window]:
    """The time that the windows take up, as sorted ranges without ranks."""
    return _flatten([Window(w.start, w.end, open=w.open) for w in windows if w.start < w.end])


def lasting(windows: Iterable[Window], minutes: int | None) -> Windows:
    """The windows with every exact one ending after a meeting of that length."""
    length = timedelta(minutes=minutes or DEFAULT_MINUTES)
    return union(replace(w, end=w.start + length) if w.exact else w for w in windows)


def with_room(unavailable: Windows, meetings: Windows) -> Windows:
    """What is ruled out. A start that is excepted from it ("away all week, but Friday at 2") lasts its whole window."""
    gaps = {one.end for one, other in pairwise(unavailable) if not other.exact}
    excepted = [window for window in meetings if window.exact and window.start in gaps]
    return subtract(unavailable, excepted) if excepted else unavailable


def offers(windows: Iterable[Window], start: datetime, end: datetime) -> bool:
    """Whether a meeting from `start` to `end` begins at an exact window or fits inside the ranges."""
    meeting = Window(start, end)
    ranges, starts = _split(windows)
    return any(window.start == meeting.start for window in starts) or _rank_within(meeting, ranges) is not None


def names_its_days(available: Windows) -> bool:
    """Whether an offer lifts earlier refusals. "Afternoons are best" doesn't take back "not Wednesday"."""
    ranges = [window for window in available if not window.exact]
    return len(ranges) <= _FEW_DAYS and all(w.end - w.start <= timedelta(days=_FEW_DAYS) for w in ranges)


def lifted(refused: Windows, available: Windows) -> Windows:
    """What is still ruled out after an offer. To name a whole day takes back no limit on the hours of every day."""
    hours = [w for w in refused if w.open and w.end - w.start < timedelta(1)] if whole_days_only(available) else []
    return union(subtract(stretches(refused), available), hours)


def whole_days_only(windows: Windows) -> bool:
    """Whether the windows name days, and no hours on them."""
    return all(not window.exact and window.end - window.start >= timedelta(hours=23) for window in windows)


def _split(windows: Iterable[Window]) -> tuple[list[Window], list[Window]]:
    """The merged ranges, and the exact windows."""
    merged = union(windows)
    return [w for w in merged if not w.exact], [w for w in merged if w.exact]


def _flatten(ranges: list[Window]) -> list[Window]:
    """Disjoint sorted ranges that give each instant its best rank."""
    if all(one.end < other.start for one, other in pairwise(ranges)):
        return ranges
    open_ends = {window.end for window in ranges if window.open}
    edges = [(w.start, w.rank, 1) for w in ranges] + [(w.end, w.rank, -1) for w in ranges]
    edges.sort(key=lambda edge: edge[0])
    depth: Counter[int] = Counter()
    flat: list[Window] = []
    since, best = edges[0][0], None
    for index, (moment, rank, step) in enumerate(edges, 1):
        depth[rank] += step
        if index < len(edges) and edges[index][0] == moment:
            continue
        now_best = min((level for level, count in depth.items() if count), default=None)
        if now_best != best:
            if best is not None:
                flat.append(Window(since, moment, False, now_best is None and moment in open_ends, best))
            since, best = moment, now_best
    return flat


def _overlapping(window: Window, ranges: list[Window]) -> list[Window]:
    """Those of the disjoint sorted `ranges` that overlap the window."""
    first = last = bisect_right(ranges, window.start, key=lambda other: other.end)
    while last < len(ranges) and ranges[last].start < window.end:
        last += 1
    return ranges[first:last]


def _rank_within(window: Window, ranges: list[Window]) -> int | None:
    """The worst rank under the window, or None where the disjoint sorted `ranges` leave part of it uncovered."""
    reached, rank = window.start, 0
    for other in _overlapping(window, ranges):
        if other.start > reached:
            return None
        reached, rank = other.end, max(rank, other.rank)
    return rank if reached >= window.end else None
