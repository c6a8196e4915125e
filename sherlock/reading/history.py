"""The mail that an organizer quotes or forwards, as their account of who can meet when. It orders nothing."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import reduce
from itertools import islice, takewhile

from sherlock.conversation import Conversation, Turn
from sherlock.message import Message
from sherlock.reading import names
from sherlock.reading.acts import LIKELY, Act, Acts, Kind
from sherlock.reading.result import Doubt, Reading
from sherlock.windows import Window, Windows, intersect, lifted, names_its_days, subtract, union

MOST_QUOTES = 6
LONGEST_HELD = 60  # minutes: a quoted "10 to 11" is the meeting itself, and a longer range a stretch to choose from
DIGESTED = 80  # letters and digits: a quote may have lost its signature and its line breaks

Read = Callable[[Sequence[Message]], list[Reading]]


@dataclass(frozen=True, slots=True)
class Account:
    """The quoted acts that still stand, and the readings. `doubts` are about a last offer that could not be read."""

    acts: tuple[Act, ...] = ()
    quotes: Sequence[Reading] = ()
    doubts: tuple[Doubt, ...] = ()


def digest(text: str) -> str:
    """The same for a mail and for a quote of it."""
    return hashlib.sha256("".join(islice(filter(str.isalnum, text.casefold()), DIGESTED)).encode()).hexdigest()[:12]


def is_ours(quote: Message, conversation: Conversation) -> bool:
    """Whether a quote is of the assistant's own letter."""
    return quote.author in (conversation.assistant.email, conversation.assistant.name)


def unheard(message: Message) -> list[Message]:
    """The organizer's quotes of mail that the assistant never got, oldest first."""
    conversation = message.conversation
    if not conversation or conversation.writer != "organizer":
        return []
    news = takewhile(
        lambda old: not is_ours(old, conversation) and digest(old.text) not in conversation.heard, message.earlier[::-1]
    )
    return list(islice(news, MOST_QUOTES))[::-1]


def account(message: Message, read: Read) -> Account:
    """What the quotes come to. An offer falls once a later one has left it behind."""
    quotes, conversation = unheard(message), message.conversation
    if not (quotes and conversation):
        return Account()
    authors = [_author(message, conversation, quote) for quote in quotes]
    readings = read([_in_place(quotes, number, message, author) for number, author in enumerate(authors)])
    offered: dict[str, Act] = {}
    refused: dict[str, Windows] = {}
    terms: list[Act] = []
    doubts: tuple[Doubt, ...] = ()
    for author, reading in zip(authors, readings, strict=True):
        acts = {act.kind: act for act in reading.acts if act.probability >= LIKELY}
        terms += _terms(reading, author)
        available = _firm(reading, acts)
        doubts = _doubts(reading) or (() if reading.available else doubts)
        named = available if names_its_days(available) else ()
        relents = named and author in offered and not subtract(named, refused[author]) and not named[0].exact
        if relents or (named and author in offered and "also" in acts):
            # "Wednesday is fine now" only takes back a refusal, so the rest of their offer stands.
            available = union(named, subtract(offered[author].available, reading.unavailable))
        refused[author] = union(lifted(refused.get(author, ()), named), reading.unavailable)
        left = {who: subtract(act.available, reading.unavailable) for who, act in offered.items()}
        offered = {
            who: replace(act, available=left[who])
            for who, act in offered.items()
            if left[who]
            and not acts.keys() & {"cancel", "decline"}
            and (not available or intersect(left[who], available))
        }
        if available:
            own = offered[author].available if author in offered else ()
            if own and (available[-1].open or own[-1].open):  # "Mornings" and "next week" both hold, in either order.
                available = intersect(available, own)
            said = acts.get("accept") or Act("times", words=", ".join(e.text for e in reading.evidence))
            offered[author] = replace(said, available=available, person=author, quoted=True)
    past = [Window(message.moment.replace(year=1900), message.moment)]
    coming = [replace(act, available=ahead) for act in offered.values() if (ahead := subtract(act.available, past))]
    blocks = [Act("times", person=who, unavailable=windows, quoted=True) for who, windows in refused.items() if windows]
    return Account((*blocks, *coming, *terms), readings, () if coming else doubts)


def standing(quoted: Sequence[Act], ruled_out: Windows) -> list[Act]:
    """The quoted acts without the offers that the organizer's own mail turns down."""
    return [act for act in quoted if not act.available or subtract(act.available, ruled_out)]


def informed(conversation: Conversation, quoted: Sequence[Act]) -> Conversation:
    """The conversation as it stands after those acts."""
    offers = [act.available for act in quoted if act.available]
    if not offers:
        return replace(conversation, refused=union(*(act.unavailable for act in quoted)) or conversation.refused)
    shared = reduce(intersect, offers) or offers[-1]
    floated, ranges = (tuple(w for w in shared if w.exact == exact) for exact in (True, False))
    return replace(conversation, floated=floated, frame=ranges or conversation.frame)


def _author(message: Message, conversation: Conversation, quote: Message) -> str:
    """Its author's address. Some clients give only a name, which is the organizer's unless a guest has it."""
    if "@" in quote.author:
        return quote.author
    guest = names.named(quote.author, conversation.others) if quote.author else next(iter(conversation.others), None)
    return guest.email if guest else message.author


def _in_place(quotes: Sequence[Message], number: int, message: Message, author: str) -> Message:
    """A quote as it is to be read: after those before it or, if it is the first, as a reply to the assistant."""
    conversation, quote = message.conversation, quotes[number]
    if number == 0 and conversation and conversation.phase != "new" and author != message.author:
        phase: Turn = "booked" if conversation.booked and not conversation.options else "offered"
        return replace(quote, conversation=replace(conversation, writer="guest", phase=phase, alone=False))
    return replace(quote, earlier=tuple(quotes[:number]), quoted=True)


def _as_set(reading: Reading) -> Windows:
    """The times on offer. A range that is agreed and as long as the meeting is its start, as in a conversation."""
    agreed = Acts(reading.acts).chance("book", "move", "accept") >= LIKELY
    length = timedelta(minutes=reading.duration_minutes or 0)
    return tuple(replace(w, exact=True) if agreed and w.end - w.start == length else w for w in reading.available)


def _terms(reading: Reading, author: str) -> Iterator[Act]:
    for act in reading.acts:
        if act.kind in ("length", "place", "repeat", "zone") and act.probability >= LIKELY:
            yield replace(act, person=act.person or author, quoted=True)
    minutes = reading.duration_minutes
    if (
        minutes
        and minutes <= LONGEST_HELD
        and not any(act.kind == "length" and act.probability >= LIKELY for act in reading.acts)
    ):
        yield Act("length", LIKELY, person=author, number=minutes, quoted=True)


def _firm(reading: Reading, acts: Mapping[Kind, Act]) -> Windows:
    """What a quote offers for certain. Beside a maybe, that is only a time that the maybe is not about."""
    if "auto" in acts or _doubts(reading):
        return ()
    if "tentative" not in acts:
        return _as_set(reading)
    firm = acts["times"].available if "times" in acts else ()
    return () if firm == reading.available else firm


def _doubts(reading: Reading) -> tuple[Doubt, ...]:
    return tuple(doubt for doubt in reading.doubts if doubt.kind in ("words", "zone"))
