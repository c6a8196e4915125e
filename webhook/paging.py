"""Paging by key, for the API and the admin pages."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


def page(items: Sequence[Item], limit: int, key: Callable[[Item], object]) -> dict[str, Any]:
    """One page from a query for `limit + 1` items. The extra one only shows that there is more."""
    return {"items": items[:limit], "next": str(key(items[limit - 1])) if len(items) > limit else None}
