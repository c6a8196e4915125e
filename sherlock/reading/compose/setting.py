"""A judged message with its clock, its words and its zones: what every step may look at."""

from datetime import date, datetime, tzinfo
from functools import cached_property

from sherlock.grammar import tree as t
from sherlock.grammar.resolve import Context
from sherlock.grammar.zones import country, find_zone, writes_day_first
from sherlock.grammar.zones_in_words import zone_in
from sherlock.message import Message
from sherlock.reading.acts import Kind
from sherlock.reading.compose.words import Words
from sherlock.reading.judgement import Judgement, Label, Mark
from sherlock.reading.result import Intent

MOST_ZONES = 8

_INTENT_ACTS: dict[Intent, Kind] = {"fix": "accept", "move": "move", "cancel": "cancel"}


class Setting:
    """Each part is worked out when it is first needed. `reader_zone` is that of whoever answers the message."""

    def __init__(self, message: Message, judgement: Judgement, reader_zone: str | None = None) -> None:
        self.message, self.judgement, self._reader_zone = message, judgement, reader_zone
        self.conversation, self.arranges = message.conversation, message.arranges
        self.intent = judgement.intent
        self.today: date = message.sent.date()

    def does(self, *kinds: Kind) -> bool:
        """Whether the message does any of these. A judgement with no acts at all has only its intent to go by."""
        if self.judgement.acts or self.conversation:
            return self.judgement.does(*kinds)
        return _INTENT_ACTS.get(self.intent) in kinds

    @property
    def moves(self) -> bool:
        """Whether it is about another time for a meeting that was set."""
        return self.intent == "move" or self.does("move")

    @property
    def is_reply(self) -> bool:
        """Whether its subject is one that it answers."""
        return self.message.subject.lstrip()[:3].lower() in ("re:", "aw:", "sv:")

    @property
    def counters(self) -> bool:
        """Whether it gives times of its own and says no yes."""
        return self.does("times", "move") and not self.does("accept", "proxy", "book")

    @cached_property
    def words(self) -> Words:
        """The text, for looking between and beside its expressions."""
        return Words(self.message.text, ((j.expression.start, j.expression.end) for j in self.judgement.expressions))

    @cached_property
    def context(self) -> Context:
        """What the grammar resolves trees against."""
        message = self.message
        return Context(message.sent, message.timezone, message.locale, your_timezone=self.other_zone)

    @property
    def now(self) -> datetime:
        """The moment of sending."""
        return self.context.now

    @cached_property
    def sender_zone(self) -> str | None:
        """The zone that the writer says they are in."""
        return next(iter(self.own_zones.values()), None)

    @cached_property
    def own_zones(self) -> dict[Mark, str]:
        """The zones that the writer gives for themselves, by their words."""
        return self._marked_zones("zone", self._known_other_zone or self.message.timezone)

    @cached_property
    def their_zones(self) -> dict[Mark, str]:
        """The zones that the writer gives for others, by their words."""
        return self._marked_zones("their_zone", self.sender_zone or self.message.timezone)

    @property
    def their_zone(self) -> str | None:
        """The first of those."""
        return next(iter(self.their_zones.values()), None)

    @property
    def other_zone(self) -> str | None:
        """The zone of "your time" and "her time"."""
        return self.their_zone or self._known_other_zone

    @property
    def _known_other_zone(self) -> str | None:
        message = self.message
        if self.conversation:
            zones = [other.timezone for other in self.conversation.others if other.timezone]
            return next((zone for zone in zones if zone != message.timezone), next(iter(zones), None))
        return self._reader_zone or (message.earlier[-1].timezone if message.earlier else None)

    def zone_called(self, name: str) -> tzinfo | None:
        """The zone that a name means to the writer, if it is known."""
        return find_zone(name, self.message.timezone, self._country, self.other_zone)

    def zone_of(self, told: t.Node | None) -> tzinfo:
        """The zone that a time is told in."""
        names = (part.name for part in (t.parts_of(told) if told else ()) if isinstance(part, t.Zone))
        return next(filter(None, map(self.zone_called, names)), self.context.zone)

    @property
    def writes_day_first(self) -> bool:
        """Whether dates begin with the day where the writer lives."""
        return writes_day_first(self._country)

    @property
    def _country(self) -> str:
        return country(self.message.locale, self.message.timezone)

    def _marked_zones(self, label: Label, beside: str) -> dict[Mark, str]:
        """The zones that marks give. "Two hours ahead" is counted from the zone `beside`."""
        text, sent = self.message.text, self.message.sent
        marks = self.judgement.marked(label)[:MOST_ZONES]
        return {m: zone for m in marks if (zone := zone_in(text[m.start : m.end], beside, self._country, sent))}
