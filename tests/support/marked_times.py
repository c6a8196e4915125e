"""Texts written on Wednesday 8 May 2024, one a line, with each TIMEX3 tag marked as [words=value]."""

import re
from datetime import datetime
from pathlib import Path

from sherlock.timex import tag

CREATED = datetime(2024, 5, 8)
MARK = re.compile(r"\[([^=\]]*)=([^\]]*)]")


def unmarked(line):
    """A line's text and its tags. The type follows from the value."""
    tags = []
    while mark := MARK.search(line):
        words, value = mark.groups()
        kind = "DURATION" if re.match("P[^RA]", value) else "TIME" if re.search(r"[\dX]T", value) else "DATE"
        tags.append({"start": mark.start(), "end": mark.start() + len(words), "type": kind, "value": value})
        line = line[: mark.start()] + words + line[mark.end() :]
    return line, tags


def tagged(name):
    """The (labelled, found) tags of each line in one of the files of tests/timex/data."""
    lines = (Path(__file__).parents[1] / "timex" / "data" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [(gold, [found.to_json() for found in tag(text, CREATED)]) for text, gold in map(unmarked, lines)]
