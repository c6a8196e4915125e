"""Tells whether a sentence looks back or ahead, from the verb nearest to a time."""

from sherlock.grammar.lexicon import words
from sherlock.grammar.tokens import Tokens

PAST, UNKNOWN, FUTURE = -1, 0, 1
_REACH = 40  # tokens
_PAST = words(
    """was were had did said told came went took made gave got left met saw won lost began fell rose held found sent
    wrote spoke broke bought sold paid ran led hit shot struck became brought caught threw flew drew fought kept
    stood spent thought felt heard knew ate slept woke since ago didn wasn weren been"""
)
_FUTURE = words(
    """will ll shall would won't gonna wanna scheduled expected expects expect due plans plan planned planning set
    slated upcoming wait begins starts opens expires resumes takes comes coming going see let should payable effective
    must tomorrow next expire ends returns"""
)
_NOT_VERBS = words(
    "wed need speed indeed united red bed hundred ahmed mohammed fred ted limited armed feed proceed exceed"
)
_GRANTS = words("gave given extended postponed delayed adjourned deadline has have")
_SENTENCE_ENDS = words(". ! ? ; ¶")
_TITLES = words("mr mrs ms dr inc corp co ltd st gen sen rep gov")


def cue(tokens: Tokens, i: int) -> int:
    """The tense that one word suggests."""
    word = tokens.words[i]
    if tokens.written(i).istitle() and tokens.word(i - 1).isalpha():
        return UNKNOWN
    if word == "won" and tokens.word(i + 1) == "'":
        return FUTURE
    if word in _FUTURE and not (word == "set" and tokens.word(i + 1) not in ("for", "to")):
        return FUTURE
    if word in _PAST or (word.endswith("ed") and word not in _NOT_VERBS and tokens.written(i).islower()):
        return UNKNOWN if "be" in (tokens.word(i - 1), tokens.word(i - 2)) else PAST
    return FUTURE if word == "to" and tokens.word(i - 1) in ("is", "are") else UNKNOWN


def _ends_sentence(tokens: Tokens, i: int) -> bool:
    before = tokens.word(i - 1)
    return tokens.words[i] in _SENTENCE_ENDS and not (tokens.words[i] == "." and (len(before) < 2 or before in _TITLES))


def prevailing_tense(tokens: Tokens) -> int:
    """Past for a text that is mostly told in it, as news is; otherwise unknown."""
    return PAST if sum(cue(tokens, i) for i in range(len(tokens.starts))) < -1 else UNKNOWN


def _sets_limit(tokens: Tokens, i: int) -> bool:
    """Whether the words up to a token grant or put off something: "delayed until", "gave them until"."""
    granted = any(tokens.word(j) in _GRANTS for j in range(i - 4, i + 1))
    return granted or tokens.word(i).endswith(("ed", "days", "weeks"))


def tense(tokens: Tokens, start: int, end: int) -> int:
    """The tense of the nearest verb before some tokens in their sentence, or else of the first one after them."""
    if tokens.word(start - 1) == "until" and _sets_limit(tokens, start - 2):
        return FUTURE
    before = range(start - 1, max(start - _REACH, -1), -1)
    after = range(end, min(end + _REACH, len(tokens.starts)))
    for places in (before, after):
        for i in places:
            if _ends_sentence(tokens, i):
                break
            if found := cue(tokens, i):
                return found
    return UNKNOWN
