"""The days of a time that was written apart from them: in another sentence, the subject or an earlier mail."""

import re
from collections.abc import Iterator, Sequence

from sherlock.grammar import tree as t
from sherlock.reading.compose.links.frames import is_wished
from sherlock.reading.compose.links.link import Link, Passage
from sherlock.reading.compose.mention import ALL_DAY, NEARBY, Mention
from sherlock.reading.compose.words import ALTERNATIVE, BLANK, cue

EARLY, LATE = ("morning", "breakfast"), ("afternoon", "evening", "night", "dinner")

_ALSO = cue("and|or|nor|also|plus|either|(?<=, )(?:not|no|nothing|never)")
_CLAUSE_BREAK = re.compile(r";|\b(?:and|but|plus|also)\b")
_PAUSE = re.compile(rf"[,;:(/&+{BLANK}–—-]|\b(?:no|not|but)\b")
_FURTHER = cue("or|also|else|otherwise|even|if|alternatively|failing")
_EVERY_DAY = cue(
    "(?:either|each|both|any|every|those|these|all) (?:of (?:those|these|the) |given )?days?|either (?:way|case)"
)
_STANDING = cue("always|never|usually|generally|normally|typically|(?:needs?|has|have) to be|must be|can only")

Hosts = tuple[Mention, ...]


def links(passage: Passage) -> Iterator[Link]:
    """For each time of day, the days that it may fall on. Days that were named only to place it are replaced."""
    # One mention for each distinct offer, so that a long list is not walked again for every time in it.
    distinct = {(m.days, m.time, m.scope, m.places): m for m in passage.mentions if m.dated and m.role == "available"}
    offered = tuple(distinct.values())[: 4 * NEARBY]
    yield from _from_subject(passage)
    replaced: dict[Mention, int] = {}
    last: Link | None = None
    for mention in passage.mentions:
        if not mention.dayless:
            continue
        before = passage.before(mention)
        if last and before[0] is last.mention and before[0].group == mention.group:
            found: Link | None = Link("the rest of a list of times", mention, "on", last.targets)
        else:
            found = _in_text(passage, mention, offered, replaced)
        if last := found:
            yield found
            yield from _fate_of_hosts(passage, mention, found.targets, replaced)
        yield from _elsewhere(passage, mention)
        if limited := _limited(passage, mention):
            yield Link("a limit on the hours just offered", mention, "limits", (limited,))


def _from_subject(passage: Passage) -> Iterator[Link]:
    """The subject's clock time, for a text that gives only its day."""
    setting, offered = passage.setting, [m for m in passage.mentions if m.role == "available"]
    meant = setting.intent == "fix" or (setting.intent == "propose" and not setting.is_reply)
    if not (meant and offered) or any(mention.clocked for mention in offered):
        return
    timed = tuple(known for known in passage.background.subject if known.time and known.clocked)
    for mention in offered if len(timed) == 1 else ():
        yield Link("the subject's time", mention, "hours", timed, guess=True)


def _in_text(passage: Passage, mention: Mention, offered: Hosts, replaced: dict[Mention, int]) -> Link | None:
    if mention.role == "available" and _says_every_day(passage, mention):
        return Link("each of the days offered", mention, "on", offered) if offered else None
    before, after = ([m for m in side if m.dated] for side in (passage.before(mention), passage.after(mention)))
    if mention.habitual and any(_is_listed_apart(passage, day, mention) for day in (*before[:1], *after[:1])):
        return None
    if mention.role == "available" and not mention.rank:  # "After 4 is best, or Sunday at a push"
        after = [m for m in after if not (m.rank and ALTERNATIVE.search(passage.gap(mention, m)))]
    old = tuple(m for m in (*before, *after) if m.role == "previous")[:1]
    if hosts := _in_sentence(passage, mention, before, after):
        return Link("a day in its sentence", mention, "on", hosts)
    if mention.role == "previous":
        hosts = old or passage.background.in_view(mention.start) or offered[:1]
        return Link("the old day", mention, "on", hosts) if hosts else None
    if mention.habitual and _stands(passage, mention):
        return None
    if mention.role == "unavailable" and (hosts := _for_refusal(passage, mention, before, offered)):
        return Link("a limit on the days offered", mention, "on", hosts)
    if hosts := _offered_elsewhere(passage, mention, before, after, replaced):
        return Link("a day in another sentence", mention, "on", hosts, guess=not hosts[0].clocked)
    return Link("the old day", mention, "on", old) if old and not mention.habitual else None


def _says_every_day(passage: Passage, mention: Mention, reach: int = 20) -> bool:
    return bool(_EVERY_DAY.search(passage.words.plain, mention.end, mention.end + reach))


def _is_listed_apart(passage: Passage, day: Mention, hours: Mention) -> bool:
    """Whether days are an offer beside some hours: "Saturday or any evening", "evenings and weekends"."""
    joiners = (" or ", " and ") if day.start > hours.start or day.recurs else (" or ",)
    return day.timeless and day.role == hours.role and passage.gap(day, hours) in joiners


