"""Cuts a message into what the network reads: a heading for its state, and its words.

A turn, which is mail to the assistant or quoted to it, is read whole. Of other long mail only the words around each
candidate are read, which is nearly as accurate and several times faster. Passages also hide how a mail client wrapped,
spaced and punctuated the text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Protocol

from sherlock.mail.limits import enforce
from sherlock.message import Message

WHOLE, WHOLE_TURN = 45, 600  # words that are never cut: of a short message, and of a turn
OPENING, BEFORE, AFTER, AROUND_CUE = 10, 14, 8, 5  # words kept
SUBJECT_WORDS = 10
LONGEST_WORD = 18  # characters
PASSAGE_SIZE = 900  # letters; other characters count twice, since each may be a token
MOST_PASSAGES = 300
SHORT_LINE = 55  # characters: a line that ends sooner was ended by the writer, not wrapped
MOST_CUES = 3
GAP = "~"
OPENER, REPLY = "mail", "reply"  # the states of mail that is read with no conversation
NAME = "Sherlock"  # what the network knows the assistant as

_PLAIN = str.maketrans("’‘“”–—‑−", "''\"\"----")
_VERDICTS = str.maketrans(dict.fromkeys("✅✔✓☑👍👌", "yes") | dict.fromkeys("❌✖✗✘🚫👎", "no") | {"\ufe0f": ""})
_WORD = re.compile(r"\S{1,200}")
_CUE = re.compile(
    r"\b(?:meet|mtg|cancel|resched|postpon|get together|conference call|"
    r"lunch|dinner|interview|availab|vacation|call off|sherlock)"
)
_LINK = re.compile(r"(?:://|www\.)(?:[\w-]+\.)*?([\w-]+\.\w+)(?![\w.-])")
_CLUTTER = re.compile(r"(?P<phone>\d{3}[-.]\d{3}[-.]\d{4})|(?P<mail>(?<=\w@)[\w.-]*\w)|([^\w\s])\3+")


class Candidate(Protocol):
    """Words for the network to judge."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def kind(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Site:
    """Where a candidate stands in a passage. `index` is its place among the message's candidates."""

    start: int
    end: int
    kind: str
    index: int


@dataclass(frozen=True, slots=True)
class Passage:
    """Text for one pass of the network. `origins` has each body word's span here, and then its span in the message."""

    state: str
    text: str
    sites: tuple[Site, ...]
    origins: Sequence[tuple[int, int, int, int]] = ()
    turn: bool = False

    def source(self, left: int, right: int) -> tuple[int, int] | None:
        """The message's offsets for these of the passage. A word that was shortened counts whole."""
        first = bisect_right(self.origins, left, key=lambda origin: origin[1])
        last = bisect_left(self.origins, right, key=lambda origin: origin[0]) - 1
        if first > last:
            return None
        (at, until, start, end), (last_at, last_until, last_start, last_end) = self.origins[first], self.origins[last]
        start += max(left - at, 0) if until - at == end - start else 0
        last_end -= max(last_until - right, 0) if last_until - last_at == last_end - last_start else 0
        return start, last_end

    def shown(self, start: int, end: int) -> tuple[int, int] | None:
        """The inverse of `source`."""
        return Passage("", "", (), [(*origin[2:], *origin[:2]) for origin in self.origins]).source(start, end)


def state_of(message: Message) -> str:
    """What the network is told of the thread."""
    if conversation := message.conversation:
        return f"{conversation.writer} {conversation.phase}{' alone' * conversation.alone}"
    return REPLY if message.earlier or message.answers else OPENER


