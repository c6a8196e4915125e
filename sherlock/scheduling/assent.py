"""Replies that say only yes or no. Those that pick an option or name a time are the reader's work."""

import re
from collections.abc import Sequence

_HARMLESS = re.compile(r"\bno (?:problem|worries|objection)s?|\bnot a problem|\bwhy not")
_REFUSAL = re.compile(r"\b(?:no|not|nope|none|neither|cannot|cant|wont|dont|doesnt|unable)\b|n't\b")
_ASSENT = re.compile(
    r"\b(?:yes|yep|yeah|yup|sure|ok|okay|works?|fine|good|great|perfect|suits?|confirm(?:ed)?|agreed|correct|right"
    r"|approved|go ahead|do it|book it|move it|see you|be there|can do|can make)\b"
)
_UNDECIDED = re.compile(
    r"\b(?:(?:I'll|I will|let me|(?:need|have) to) (?:\w+ )?(?:check|look|see(?! you)|ask|think|confirm)"
    r"|(?:get|come) back to you|let you know|not sure)\b",
    re.I,
)
_FILLER = """
    afraid ahead agreed am approved are be book by can can't cannot cant confirm confirmed correct do does doesn't
    doesnt don't dont fine for go good great i i'd i'll i'm is it it's let's looks lovely make me move my neither no
    none nope not of ok okay perfect perfectly please really right see should sorry sounds suit suits sure thank
    thanks that that's then there these this those time times to too unable unfortunately us we well will with won't
    wont work works would yeah yep yes you yup
"""
_PLAIN_WORDS = frozenset(_FILLER.split())


def is_undecided(text: str) -> bool:
    """Whether the writer puts off their answer."""
    return bool(_UNDECIDED.search(text))


def yes_or_no(text: str, names: Sequence[str] = ()) -> bool | None:
    """Whether a reply plainly agrees ("that works, thanks") or plainly doesn't ("sorry, I can't"), if either."""
    if is_undecided(text):
        return None
    lower, allowed = _HARMLESS.sub("ok", text.lower()), _PLAIN_WORDS | {name.lower() for name in names}
    statements = [clause for clause in re.findall(r"[^.,;!?\n—–]+\??", lower) if not clause.endswith("?")]
    plain = [clause for clause in statements if allowed.issuperset(re.findall(r"\w[\w']*", clause))]
    if any(_REFUSAL.search(clause) for clause in plain):
        return False
    hedged = re.search(r"\bbut\b", lower) or _REFUSAL.search(lower)
    return True if not hedged and any(_ASSENT.search(clause) for clause in plain) else None
