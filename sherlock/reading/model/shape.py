"""The size of a network, and the files of a model's folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from sherlock.errors import SherlockError

SHIPPED = Path(__file__).with_name("weights")
FORMAT = 2


@dataclass(frozen=True, slots=True)
class Shape:
    """A BERT encoder in stages. `exits` counts the layers up to the end of each, where it can give an answer."""

    words: int
    positions: int
    width: int
    heads: int
    neurons: int
    epsilon: float
    exits: tuple[int, ...]

    def save(self, folder: Path) -> None:
        (folder / "network.json").write_text(json.dumps({"format": FORMAT} | asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / "network.json").is_file():
            raise SherlockError(f"{folder} holds no trained model. `sherlock train` makes one.")
        shape = json.loads((folder / "network.json").read_text())
        if shape.pop("format", None) != FORMAT:
            raise SherlockError(f"The model in {folder} gives no acts. Train it again, or unset SHERLOCK_MODEL.")
        return cls(**shape | {"exits": tuple(shape["exits"])})


@dataclass(frozen=True, slots=True)
class Thresholds:
    """A candidate counts above the `relevance` threshold. An early answer stands if it is as sure as its exit's.

    One misread turn spoils a whole conversation, so turns have exits of their own.
    """

    relevance: float = 0.5
    exits: tuple[float, ...] = ()
    turn_exits: tuple[float, ...] = ()

    def save(self, folder: Path) -> None:
        (folder / "threshold.json").write_text(json.dumps(asdict(self)) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "threshold.json").read_text()))


def stage_file(folder: Path, number: int) -> Path:
    """Where a stage's int8 weights are."""
    return folder / f"stage-{number + 1}.onnx"
