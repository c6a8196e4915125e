"""Whether words say yes or no."""

import re

_HARMLESS = re.compile(
    r"\b(?:no|not an?|n't (?:be )?an?|without) (?:\w+ )?(?:problems?|probs?|issues?|objections?|worries|trouble|conflicts?|clash\w*)\b"
    r"|n't (?:be )?an? (?:problem|issue)|(?:n't|not) (?:mind|say no|see why not|wait|displease|impossible|object|forget|bad)\b"
    r"|\bwhy not\b|\bnothing (?:against|on|booked)\b|\bsorry (?:for|about) the (?:delay|slow|late)|\bif not\b"
    r"|\b(?:if|unless) [^,.;!?]*|\bsorted out\b|\bworks? out\b|\b(?:see|talk|speak|chat|meet|until|till)[\w ]{0,14} then\b"
)
_NO = re.compile(
    r"n't\b|\b(?:no|nope|not|cannot|cant|wont|dont|doesnt|unable|impossible|neither|none|sorry|afraid|unfortunately"
    r"|sadly|alas|regrettably|apologies|clash\w*|conflict\w*|busy|tied up|away|unavailable|double.booked|declin\w+"
    r"|(?:is|are|'s|'m|am|both|all) (?:out|off|bad|booked|taken|gone|tricky|tough|difficult)|too (?:early|late|tight|soon)"
    r"|wrong|except|(?:any\w*|all|every\w*)(?: \w+){0,3} but|apart from|other than|rather than|instead of|skip|avoid|rule out)\b"
)
_YES = re.compile(
    r"\b(?:yes+|yep|yeah|yup|sure|ok(?:ay)?|fine|good|great|perfect|lovely|grand|works?|suits?|confirm\w*|agreed?|deal|book it"
    r"|go ahead|count me in|i'm in|happy to|love to|of course|absolutely|certainly|definitely|should do|it does|i can|can do"
    r"|will do|be there|see you|as long as|provided|otherwise|anything else|any other|flexible|either|whichever|accept\w*)\b|👍|✅|\+1"
)
_GREETING = re.compile(r"\bgood (?:morning|afternoon|evening|§+)|\bhave a (?:good|great|lovely)\b")
_POINTING = re.compile(
    r"\b(?:then|(?:that|this) (?:time|hour|slot)|(?P<day>(?:that|those|both|either|the whole) (?:whole |entire )?days?|all day))\b"
)
_WELCOME_THEN = re.compile(r"\b(?:free|available|around|open|clear|good|fine|works?|nothing|let's|okay|ok)\b")


def refuses(words: str) -> bool:
    """Whether the words turn something down. "No problem" does not."""
    return bool(_NO.search(_HARMLESS.sub(" ", words)))


def agrees(words: str) -> bool:
    """Whether the words hold a yes, be it only to part of an offer."""
    clauses = re.split(r"[,.;!?\n]|\bbut\b", _GREETING.sub("", words))
    return (
        any((_YES.search(clause) or _assents(clause)) and not refuses(clause) for clause in clauses)
        or "as long as" in words
    )


def _assents(clause: str) -> bool:
    found = _HARMLESS.search(clause)
    return bool(found and not found[0].startswith(("if", "unless", "sorry")))


def excuse(words: str) -> re.Match[str] | None:
    """The pointing word of "I'm at the dentist then". Its group `day` is set where whole days are meant."""
    for clause in re.finditer(r"[^,.;!?\n]+", words):
        found = _POINTING.search(_HARMLESS.sub(" ", clause[0]))
        if found and len(clause[0].split()) > 2 and (refuses(clause[0]) or not _WELCOME_THEN.search(clause[0])):
            return found
    return None
