"""Time zones as they are written after a time."""

from sherlock.grammar.engine import Rule
from sherlock.grammar.tokens import Tokens
from sherlock.grammar.tree import Zone


def _named(*words: str | None) -> Zone:
    return Zone(" ".join(filter(None, words)))


def _offset(sign: str, amount: str) -> Zone:
    return Zone(f"utc{sign}{amount.replace('.5', ':30')}")


def _is_offset(tokens: Tokens, start: int, end: int) -> bool:
    """Whether what follows "GMT" is its offset, and not the end of a range."""
    spaced = tokens.key(start + 1) == "-" and tokens.gap(start + 1) and tokens.gap(start + 2)
    return not spaced and tokens.key(end) not in ("am", "pm", "utc")


def _follows_a_zone(tokens: Tokens, start: int, end: int) -> bool:
    """Whether "yours" is short for "your time", as in "1 my time, 4 yours", and signs nothing off."""
    return (
        "time" in tokens.keys[max(start - 6, 0) : start] and tokens.gap(start) == " " and tokens.key(start - 1) != ","
    )


_HOURS = "{0|1|2|3|4|5|6|7|8|9|01|02|03|04|05|06|07|08|09|10|11|12|13|14|#:#|#.#|####}"

RULES = (
    Rule("zone", "abbreviation", "{ZONE|utc} standard|daylight? savings|saving? time|timezone? zone?", _named),
    Rule("zone", "offset", f"utc {{+|-}} {_HOURS}", _offset, _is_offset),
    Rule("zone", "calendar's zone", f"( utc +|- {_HOURS[1:-1]} ) <zone>"),
    Rule("zone", "place", "{PLACE} {PLACE}? {PLACE}? time|timezone? zone?", _named),
    Rule("zone", "IANA name", "PLACE / {PLACE}", lambda city: Zone(city.replace("_", " "))),
    Rule("zone", "someone's time", "{my|our|your|their|his|her} local? time|timezone|end zone?", _named),
    Rule("zone", "on my end", "on {my|our|your|their|his|her} own? end|side|clock", _named),
    Rule(
        "zone",
        "4 yours",
        "{yours|mine|hers|theirs}",
        lambda whose: Zone(whose.replace("mine", "my").removesuffix("s")),
        _follows_a_zone,
    ),
    Rule("zone", "here in Stuttgart", "here|there in {PLACE} {PLACE}?", _named),
    Rule("zone", "hour of Paris", "hour of {PLACE} {PLACE}?", _named),
    Rule("zone", "local time", "{local} time?", _named),
)
