"""The chance that a reading is right, from a logistic model that `sherlock train` fits on held-out mail."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from sherlock.compose.draft import Draft
from sherlock.windows import Windows

PLAIN = 0.99  # A bare pick, yes or no is read by rule, so the model's doubts say nothing about it.
FILE = "calibration.json"
SHIPPED = Path(__file__).parents[1] / "relevance" / "weights"


@dataclass(frozen=True, slots=True)
class Calibration:
    """A weight for each feature, and the confidence under which a reading goes to review."""

    weights: Mapping[str, float]
    threshold: float

    def confidence(self, features: Mapping[str, float]) -> float:
        """The chance that a reading with these features is right."""
        if "plain" in features:
            return PLAIN
        logit = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 0.5 + 0.5 * math.tanh(logit / 2)

    def save(self, folder: Path) -> None:
        """Write the calibration beside a model's weights."""
        (folder / FILE).write_text(json.dumps(asdict(self), indent=1, sort_keys=True) + "\n")
        load.cache_clear()


@cache
def load(folder: Path = SHIPPED) -> Calibration:
    """The calibration of the model in a folder."""
    return Calibration(**json.loads((folder / FILE).read_text()))


def features(draft: Draft, available: Windows, unavailable: Windows) -> dict[str, float]:
    """What tells right readings from wrong: the model's doubts, the message's size, and composition's guesses."""
    if draft.plain:
        return {"plain": 1.0}
    judgement = draft.judgement
    relevant = [j.certainty for j in judgement.expressions if j.role not in ("irrelevant", "duration")]
    ignored = [j.certainty for j in judgement.expressions if j.role == "irrelevant"]
    found = {
        "bias": 1.0,
        "role_doubt": _doubt(min(relevant, default=1.0)),
        "relevance_doubt": _doubt(min(ignored, default=1.0)),
        "intent_doubt": _doubt(judgement.intent_certainty),
        "mentions": math.log(max(len(relevant), 1)),
        "ignored": math.log1p(len(ignored)),
        "length": math.log1p(len(draft.message.text.split()) / 50),
        "open": float(any(window.open for window in (*available, *unavailable))),
        "whole_days": float(any(mention.timeless for mention in draft.live("available"))),
        "no_windows": float(not (available or unavailable)),
        f"intent_{draft.intent}": 1.0,
    }
    if not (available or unavailable):
        found |= {f"no_windows_{name}": found[name] for name in ("relevance_doubt", "intent_doubt")}
    return found | {f"guess_{guess}": 1.0 for guess in draft.guesses}


def _doubt(certainty: float) -> float:
    """From 0 for certainty to 1 for none, rising fastest near certainty, where most judgements lie."""
    return math.log1p(100 * (1 - certainty)) / math.log(101)
