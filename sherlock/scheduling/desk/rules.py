"""Setting and taking back a user's rules, blocks and trips."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from sherlock.reading import naming, places, standing
from sherlock.reading.acts import LIKELY, Act, Acts, Kind
from sherlock.scheduling.answers import HEDGE, PLAIN_YES
from sherlock.scheduling.desk import hours
from sherlock.scheduling.desk.exchange import Exchange
from sherlock.scheduling.desk.hours import Fields
from sherlock.scheduling.desk.policy import CHANGES, SETTINGS
from sherlock.scheduling.meeting import Person
from sherlock.scheduling.preferences import DEFAULTS, LISTS, Block, Preferences, Trip
from sherlock.scheduling.slots import week
from sherlock.windows import Window, Windows, stretches, subtract, union, whole_days_only

Fault = Literal["block", "rule", "travel", "zone", "commute", "cap", "unrule", "rarer", "move", "no time", "limits"]
"""The act that lacks its detail, or what else stands in the way."""

RIVAL = 0.25
USUAL_BUFFER = 15
BLOCK_MINUTES = 60  # for one that is given only its start
LONGEST_LABEL = 100

_DAY = timedelta(days=1)
_FIELDS: dict[Kind, tuple[str, ...]] = {
    "buffer": ("buffer_minutes",),
    "commute": ("travel_minutes",),
    "cap": ("daily_cap",),
    "approval": ("approve_letters",),
    "holds": ("show_holds",),
    "length": ("duration_minutes",),
    "place": ("place", "video_link"),
    "times": ("work_days", "work_start", "work_end", "kept_free", "also_open"),
}


@dataclass(frozen=True, slots=True)
class Revision:
    """The preferences as they now are, and what could not be done."""

    wishes: Preferences
    faults: tuple[Fault, ...] = ()


def revise(wishes: Preferences, user: Person, taken: Acts, acts: Acts, last: Exchange | None) -> Revision:
    """Carry out those of a mail's `acts` that are `taken`. `last` is the latest change, which a bare `unrule` means."""
    lifting = taken.chance("unrule") > taken.chance("rule")
    first = _revised(wishes, user, taken, acts, last, lifting=lifting)
    # "Release Friday" and "block Friday" read alike. If one would change nothing, the other is likelier than it looked.
    rival = acts.chance("rule", "block") if lifting else acts.chance("unrule")
    if first.wishes != wishes or rival < RIVAL or not any(act.available or act.unavailable for act in acts):
        return first
    second = _revised(
        wishes, user, Acts([*taken, *acts.of("rule")]) if lifting else taken, acts, None, lifting=not lifting
    )
    return second if second.wishes != wishes else first


def _revised(
    wishes: Preferences, user: Person, taken: Acts, acts: Acts, last: Exchange | None, *, lifting: bool
) -> Revision:
    if lifting:
        steps: Iterable[Fields | Fault] = [_taking_back(wishes, taken, acts, last) or "unrule"]
    else:
        steps = _setting(wishes, user, taken, acts)
    fields: Fields = {}
    faults: list[Fault] = []
    for step in steps:
        if isinstance(step, dict):
            fields |= step
        else:
            faults.append(step)
    try:
        revised = _with(wishes, fields)
    except ValidationError:
        return Revision(wishes, ("limits",))
    return Revision(revised, tuple(faults)) if week.usual(revised).any() else Revision(wishes, ("no time",))


def undone(wishes: Preferences, last: Exchange) -> Preferences:
    """Without that change, but with any that came after it."""
    try:
        return _with(wishes, _undoing(wishes, last))
    except ValidationError:
        return wishes


def moved(wishes: Preferences, block: Block, to: Windows | None, minutes: int | None = None) -> Revision:
    """With a block taken away, or put at other times. A start or a day alone leaves it as long as it was."""
    others = [other for other in wishes.blocks if other != block]
    if to is not None:
        if len(to) != 1 or to[0].open:
            return Revision(wishes, ("move",))
        start, end, length = to[0].start, to[0].end, timedelta(minutes=minutes or 0) or block.end - block.start
        if whole_days_only(to) and not whole_days_only((block.window,)):
            start = datetime.combine(start.date(), block.start.time(), start.tzinfo)
        others.append(Block(start, start + length if to[0].exact or start != to[0].start else end, block.label))
    return Revision(_with(wishes, {"blocks": tuple(sorted(others, key=_order))}))


def current(wishes: Preferences, now: datetime) -> Preferences:
    """Without the blocks and trips that are over."""
    blocks = tuple(block for block in wishes.blocks if block.end > now)
    return _with(wishes, {"blocks": blocks, "trips": tuple(t for t in wishes.trips if t.last >= (now - _DAY).date())})


