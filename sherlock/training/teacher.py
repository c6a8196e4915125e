"""Distillation: a larger model's view of labelled, unlabelled and cut-up mail becomes the student's target."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.progress import Progress
from tokenizers import Tokenizer

from sherlock.relevance.features import tokenise
from sherlock.relevance.scorer import role_chances, runner, softmax
from sherlock.training.examples import Example


class Teacher:
    """A model that `sherlock train` wrote to `folder`."""

    def __init__(self, folder: Path, bar: Progress) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._run, self._bar = runner(folder, None), bar

    def taught(self, examples: Sequence[Example], share: float) -> list[Example]:
        """The examples with that share of their targets taken from the teacher."""
        found = []
        for example in self._bar.track(examples, description="Asking the teacher"):
            (answer,) = self._run(tokenise(self._tokenizer, [example.passage]))
            roles = share * role_chances(answer) + (1 - share) * example.roles
            intent = share * softmax(answer.intent) + (1 - share) * example.intent
            found.append(replace(example, roles=roles, intent=intent))
        return found
