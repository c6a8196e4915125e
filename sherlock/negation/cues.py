"""The words that negate outright or imply an absence (the paper's appendix A, and more), and their lookalikes."""

import re
from dataclasses import dataclass


def _any(*phrases: str) -> re.Pattern[str]:
    """Matches any of the patterns as whole words, however they are spaced and with either apostrophe."""
    choices = "|".join(phrases).replace(" ", r"\s+").replace("'", "['’]")
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.I)


_EXCEPTIONS = (
    "except|excepting|excluding|other than|apart from|aside from|with the exception of|barring"
    r"|(?:(?<=any\sday\s)|(?<=anytime\s)|(?<=any\stime\s)|(?<=anything\s)|(?<=every\sday\s))(?:but|bar)(?! not)"
)
_EXCEPTION = _any(_EXCEPTIONS)
_EXPLICIT = _any(
    r"\w+n't|(?:ca|wo|do|does|is|are|could|would)nt|cannot",
    "not|never|neither|nor|no|nothing|nobody|none|without|instead of|rather than|failed to|unable|negative",
    "avoid(?:ing)?|unavailable|impossible",
    _EXCEPTIONS,
)

_BE = r"(?:\w+'(?:m|s|re)|im|am|is|are|be|been|being)(?: (?:\w+ly|also|all|both|still|now|just|pretty|already))*"
_IMPLIED = _any(
    "out of (?:the |my |his |her )?(?:office|facility|town|country|city|state|station|pocket)|out-of-(?:the-)?office",
    "ooo|oof|pto|(?:personal )?time off|vacation(?:ing)?|busy",
    rf"{_BE} (?:out|off|away|gone|closed|shut|full|booked|blocked|taken|bad|tough|difficult|hopeless|shot|packed)",
    r"on (?:\w+ )?(?:leave|holiday|sabbatical)|days? off|tak(?:e|ing)(?: \S+){1,4} off|(?:home|off|out) sick|jury duty",
    "tied up|slammed|swamped|flat out|booked (?:up|solid)|fully booked|back[- ]to[- ]back|write-off|offsite|absent",
    "travell?ing|flying|leaving|leave (?:work )?early|conflicts?|clash(?:es)?|school run|dentist|in (?:meetings|court)",
    r"(?:have|has|got|'ve) (?:an? |another |the |my )(?:\S+ ){0,2}(?:appointment|appt|commitment|engagement|class)",
    r"(?:have|has|got) another \w+",
)

_LOOKALIKE = _any(
    r"(?:no|not an?|n?o?t be an?) (?:problem|issue|worr(?:y|ies)|rush|hurry|objection|preference|trouble|matter|doubt)s?",
    r"\w+n't be an? (?:problem|issue)|(?:no|not) (?:later|more|longer) than|not (?:only|just|sure|bad)|or not|if not",
    r"why (?:not|don't|dont)|(?:\w+n't|not) (?:mind|forget|hesitate|care|matter|know|miss)|can't wait|no one else",
    r"nothing (?:else |at all )?(?:on|planned|scheduled|booked|in (?:the|my) (?:diary|calendar))",
    r"no (?:other )?(?:plans|meetings|conflicts?|commitments|clashes)|no(?=\s*[,.!])|without fail",
)
_SUPPOSITION = re.compile(r"\b(?:if|unless|in case|whether)\b(?:(?!\b(?:but|then|because|as|since)\b)[^,;:()])*$", re.I)
_DENIAL = re.compile(
    r"(?:n['’]t|\bnot|\bnever|\bno longer|\bless|\bno)(?:\s+(?:be|too|so|very|that|as|\w+ly))*\s+$", re.I
)


@dataclass(frozen=True, slots=True)
class Cue:
    """A cue's place in its sentence. An `exception` sets a time apart from what was said before it."""

    start: int
    end: int
    implied: bool = False
    exception: bool = False


def cues(sentence: str) -> list[Cue]:
    """The cues that rule something out, in order.

    Set phrases ("no problem"), suppositions ("if Monday doesn't work") and denied absences ("not busy") do not.
    """
    void = [match.span() for match in _LOOKALIKE.finditer(sentence)]
    found = [
        Cue(*match.span(), exception=bool(_EXCEPTION.match(sentence, match.start())))
        for match in _EXPLICIT.finditer(sentence)
    ]
    for match in _IMPLIED.finditer(sentence):
        if denial := _DENIAL.search(sentence, 0, match.start()):
            void.append((denial.start(), match.end()))
        found.append(Cue(*match.span(), implied=True))
    return sorted(
        (
            cue
            for cue in found
            if not any(start < cue.end and cue.start < end for start, end in void)
            and not _SUPPOSITION.search(sentence, 0, cue.start)
        ),
        key=lambda cue: cue.start,
    )
