"""`python -m benchmarks.papers DATA`."""

import shelve
from pathlib import Path

import click
from platformdirs import user_cache_path

from benchmarks.papers import kul, negation, relevance
from benchmarks.papers.bench import Bench

TABLES = {
    "end-to-end": negation.end_to_end,
    "starsem": negation.starsem,
    "kul": kul.three_runs,
    "1": relevance.table_1,
    "2": relevance.table_2,
    "3-4": negation.tables_3_and_4,
    "f": relevance.appendix_f,
}


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=user_cache_path("sherlock") / "papers",
    show_default=True,
    help="Keeps what is slow to compute. Empty it after a change to the data, a parser or the training.",
)
def main(data: Path, tables: tuple[str, ...], cache: Path) -> None:
    """Print the papers' tables as Markdown: all of them, or those named.

    DATA holds the folders scheduling, starsem2012, tempeval2 and tempeval3.
    """
    cache.mkdir(parents=True, exist_ok=True)
    with shelve.open(cache / "store") as store:
        bench = Bench(data, store)
        for name in tables or TABLES:
            TABLES[name](bench)


if __name__ == "__main__":
    main()
