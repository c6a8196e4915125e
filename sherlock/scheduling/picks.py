"""Short answers to numbered options: "2", "the second one", "Tuesday works", "any but the first", "none of those"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

LONGEST = 2000
"""How many characters of a reply are searched. People answer first."""

_NOUN = r"(?:one|option|slot|time|choice|suggestion|date)s?"
_THOSE = r"(?:of\s+)?(?:those|these|them|the\s+(?:above|three|two|options|times|slots))"
_NUMBER = r"(?:[1-9]|one|two|three)\b(?![:.]\d|\s*(?:[ap]\.?m\b|o'clock|min|hour|hr))"
_PLACES = {"first": 0, "1st": 0, "former": 0, "earlier": 0, "earliest": 0, "second": 1, "2nd": 1, "middle": 1}
_PLACES |= {"third": 2, "3rd": 2, "last": -1, "latter": -1, "later": -1, "latest": -1, "final": -1}
_PLACE = "(?:" + "|".join(_PLACES) + r")\b"
_NUMBERS = {"one": 0, "two": 1, "three": 2} | {str(number + 1): number for number in range(9)}
_WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
_OR = r"\s*(?:,|/|&|\bor\b|\band\b|\bnor\b)\s*"

# Each way to refer to options, and whether it does so wherever it stands or only in a clause that says nothing else.
_REFERENCES = [
    (re.compile(pattern), anywhere)
    for pattern, anywhere in [
        (rf"(?:\b(?:options?|choices?|slots?)\s*#?\s*){_NUMBER}(?:{_OR}#?{_NUMBER})*", True),
        (rf"\b(?:the\s+)?{_PLACE}(?:{_OR}(?:the\s+)?{_PLACE})*\s+(?:(?:option|slot|choice)s?\b|{_THOSE})", True),
        (rf"\b(?:any|all|either|both|none|neither)\s+(?:one\s+)?(?=of){_THOSE}(?:\s+{_NOUN}\b)?", False),
        (rf"\b(?:the\s+)?{_PLACE}(?:\s+two\b|\s+{_NOUN}\b)?", False),
        (r"\b(?:the\s+)?(?:others?(?:\s+two|\s+ones?)?|rest)\b", False),
        (r"\b(?:any(?:thing)?|all(?:\s+three|\s+3)?|either(?:\s+one)?|both|whichever|none|neither)\b", False),
        (rf"\b(?:the\s+)?{_WEEKDAY}(?:\s+{_NOUN}\b)?", False),
        (rf"(?:#|\bno\.\s*|\bnumber\s+)?(?<![\w:.])(?<!that )(?<!this ){_NUMBER}", False),
    ]
]
_BREAK = re.compile(
    r"\b(but|except)\b|\b(?:though|because|since|as(?! well))\b|\s[-–—]+\s|[;!?()\n]"
    r"|(?<!\d),|,(?! ?\d)|(?<!\d)(?<!\bno)\.|(?<=\d)\.(?!\d)|(?<=\bno)\.(?! ?\d)"
)
_HARMLESS = re.compile(r"\bno (?:problem|worries|objection|preference|issue)s?|\bnot a problem|\bdon't mind|\bwhy not")
_REFUSAL = re.compile(
    r"\b(?:no(?!\. ?\d)|not|nope|none|neither|nor|cannot|cant|wont|dont|doesnt|unable"
    r"|out|bad|impossible|busy|clash\w*|conflict\w*)\b|n't\b"
)
_ASSENT = re.compile(
    r"\b(?:yes|yep|yeah|yup|sure|ok|okay|works?|fine|good|great|perfect|suits?|confirm(?:ed)?|agreed|correct|right"
    r"|go ahead|do it|book it|see you|be there|can do|can make)\b"
)
_FILLER_WORDS = """
    a actually afraid agreed ahead all also am an and are as available bad be best better book both busy can can't
    cannot cant choose clash clashes confirm confirmed correct could do does doesn't doesnt don't dont either end
    excellent fine for free go good great happy i i'd i'll i'm ideal ideally impossible in instead is it it's just
    let's lets like lock longer lovely make me my no nope nor not now of ok okay one only option options or out
    perfect perfectly pick please pls prefer preferred really right see should side sorry sounds suit suits sure
    take than thank thanks that that's the then there these this those thx time times to too unable unfortunately us
    we we'll well will with won't wont work works would yeah yep yes you yup
