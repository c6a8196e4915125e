"""Half-open stretches of time and their set algebra."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Window:
    """`start` up to, but not including, `end`. Both carry a fixed UTC offset, so they compare as instants.

    An `exact` window offers only its start. An `open` one was cut at the horizon. A lower `rank` is preferred.
    """

    start: datetime
    end: datetime
    exact: bool = False
    open: bool = False
    rank: int = 0
