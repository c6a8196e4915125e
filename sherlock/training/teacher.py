"""Distillation: a larger model's view of labelled and unlabelled mail becomes the student's target."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import Progress
from tokenizers import Tokenizer

from sherlock.relevance import gate
from sherlock.relevance.features import tokenise
from sherlock.relevance.scorer import role_chances, runner, softmax
from sherlock.training.examples import Example

TEACHER_SHARE = 0.5  # of a labelled example's target


class Teacher:
    """A model that `sherlock train` wrote to `folder`."""

    def __init__(self, folder: Path, bar: Progress) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._gate = np.load(folder / "gate.npy").astype(np.float32)
        self._run, self._bar = runner(folder, None), bar

    def lessons(self, labelled: Sequence[Example], unlabelled: Sequence[Example]) -> list[Example]:
        """The labelled examples, softened, and those of the unlabelled ones that would get past the gate."""
        texts = tokenise(self.tokenizer, [example.passage for example in unlabelled])
        doubtful = [e for e, tokens in zip(unlabelled, texts, strict=True) if not gate.dismisses(self._gate, tokens)]
        shares = [*((example, TEACHER_SHARE) for example in labelled), *((example, 1.0) for example in doubtful)]
        return [self._taught(example, share) for example, share in self._bar.track(shares, description="Teaching")]

    def _taught(self, example: Example, share: float) -> Example:
        (answer,) = self._run(tokenise(self.tokenizer, [example.passage]))
        roles = share * role_chances(answer) + (1 - share) * example.roles
        return replace(example, roles=roles, intent=share * softmax(answer.intent) + (1 - share) * example.intent)
