"""The query parameters of a list: its filters, and the key of the last row on the page before."""

from flask import abort, request

from sherlock.storage.database import storable
from sherlock.storage.queue import MAX_ID

PAGE = 50


def given(*names: str) -> dict[str, str]:
    """Those of these query parameters that have a value."""
    return {name: value for name in names if (value := storable(request.args.get(name, "")).strip())}


def after_number() -> int | None:
    """The number of the last row on the page before."""
    number = request.args.get("after", type=int)
    if number is not None and not 0 <= number <= MAX_ID:
        abort(400, "There is no such page.")
    return number
