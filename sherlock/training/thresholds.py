"""Fits what stands around the network: the relevance threshold, and how sure an early answer must be."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import f1_score

from sherlock.reading.model.features import Chances, Floats, Tokens, sureness
from sherlock.reading.model.passage import OPENER
from sherlock.reading.model.shape import Thresholds
from sherlock.training.examples import Example

F1_SLACK = 0.004
DISAGREEMENT = 0.05  # the share of an exit's answers that may differ from the whole network's, mostly in the intent
TURN_DISAGREEMENT = 0.002
LEAST_SURE = 0.8


def thresholds(
    examples: Sequence[Example], texts: Sequence[Tokens], answers: Sequence[Sequence[Chances]]
) -> Thresholds:
    """From every stage's answers on passages that the network never saw."""
    wanted = np.concatenate([example.roles[:, 0] for example in examples])
    scores = np.concatenate([1 - stages[-1].roles[:, 0] for stages in answers])
    known, passages = ~np.isnan(wanted), list(zip(texts, answers, strict=True))
    return Thresholds(
        relevance_threshold(wanted[known], scores[known]),
        _exits([passage for passage in passages if not passage[0].passage.turn], DISAGREEMENT),
        _exits([passage for passage in passages if passage[0].passage.turn], TURN_DISAGREEMENT),
    )


def _exits(left: Sequence[tuple[Tokens, Sequence[Chances]]], disagreement: float) -> tuple[float, ...]:
    """How sure each early answer must be, judged by the passages that no earlier exit has taken."""
    exits = []
    for number in range(len(left[0][1]) - 1 if left else 0):
        outcomes = [(sureness(t, stages[number]), _agree(t, stages[number], stages[-1])) for t, stages in left]
        exits.append(max(lowest_score(outcomes, 1 - disagreement), LEAST_SURE))
        left = [passage for passage, (sure, _) in zip(left, outcomes, strict=True) if sure < exits[-1]]
    return tuple(round(sure, 3) for sure in exits)


def relevance_threshold(irrelevance: Floats, scores: Floats) -> float:
    """The threshold that maximises F1: the middle of the curve's flat top."""
    grid = np.linspace(0.05, 0.95, 91)
    f1 = np.array([f1_score(irrelevance < 0.5, scores > threshold) for threshold in grid])
    best = grid[f1 >= f1.max() - F1_SLACK]
    return round(float(best.min() + best.max()) / 2, 3)


def lowest_score(outcomes: Sequence[tuple[float, bool]], target: float) -> float:
    """The lowest score at and above which that share of the outcomes is right, or 1 where there is none."""
    lowest, right = 1.0, 0
    for count, (score, ok) in enumerate(sorted(outcomes, key=lambda outcome: (-outcome[0], outcome[1])), 1):
        right += ok
        if ok and right >= target * count:
            lowest = score
    return lowest


def _agree(tokens: Tokens, early: Chances, last: Chances) -> bool:
    same = np.array_equal(early.roles.argmax(1), last.roles.argmax(1))
    if tokens.passage.state == OPENER:
        return same and early.intent.argmax() == last.intent.argmax()
    return same and np.array_equal(early.acts > 0.5, last.acts > 0.5)
