"""Other ways to read a mail's times, where the model was unsure. The scheduler offers what suits them all."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sherlock.grammar import tree as t
from sherlock.grammar.facets import facet
from sherlock.reading.acts import LIKELY
from sherlock.reading.judgement import Judged, Judgement, Variant
from sherlock.reading.result import Rival
from sherlock.reading.times import Times

MOST = 6
AMBIGUOUS = 0.3
LISTED = len(", and on ")  # characters between the members of a list, which are misread together


def rivals(judgement: Judgement, times: Times, compose: Callable[[Judgement], Times]) -> tuple[Rival, ...]:
    """The likeliest readings that differ from the judgement in one decision, and come to other `times`."""
    found = []
    for chance, other in sorted(_others(judgement), key=lambda pair: -pair[0])[:MOST]:
        theirs = compose(other)
        if not theirs.doubts and (theirs.available, theirs.unavailable) != (times.available, times.unavailable):
            found.append(Rival(chance, theirs.available, theirs.unavailable))
    return tuple(found)


def _others(judgement: Judgement) -> Iterator[tuple[float, Judgement]]:
    for run in _runs(judgement.expressions):
        changed = {id(judged): replace(judged, role=variant.role, traits=variant.traits) for judged, variant in run}
        expressions = tuple(changed.get(id(judged), judged) for judged in judgement.expressions)
        yield min(variant.probability for _, variant in run), replace(judgement, expressions=expressions)
    if (reworded := tuple(map(_reworded, judgement.expressions))) != judgement.expressions:
        yield AMBIGUOUS, replace(judgement, expressions=reworded)
    if judgement.does("reject") and not judgement.does("times", "accept"):  # A day that is turned down may be all out.
        yield LIKELY, replace(judgement, acts={**judgement.acts, "times": 1.0})


def _reworded(judged: Judged) -> Judged:
    """The other sense of words that people use in two: "away until Friday" may take in Friday."""
    match tree := judged.expression.tree:
        case t.Bound("until", day) if judged.role == "unavailable" and facet(day) == "day":
            tree = replace(tree, relation="through")
        case t.Stretch(t.Duration(1, "week"), 1) if judged.role == "available":
            tree = t.Period("week", 1)  # "In the next week"
        case _:
            return judged
    return replace(judged, expression=replace(judged.expression, tree=tree))


def _runs(expressions: Sequence[Judged]) -> Iterator[list[tuple[Judged, Variant]]]:
    """Each variant by itself, and each with its like in the rest of a list."""
    for index, judged in enumerate(expressions):
        for variant in judged.variants:
            yield (run := [(judged, variant)])
            for last, other in pairwise(expressions[index : index + MOST]):
                like = next((v for v in other.variants if v.role == variant.role != other.role == last.role), None)
                if not like or other.expression.start - last.expression.end > LISTED:
                    break
                run = [*run, (other, like)]
            if len(run) > 1:
                yield run