def continued(last: Exchange, acts: Acts) -> Acts:
    """The acts of the last rule with the details of a reply that only gives those: "20 minutes", "I meant Friday"."""
    if last.asked == "usual":
        return Acts(last.acts if acts.chance("accept") >= PLAIN_YES and acts.chance("reject") < HEDGE else ())
    before, times = Acts(last.acts), union(*(act.available or act.unavailable for act in acts))
    number = next((act.number for act in acts if act.number), None)
    zones, place = acts.of("zone"), Acts(act for act in acts.of("place") if before.of("place"))
    timed = times and (before.of("block", "travel") or any(a.available or a.unavailable for a in before))
    counted = [a for a in before.of("buffer", "commute", "cap", "length") if not (last.asked and a.number)][:1]
    if not (timed or (number and counted) or (zones and before.of("travel")) or place or (times and last.asked)):
        return Acts()
    kept = [replace(act, number=number) if number and act in counted else act for act in before]
    if times:
        offered = before.of("travel") or any(act.available for act in (before if timed else acts))
        kept = [replace(act, available=(), unavailable=()) for act in kept]
        kept.append(Act("times", available=times) if offered else Act("times", unavailable=times))
    return Acts([*zones, *place, *kept])


def on_local_clock(windows: Iterable[Window], wishes: Preferences, writer: ZoneInfo, home: ZoneInfo) -> Windows:
    """The windows at the same clock times in the zone that the user keeps on their dates."""

    def there(moment: datetime, *, closing: bool) -> datetime:
        local = moment.astimezone(writer)
        return local.replace(tzinfo=wishes.zone_on((local - timedelta(seconds=closing)).date(), home))

    return tuple(replace(w, start=there(w.start, closing=False), end=there(w.end, closing=True)) for w in windows)


def _with(wishes: Preferences, fields: Fields) -> Preferences:
    changed = {name: value for name, value in fields.items() if value != getattr(wishes, name)}
    return Preferences(**{name: getattr(wishes, name) for name in wishes.model_fields_set} | changed)


def _setting(wishes: Preferences, user: Person, taken: Acts, acts: Acts) -> Iterator[Fields | Fault]:
    available, unavailable = union(*(a.available for a in acts)), union(*(a.unavailable for a in acts))
    kind = next((act.value for act in acts.of("rule")), standing.CLOCKED)
    found = list(_settings(wishes, user, taken, acts))
    yield from found
    if taken.of("travel"):
        yield _trip(wishes, acts, available)
        available = ()
    elif taken.of("block") and not unavailable and not taken.of("rule"):
        available, unavailable = (), available
    recurs = len(unavailable) > 1 and all(window.open for window in unavailable)
    once = kind == standing.DATED or (taken.chance("block") > taken.chance("rule") and not recurs)
    if not taken.of("rule", "block"):
        return
    if kind == standing.RARER and (recurs or taken.of("rule")):
        yield "rarer"
    elif once and unavailable:
        yield _blocks(wishes, acts, unavailable)
    elif (available or unavailable) and not once:
        clocked = kind == standing.CLOCKED
        fields = hours.ruling_out(wishes, week.folded(unavailable), clocked=clocked) if unavailable else {}
        if available:
            fields |= hours.allowing(wishes.model_copy(update=fields), week.folded(available), clocked=clocked)
        yield fields
    elif taken.of("block") or not (found or taken.of("travel")):
        yield "block" if taken.of("block") else "rule"


def _settings(wishes: Preferences, user: Person, taken: Acts, acts: Acts) -> Iterator[Fields | Fault]:
    for act in taken.of(*SETTINGS):
        value = True if act.kind in ("approval", "holds") else act.number or USUAL_BUFFER * (act.kind == "buffer")
        yield {_FIELDS[act.kind][0]: value} if value else "cap" if act.kind == "cap" else "commute"
    for act in acts.of("length", "place")[::-1] if taken.of("rule") else ():
        if act.probability > LIKELY and act.number:
            yield {"duration_minutes": act.number}
        elif act.probability > LIKELY and act.value:
            place = places.for_everyone(act.value, user.first_name, wishes.video_link)
            yield {"video_link": place, "place": ""} if places.is_link(place) else {"place": place}


