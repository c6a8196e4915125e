"""`sherlock train`."""

from importlib.util import find_spec
from pathlib import Path

import click
from rich.progress import Progress

from sherlock.errors import SherlockError

_FOLDER = click.Path(file_okay=False, path_type=Path)
_COUNT = click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=_FOLDER, default="model", help="The folder to write the model to.")
@click.option("--encoder", default="sentence-transformers/all-MiniLM-L6-v2", help="A pretrained model or its folder.")
@click.option("--teacher", type=_FOLDER, help="A trained model to start from and distil, in place of --encoder.")
@click.option("--layers", type=_COUNT, default=4, help="How many of its layers to keep.")
@click.option("--neurons", type=_COUNT, default=768, help="With --teacher, the feed-forward width to keep.")
@click.option("--epochs", type=_COUNT, default=7)
@click.option("--rate", type=float, default=1.5e-4, help="The encoder's peak learning rate.")
@click.option("--gamma", type=click.FloatRange(0, 1), default=0.9, help="The weight of scoring against CRF tagging.")
@click.option("--position/--no-position", default=True, help="Without position, the scorer is as the paper has it.")
@click.option("--seed", type=int, default=0)
def command(
    data: tuple[Path, ...],
    out: Path,
    encoder: str,
    teacher: Path | None,
    layers: int,
    neurons: int,
    epochs: int,
    rate: float,
    gamma: float,
    position: bool,
    seed: int,
) -> None:
    """Train the relevance scorer on labelled mail, on a GPU where there is one.

    DATA is files, or folders whose *-train.jsonl, *-unlabelled.jsonl and *.txt files are read.
    """
    if not (find_spec("torch") and find_spec("transformers")):
        raise SherlockError("Training needs the torch extra: pip install '.[torch]'.")
    from sherlock.training.corpus import records
    from sherlock.training.fit import Schedule
    from sherlock.training.run import Recipe, train

    recipe = Recipe(encoder, layers, neurons, position, teacher, Schedule(epochs, rate, gamma, seed))
    with Progress() as bar:
        train(records(data), recipe, out, bar)
    click.echo(f"The model is in {out}. Set SHERLOCK_MODEL to that folder to read mail with it.")
