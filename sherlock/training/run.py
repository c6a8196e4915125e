"""The steps of `sherlock train`, from labelled records to a model folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from rich.progress import Progress
from tokenizers import Tokenizer

from sherlock.errors import InputError
from sherlock.reading.model.cpu import OnnxRunner
from sherlock.reading.model.features import tokenise
from sherlock.reading.model.network import Network
from sherlock.reading.model.shape import Thresholds
from sherlock.training.calibration import calibrate
from sherlock.training.corpus import Record
from sherlock.training.encoder import pretrained
from sherlock.training.examples import Example, examples
from sherlock.training.export import export
from sherlock.training.fit import CHECKPOINT, Schedule, fit
from sherlock.training.split import held_out
from sherlock.training.teacher import lessons
from sherlock.training.thresholds import thresholds


@dataclass(frozen=True, slots=True)
class Recipe:
    """What to train: `layers` of a pretrained `encoder` with early `exits`, or else the model in `start`."""

    encoder: str
    layers: int | None
    exits: tuple[int, ...]
    start: Path | None
    teacher: Path | None
    schedule: Schedule


def train(records: Sequence[Record], recipe: Recipe, folder: Path, bar: Progress) -> None:
    """Writes everything that `Reader` loads to `folder`."""
    torch.manual_seed(recipe.schedule.seed)
    folder.mkdir(parents=True, exist_ok=True)
    labelled = [record for record in records if "intent" in record]
    seen = [example for record in labelled if not held_out(record) for example in examples(record)]
    unseen = [example for record in labelled if held_out(record) for example in examples(record)]
    if not seen or not any((example.roles[:, 0] < 0.5).any() for example in unseen):
        raise InputError("There is too little labelled mail: one thread in eight is needed to choose the threshold.")
    if recipe.start:
        network, tokenizer = Network.load(recipe.start), Tokenizer.from_file(str(recipe.start / "tokenizer.json"))
    else:
        network, tokenizer = pretrained(recipe.encoder, recipe.layers, recipe.exits, (e.passage.text for e in seen))
    if recipe.teacher:
        unlabelled = [example for record in records if "intent" not in record for example in examples(record)]
        seen = lessons(recipe.teacher, seen + unlabelled, bar)
    fit(network, tokenizer, seen, recipe.schedule, folder, bar)
    package(network, tokenizer, unseen, folder)
    calibrate([record for record in labelled if held_out(record)], folder)
    (folder / CHECKPOINT).unlink()


def package(network: Network, tokenizer: Tokenizer, unseen: list[Example], folder: Path) -> None:
    """Saves both forms of the network, and fits its thresholds."""
    network.save(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    export(folder)
    runner, texts = OnnxRunner(folder, Thresholds()), tokenise(tokenizer, [example.passage for example in unseen])
    thresholds(unseen, texts, [list(runner.answers(tokens)) for tokens in texts]).save(folder)
