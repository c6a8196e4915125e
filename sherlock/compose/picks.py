"""Replies that name an option without its time: "the second one", "1 or 3", "B", "anything but the first"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sherlock.compose.draft import Draft, Mention, clocks
from sherlock.compose.stance import refuses
from sherlock.compose.thread import Exchange
from sherlock.grammar import tree as t
from sherlock.reading import Role

LONGEST_REPLY = 1500  # A pick comes early; further down, "first" and "2" are about something else.

_PLACES = {
    "first": 0, "1st": 0, "former": 0, "top": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3,
    "fifth": 4, "5th": 4, "last": -1, "latter": -1, "final": -1, "bottom": -1,
    "one": 0, "two": 1, "three": 2, "four": 3, "five": 4,
}  # fmt: skip
_NOUN = r"(?:ones?|options?|slots?|times?|choices?|suggestions?|dates?|days?|proposals?)"
_CLOSE = (
    r"(?=[ \t]*(?:$|[^\w\s:/%'-]|-\s|\n|'s\b)(?!\d)|\s+(?:or|and|nor|is|are|works?|suits?|please|pls|plz|would|will|sounds?|looks?|for"
    r"|it is|then|thanks|thx|if|but|too|as|i\b|only|of (?:those|these|them|the (?:two|three|options|slots))|both|clashes|does|won't|should))"
)
_PICK = re.compile(
    rf"\b(?P<edge>first|last) (?P<count>two|three|2|3)\b(?:{_CLOSE}| {_NOUN})"
    rf"|(?:\b(?:options?|number|no\.|slots?|choice) ?#?|#)(?P<named>[1-9a-e]|one|two|three|four|five)\b(?![:.]\d)"
    rf"|\b(?P<place>first|1st|former|top|second|2nd|third|3rd|fourth|4th|fifth|5th|last|latter|final|bottom|middle|earlier|earliest|later|latest)"
    rf"(?: {_NOUN}\b|(?P<alone>{_CLOSE}))"
    rf"|(?<![\w:./$£€'@-])(?P<label>[1-9a-e])\b{_CLOSE}"
    rf"|\b(?P<others>(?:the|any|every|all) other(?:s\b| (?:two|three|{_NOUN})\b|{_CLOSE})|other (?:two|three)\b|the rest\b(?! of))"
)
_INTRODUCES = re.compile(
    r"(?:^|[\n,.;:!?(—–-]|\b(?:the|or|and|nor|but|with|for|take|do|pick|choose|prefer|say|so|not|except|during|on|to|be|either|make|book|only))\W*$"
)
_CLAUSE_END = re.compile(
    r"[.;!?\n,]|(?<!anything )(?<!any )(?<!all )\bbut\b|\b(?:so|as|because|since|though|although)\b| [—–-] "
)
_BARE_LIST = re.compile(r"(?:[ ,&/()]|\b(?:or|and|nor|the|options?)\b)*")
_ALL_BUT = re.compile(r"\b(?:any\w*|all|every\w*|either)\b[\w ]{0,30}\b(?:but|except|apart from|other than|bar)\b")
_LABELLED = re.compile(r"(?:^|[\s(])(?:[1-9][.)]|[a-e]\)|option [1-9a-e]:?)\s*$|^\s*[a-e]\.\s*$")


def labelled(before: str) -> bool:
    """Whether the words before an expression end in a list's number or letter."""
    return bool(_LABELLED.search(before))


