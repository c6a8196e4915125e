"""The order of composition. Each step fills in or narrows the draft's mentions."""

from collections.abc import Callable
from dataclasses import replace

from sherlock.compose import (
    absences,
    bounds,
    days,
    frames,
    lists,
    meals,
    moves,
    people,
    recurrence,
    replies,
    roles,
    subject,
    times,
    zones,
)
from sherlock.compose.draft import Draft, Mention
from sherlock.compose.thread import Thread
from sherlock.judgement import Judgement
from sherlock.message import Message
from sherlock.windows import Windows, subtract

Judge = Callable[[Message], Judgement]


def interpret(draft: Draft, judge: Judge, *, offering: bool = False) -> tuple[Windows, Windows]:
    """What the message offers and rules out. `offering` says that it is read for the sake of a reply to it."""
    draft.mentions = roles.mentions(draft, offering=offering)
    if draft.intent == "none" and not any(mention.listed for mention in draft.mentions):
        return (), ()
    thread = Thread(draft, _offer_reader(judge, draft.message.timezone))
    moves.shifts(draft)
    lists.gather(draft, draft.mentions)
    lists.share(draft)
    zones.spread(draft)
    bounds.read(draft)
    days.place(draft, thread)
    replies.choose(draft, thread)
    frames.rank(draft)
    frames.narrow_days(draft)
    bounds.join_ends(draft)
    times.attach(draft, thread)
    moves.keep_time(draft, thread)
    absences.span(draft)
    absences.around(draft)
    replies.answer(draft, thread)
    subject.borrow(draft, thread)
    frames.drop_whole_days(draft)
    meals.serve(draft, thread)
    _resolve(draft)
    draft.rrule = recurrence.rule(draft)
    frames.narrow_times(draft)
    people.attribute(draft)
    return frames.settle(draft)


def _resolve(draft: Draft) -> None:
    """Give every mention its windows, and pass on what the resolver doubts or assumes."""
    for mention in draft.mentions:
        if mention.windows or (mention.spent and not mention.dates):
            continue
        found = draft.resolve(mention.whole, mention)
        mention.windows = _offered(mention, found.windows) if mention.role == "available" else found.windows
        if mention.role == "previous":
            continue
        problems = [
            problem.reason
            for problem in found.problems
            if problem.kind not in ("past", "anchor" if mention.spent else "")
        ]
        if not (found.windows or found.problems or mention.spent):
            problems = ["it names no time that could be worked out"]
        for problem in problems:
            draft.doubt(f"“{mention.text}”: {problem}.")
        draft.assumed.update(name for name in ("meridiem", "day") if name in found.assumed)
        if mention.clocked and mention.zone is None:
            draft.assumed.add("zone")


def _offered(mention: Mention, windows: Windows) -> Windows:
    """The windows with their rank. A time of day over a week or more is meant for working days."""
    if mention.time and len(mention.dates) > 7 and len({day.weekday() for day in mention.dates}) == 7:
        windows = tuple(window for window in windows if window.start.weekday() < 5)
    return tuple(replace(window, rank=mention.rank) for window in windows) if mention.rank else windows


def _offer_reader(judge: Judge, reader_zone: str) -> Callable[[Message], list[Mention]]:
    """A function from an earlier message to its offers. A message is read once, however many replies lean on it."""
    known: dict[Message, list[Mention]] = {}

    def offers_in(message: Message) -> list[Mention]:
        if message not in known:
            draft = Draft(message, judge(message))
            draft.context = replace(draft.context, your_timezone=reader_zone)
            _, unavailable = interpret(draft, judge, offering=True)
            offers = [replace(m, windows=subtract(m.windows, unavailable)) for m in draft.live("available")]
            offers = [offer for offer in offers if offer.windows]
            known[message] = offers
        return known[message]

    return offers_in
