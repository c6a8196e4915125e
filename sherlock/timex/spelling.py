"""Reads the spellings of chat: "2mrw", "lastnight", "fridayyy"."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sherlock.grammar.lexicon import DAY_PARTS, MONTHS, PLURAL_UNITS, SPELLINGS, TABLES, UNITS, WEEKDAYS, words
from sherlock.grammar.tokens import OTHER, Tokens, tokenise

_CHAT = {
    variant: word
    for word, variants in {
        "tomorrow": "2mrw 2morro 2mor 2moz 2morow 2mro 2maro 2marrow 2mrrw tmoro tmro tmrow",
        "tonight": "2nyt 2nt 2nit tonyt tonigh tnght",
        "today": "2dy 2daii tday",
        "yesterday": "ystrdy ystrday yestday yesturday",
        "night": "nyte nght",
        "weekend": "wkd",
        "last": "lst",
        "every": "evry",
        "minutes": "mns",
    }.items()
    for variant in variants.split()
}
_NOUNS = frozenset((*UNITS, *PLURAL_UNITS, *DAY_PARTS, *WEEKDAYS, *MONTHS, *TABLES["season"]))
_STRETCHED = _NOUNS | words("today tonight tomorrow yesterday now")
_LETTER_RUN = re.compile(r"(.)\1+")
_SQUEEZED = {_LETTER_RUN.sub(r"\1", word): word for word in _STRETCHED}
_GLUED = re.compile(
    r"(last|next|this|every|all|mid|right|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow)(.+)|(.+)(long|time)"
)

_Token = tuple[str, int, int]


def tokenise_chat(text: str, table: dict[str, str], day_first: bool = False) -> Tokens:
    """The tokens of a text, with the words of time among them parted and spelt as usual."""
    tokens = tokenise(text, table, day_first)
    read = replace(tokens, words=[], keys=[], starts=[], ends=[])
    for word, key, start, end in zip(tokens.words, tokens.keys, tokens.starts, tokens.ends, strict=False):
        found = [(word, start, end)]
        if read.words[-1:] == ["2"] and read.ends[-1] == start and "2" + word in _CHAT:
            found = [(_CHAT["2" + word], read.starts[-1], end)]
            del read.words[-1], read.keys[-1], read.starts[-1], read.ends[-1]
        elif key == OTHER and word.isalpha():
            found = list(_respelt(word, start, end))
        for spelt, first, last in found:
            read.words.append(spelt)
            read.keys.append(key if spelt == word else table.get(spelt, OTHER))
            read.starts.append(first)
            read.ends.append(last)
    read.words.append("")
    read.keys.append("")
    return read


def _respelt(word: str, start: int, end: int) -> Iterator[_Token]:
    """The one or two words that an unknown word stands for; itself, if none."""
    glued = _GLUED.fullmatch(word)
    if glued and _is_pair(*(pair := [part for part in glued.groups() if part])):
        middle = start + len(pair[0])
        yield from ((pair[0], start, middle), (pair[1], middle, end))
        return
    stretched = _SQUEEZED.get(_LETTER_RUN.sub(r"\1", word), word)
    yield _CHAT.get(word) or (stretched if len(word) > len(stretched) + (len(word) < 6) else word), start, end


def _is_pair(first: str, second: str) -> bool:
    if second == "time":
        return first in TABLES["season"]
    if second == "long":
        return first in UNITS or first in PLURAL_UNITS
    return second == "now" if first == "right" else SPELLINGS.get(second, second) in _NOUNS