def passages(message: Message, state: str, candidates: Sequence[Candidate]) -> list[Passage]:
    """At least one passage; each candidate stands in exactly one."""
    text = message.text if message.text.isascii() else message.text.translate(_PLAIN)
    spans = [match.span() for match in _WORD.finditer(text)]
    starts = [start for start, _ in spans]
    places = [(bisect_right(starts, c.start) - 1, bisect_left(starts, c.end) - 1) for c in candidates]
    inside = {word for first, last in places for word in range(first, last + 1)}
    stateless = state in (OPENER, REPLY)
    turn = message.quoted or not stateless
    subject = message.subject.translate(_PLAIN).split()[:SUBJECT_WORDS] if stateless else ()
    heading = " ".join([state, *map(_tidy, subject), "|"])
    name = message.conversation.assistant.name.partition(" ")[0] if message.conversation else NAME
    kept = _kept(text, starts, places, WHOLE_TURN if turn else WHOLE)
    words = [text[spans[word][0] : spans[word][1]] for word in kept]
    words = [said if word in inside else _tidy(_renamed(said, name)) for word, said in zip(kept, words, strict=True)]
    waiting = sorted(range(len(places)), key=lambda index: (places[index][1], index), reverse=True)
    found = []
    for part in _parts(kept, words, places):
        pieces, length, offsets, origins, previous = [heading], len(heading), {}, [], -1
        for word, shown in zip(kept[part], words[part], strict=True):
            start, end = spans[word]
            if word != previous + 1:
                lead = f" {GAP} "
            elif word and not (word in inside and previous in inside) and _breaks(text, spans[previous][1], start):
                lead = " ; "
            else:
                lead = " "
            pieces.append(lead + shown)
            offsets[word] = at = length + len(lead)
            length, previous = at + len(shown), word
            origins.append((at, length, start, end))
        sites = []
        while waiting and places[waiting[-1]][1] in offsets:
            index = waiting.pop()
            (first, last), candidate = places[index], candidates[index]
            start = offsets[first] + candidate.start - starts[first] if first in offsets else origins[0][0]
            sites.append(Site(start, offsets[last] + candidate.end - starts[last], candidate.kind, index))
        found.append(Passage(state, "".join(pieces), tuple(sites), origins, turn))
    return found


def _kept(text: str, starts: list[int], places: list[tuple[int, int]], whole: int) -> list[int]:
    """The numbers of the words worth reading."""
    if len(starts) <= whole:
        return list(range(len(starts)))
    cues = (bisect_right(starts, cue.start()) - 1 for cue in islice(_CUE.finditer(text.lower()), MOST_CUES))
    reaches = [(0, OPENING if whole == WHOLE else whole)]
    reaches += [(first - BEFORE, last + AFTER + 1) for first, last in places]
    reaches += [(word - AROUND_CUE, word + AROUND_CUE + 1) for word in cues]
    kept: list[int] = []
    for start, end in sorted(reaches):
        following = kept[-1] + 1 if kept else 0
        kept.extend(range(following if start <= following + 2 else start, min(end, len(starts))))
    return kept


def _parts(kept: list[int], words: list[str], places: list[tuple[int, int]]) -> Iterator[slice]:
    """Splits the words of a long message evenly, where possible after a sentence and far from a candidate."""
    sizes = [0, *accumulate(len(word) * (1 if word[:-1].isalpha() and word.isascii() else 2) + 1 for word in words)]
    count = -(-sizes[-1] // PASSAGE_SIZE)
    start = 0
    if count > 1:
        enforce(count, MOST_PASSAGES, "passages about times")
        joined = {word for first, last in places for word in range(first + 1, last + 1)}
        near = {word for first, last in places for word in range(first - BEFORE // 2, last + AFTER // 2)}
        while sizes[-1] - sizes[start] > PASSAGE_SIZE:
            furthest = max(bisect_right(sizes, sizes[start] + sizes[-1] // count) - 1, start + 1)
            cuts = range(furthest, (start + furthest) // 2, -1)
            cut = min(cuts, key=lambda at: (kept[at] in joined, words[at - 1][-1] not in ".?!", kept[at] in near))
            yield slice(start, cut)
            start = cut
    yield slice(start, None)


def _breaks(text: str, end: int, following: int) -> bool:
    """Whether the writer ended a line between two words, with no punctuation to show it."""
    space = text[end:following]
    if "\n" not in space or text[end - 1] in ".,;:?!":
        return False
    return space.count("\n") > 1 or end < SHORT_LINE or "\n" in text[end - SHORT_LINE : end]


def _renamed(word: str, name: str) -> str:
    return word if name == NAME else re.sub(rf"(?i)\b{re.escape(name)}\b", NAME, word)


def _tidy(word: str) -> str:
    """Shortens links, addresses, phone numbers and rules, which cost many tokens and say little.

    Ticks and crosses, which the vocabulary lacks, become words.
    """
    if word.isalpha():
        return word[:LONGEST_WORD]
    word = word.translate(_VERDICTS)
    if link := _LINK.search(word):
        return f"link {link[1][:LONGEST_WORD]}"
    return _CLUTTER.sub(lambda match: match.lastgroup or match[3], word)[: 2 * LONGEST_WORD]
