"""The scope of an explicit cue, from both parses (the paper's section 3 and appendix B)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from sherlock.syntax.sentence import Sentence

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")
_WIDE = (*_SUBJECTS, "npadvmod", "aux", "auxpass")
_PREPOSITIONS = frozenset(
    {
        "except",
        "excepting",
        "excluding",
        "without",
        "instead",
        "rather",
        "other",
        "apart",
        "aside",
        "with",
        "barring",
        "but",
        "bar",
    }
)
_ADVERBS = frozenset({"not", "n't", "nt", "never"})
_ARGUMENTS = frozenset({*_SUBJECTS, "dobj", "attr", "acomp", "oprd", "advmod"})
_TURNS = frozenset({"but", "so", "however", "although", "though", "because", "otherwise", "whereas", ";"})


@dataclass(frozen=True, slots=True)
class Scope:
    """Numbers of words. `narrow` follows the cue; `wide` is what the clause adds to it, chiefly the subject."""

    governor: int
    narrow: tuple[int, ...]
    wide: tuple[int, ...]


def scope(sentence: Sentence, cue: Sequence[int]) -> Scope:
    """The scope of the cue made of these words."""
    if _negates_a_phrase(sentence, cue):
        governor = sentence.words[cue[0]].head
        return Scope(governor, _narrow(sentence, cue[-1], governor), ())
    governor = _governor(sentence, cue[-1])
    narrow = _narrow(sentence, cue[-1], governor)
    return Scope(governor, narrow, tuple(sorted(_wide(sentence, governor, cue[0]) - {*cue, *narrow})))


def _negates_a_phrase(sentence: Sentence, cue: Sequence[int]) -> bool:
    """Whether the cue is a preposition, or a "not" with no verb ("but not Monday"). Neither reaches a subject."""
    first = sentence.words[cue[0]]
    if first.text.lower() != "not":
        return first.text.lower() in _PREPOSITIONS
    near = sentence.words[max(cue[0] - 2, 0) : cue[0] + 2]
    opens = cue[0] == 0 or sentence.words[cue[0] - 1].tag in (",", "CC", "-LRB-", ":")
    return opens or not any(word.tag.startswith(("VB", "MD")) for word in near)


def _governor(sentence: Sentence, cue: int) -> int:
    """The predicate that is negated, found from the cue's part of speech."""
    words = sentence.words
    word = words[cue]
    if word.text.lower() in _ADVERBS or word.relation in ("det", "neg", "preconj", "cc", "aux"):
        cue = word.head
    elif word.tag.startswith("VB"):
        return cue
    # An auxiliary, a noun ("no time") or an adjective ("unable") passes the negation to its verb.
    while words[cue].relation in ("aux", "auxpass") or (
        words[cue].relation in _ARGUMENTS and not words[cue].tag.startswith("VB")
    ):
        cue = words[cue].head
    return cue


def _narrow(sentence: Sentence, cue: int, governor: int) -> tuple[int, ...]:
    """What follows the cue in the constituent that holds it and its governor, less the clauses that stand apart."""
    following = min(cue + 1, len(sentence.words) - 1)
    constituent = sentence.tree.around(min(cue, governor), max(following, governor))
    pruned = set().union(*(sentence.subtree(head) for head in _other_clauses(sentence, cue, governor)))
    clause = takewhile(
        lambda number: sentence.words[number].text.lower() not in _TURNS, range(cue + 1, constituent.words.stop)
    )
    return tuple(number for number in clause if number not in pruned and sentence.words[number].text[-1].isalnum())


def _other_clauses(sentence: Sentence, cue: int, governor: int) -> list[int]:
    """The heads of the adverbial clauses after the cue, and of the clauses that only stand beside its own."""
    above = {governor}
    while (governor := sentence.words[governor].head) not in above:
        above.add(governor)
    heads = []
    for number, word in enumerate(sentence.words[cue + 1 :], cue + 1):
        if word.relation == "advcl" and number not in above:
            heads.append(number)
    return heads


def _wide(sentence: Sentence, governor: int, cue: int) -> set[int]:
    """The governor's subject and auxiliaries. Without a subject of its own, it has that of its first conjunct."""
    heads = sentence.dependents(governor, *_WIDE)
    heads += [head for head in sentence.dependents(governor, "prep") if head < cue]
    found = set().union(*map(sentence.subtree, heads))
    if governor < cue:
        found.add(governor)
    while not sentence.dependents(governor, *_SUBJECTS) and sentence.words[governor].relation == "conj":
        governor = sentence.words[governor].head
        found.update(*map(sentence.subtree, sentence.dependents(governor, *_SUBJECTS)))
    return found
