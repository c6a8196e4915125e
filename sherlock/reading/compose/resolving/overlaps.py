"""Where two statements meet, the narrower holds: "tomorrow afternoon, say 3", "next week is out, except Friday"."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache

from sherlock.grammar import tree as t
from sherlock.grammar.days import SATURDAY
from sherlock.grammar.problems import Problem
from sherlock.reading.compose.dates import dates_of
from sherlock.reading.compose.mention import NEARBY, Mention
from sherlock.reading.compose.resolving.placed import Placed
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Clocked
from sherlock.windows import Window, Windows, subtract


def narrowest(offered: Sequence[Placed], setting: Setting) -> list[Placed]:
    """The offers without the wider of two, or without a start that a range repeats. A second choice is cut out."""
    distinct = list({(placed.windows, placed.rank): placed for placed in offered if placed.windows}.values())
    if len(distinct) < 2:
        return list(offered)
    starting_within = _index(distinct, lambda placed: [placed.windows[0].start.date()])
    left: dict[tuple[Windows, int], Windows] = {}
    for wide in (placed for placed in distinct if not placed.windows[0].exact):
        key, first = (wide.windows, wide.rank), wide.windows[0]
        for inner in starting_within(dates_of(wide.windows)):
            if inner.rank < wide.rank or not inside(
                inner.windows, _broadly(wide) if inner.windows[0].exact else wide.windows
            ):
                continue
            repeated = inner.windows[0].exact and inner.windows[0].start == first.start
            bounded = wide.mention.clocked and first.start.hour and first.end.hour
            if inner.rank > wide.rank:
                left[key] = subtract(left.get(key, wide.windows), inner.windows)
            elif bounded and (repeated or (setting.intent != "propose" and not setting.conversation)):
                left[inner.windows, inner.rank] = ()
            else:
                left[key] = ()
    kept = ((placed, left.get((placed.windows, placed.rank))) for placed in offered)
    return [
        placed if windows is None else replace(placed, windows=windows) for placed, windows in kept if windows != ()
    ]


def excepted(offered: Sequence[Placed], blocked: Sequence[Placed], cautious: bool) -> tuple[list[Placed], list[Placed]]:
    """Each offer that would vanish is cut out of the wider times that rule it out, or else is a contradiction.

    To be `cautious` is to take several days for an exception only where the words make them one, and to let a later
    refusal take back one of several offers.
    """
    touching = _index(blocked, lambda placed: dates_of(placed.windows))
    exceptions: dict[Mention, list[Window]] = defaultdict(list)
    others_stand = cache(lambda: any(_left(offer, blocked) for offer in offered[:NEARBY]))
    checked = []
    for offer in offered:
        own = offer.windows[:NEARBY]
        named = offer.mention.source == "text" and (offer.mention.dated or not offer.mention.scope)
        clashing = [block for block in touching(dates_of(own)[:NEARBY]) if _meet(own, block)] if named else []
        if not clashing or _left(offer, clashing):
            checked.append(offer)
        elif not _left(offer, firm := [block for block in clashing if not _admits(block, offer, cautious)]):
            problem = Problem("contradiction", f"it is offered, but “{firm[0].mention.text}” rules it out")
            loose = offer.mention.start < firm[0].mention.start or offer.mention.scope in ("earliest", "latest")
            withdrawn = cautious and loose and others_stand()
            checked.append(offer if withdrawn else replace(offer, problems=(*offer.problems, problem)))
        else:
            said = any(block.mention in offer.tree.excepts for block in clashing)
            checked.append(offer if said else replace(offer, guesses=(*offer.guesses, "an unspoken exception")))
            for block in (block for block in clashing if block not in firm):
                exceptions[block.mention] += offer.windows
    cut = [
        replace(b, windows=subtract(b.windows, exceptions[b.mention])) if b.mention in exceptions else b
        for b in blocked
    ]
    return checked, cut


def _left(offer: Placed, blocked: Iterable[Placed]) -> Windows:
    return subtract(offer.windows, (window for block in blocked for window in block.windows))


def inside(inner: Windows, outer: Windows) -> bool:
    """Whether `inner` lies within `outer` and is smaller. Of an exact window only the start counts."""
    if not (outer[0].start <= inner[0].start and inner[-1].start < outer[-1].end):
        return False
    cores = [Window(w.start, w.start + timedelta(minutes=1)) if w.exact else w for w in inner]
    return not subtract(cores, outer) and any(subtract([window], cores) for window in outer)


def beside_starts(unavailable: Windows, offered: Windows) -> Windows:
    """What is ruled out, where a refused start makes room for an offered one close by: "4:15 rather than 4"."""
    starts = [window for window in offered if window.exact]
    opening = {window.start for window in offered if not window.exact}  # "My call ends at 3, so from 3."
    kept = []
    for block in (block for block in unavailable if not (block.exact and block.start in opening)):
        index = bisect_right(starts, block.start, key=lambda window: window.start) if block.exact else 0
        before, after = starts[max(index - 1, 0) : index], starts[index : index + block.exact]
        if before and before[0].start == block.start:
            kept.append(block)
        elif not (before and before[0].overlaps(block)):
            kept.append(replace(block, end=min(block.end, after[0].start)) if after else block)
    return tuple(kept)


def _broadly(wide: Placed) -> Windows:
    """10pm is still "that evening"."""
    time = wide.hours.time if isinstance(wide.hours, Clocked) else None
    late = isinstance(time, t.DayPart) and time.name in ("evening", "night")
    return tuple(replace(w, end=w.end + timedelta(hours=3)) for w in wide.windows) if late else wide.windows


def _meet(windows: Windows, block: Placed) -> bool:
    pairs = ((one, other) for one in windows for other in block.windows if one.overlaps(other))
    return any(one.start == other.start or not (one.exact and other.exact) for one, other in pairs)


def _admits(block: Placed, offer: Placed, cautious: bool) -> bool:
    """Whether a refusal is broad enough for the offer to be an exception to it."""
    if block.mention.dayless and offer.mention.dated and all(day.weekday() >= SATURDAY for day in offer.dates):
        return True  # "Every day" is said of the working week.
    if cautious and len(offer.dates) > 2 and block.mention not in offer.tree.excepts:
        return False
    precise = block.windows[0].exact or (block.mention.clocked and not offer.mention.clocked and not offer.option)
    return not precise and inside(offer.windows, block.windows)


def _index(
    places: Iterable[Placed], days: Callable[[Placed], Iterable[date]]
) -> Callable[[Iterable[date]], list[Placed]]:
    """A look-up of places by their days, which gives only so many a day."""
    by_day: dict[date, list[Placed]] = defaultdict(list)
    for placed in places:
        for day in days(placed):
            by_day[day].append(placed)
    return lambda wanted: list({p.mention: p for day in wanted for p in by_day.get(day, ())[: 2 * NEARBY]}.values())
