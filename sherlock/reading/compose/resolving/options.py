"""The options that a pick, a bare answer or a time stands for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from sherlock.grammar import tree as t
from sherlock.grammar.hours import NOON, Dial
from sherlock.grammar.problems import Problem, UnresolvedError
from sherlock.reading.compose.background import Background, Offer
from sherlock.reading.compose.dates import dates_of, matches, merged
from sherlock.reading.compose.liked import defers
from sherlock.reading.compose.mention import Known
from sherlock.reading.compose.resolving.placed import Placed
from sherlock.reading.compose.setting import Setting
from sherlock.reading.compose.trees import Clocked, Tree
from sherlock.windows import Window, intersect, subtract

WHICH = Problem("which", "The reply agrees, but does not say to which of the times offered.")

_HALVES = {t.DayPart("morning"): range(NOON), t.DayPart("afternoon"): range(NOON, 18 * 60)}


def standing_for(tree: Tree, options: Sequence[Known]) -> Placed:
    """A tree placed as these options."""
    windows = tuple(replace(window, rank=0) for option in options for window in option.windows)
    return Placed(tree, merged(option.dates for option in options), windows, rank=tree.mention.rank, option=True)


def picked(tree: Tree, offer: Offer) -> Placed:
    """The options of "the second one", "the earliest" and "that one"."""
    mention, options = tree.mention, offer.choices
    in_order = sorted(options, key=lambda option: option.windows[0].start)
    match mention.scope:
        case "places" if len(offer.floated) == 1 and not offer.options:
            found = list(options)  # "Your second suggestion" is the one that still stands.
        case "places":
            found = [options[place] for place in mention.places if -len(options) <= place < len(options)]
        case "middle":
            found = list(options[len(options) // 2 :][:1])
        case "earliest":
            found = in_order[:1]
        case "latest":
            found = in_order[-1:]
        case _:
            found = []
    unknown = mention.scope == "places" and bool(options) and not found
    problem = Problem("unresolved", f"there is no such option among the {len(options)} offered")
    return replace(standing_for(tree, found), problems=(problem,) if unknown else ())


def answered(tree: Tree, others: Sequence[Placed], setting: Setting, background: Background) -> Placed:
    """The options of "the other two", "none of those" and a bare yes or no, given what the `others` name."""
    mention = tree.mention
    offer = background.offer(mention.start)
    taken = _taken(placed for placed in others if placed.mention.role == "available")
    refused = [window for placed in others if placed.mention.role == "unavailable" for window in placed.windows]
    if mention.role == "previous":
        old = offer.booked if setting.conversation else offer.put
        return standing_for(tree, old if len(old) == 1 else ())
    if mention.scope == "like" and (picks := background.liked):
        picks = tuple(pick for pick in picks if subtract([pick], refused)) or picks
        return replace(standing_for(tree, background.each(picks)), windows=picks)
    if mention.scope == "like" and mention.role == "available" and defers(setting):
        return standing_for(tree, offer.options)
    if mention.scope in ("yes", "like", "that"):
        return _agreed(tree, offer, others, refused, setting)
    if mention.places and not setting.counters:
        return _stepped(tree, offer, others, background)
    if mention.role == "available" and setting.counters and offer.frame:
        return replace(standing_for(tree, offer.frame), option=False)
    options = offer.put if mention.scope == "put" else offer.options or offer.put
    if mention.scope == "others" and len(offer.floated) > 1:
        options = offer.floated
    if mention.scope == "others" or mention.role == "unavailable":
        options = tuple(option for option in options if option.windows[0].start not in taken)
    if mention.scope == "others":
        options = tuple(option for option in options if subtract(option.windows, refused))
    if mention.role == "unavailable":
        # A day that was asked about is not refused by offering a time on it.
        offered = [w for placed in others if placed.mention.role == "available" for w in placed.windows]
        options = tuple(
            option for option in options if option.windows[0].exact or not intersect(option.windows, offered)
        )
    return standing_for(tree, options)


def _stepped(tree: Tree, offer: Offer, others: Sequence[Placed], background: Background) -> Placed:
    """The option of "the one after that", counted from the last that was named, in this mail or else before it."""
    mention, options = tree.mention, offer.options
    step = mention.places[0]
    said = [(p.mention.start, p.windows) for p in others if p.mention.start < mention.start]
    said += [(time.start, time.windows) for time in background.passing(mention.start)]
    said += [(-1, time.windows) for time in offer.last or offer.booked]
    for _, windows in sorted(said, key=lambda time: -time[0]):
        if named := [place for place, option in enumerate(options) if intersect(option.windows, windows)]:
            place = (named[-1] if step > 0 else named[0]) + step
            if 0 <= place < len(options):
                return standing_for(tree, [options[place]])
            break
    return Placed(tree, problems=(WHICH,))


def _taken(offered: Iterable[Placed]) -> set[datetime]:
    return {window.start for placed in offered for window in placed.windows if window.exact or placed.option}


def _agreed(tree: Tree, offer: Offer, others: Sequence[Placed], refused: list[Window], setting: Setting) -> Placed:
    """What a yes that names nothing takes. It never chooses between two times."""
    mention = tree.mention
    options = offer.put
    left = [option for option in options if subtract(option.windows, refused)]
    if mention.scope == "that" and (named := [p for p in others if p.windows and p.mention.start < mention.start]):
        if named[-1].mention.role == mention.role:
            return replace(named[-1], tree=tree)
        only = len(left) == 1 < len(options) and all(p.mention.role == "unavailable" for p in others)
        return standing_for(tree, left if only else ())
    if (
        mention.role == "unavailable"
        and len(options) > 1
        and _taken(p for p in others if p.mention.role == "available")
    ):
        return Placed(tree)  # Which one is turned down doesn't matter, since another is taken.
    if offer.booked and not offer.floated and mention.role == "available":
        return Placed(tree)
    if len(options) <= 1 or (refused and (len(left) < len(options) or not options[0].windows[0].exact)):
        return standing_for(tree, left)
    people = setting.conversation.others if setting.conversation else ()
    picks = [{window.start for window in person.picks} for person in people if person.picks]
    common = [option for option in options if picks and all(option.windows[0].start in own for own in picks)]
    if len(common) == 1:
        return standing_for(tree, common)
    return Placed(tree, problems=() if setting.does("book") and not setting.does("accept") else (WHICH,))


def named(placed: Placed, in_text: bool, setting: Setting) -> list[Known]:
    """The options that a day or a time names. Its dates count only if they come from the text."""
    options = [option for option in placed.tree.options if isinstance(option, Known) and option.time]
    days = placed.mention.days
    for clock in range(max((len(option.starts) for option in options), default=0)):
        seen = [(option, option.starts[min(clock, len(option.starts) - 1)]) for option in options]
        timely = [(option, start) for option, start in seen if _is_time_of(placed, option, start, setting)]
        found = [option for option, start in timely if not in_text or start.date() in placed.dates]
        if not found and days and setting.conversation and not setting.counters:
            # "This Thursday" and "next Thursday" are said of the same option, and "4/3" is read either way.
            found = [option for option, start in timely if matches(days, start.date())]
        if found:
            return [found[place] for place in placed.mention.places if -len(found) <= place < len(found)] or found
    return []


def _is_time_of(placed: Placed, option: Known, start: datetime, setting: Setting) -> bool:
    hours, mention = placed.hours, placed.mention
    if not isinstance(hours, Clocked):
        return hours is None and len(dates_of(option.windows)) == 1
    if not option.windows[0].exact:
        return False
    # Whoever puts a time of their own means it on their own clock, whatever the options show on others'.
    if mention.zone or (setting.conversation and setting.counters and mention.role == "available"):
        start = start.astimezone(setting.zone_of(hours.zone))
    minute = start.hour * 60 + start.minute
    if isinstance(time := hours.time, t.Clock):
        return (
            time.hour * 60 + time.minute == minute
            if time.settled
            else time.hour % 12 * 60 + time.minute == minute % NOON
        )
    if isinstance(time, t.DayPart) and (half := _HALVES.get(replace(time, habitual=False))):
        return minute in half
    try:
        return any(span.start == minute or span.start <= minute < span.end for span in Dial().read(time))
    except UnresolvedError:
        return False
