"""Days that leave their week or month unsaid: "Wednesday" inside a frame, and "the 15th" of which month."""

from collections.abc import Iterator

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets, floating_day
from sherlock.reading.compose.background import Offer
from sherlock.reading.compose.dates import WORKING_WEEK
from sherlock.reading.compose.links.frames import are_alternatives
from sherlock.reading.compose.links.link import Link, Passage, Relation
from sherlock.reading.compose.mention import THEN, Mention
from sherlock.reading.compose.words import ALTERNATIVE, EXCEPTION, SOONER, cue

_LATER = cue(r"(?:push|postpon|delay|defer)\w*|later")


def links(passage: Passage) -> Iterator[Link]:
    """For each such day, the places where it may fall, likeliest first. With none it is the next to come."""
    for mention in passage.mentions:
        if (days := mention.days or mention.moment) and (day := floating_day(days)):
            yield from _places(passage, mention, isinstance(day, t.Weekday))


def _places(passage: Passage, mention: Mention, weekday: bool) -> Iterator[Link]:
    before = [other for other in passage.before(mention) if other.dated]
    nearby = [*before, *(other for other in passage.after(mention) if other.dated)]
    lenders = [other for other in nearby if _lends(passage, other, mention, weekday)]
    last = before[0] if before else None
    if last and last.role == "unavailable":
        offered_onwards = mention.role == "available" and all(bound.opens for bound in mention.day_bounds)
        if last.leaves and (mention.back or (mention.day_bounds and not offered_onwards)):
            yield Link("an absence ends after it begins", mention, "after start", (last,))
        elif mention.back:
            yield Link("a return follows its absence", mention, "from end", (last,))
        elif mention.leaves and last.back and last.one_day:
            yield Link("a stay ends after it begins", mention, "after start", (last,))
    if not weekday and (told := _told_in_full(passage, mention)):
        yield Link("a date that was given in full", mention, "among", told)
    if weekday and (event := _that_week(passage, mention)):
        yield Link("the week of a day in passing", mention, "in week", (event,))
    for frame in (other for other in lenders if other.role == "available" and not other.one_day):
        frames = tuple(peer for peer in passage.peers(frame) if peer.days and not peer.one_day)
        yield Link("a day in a frame", mention, "among all" if weekday else "among", frames)
    if last and last.group == mention.group and (last.one_day or not weekday):
        yield Link("a list runs forwards", mention, "from end", (last,))
    for other in (other for other in lenders if other.role != "available" or other.one_day):
        yield Link("a day named elsewhere", mention, "among", (other,))
    if (
        last
        and weekday
        and (last.leaves or last.in_named_week)
        and not mention.bounds
        and _follows_the(passage, mention)
    ):
        yield Link("the week of a departure, or one just named", mention, "in week", (last,))
    if last and weekday and _goes_on(passage, last, mention):
        yield Link("the week just spoken of", mention, "later in week", (last,))
    refused = [other for other in nearby if other.role == "unavailable" and _is_absence(other)]
    away = next((other for other in refused if other in before or other.days == t.Period("week")), None)
    away = away or next(iter(passage.offer(mention).outlasting if passage.setting.arranges else ()), None)
    past = [Link("a day after an absence", mention, "past", (away,))] if away and _waits(mention, away) else []
    yield from _in_background(passage, mention, last, past)


def _told_in_full(passage: Passage, mention: Mention) -> tuple[Mention, ...]:
    """The single dates named in passing, of which "the 27th" may be one said again."""
    return tuple(
        known for known in passage.background.passing(mention.start) if len(known.dates) == 1 and _has_month(known)
    )


def _has_month(mention: Mention) -> bool:
    return any(isinstance(node, t.Date) and node.month for node in t.walk(mention.written))


def _that_week(passage: Passage, mention: Mention) -> Mention | None:
    """The 18th, in "you testify on the 18th, so that Monday or Tuesday"."""
    first = passage.peers(mention)[0]
    if not passage.words.before(first.start).endswith((", so that ", " say that ", " maybe that ", " ideally that ")):
        return None
    return next((known for known in passage.background.passing(first.start) if known.dates), None)


def _is_absence(mention: Mention) -> bool:
    """Whether it is a stretch of days with an end."""
    if any(bound.opens for bound in mention.day_bounds):
        return False
    return (mention.timeless and not mention.one_day) or (mention.moment is not None and bool(mention.day_bounds))