def pick(draft: Draft, exchange: Exchange, options: list[Mention], own: list[Mention]) -> list[Mention]:
    """The options that an answer takes or turns down by their place, as mentions standing where it names them."""
    text = draft.words.plain[exchange.start : min(exchange.end, exchange.start + LONGEST_REPLY)]
    picked: list[Mention] = []
    named: set[Mention] = set()
    role: Role = "available"
    reached = None
    for match in _PICK.finditer(text):
        start, end = exchange.start + match.start(), exchange.start + match.end()
        rival = next((m for m in own if m.start < end and start < m.end), None)
        chosen = list(_named(match, text, options, named, own))
        if not chosen or (rival and not _yields(rival, options)):
            continue
        if rival:
            rival.spent = True
        clause = _clause(text, match)
        if reached is None or not _BARE_LIST.fullmatch(text, reached, match.start()):
            role = (
                "unavailable"
                if refuses(re.sub(r"\b(?:afraid|sorry|unfortunately)\b", "", clause))
                or (match["others"] and _absent(clause))
                or "during" in clause
                else "available"
            )
        reached = match.end()
        picked += _standing(draft, chosen, start, end, role)
        named.update(chosen)
        if role == "unavailable" and _ALL_BUT.search(clause):
            picked += _standing(draft, [o for o in options if o not in named], start, end, "available")
    return picked


def _named(
    match: re.Match[str], text: str, options: list[Mention], named: set[Mention], own: list[Mention]
) -> Iterator[Mention]:
    """The options that a match stands for."""
    if match["others"]:
        taken = [m for m in own if not m.spent and m.start < match.start()] or [
            m for m in own if m.role == "unavailable"
        ]
        yield from (o for o in options if o not in named and not any(_covers(m, o) for m in taken))
        return
    if len(options) < 2 and not match["named"]:
        return
    if (match["label"] or match["alone"] is not None) and not _INTRODUCES.search(
        text[max(match.start() - 12, 0) : match.start()]
    ):
        return
    if match["edge"]:
        count = 2 if match["count"] in ("two", "2") else 3
        yield from options[:count] if match["edge"] == "first" else options[-count:]
        return
    word = match["named"] or match["place"] or match["label"]
    if word.startswith(("earli", "late")):
        if match["alone"] is None or text[: match.start()].endswith("the "):
            yield (min if word.startswith("earli") else max)(options, key=lambda option: option.windows[0].start)
        return
    index = (
        len(options) // 2
        if word == "middle"
        else _PLACES[word]
        if word in _PLACES
        else "123456789abcde".index(word) % 9
    )
    if index < len(options):
        yield options[index]


def _covers(mention: Mention, option: Mention) -> bool:
    if mention.windows:
        return any(a.overlaps(b) for a in mention.windows for b in option.windows)
    return mention.time is None and set(mention.dates) >= set(option.dates)


def _yields(rival: Mention, options: list[Mention]) -> bool:
    """Whether a bare "2" or "the second" that was taken for a time is an option's place after all."""
    match rival.tree:
        case t.Clock(hour, 0, bare=True):
            offered = (clock for option in options if option.time for clock in clocks(option.time))
            return all(option.listed for option in options) and all(clock.hour % 12 != hour for clock in offered)
        case t.Date(day, None):
            return not rival.text[-3:-2].isdigit() and all(day != date.day for o in options for date in o.dates)
    return False


def _clause(text: str, match: re.Match[str]) -> str:
    start = max(
        (found.end() for found in _CLAUSE_END.finditer(text, max(match.start() - 80, 0), match.start())),
        default=max(match.start() - 80, 0),
    )
    if _ALL_BUT.search(text, max(match.start() - 50, 0), match.start()) and text[:start].endswith("but"):
        start = max(match.start() - 50, 0)
    end = _CLAUSE_END.search(text, match.end())
    return text[start : end.start() if end else None]


def _absent(clause: str) -> bool:
    return bool(re.search(r"\b(?:travel+ing|on leave|on holiday|i'm (?:in|at)|i am (?:in|at))\b", clause))


def _standing(draft: Draft, options: list[Mention], start: int, end: int, role: Role) -> list[Mention]:
    peers: list[Mention] = []
    sentence = draft.words.sentence(start)
    peers += [replace(option, start=start, end=end, role=role, sentence=sentence, peers=peers) for option in options]
    return peers
