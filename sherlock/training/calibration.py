"""Fits the confidence of readings to their errors on messages that the network never saw."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from sherlock.compose.assemble import uncalibrated
from sherlock.compose.confidence import PLAIN, Calibration
from sherlock.errors import InputError
from sherlock.evaluation.times import understood
from sherlock.judgement import Judgement
from sherlock.mail.text import isolate
from sherlock.message import Message
from sherlock.training.corpus import Record

TARGET = 0.965  # The share of unreviewed readings that should be right.
PENALTY = 0.5
NEWTON_STEPS = 25


def calibrate(
    records: Sequence[Record], judge: Callable[[Sequence[Message]], list[Judgement]], folder: Path
) -> Calibration:
    """Fit on those of the held-out `records` that have windows, and save the result in the model's folder."""
    labelled = [record for record in records if record.get("available") is not None]
    messages = [isolate(Message.from_json(record)) for record in labelled]
    rows, right, acted_on = [], [], []
    for record, message, judgement in zip(labelled, messages, judge(messages), strict=True):
        reading, features = uncalibrated(message, judgement, lambda earlier: judge([isolate(earlier)])[0])
        if not reading.needs_review:
            rows.append(features)
            right.append(understood(record, reading.to_json()))
            acted_on.append(bool(reading.available or record["available"] or record["unavailable"]))
    if not rows:
        raise InputError("Confidence can't be calibrated: no held-out message has labelled windows.")
    weights = fit(rows, right)
    chances = map(Calibration(weights, 0).confidence, rows)
    outcomes = [(chance, ok) for chance, ok, acted in zip(chances, right, acted_on, strict=True) if acted]
    calibration = Calibration(weights, threshold(outcomes))
    calibration.save(folder)
    return calibration


def fit(rows: Sequence[dict[str, float]], right: Sequence[bool]) -> dict[str, float]:
    """Logistic regression with a ridge penalty, by Newton's method."""
    names = sorted({name for row in rows for name in row})
    x, y = np.array([[row.get(name, 0.0) for name in names] for row in rows]), np.array(right, float)
    ridge = np.diag([0.01 if name == "bias" else PENALTY for name in names])
    weights = np.zeros(len(names))
    for _ in range(NEWTON_STEPS):
        chance = 0.5 + 0.5 * np.tanh(x @ weights / 2)
        weights += np.linalg.solve((x.T * chance * (1 - chance)) @ x + ridge, x.T @ (y - chance) - ridge @ weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def threshold(outcomes: Sequence[tuple[float, bool]]) -> float:
    """The lowest confidence at and above which the readings are expected to be right often enough.

    The expectation is the mean of the predicted and the observed share, which is steadier than the count alone.
    """
    lowest, expected = 1.0, 0.0
    for count, (chance, ok) in enumerate(sorted(outcomes, reverse=True), 1):
        expected += (chance + ok) / 2
        if expected >= TARGET * count:
            lowest = chance
    return round(min(lowest, PLAIN), 3)