def _in_sentence(passage: Passage, mention: Mention, before: list[Mention], after: list[Mention]) -> Hosts:
    left, right = (next((m for m in side if _can_host(passage, m, mention)), None) for side in (before, after))
    shares = right is not None and right.time_first and right.group == mention.group
    if right and right.clocked and not shares and (before or passage.offer(mention).options):
        right = None
    if left and right:
        tighter = right.timeless and left.clocked and len(passage.gap(mention, right)) < len(passage.gap(left, mention))
        if tighter or (shares and (left.time_first or left.group != mention.group)):
            left = None
    host = left or right
    return _with_like_peers(passage, host) if host else ()


def _can_host(passage: Passage, day: Mention, mention: Mention) -> bool:
    if day.sentence != mention.sentence or (day.start > mention.start and day.points_back and day.bounds):
        return False
    if day.start > mention.start and _is_new_clause(passage.gap(mention, day), mention):
        return False
    if mention.role == "available":
        return day.role == "available" and not (day.scope and mention.habitual and day.rank != mention.rank)
    if day.role == "unavailable" and day.scope:
        return False
    if day.role == "unavailable" and day.timeless:
        # "Not Monday, and nothing after 4" holds two separate refusals.
        listed = [peer for peer in passage.peers(day) if peer.dated and peer.start < mention.start]
        gap = passage.gap(listed[-1] if listed else day, mention)
        if mention.habitual:  # "Mornings are bad Monday to Wednesday" is one.
            return not (_ALSO.search(gap) or _PAUSE.search(gap))
        return not _ALSO.search(gap.rpartition(BLANK)[2])
    if day.role == "unavailable" and mention.habitual and day.one_day:
        return False
    return day.role != "available" or mention.role == "unavailable"


def _is_new_clause(gap: str, mention: Mention) -> bool:
    """Whether a day that follows some hours is another matter: "I teach until 3, and Tuesday is the staff meeting"."""
    return mention.role == "unavailable" and _is_limit(mention) and bool(_CLAUSE_BREAK.search(gap.rpartition(BLANK)[2]))


def _for_refusal(passage: Passage, mention: Mention, before: list[Mention], offered: Hosts) -> Hosts:
    """A time that is ruled out goes with the last such time, or else with the days on offer."""
    if _is_limit(mention) or _says_every_day(passage, mention, 40):
        return offered
    if before and before[0].role == "unavailable" and before[0].time:
        return (before[0],)
    left = next((m for m in before if m.role == "available"), None)
    return tuple(m for m in passage.peers(left) if m.dated) if left else offered


def _offered_elsewhere(
    passage: Passage, mention: Mention, before: list[Mention], after: list[Mention], replaced: dict[Mention, int]
) -> Hosts:
    """The days that another sentence offers: by preference the last ones, and all that have no time yet."""
    left, right = (next((m for m in side if m.role == "available"), None) for side in (before, after))
    if left and left.clocked and right and right.timeless and right.sentence - mention.sentence <= 1:
        left = None if right not in replaced else left
    if not left and right and right.clocked and any(known.dates for known in passage.background.subject):
        return ()
    host = left or right
    if host is None or host.clocked:
        return _with_like_peers(passage, host) if host else ()
    side = [m for m in (before if host is left else after) if m.role == "available" and (m.one_day or not host.one_day)]
    if host in replaced:
        return tuple(m for m in side if replaced.get(m) == replaced[host])
    return tuple(
        m for m in dict.fromkeys((*side, *_with_like_peers(passage, host))) if not (m.clocked or m in replaced)
    )


def _with_like_peers(passage: Passage, host: Mention) -> Hosts:
    """The host and those of its list that have the very same time, or like it none."""
    return tuple(m for m in passage.peers(host) if m.dated and m.time is host.time)


def _fate_of_hosts(passage: Passage, mention: Mention, hosts: Hosts, replaced: dict[Mention, int]) -> Iterator[Link]:
    placing = tuple(host for host in hosts if host.source == "text" and _only_places(passage, host, mention))
    replaced |= dict.fromkeys(placing, mention.sentence)
    if placing and mention.role == "available" and is_wished(passage, mention):
        yield Link("hours that are only preferred", mention, "outranks", placing)
    elif placing:
        yield Link("a day named to place a time", mention, "replaces", placing)
    part = hosts[0].time
    if isinstance(part, t.DayPart) and mention.role == hosts[0].role and part.name.endswith(LATE):
        yield Link("an hour late in the day", mention, "evening")


def _only_places(passage: Passage, host: Mention, mention: Mention) -> bool:
    """Whether a day, or a part of one, was named only to place the time."""
    if host.role != mention.role or host.rank != mention.rank:
        return False
    return host.timeless or (
        host.role == "available" and host.group != mention.group and _holds(passage, host, mention)
    )


