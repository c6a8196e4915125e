"""Score the TIMEX3 tagger on TempEval-3. Usage: python benchmarks/tempeval.py FOLDER [NAME...]

FOLDER holds NAME.jsonl files with one document a line: {id, dct, text, timexes}. Without names, all are scored.
"""

import json
import sys
from datetime import datetime
from pathlib import Path

from sherlock.cli.inputs import records
from sherlock.timex import tag
from sherlock.timex.scoring import score


def figures(path: Path) -> dict[str, float]:
    """The tagger's figures on one file."""
    return score(
        (
            document["timexes"],
            [found.to_json() for found in tag(document["text"], datetime.fromisoformat(document["dct"]))],
        )
        for document in records(str(path))
    )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    for path in [folder / f"{name}.jsonl" for name in sys.argv[2:]] or sorted(folder.glob("*.jsonl")):
        print(path.stem, json.dumps(figures(path)))