"""
_FILLER = frozenset(_FILLER_WORDS.split())


@dataclass(slots=True)
class Picks:
    """Indexes of options. `days` are those accepted by their weekday; `spans` say where the words stand."""

    accepted: set[int] = field(default_factory=set)
    refused: set[int] = field(default_factory=set)
    days: set[int] = field(default_factory=set)
    spans: list[tuple[int, int]] = field(default_factory=list)


def read_picks(text: str, options: Sequence[datetime], names: Sequence[str] = ()) -> Picks | None:
    """The options that a reply accepts and refuses, or None if it refers to none. `options` are in the writer's zone."""
    picks, everything = Picks(), set(range(len(options)))
    excepting = after_all = False
    for offset, clause in _clauses(text, names):
        if clause in ("but", "except"):
            excepting = clause == "except" or after_all
            continue
        if not (found := _references(clause)):
            excepting = after_all = False
            continue
        mentioned = picks.accepted | picks.refused
        meant = [_meaning(match[0], options, mentioned) for match in found]
        if not all(meant):
            return None
        chosen: set[int] = set().union(*meant)
        refusing = bool(_REFUSAL.search(clause))
        if excepting and not refusing and not _ASSENT.search(clause):
            refusing = not picks.refused >= chosen
        if refusing:
            picks.refused, picks.accepted = picks.refused | chosen, picks.accepted - chosen
        else:
            picks.accepted, picks.refused = picks.accepted | chosen, picks.refused - chosen
            picks.days |= chosen if all(re.search(_WEEKDAY, match[0]) for match in found) else set()
        picks.spans += [(offset + match.start(), offset + match.end()) for match in found]
        excepting, after_all = False, chosen == everything
    return picks if picks.spans else None


def yes_or_no(text: str, names: Sequence[str] = ()) -> bool | None:
    """Whether a reply plainly agrees ("that works, thanks") or plainly doesn't ("sorry, I can't"), if either."""
    clauses = [clause for _, clause in _clauses(text, names)]
    plain = [clause for clause in clauses if _is_plain(clause)]
    if any(_REFUSAL.search(clause) for clause in plain):
        return False
    hedged = "but" in clauses or any(_REFUSAL.search(clause) for clause in clauses)
    return True if not hedged and any(_ASSENT.search(clause) for clause in plain) else None


def _clauses(text: str, names: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each clause with its offset, in lower case, with names and harmless negatives blanked out."""
    lower = "".join(letter.lower()[0] for letter in text[:LONGEST]).replace("’", "'")
    lower = _HARMLESS.sub(lambda match: "ok".ljust(len(match[0])), lower)
    for name in filter(None, names):
        lower = re.sub(rf"\b{re.escape(name.lower())}\b", lambda match: " " * len(match[0]), lower)
    start = 0
    for cut in _BREAK.finditer(lower + "\n"):
        if lower[start : cut.start()].strip():
            yield start, lower[start : cut.start()]
        if cut[1]:
            yield cut.start(), cut[1]
        start = cut.end()


def _references(clause: str) -> list[re.Match[str]]:
    sure: list[re.Match[str]] = []
    possible: list[re.Match[str]] = []
    for pattern, anywhere in _REFERENCES:
        for match in pattern.finditer(clause):
            (sure if anywhere else possible).append(match)
            clause = clause[: match.start()] + " " * len(match[0]) + clause[match.end() :]
    if not _is_plain(clause):
        return sure
    # "Either 1 or 2" means those two, and "thanks all" means none.
    specific = [match for match in sure + possible if not re.match(r"any|all|either|both|neither|which", match[0])]
    if not specific and re.search(r"\b(?:thanks?|see|you)\b", clause) and not _ASSENT.search(clause.replace("see", "")):
        return []
    if sum(bool(re.search(_WEEKDAY, match[0])) for match in specific) not in (0, len(specific)):
        return sure  # "Tuesday 2" and "Friday the 3rd" are for the reader.
    return specific or possible


def _is_plain(clause: str) -> bool:
    return all(word in _FILLER for word in re.findall(r"\w[\w']*", clause))


def _meaning(words: str, options: Sequence[datetime], mentioned: set[int]) -> set[int]:
    """The options that a reference means; none if it points outside the list."""
    everything = set(range(len(options)))
    if weekday := re.search(rf"\b{_WEEKDAY}", words):
        return {index for index in everything if f"{options[index]:%a}".lower() == weekday[0][:3]}
    if re.search(r"\b(?:other|rest)", words):
        return everything - mentioned if mentioned else set()
    if re.match(r"any|all|either|both|whichever|none|neither", words):
        return everything
    if places := re.findall(rf"\b{_PLACE}", words):
        order = sorted(everything, key=options.__getitem__) if re.search("earl|late", words) else sorted(everything)
        if words.endswith("two") and "of" not in words:
            return set(order[:2] if _PLACES[places[0]] == 0 else order[-2:])
        dated = re.fullmatch(r"the\s+(\d)\w\w", words)
        if dated and (on_that_date := {index for index in everything if options[index].day == int(dated[1])}):
            return on_that_date
        return {order[_PLACES[place]] for place in places if _PLACES[place] < len(order)}
    numbers = {_NUMBERS[number] for number in re.findall(r"[1-9]|\b(?:one|two|three)\b", words)}
    return numbers if numbers <= everything else set()
