"""What a mail can lean on: the conversation or else the earlier mail, its subject, and times named in passing."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date
from functools import cached_property
from zoneinfo import ZoneInfo

from sherlock.conversation import Conversation
from sherlock.grammar import Expression, extract
from sherlock.grammar import tree as t
from sherlock.grammar.days import DAY
from sherlock.grammar.facets import facet, facets, points_back
from sherlock.grammar.resolve import resolve
from sherlock.message import Message
from sherlock.reading.compose.dates import dates_of, pinned, whole_days
from sherlock.reading.compose.liked import liked
from sherlock.reading.compose.mention import NEARBY, Known
from sherlock.reading.compose.setting import Setting
from sherlock.reading.result import Source
from sherlock.windows import Window, Windows, intersect, union

DEPTH = 6  # How many earlier messages are searched for an offer.
FEW_DAYS = 5
MOST_OPTIONS = 40
SUBJECT_LENGTH = 300

_ANY_WEEK = ("the week", "the weekend")
_VAGUE = {"bare_number", "month", "year", "duration", "long_duration", "now", "past", "holiday"}


@dataclass(frozen=True, slots=True)
class Offer:
    """What some words answer. The `options` are in the order of their numbers, if they are `numbered`.

    `last` is the one time that was named last, by the writer or by whoever spoke before them. `absence` is the
    stretch of days that the last word ruled out, if it offered nothing. `former` is the booking that is being moved.
    """

    options: tuple[Known, ...] = ()
    numbered: bool = False
    floated: tuple[Known, ...] = ()
    frame: tuple[Known, ...] = ()
    booked: tuple[Known, ...] = ()
    former: tuple[Known, ...] = ()
    last: tuple[Known, ...] = ()
    absence: tuple[Known, ...] = ()

    @property
    def put(self) -> tuple[Known, ...]:
        """The times that a bare yes or no is about."""
        return self.floated or self.booked or self.options

    @property
    def in_view(self) -> tuple[Known, ...]:
        """The times under discussion."""
        return self.put or self.frame

    @property
    def choices(self) -> tuple[Known, ...]:
        """What "the last one" chooses among: the options or, where there are none, the few days that were offered."""
        if self.options or self.put or len(self.frame) != 1 or len((frame := self.frame[0]).dates) > FEW_DAYS:
            return self.options or self.put
        zone = frame.windows[0].start.tzinfo or UTC
        each = (intersect(frame.windows, whole_days([day], zone)) for day in frame.dates)
        return tuple(replace(frame, dates=dates_of(windows), windows=windows) for windows in each)

    @property
    def outlasting(self) -> tuple[Known, ...]:
        """The absence, if it goes on to the last of the days under discussion, or those have no end."""
        last = min(map(_last_day, (self.in_view, self.frame or self.in_view)))
        return tuple(away for away in self.absence if away.dates[-1] >= last)


class Background:
    """`offer_in` gives what an earlier message offers. It is asked only when something leans on that message."""

    def __init__(self, setting: Setting, offer_in: Callable[[Message], Offer]) -> None:
        self._setting, self._offer_in = setting, offer_in
        message = setting.message
        # Each part of the text that answers something: its start, its end and the messages that it answers.
        self.parts: list[tuple[int, int, tuple[Message, ...]]] = [(a.start, a.end, (a.quote,)) for a in message.answers]
        if setting.conversation or (message.earlier and not self.parts):
            self.parts = [(0, len(message.text) + 1, message.earlier[-DEPTH:])]
        self._offers: dict[int, Offer] = {}

    def offer(self, offset: int) -> Offer:
        """What the words at an offset answer."""
        index = bisect_right(self.parts, offset, key=lambda part: part[0]) - 1
        if index < 0 or offset >= self.parts[index][1]:
            return Offer()
        if index not in self._offers:
            conversation = self._setting.conversation
            self._offers[index] = self._standing(conversation) if conversation else self._latest(self.parts[index][2])
        return self._offers[index]

    def in_view(self, offset: int) -> tuple[Known, ...]:
        """The times under discussion or, failing those, the subject's."""
        return self.offer(offset).in_view or self.subject

    @cached_property
    def subject(self) -> tuple[Known, ...]:
        """The subject's days and times of day, but for vague ones. Once a meeting is under way they are stale."""
        setting = self._setting
        if setting.conversation and setting.conversation.phase != "new":
            return ()
        found = extract(setting.message.subject[:SUBJECT_LENGTH], setting.message.locale)
        known = (self._alone(expression, "subject") for expression in found if _is_definite(expression))
        coming = (time for time in known if time.dayless or (time.dates and time.dates[-1] >= setting.today))
        return tuple(time for time in coming if not (time.moment and time.windows[-1].open))

    @property
    def liked(self) -> Windows:
        """The picks of the person whom the writer goes along with."""
        return liked(self._setting)

    def passing(self, offset: int) -> Iterator[Known]:
        """The times before an offset that can be pointed at, whatever their roles, nearest first."""
        judged = self._setting.judgement.expressions
        index = bisect_left(judged, offset, key=lambda j: j.expression.start)
        for expression in (j.expression for j in reversed(judged[max(index - NEARBY, 0) : index])):
            named = facets(expression.tree).day or expression.kind in ("clock", "bound", "week", "day_range")
            if named and not points_back(expression.tree) and expression.text.lower() not in _ANY_WEEK:
                yield self._alone(expression, "text")

    def following(self, offset: int) -> Known | None:
        """The first day or days after an offset in its sentence, whatever their role."""
        judged, words = self._setting.judgement.expressions, self._setting.words
        index = bisect_left(judged, offset, key=lambda j: j.expression.start)
        for expression in (j.expression for j in judged[index : index + 1]):
            if words.sentence(expression.start) == words.sentence(offset) and not points_back(expression.tree):
                return self._alone(expression, "text")
        return None

    def _alone(self, expression: Expression, source: Source) -> Known:
        """An expression by itself. A subject's "Tuesday" is not renewed, so on a Tuesday it has come."""
        known = Known.of(expression.start, expression.end, expression.text, "available", expression.tree, source=source)
        context = replace(self._setting.context, today_counts=source == "subject")
        windows = resolve(known.whole, context).windows
        days = resolve(known.days, context).windows if known.days else windows if known.moment else ()
        return replace(known, dates=dates_of(days), windows=windows)

    def _latest(self, earlier: tuple[Message, ...]) -> Offer:
        """The latest offer. One with no end, such as "from Wednesday on", is taken within the one before it."""
        absence: tuple[Known, ...] = ()
        for count in range(len(earlier), 0, -1):
            message = replace(earlier[count - 1], earlier=earlier[: count - 1], answers=())
            offer = self._offer_in(replace(message, quoted=self._setting.message.quoted))
            if not offer.options:
                absence = absence or offer.absence
                continue
            own = union(*(option.windows for option in offer.options))
            frame = self._latest(earlier[: count - 1]).options if own[-1].open else ()
            if shared := intersect(own, union(*(option.windows for option in frame))):
                return Offer((self._known(shared),), absence=absence)
            return replace(offer, options=tuple(map(self._at_home, offer.options[:MOST_OPTIONS])), absence=absence)
        return Offer(absence=absence)

    def _at_home(self, option: Known) -> Known:
        """An option in the writer's zone. Whole days are the same days everywhere."""
        zone = self._setting.context.zone
        windows = tuple(w.in_zone(zone) for w in option.windows) if option.time else whole_days(option.dates, zone)
        windows = (*windows[:-1], replace(windows[-1], open=option.windows[-1].open))
        return replace(option, windows=windows, starts=(windows[0].start, *option.starts))

    def _standing(self, conversation: Conversation) -> Offer:
        booked = [conversation.booked] if conversation.booked and conversation.phase != "offered" else []
        settled = conversation.phase == "booked"
        last = conversation.suggested or next((other.picks for other in conversation.others if other.picks), ())
        return Offer(
            last=self.each(last) if len(last) == 1 and not (settled or conversation.floated) else (),
            absence=absence_in(window.in_zone(self._setting.context.zone) for window in conversation.refused),
            options=self.each(conversation.options),
            numbered=bool(conversation.options) and not settled,
            floated=self.each(self._quoted(conversation.options) or conversation.floated[:MOST_OPTIONS]),
            frame=(self._known(conversation.frame),) if conversation.frame else (),
            booked=self.each(booked) if settled or not conversation.options else (),
            former=self.each([conversation.booked] if conversation.booked and conversation.options else []),
        )

    def _quoted(self, options: Windows) -> Windows:
        """The one option that a reply is written under, where its writer has cut the others from the quote."""
        message = self._setting.message
        found = extract(message.answers[0].quote.text[:SUBJECT_LENGTH], message.locale) if message.answers else ()
        times = (self._alone(expression, "earlier") for expression in found if _is_definite(expression))
        days = {day for known in times for day in known.dates}
        named = tuple(option for option in options if option.start.date() in days)
        return named if len(named) == len(message.answers) == 1 else ()

    def each(self, windows: Iterable[Window]) -> tuple[Known, ...]:
        """Each of the conversation's windows as a time to lean on."""
        return tuple(self._known((window,)) for window in windows)

    def _known(self, windows: Windows) -> Known:
        setting = self._setting
        local = tuple(window.in_zone(setting.context.zone) for window in windows)
        dates, start = dates_of(local), local[0].start
        others = setting.conversation.others if setting.conversation else ()
        zones = [setting.sender_zone, *(other.timezone for other in others)]
        starts = (start, windows[0].start, *(start.astimezone(ZoneInfo(zone)) for zone in zones if zone))
        time = t.Clock(start.hour, start.minute, settled=True) if len(local) == 1 and local[0].exact else None
        return Known(
            0, 0, "", "available", days=pinned(dates), time=time, source="earlier", dates=dates, windows=local,
            starts=starts,
        )  # fmt: skip


def _last_day(times: Iterable[Known]) -> date:
    return max((known.dates[-1] for known in times if known.dates and not known.windows[-1].open), default=date.min)


def absence_in(refused: Iterable[Window]) -> tuple[Known, ...]:
    """The last stretch of a day or more that is ruled out, and that has an end."""
    away = tuple(window for window in refused if window.end - window.start >= DAY and not window.open)[-1:]
    dates = dates_of(away)
    return (
        (Known(0, 0, "", "unavailable", days=pinned(dates), source="earlier", dates=dates, windows=away),)
        if away
        else ()
    )


def _is_definite(expression: Expression) -> bool:
    tree = expression.tree
    habit = isinstance(tree, t.DayPart) or (isinstance(tree, t.Every) and not tree.weekdays)
    return not (expression.kind in _VAGUE or habit or points_back(tree) or facet(tree) == "zone")