def _holds(passage: Passage, host: Mention, mention: Mention) -> bool:
    """Whether a clock time lies in the host's part of the day, taken broadly: 10pm is still "that evening"."""
    part, clock = host.time, mention.time
    if not (isinstance(part, t.DayPart) and isinstance(clock, t.Clock)):
        return False
    if part.name.endswith(EARLY):
        return 6 <= clock.hour <= 11
    if part.name.endswith("afternoon"):
        return clock.hour % 12 <= (5 if _FURTHER.search(passage.gap(host, mention)) else 6)
    return part.name.endswith(LATE) and clock.hour % 12 >= 5 and (clock.hour > 12 or not clock.settled)


def _elsewhere(passage: Passage, mention: Mention) -> Iterator[Link]:
    """Where a time falls that the text gives no day."""
    setting, offer = passage.setting, passage.offer(mention)
    nearby = [m for m in (*passage.before(mention), *passage.after(mention)) if m.dated]
    if setting.conversation:
        yield from _in_conversation(passage, mention)
    elif offer.in_view and not _stands(passage, mention):
        yield Link("the days under discussion", mention, "on", offer.in_view)
    if not offer.in_view and not _stands(passage, mention):
        yield Link("the subject's day", mention, "on", passage.background.subject, guess=True)
        yield from _last_resort(passage, mention, nearby)
    if mention.role != "previous":
        standing = _holds_every_day(passage, mention)
        yield Link("no day in view", mention, "every day" if standing else "today", guess=not standing)


def _stands(passage: Passage, mention: Mention) -> bool:
    """Whether hours are ruled out for as long as a time is sought, whichever days come into view."""
    return passage.setting.arranges and mention.role == "unavailable" and _is_limit(mention)


def _in_conversation(passage: Passage, mention: Mention) -> Iterator[Link]:
    offer = passage.offer(mention)
    if mention.role == "unavailable":
        if len(offer.put) == 1 and not _is_limit(mention):
            yield Link("the day of the time put", mention, "on", offer.put)
        return
    if not (mention.habitual or _says_every_day(passage, mention)):
        refused = [m for m in passage.before(mention) if m.role == "unavailable" and m.one_day and m.clocked][:1]
        if refused and not refused[0].bounds and (refused[0].dated or not (refused[0].scope or _is_limit(mention))):
            yield Link("the day of the time refused", mention, "on", tuple(refused))
        if len({known.dates for known in offer.put}) == 1 or offer.floated:
            yield Link("the day of the time put", mention, "on", offer.put)
    yield Link("the frame's days", mention, "on", offer.frame or (() if _is_limit(mention) else offer.options))


def _last_resort(passage: Passage, mention: Mention, nearby: Sequence[Mention]) -> Iterator[Link]:
    """A day that is otherwise ruled out, or one still to come that is named just before in passing."""
    if mention.habitual or (passage.setting.arranges and _is_limit(mention) and all(m.timeless for m in nearby)):
        return
    busy = [m for m in nearby if m.one_day and (m.time or m.sentence >= mention.sentence - 2)][:1]
    if busy and (mention.role == "available" or busy[0].time):
        yield Link("a day that is otherwise busy", mention, "on", tuple(busy), guess=True)
    day = next(passage.background.passing(mention.start), None)
    close = day and passage.words.sentence(day.start) >= mention.sentence - 1
    if day and close and len(day.dates) == 1 and day.dates[0] > passage.setting.today:
        yield Link("a day in passing", mention, "on", (day,), guess=True)


def _holds_every_day(passage: Passage, mention: Mention) -> bool:
    setting, clock = passage.setting, isinstance(mention.time, t.Clock)
    if mention.habitual or setting.does("rule", "unrule", "repeat"):
        return True
    if setting.arranges:
        own_day = setting.does("agenda", "free", "block", "book", "auto") or mention.time == ALL_DAY
        under_way = setting.conversation is not None and setting.conversation.phase != "new"
        return not own_day and (mention.role == "unavailable" or not clock or under_way)
    if setting.intent != "propose" or clock:
        return False
    limit = isinstance(mention.time, t.Bound) and mention.time.relation in ("before", "after")
    return (limit and mention.role == "unavailable") or bool(_STANDING.search(passage.words.lead(mention.start)))


def _is_limit(mention: Mention) -> bool:
    return mention.habitual or isinstance(mention.time, t.Bound)


def _limited(passage: Passage, mention: Mention) -> Mention | None:
    """The hours that a bound narrows, or the bound that narrows these: "mornings, after 10"."""
    other = next((m for m in passage.before(mention) if m.role == "available" and m.time), None)
    if other is None or mention.role != "available" or other.rank != mention.rank:
        return None
    times = (mention.time, other.time)
    if not any(isinstance(time, t.Bound) for time in times) or any(isinstance(time, t.Clock) for time in times):
        return None
    return None if _FURTHER.search(gap := passage.gap(other, mention)) or ALTERNATIVE.search(gap) else other
