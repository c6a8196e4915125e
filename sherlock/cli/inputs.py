"""What commands take in: this machine's zone, and text or JSON Lines in UTF-8 or with a byte-order mark."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

import click
import webencodings

from sherlock.errors import InputError

_CHUNK_BYTES = 1 << 18
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_UTF8 = "The text is not UTF-8. Save the file as UTF-8."


@dataclass(frozen=True, slots=True)
class Line:
    """A line of a JSON Lines file."""

    path: str
    number: int
    text: str

    def record(self) -> dict[str, Any]:
        """The JSON object on this line."""
        if _UNDECODED.search(self.text):
            raise InputError(_NOT_UTF8)
        try:
            record = json.loads(self.text)
        except json.JSONDecodeError as error:
            raise InputError(f"Not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}.") from None
        except (RecursionError, ValueError):
            raise InputError("The JSON is nested too deeply, or holds a number that is too long.") from None
        if not isinstance(record, dict):
            raise InputError("Each line must hold one JSON object.")
        return record

    def fault(self, error: Exception) -> str:
        """The error, with the place where it lies."""
        return f"{_name(self.path)}, line {self.number}: {error}"

    def report(self, error: Exception) -> None:
        """Print the error on standard error."""
        click.echo(f"Error: {self.fault(error)}", err=True)


@contextmanager
def opened(path: str) -> Iterator[BufferedIOBase]:
    """The file, or standard input for `-`."""
    if path == "-":
        yield cast(BufferedIOBase, sys.stdin.buffer)
        return
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    with file:
        yield file


def as_text(data: bytes) -> str:
    """A text file's content, with Unix line ends."""
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeError:
        raise InputError(_NOT_UTF8) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def line_batches(path: str) -> Iterator[list[Line]]:
    """The lines that are not blank, in batches as they arrive, so that a pipe is answered without delay."""
    with opened(path) as file:
        chunks = iter(lambda: file.read1(_CHUNK_BYTES), b"")
        number = 1
        unfinished: list[str] = []
        try:
            for text in webencodings.iter_decode(chunks, "utf-8", errors="surrogateescape")[0]:
                *lines, rest = text.split("\n")
                if lines:
                    lines[0], unfinished = "".join([*unfinished, lines[0]]), []
                    yield _numbered(path, number, lines)
                    number += len(lines)
                unfinished.append(rest)
        except UnicodeError:
            raise InputError(_NOT_UTF8) from None
        yield _numbered(path, number, ["".join(unfinished)])


def records(path: str) -> Iterator[dict[str, Any]]:
    """Every object in a JSON Lines file. The first bad line ends the reading."""
    for batch in line_batches(path):
        for line in batch:
            try:
                yield line.record()
            except InputError as error:
                raise InputError(line.fault(error)) from None


def machine_zone() -> str:
    """The zone to assume where none is given."""
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError):
        raise InputError("This machine's time zone has no IANA name. Give one with --timezone.") from None


def _numbered(path: str, first: int, texts: list[str]) -> list[Line]:
    # Files that were joined end to end have a byte-order mark in the middle.
    lines = (Line(path, number, text.strip("\ufeff \t\r")) for number, text in enumerate(texts, first))
    return [line for line in lines if line.text]


def _name(path: str) -> str:
    return "standard input" if path == "-" else path
