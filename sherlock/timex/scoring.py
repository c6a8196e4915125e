"""TempEval-3's figures for time expressions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

Annotation = Mapping[str, Any]


def pairs(gold: Sequence[Annotation], found: Sequence[Annotation]) -> Iterator[tuple[Annotation, Annotation]]:
    """Gold and found tags that overlap, paired one to one. A tag with the same extent is preferred."""
    free = list(found)
    for wanted in gold:
        overlapping = [tag for tag in free if tag["start"] < wanted["end"] and wanted["start"] < tag["end"]]
        if overlapping:
            chosen = next((tag for tag in overlapping if _same_extent(tag, wanted)), overlapping[0])
            free.remove(chosen)
            yield wanted, chosen


def _same_extent(left: Annotation, right: Annotation) -> bool:
    return (left["start"], left["end"]) == (right["start"], right["end"])


def score(documents: Iterable[tuple[Sequence[Annotation], Sequence[Annotation]]]) -> dict[str, float]:
    """Strict, relaxed, type and value F1 over (gold, found) tags, with relaxed precision and recall."""
    n: Counter[str] = Counter()
    for gold, found in documents:
        n.update(gold=len(gold), found=len(found))
        for wanted, given in pairs(gold, found):
            n.update(relaxed=1, strict=_same_extent(wanted, given))
            n.update(type=wanted["type"] == given["type"], value=wanted["value"] == given["value"])
    figures = {name: 2 * n[name] / max(n["gold"] + n["found"], 1) for name in ("strict", "relaxed", "type", "value")}
    figures |= {"precision": n["relaxed"] / max(n["found"], 1), "recall": n["relaxed"] / max(n["gold"], 1)}
    return {name: round(figure, 3) for name, figure in figures.items()}
