"""Splits text into tokens, and gives each the key that rules match: its usual spelling, or its shape."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, compress

from sherlock.grammar.lexicon import ABBREVIATIONS, MONTHS, SPELLINGS, WEEKDAYS

OTHER = "?"  # The key of a token that plays no part in any time.
WRAPPED_LINE = 55  # A line this long may have been broken by the mail program rather than by its writer.

_TOKEN = re.compile(
    r"""(?!\ )(
      one[\ -](?:on|to)[\ -]one\b | [a-z]{3,}+(?![\w:.-])
    | [ap][.\ ]\ ?m\b\.? | w/[cbe]\b | w\.e\.f\b\.? | m/w/f\b | o['"\ ]\ ?clock | b4\b | x-mas | m-f\b
    | (?<![0-9])h\.(?=\ ?[0-9]{1,2}[.:][0-9]{2})
    | (?:https?://|www\.)\S+ | [^\W\d]+
    | (?=[0-9(+]) (?:
          1(?::|-2-|[\ -]?on[\ -]?)1s?\b(?![:.-][0-9]) | \+[0-9][0-9 ()-]{7,16}[0-9]
        | (?:1[-.])? \(?[0-9]{3}(?:\)\ ?-?|[ ./-]) [0-9]{3}[ .-][0-9]{4}
        | (?:[0-9]{3}|(?<![a-z])[0-9])-[0-9]{4}(?![0-9]|\ ?[ap]\.?m)
        | [0-9][0-9.,]{0,12}\ ?%
        | [0-9]{1,3}(?:,[0-9]{3}){1,6}\b
        | [0-9]{1,2}[:;][0-5][0-9](?::[0-5][0-9])?(?![0-9])
        | [0-9]{1,2}(?:\ :\ {0,3}|:\ )[0-5][05](?=\ ?(?:[ap]\.?m|[ecmp][sd]t)\b)
        | [0-9]{1,2}h[0-5][0-9](?![0-9])
        | [0-9]{1,4}-[0-9]{1,2}-[0-9]{1,4}(?![0-9]|[:.][0-9]|\ ?[ap]\.?m\b)
        | [0-9]+(?:(?:\.[0-9]+)+|(?:/[0-9]+(?![0-9]|[:.][0-9]))+)
        | [0-9]+(?:st|nd|rd|th)\b | 2(?:moro|morrow|day|nite|night)\b | [12]x\b | [0-9]+ )
    | [$£€₹¥\#]\ ?[0-9][0-9.,]* | @[a-z][\w-]{0,63}\.[\w.]+
    | '(?:til|s|[0-9]{2})\b | \n[ \t\r]{0,80}\n | -{1,3}>? | \S
    )""",
    re.VERBOSE,
)
_SHAPES = re.compile(
    r"""(?P<clock>[0-9]{1,2}\ ?[:;h]\ {0,3}[0-9]{2}(?::[0-9]{2})?)
    | (?P<three>[0-9]{3}) | (?P<four>[0-9]{4}) | (?P<decimal>[0-9]{1,3}\.[0-9]{1,2})
    | (?P<thousands>[0-9]{1,3},[0-9]{3}) | (?P<pair>[0-9]{1,4}/[0-9]{1,4})
    | (?P<triple>[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4})""",
    re.VERBOSE,
)
_SHAPE_KEYS = {
    "clock": "#:#",
    "three": "###",
    "four": "####",
    "decimal": "#.#",
    "thousands": "#,###",
    "pair": "#/#",
    "triple": "#/#/#",
}
SHAPES = frozenset((*_SHAPE_KEYS.values(), "'##", "ZONE", "PLACE"))
_SPACED = {half + "m": [f"{half}{gap}m{stop}" for gap in (". ", " ", "  ") for stop in (".", "")] for half in "ap"}
_SPACED["o'clock"] = ["o clock", "o' clock", 'o"clock', 'o" clock']
# Each replacement is one character long, so offsets hold.
_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u200b\u200c\u200e\u200f\u2060\ufeff", " ")
    | {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}  # full-width forms
    | {"İ": "I", "〜": "~", "\u3000": " "}
)
_NEW_DAY = frozenset((*WEEKDAYS, "today", "tomorrow", "this", "next"))
_ITEM_START = re.compile(r"[ \t]*(?:[-*•]|[0-9]{1,2}[.)])[ \t]")
_LIST_ITEM = re.compile("(?m)^" + _ITEM_START.pattern)


@dataclass(slots=True)
class Tokens:
    """A text's tokens, as parallel lists. `words` and `keys` end with an empty entry, so -1 and the length index."""

    text: str
    words: list[str]
    keys: list[str]
    starts: list[int]
    ends: list[int]
    day_first: bool = False

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The offsets of a run of tokens."""
        return self.starts[start], self.ends[end - 1]

    def word(self, index: int) -> str:
        """A token in its usual spelling, or "" outside the text."""
        return SPELLINGS.get(self.words[index], self.words[index]) if 0 <= index < len(self.starts) else ""

    def key(self, index: int) -> str:
        """A token's key, or "" outside the text."""
        return self.keys[index] if 0 <= index < len(self.starts) else ""

    def written(self, index: int) -> str:
        """A token as it was typed, or "" outside the text."""
        return self.text[self.starts[index] : self.ends[index]] if 0 <= index < len(self.starts) else ""

    def gap(self, index: int) -> str:
        """The space before a token; a line break at either end of the text."""
        return self.text[self.ends[index - 1] : self.starts[index]] if 0 < index < len(self.starts) else "\n"


def key_table(vocabulary: Collection[str]) -> dict[str, str]:
    """The key of each spelling of a grammar's words."""
    table = {word: word for word in vocabulary if word not in SHAPES}
    return table | SPELLINGS | {spelling: word for word, spellings in _SPACED.items() for spelling in spellings}


def tokenise(text: str, table: dict[str, str], day_first: bool = False) -> Tokens:
    """The tokens of a text, keyed by `table`."""
    plain = (text if text.isascii() else text.translate(_PLAIN)).lower()
    if "*" in plain:
        plain = re.sub(r"\*(?=\S)|(?<=\S)\*", " ", plain)
    pieces = _TOKEN.split(plain)
    offsets = list(accumulate(map(len, pieces)))
    words = pieces[1::2]
    get = table.get
    keys = [get(word) or (OTHER if word[0] > "9" else _shape(word)) for word in words]
    tokens = Tokens(text, [*words, ""], [*keys, ""], offsets[0:-1:2], offsets[1::2], day_first)
    if "\n" in plain:
        _mask_list_marks(tokens, plain)
    if "." in plain:
        _absorb_stops(tokens)
    return tokens


def _shape(word: str) -> str:
    if word[0] == "'":
        return "'##" if word[1:].isdigit() else OTHER
    found = _SHAPES.fullmatch(word) if word[0] >= "0" else None
    return _SHAPE_KEYS[str(found.lastgroup)] if found else OTHER


def _mask_list_marks(tokens: Tokens, plain: str) -> None:
    """Bullets and item numbers part the lines of a list, where a dash or a number might have joined them."""
    index = 0
    for item in _LIST_ITEM.finditer(plain):
        above = plain.rfind("\n", 0, max(item.start() - 1, 0)) + 1
        wrapped = item.start() - above > WRAPPED_LINE and not _ITEM_START.match(plain, above)
        if wrapped and plain[above : item.start()].rstrip()[-1:].isalnum():
            continue
        while index < len(tokens.starts) and tokens.starts[index] < item.end():
            if tokens.starts[index] >= item.start():
                tokens.keys[index], tokens.words[index] = OTHER, "•"
            index += 1


def _absorb_stops(tokens: Tokens) -> None:
    """Drop the stop after an abbreviation ("Oct. 5"), unless it may end a sentence too."""
    words, keys = tokens.words, tokens.keys
    stops = {
        i
        for i, word in enumerate(words)
        if word == "."
        and (
            words[i - 1] in ABBREVIATIONS
            or (keys[i - 1] in ("am", "pm") and keys[i + 1] in ("-", "to"))
            or (keys[i - 1] in WEEKDAYS and keys[i + 1] in MONTHS and words[i + 2][:1].isdigit())
        )
        and (not tokens.written(i + 1)[:1].isupper() or keys[i + 1] in MONTHS)
        and not (keys[i + 1] in _NEW_DAY and tokens.written(i - 1).islower())
    }
    if stops:
        kept = [i not in stops for i in range(len(words))]
        tokens.words, tokens.keys = list(compress(words, kept)), list(compress(keys, kept))
        tokens.starts, tokens.ends = list(compress(tokens.starts, kept)), list(compress(tokens.ends, kept))
