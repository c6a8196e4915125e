"""Replies that lean on what was offered: "10 works", "Thursday it is", "that works", "neither"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sherlock.compose.draft import Draft, Mention, clocks, dates_of
from sherlock.compose.picks import LONGEST_REPLY, pick
from sherlock.compose.stance import agrees, excuse, refuses
from sherlock.compose.thread import Exchange, Thread
from sherlock.grammar import tree as t
from sherlock.reading import Role
from sherlock.windows import Windows, intersect, subtract

_ANY_TIME = re.compile(
    r"\b(?:any ?time|all day|whole day|wide open|whenever|other times?|otherwise|rest of|earlier|later)\b"
)
_ALL = re.compile(r"\b(?:neither|none of|both (?:are|days)|all (?:of )?(?:those|these|three))\b")


def _answers(draft: Draft, thread: Thread) -> Iterator[tuple[Exchange, list[Mention], list[Mention]]]:
    """Each exchange that had an offer, with that offer's options and the answer's own mentions."""
    mentions = iter([mention for mention in draft.mentions if not mention.spent])
    mention = next(mentions, None)
    for exchange in thread.exchanges:
        own = []
        while mention and mention.start < exchange.end:
            own += [mention] if mention.start >= exchange.start else []
            mention = next(mentions, None)
        if options := thread.offers(exchange.start):
            yield exchange, options, own


def choose(draft: Draft, thread: Thread) -> None:
    """Tie bare clock times to the options that have them, and add the options that are named by their place."""
    picked = []
    for exchange, options, own in _answers(draft, thread):
        if not any(mention.role == "available" and mention.dates for mention in own):
            for mention in own:
                if mention.dayless and isinstance(mention.time, t.Clock):
                    _become(mention, [option for option in options if _same_time(draft, mention, option)])
        if draft.intent != "move" or len(options) > 1:
            picked += pick(draft, exchange, options, own)
    draft.add(picked)


def _same_time(draft: Draft, mention: Mention, option: Mention) -> bool:
    """Whether a mention repeats an option's clock time, as written there or in another zone."""
    own = mention.time
    if not (isinstance(own, t.Clock) and option.time and (offered := clocks(option.time)[:1])):
        return False
    if not option.windows[0].exact:
        return False
    if mention.zone is None and (own.hour % 12, own.minute) == (offered[0].hour % 12, offered[0].minute):
        return not (own.settled and offered[0].settled) or own.hour == offered[0].hour
    found = draft.resolve(t.combine(option.days, own, mention.zone)).windows
    return bool(found) and found[0].start == option.windows[0].start


def _become(mention: Mention, options: list[Mention]) -> None:
    if options:
        mention.windows = tuple(window for option in options for window in option.windows)
        mention.dates = tuple(sorted({day for option in options for day in option.dates}))
        mention.days, mention.time = options[0].days, mention.time or options[0].time


def answer(draft: Draft, thread: Thread) -> None:
    """Narrow the reply's own times to the options that they name, and accept or rule out the other options."""
    added = []
    for exchange, options, own in _answers(draft, thread):
        if draft.intent in ("move", "cancel"):
            added += [] if draft.live("previous") or len(options) > 1 else _all(exchange, options, "previous")
            continue
        blocked = tuple(w for m in own if m.role == "unavailable" for w in draft.windows_of(m))
        offered = [mention for mention in own if mention.role == "available"]
        for mention in offered:
            _adopt(draft, mention, [option for option in options if subtract(option.windows, blocked)])
        words = draft.words.plain[exchange.start : min(exchange.end, exchange.start + LONGEST_REPLY)]
        if offered:
            added += _passed_over(draft, exchange, options, own, words)
        else:
            added += _verdict(draft, exchange, options, own, words, blocked)
    draft.add(added)


def _adopt(draft: Draft, mention: Mention, options: list[Mention]) -> None:
    """ "Thursday" and "the afternoon one" stand for the options that they hold."""
    if mention.source != "text" or mention.windows:
        return
    if mention.clocked:
        _become(mention, [o for o in options if o.dates == mention.dates and _same_time(draft, mention, o)])
        return
    around = draft.words.before(mention.start) + draft.words.after(mention.end)
    if _ANY_TIME.search(around) or (len(mention.dates) > 1 and not mention.time):
        return
    held = [o for o in options if o.time and set(o.dates) <= set(mention.dates)]
    if mention.time:
        windows = draft.windows_of(mention)
        held = [o for o in held if o.windows[0].exact and intersect(o.windows, windows)]
    _become(mention, held)


def _passed_over(
    draft: Draft, exchange: Exchange, options: list[Mention], own: list[Mention], words: str
) -> list[Mention]:
    """The options that a counter-offer turns down."""
    if any(mention.source == "earlier" for mention in own):
        return []
    wanted = tuple(w for m in own if m.role == "available" for w in draft.windows_of(m))
    first = next(m for m in own if m.role == "available")
    opening = words[: first.start - exchange.start]
    said = any(mention.role == "unavailable" for mention in own)
    pointing = excuse(opening) or (None if said else excuse(words[first.end - exchange.start :]))
    kept = [option for option in options if any(a.overlaps(b) for a in option.windows for b in wanted)]
    if kept and not (pointing and len(options) == 1 and options[0].time and not agrees(opening) and refuses(opening)):
        return []
    if said and not (_ALL.search(opening) or pointing):
        return []
    if (
        pointing
        or refuses(opening)
        or (len(options) == 1 and options[0].clocked and re.search(r"\b(?:instead|though)\b", words))
    ):
        return _ruled_out(draft, exchange, [option for option in options if option not in kept], pointing, wanted)
    return []


def _verdict(
    draft: Draft, exchange: Exchange, options: list[Mention], own: list[Mention], words: str, blocked: Windows
) -> list[Mention]:
    """What an answer that offers no time of its own makes of the options."""
    pointing = excuse(words)
    if own:
        partly = all(m.time and m.source == "text" for m in own) and not all(o.windows[0].exact for o in options)
        if _ALL.search(words) and refuses(words) and not agrees(words):
            return _ruled_out(draft, exchange, options, pointing, ())
        if not (agrees(words) or partly or draft.intent == "fix"):
            return []
        return _all(exchange, [option for option in options if subtract(option.windows, blocked)], "available")
    yes, no = agrees(words), refuses(words) or pointing is not None
    if draft.intent == "away" or (no and not (yes and draft.intent == "fix")):
        if yes or draft.intent == "fix":
            draft.guesses.add("reply")
        return _ruled_out(draft, exchange, options, pointing, ()) if no else []
    if not (yes or draft.intent == "fix"):
        return []
    if len(options) > 1 and draft.intent == "fix" and not re.search(r"\b(?:either|both|all|any|whichever)\b", words):
        draft.doubt("The reply agrees, but does not say to which of the times offered.")
    return _all(exchange, options, "available")


def _ruled_out(
    draft: Draft, exchange: Exchange, options: list[Mention], pointing: re.Match[str] | None, wanted: Windows
) -> list[Mention]:
    refused = _all(exchange, options, "unavailable")
    for mention in refused:
        days = dates_of(mention.windows)
        if pointing and pointing["day"] and not set(days) & set(dates_of(wanted)):
            mention.windows = draft.whole_days(days)
    return refused


def _all(exchange: Exchange, options: list[Mention], role: Role) -> list[Mention]:
    return [replace(option, start=exchange.start, end=exchange.start, role=role, spent=False) for option in options]
