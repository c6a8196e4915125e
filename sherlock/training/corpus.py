"""Reads labelled mail: JSONL records with offsets, and the one-line forms with marks in the text."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sherlock.errors import InputError
from sherlock.mail.text import isolate
from sherlock.message import Message
from sherlock.reading.labelled import ROLES, Span, SpanLabel, intent_of, unmarked
from sherlock.reading.model.features import ACTS, INTENTS

Record = dict[str, Any]

_STATE = re.compile(r"mail|reply|(?:organizer|guest) (?:new|offered|asked|booked)(?: alone)?")
_FOLDER_FILES = ("*-train.jsonl", "*-unlabelled.jsonl", "*.txt")
_LABELS: dict[str, SpanLabel] = {role: label for label, (role, shade) in ROLES.items() if shade == "plain"}


def records(paths: Sequence[Path]) -> list[Record]:
    """Every message in the given files. Of a folder, only the training files are read: never `*-dev.jsonl`."""
    files = [
        file
        for path in paths
        for file in (sorted(f for pattern in _FOLDER_FILES for f in path.glob(pattern)) if path.is_dir() else [path])
    ]
    return [record for file in files for record in _with_traits(list(_read(file)))]


def message_of(record: Record) -> Message:
    """The record's newly written text. The network doesn't see the date, so a record needs none."""
    return isolate(Message.from_json(record, sent="2027-01-01", timezone="UTC"))


def spans_of(record: Record) -> list[Span]:
    """A record's `marks`, each with a `label`, or else its `entities`, each with a `role`."""
    if "marks" in record:
        return [Span(m["start"], m["end"], m["label"], tuple(m.get("traits", ()))) for m in record["marks"]]
    relevant = (entity for entity in record.get("entities", ()) if entity["role"] in _LABELS)
    return [Span(entity["start"], entity["end"], _LABELS[entity["role"]]) for entity in relevant]


def _with_traits(found: list[Record]) -> list[Record]:
    """A file's records, noted as `signed` if any has a sign, so that its absence means something."""
    signed = any(mark.get("traits") for record in found for mark in record.get("marks", ()))
    return [record | {"signed": True} for record in found] if signed else found


def _read(file: Path) -> Iterator[Record]:
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            yield _inline(line.decode("utf-8-sig"), f"{file.stem}-{number}") if file.suffix == ".txt" else _record(line)
        except ValueError as error:
            raise InputError(f"{file}, line {number}: {error}") from error


def _record(line: bytes) -> Record:
    record = json.loads(line)
    if not isinstance(record, dict):
        raise ValueError("a message must be a JSON object")
    return record


def _inline(line: str, name: str) -> Record:
    """`intent | subject | text` or, for a turn, `state | acts | text`. Neither has a date or windows."""
    first, second, marked = (field.strip() for field in line.split("|", 2))
    text, spans = unmarked(marked.replace("\\n", "\n"))
    if re.search(r"\{\w+[<>@]*:", text):
        raise ValueError("a mark is not closed, or is of no known kind")
    record = {"id": name, "text": text, "marks": list(map(asdict, spans))}
    if first in INTENTS:
        return record | {"intent": first, "subject": second}
    if not _STATE.fullmatch(first):
        raise ValueError(f"{first!r} is neither a state nor one of the intents {', '.join(INTENTS)}")
    acts = [kind for kind in ACTS if kind in second.split()]
    if unknown := set(second.split()) - {*acts, "chat"}:
        raise ValueError(f"{unknown.pop()!r} is not an act")
    return record | {"state": first, "acts": acts, "intent": intent_of(acts)}