def _lends(passage: Passage, other: Mention, mention: Mention, weekday: bool) -> bool:
    """Whether another mention may be this one's frame, or name the same day."""
    if other.recurs or (other.group == mention.group and (other.one_day or not mention.day_bounds)):
        return False
    if (other.moment and other.day_bounds) or (other.role == "unavailable" and other.days == t.Bound("before", THEN)):
        return False
    if other.days == t.Period("day") and other.role != mention.role:
        return False  # "Tuesday, not today"
    if other.one_day:
        return (other.role == "available") == (mention.role == "available") or mention.time != other.time
    if not weekday:
        return not other.day_bounds or (other.start < mention.start and other.role == mention.role == "available")
    leads, together, gap = other.start < mention.start, other.sentence == mention.sentence, passage.gap(other, mention)
    match other.role, mention.role:
        case "available", "available":
            return (leads or together) and not are_alternatives(passage, other, mention)
        case "available", "unavailable":
            if not leads and _fills_a_week(mention):
                return False  # "I'm away through Friday, so next week."
            request = passage.setting.does("request")
            return leads or request or "otherwise" in gap or (together and not passage.setting.moves)
        case "unavailable", "available":
            return leads and bool(EXCEPTION.search(gap))
    return leads and other.role == mention.role and not isinstance(other.days, t.Bound | t.Named)


def _fills_a_week(mention: Mention) -> bool:
    ends = (floating_day(bound) for bound in mention.day_bounds if not bound.opens)
    return any(isinstance(day, t.Weekday) and day.day >= WORKING_WEEK - 1 for day in ends)


def _goes_on(passage: Passage, last: Mention, mention: Mention) -> bool:
    """Whether a weekday stays in the week of the days before it: "out until Tuesday 9th, and Wednesday is full"."""
    if last.role == "previous" or last.recurs or last.scope or isinstance(last.days, t.Named):
        return False
    if mention.sentence - last.sentence > 1:
        return False
    if _follows_the(passage, mention) or (last.role == "unavailable" and not last.one_day):
        return True
    return last.in_named_week and not ALTERNATIVE.search(passage.gap(last, mention))


def _follows_the(passage: Passage, mention: Mention) -> bool:
    return passage.words.before(mention.start).endswith(" the ")


def _waits(mention: Mention, away: Mention) -> bool:
    """Whether an offered weekday may come after an absence. A busy week leaves its evenings free."""
    if away.text.lower().startswith(("most ", "much ", "part ")):
        return False
    late = {t.DayPart("evening"), t.DayPart("night")} & set(t.walk(mention.written))
    first = mention.days.start if isinstance(mention.days, t.Range) else mention.days
    return mention.role == "available" and isinstance(first, t.Weekday) and bool(away.bounds or not late)


def _in_background(passage: Passage, mention: Mention, last: Mention | None, past: list[Link]) -> Iterator[Link]:
    offer, setting = passage.offer(mention), passage.setting
    if setting.does("auto", "block", "agenda", "free", "travel"):
        offer = Offer()  # These speak of the writer's own diary, whatever week the meeting is in.
    if setting.conversation and offer.in_view:
        moved = setting.moves and mention.role == "available"
        old = tuple(m for m in passage.before(mention) if m.role == "previous" and m.days)[:1] if moved else ()
        if not setting.counters:
            yield Link("the day of an option", mention, "among", (*offer.put, *offer.options))
        yield from past
        if mention.role == "unavailable" and not offer.booked:
            yield Link("a day in the frame", mention, "among all", offer.frame)
        if not moved:
            yield Link("a day under discussion", mention, "among", offer.in_view)
        relation = _direction(passage, mention) if moved else "in week"
        yield Link("the week under discussion", mention, relation, old or offer.in_view[:1])
        return
    known = offer.in_view or (() if last else passage.background.subject)
    if mention.role == "unavailable":
        known = tuple(other for other in known if other.source == "earlier" or len(other.dates) > 1)
    yield Link("a day under discussion", mention, "among", known)
    if setting.arranges and len(known) == 1 and 1 < len(known[0].dates) <= WORKING_WEEK:
        yield from past
        yield Link("a gap in the week under discussion", mention, "in week", known)
    if last and not facets(last.written).period:
        yield Link("the week of the last day named", mention, "near", (last,))
    if offer.in_view and not facets(offer.in_view[0].written).period:
        yield Link("the week under discussion", mention, "near", offer.in_view[:1])
    yield from past


def _direction(passage: Passage, mention: Mention) -> Relation:
    """Where a meeting's new weekday lies from its old one."""
    lead = passage.words.lead(mention.start)
    return "after start" if _LATER.search(lead) else "in week" if SOONER.search(lead) else "nearest"
