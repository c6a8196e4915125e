"""The chance that a reading is right, from a logistic model that `sherlock train` fits on held-out mail."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from sherlock.message import Message
from sherlock.reading.judgement import Judgement
from sherlock.reading.result import Doubt
from sherlock.reading.times import Times

CHANGES = ("move", "cancel")
SURE, SHORT = 0.8, 30  # a certainty, and a number of words
EACH_STEP = 0.96  # what is left of a certainty after each further time, trait or guess
FILE = "calibration.json"


@dataclass(frozen=True, slots=True)
class Calibration:
    """A weight for each feature, and the confidence under which a reading with no conversation goes to review.

    A move or a cancellation goes there too when the model's certainty of that intent is under `change_threshold`.
    """

    weights: Mapping[str, float]
    threshold: float
    change_threshold: float = 0.9

    def confidence(self, features: Mapping[str, float]) -> float:
        """The chance that a reading with these features is right."""
        logit = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + 0.5 * math.tanh(logit / 2)

    def doubts(self, message: Message, judgement: Judgement, chance: float) -> tuple[Doubt, ...]:
        """The review that the model's own doubt calls for. In a conversation, the scheduler weighs each act instead."""
        if message.conversation or judgement.final:
            return ()
        if judgement.intent in CHANGES and judgement.intent_certainty < self.change_threshold:
            return (Doubt("intent", f"It is not certain that the sender means to {judgement.intent} a meeting."),)
        if chance < self.threshold and not _is_clear(message, judgement):
            wrong = round(100 * (1 - chance))
            return (Doubt("unsure", f"The reading is uncertain: about {wrong} in 100 like it are wrong."),)
        return ()

    def save(self, folder: Path) -> None:
        """Write the calibration beside a model's weights."""
        (folder / FILE).write_text(json.dumps(asdict(self), indent=1, sort_keys=True) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The calibration of the model in a folder."""
        return cls(**json.loads((folder / FILE).read_text()))


TRUSTING = Calibration({"bias": 5.0}, 0.0, 0.0)


def features(message: Message, judgement: Judgement, times: Times) -> dict[str, float]:
    """What tells right readings from wrong. They are few, since only a few hundred errors are there to fit them on."""
    judged = judgement.expressions
    relevant = [j.certainty for j in judgement.times if j.role not in ("irrelevant", "duration")]
    return {
        "bias": 1.0,
        "role_doubt": _doubt(min(relevant, default=1.0)),
        "relevance_doubt": _doubt(min((j.certainty for j in judged if j.role == "irrelevant"), default=1.0)),
        "intent_doubt": _doubt(judgement.intent_certainty),
        "guesses": len(times.guesses),
        "mentions": math.log1p(len(relevant)),
        "length": math.log1p(len(message.text.split()) / 50),
        "ranges": not all(window.exact for window in times.available),
        "no_windows": not (times.available or times.unavailable),
        "both_kinds": bool(times.available and times.unavailable),
        "duration": any(j.role == "duration" for j in judged),
        "reply": bool(message.earlier or message.conversation),
    }


def certainty(message: Message, judgement: Judgement, times: Times) -> float:
    """The probability of the least certain act or role, for or against, less a little for all that had to be combined.

    It is 0 where words could not be placed. A doubt about an act counts a third, since the policy weighs acts too.
    """
    placed = [j for j in judgement.expressions if j.role in ("available", "unavailable")]
    lost = not times.available and any(j.role == "available" for j in placed)
    if lost or judgement.marked("time") or any(doubt.kind != "which" for doubt in times.doubts):
        return 0.0
    acts = (1 - min(chance, 1 - chance) / 3 for chance in judgement.acts.values()) if message.conversation else ()
    intent = 1.0 if message.conversation else judgement.intent_certainty
    steps = len(placed[1:]) + sum(len(j.traits) for j in placed) + len(times.guesses)
    return min([intent, *acts, *(item.certainty for item in judgement.times)]) * EACH_STEP**steps


def _is_clear(message: Message, judgement: Judgement) -> bool:
    """Whether a message is short and the model sure of its times, so that asking about it would only annoy."""
    certainties = [item.certainty for item in judgement.times]
    return min(certainties, default=judgement.intent_certainty) >= SURE and len(message.text.split()) <= SHORT


def _doubt(certainty: float) -> float:
    """From 0 for certainty to 2 for none, on a log scale, since most judgements lie close to certainty."""
    return math.log10(1 - certainty + 1e-6) / 3 + 2