def _blocks(wishes: Preferences, acts: Acts, windows: Windows) -> Fields:
    label = next((act.value for act in acts.of("block")), "")[:LONGEST_LABEL]
    length = timedelta(minutes=next((act.number for act in acts.of("length")), None) or BLOCK_MINUTES)
    new = stretches(replace(w, end=max(w.end, w.start + length)) if w.exact else w for w in windows)
    return {"blocks": tuple(sorted({*wishes.blocks, *(Block(w.start, w.end, label) for w in new)}, key=_order))}


def _order(block: Block) -> tuple[datetime, datetime, str]:
    return block.start, block.end, block.label


def _trip(wishes: Preferences, acts: Acts, windows: Windows) -> Fields | Fault:
    """A trip lasts over the weekends between its dates, and takes the place of those that it overlaps."""
    zone = next((act.value for act in acts.of("zone")), None)
    if not (zone and windows):
        return "travel" if zone else "zone"
    trips: list[Trip] = []
    for window in windows:
        first, last = window.start.date(), (window.end - timedelta.resolution).date()
        trips.append(Trip(trips.pop().first if trips and first - trips[-1].last <= 3 * _DAY else first, last, zone))
    kept = list(wishes.trips)
    for new in trips:
        around = [
            (replace(t, last=min(t.last, new.first - _DAY)), replace(t, first=max(t.first, new.last + _DAY)))
            for t in kept
        ]
        kept = [*(part for parts in around for part in parts if part.first <= part.last), new]
    return {"trips": tuple(sorted(kept, key=lambda trip: trip.first))}


def _taking_back(wishes: Preferences, taken: Acts, acts: Acts, last: Exchange | None) -> Fields:
    windows, everything = union(*(act.available or act.unavailable for act in acts)), acts.chance("every") >= LIKELY
    kinds = [kind for kind in _FIELDS if acts.chance(kind) >= LIKELY]
    label = next((act.value for act in acts.of("unrule", "block") if act.value), "")
    fields = _defaults(kind for kind in kinds if kind != "times")
    if acts.chance("travel", "zone") >= LIKELY:
        return fields | _without_trips(wishes, acts, windows, everything=everything)
    dated = windows and not any(window.open for window in windows)
    if taken.of("block") or label or (dated and "times" not in kinds):
        unblocked = _without_blocks(wishes, label, windows, everything=everything)
        if unblocked or taken.of("block"):
            return fields | unblocked
    if windows:
        return fields | hours.lifting(wishes, week.folded(windows))
    if "times" in kinds:
        return fields | _defaults(["times"])
    if fields or label:
        return fields
    return _defaults(_FIELDS) if everything else _undoing(wishes, last) if last else {}


def _defaults(kinds: Iterable[Kind]) -> Fields:
    return {name: getattr(DEFAULTS, name) for kind in kinds for name in _FIELDS[kind]}


def _without_trips(wishes: Preferences, acts: Acts, windows: Windows, *, everything: bool) -> Fields:
    zones = {act.value for act in acts.of("zone")}
    meant = [trip for trip in wishes.trips if not zones or trip.timezone in zones]
    if windows:
        meant = [t for t in meant if any(w.start.date() <= t.last and t.first <= w.end.date() for w in windows)]
    return (
        {"trips": tuple(t for t in wishes.trips if t not in meant)} if len(meant) == 1 or everything or windows else {}
    )


def _without_blocks(wishes: Preferences, label: str, windows: Windows, *, everything: bool) -> Fields:
    meant = [block for block in wishes.blocks if not windows or any(map(block.window.overlaps, windows))]
    labelled = [block for block in meant if naming.fit(label, block.label)]
    if not (windows or labelled or everything or (len(meant) == 1 and not (label and meant[0].label))):
        return {}
    meant = labelled or meant
    part = windows and not any(window.exact for window in windows)
    rest = (Block(w.start, w.end, block.label) for block in meant if part for w in subtract([block.window], windows))
    return (
        {"blocks": tuple(sorted([*(b for b in wishes.blocks if b not in meant), *rest], key=_order))} if meant else {}
    )


def _undoing(wishes: Preferences, last: Exchange) -> Fields:
    fields: Fields = {}
    for name in Preferences.model_fields if last.before and last.after else ():
        now, before, after = (getattr(one, name) for one in (wishes, last.before, last.after))
        if name in LISTS:
            kept = (entry for entry in now if entry in before or entry not in after)
            fields[name] = tuple(dict.fromkeys([*kept, *(entry for entry in before if entry not in after)]))
        elif before != after:
            fields[name] = before
    return fields


def of_rules(acts: Acts) -> Acts:
    """The acts that a later correction of a rule builds on."""
    return acts.of(*CHANGES, *SETTINGS, "times", "length", "place", "zone")
