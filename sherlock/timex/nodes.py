"""Meanings that only the tagger needs, beside those of the grammar's trees."""

from dataclasses import dataclass

from sherlock.grammar import tree as t

NOW, PAST, FUTURE = t.Point("now"), t.Point("past"), t.Point("future")


@dataclass(frozen=True)
class Reported(t.Node):
    """The quarter that a company's report covers, or the same one `years_back`."""

    years_back: int = 0


@dataclass(frozen=True)
class Modified(t.Node):
    """A time with a TIMEX3 modifier that its tree does not carry."""

    mod: str
    time: t.Node


@dataclass(frozen=True)
class Beside(t.Node):
    """The first such month or season after (`sign` 1) or before (-1) the last time named."""

    sign: int
    time: t.Node


@dataclass(frozen=True)
class Amount(t.Node):
    """A number whose unit comes in the next tag: the 15 of "15 to 20 minutes"."""

    amount: float


@dataclass(frozen=True)
class YearEnding(t.Node):
    """The last two digits of a year whose century is in the tag before: the 11 of "2010-11"."""

    digits: int


@dataclass(frozen=True)
class Awhile(t.Node):
    """A length of time with neither amount nor unit."""


def vague(unit: str) -> t.Duration:
    """Some number of a unit."""
    return t.Duration(3, unit, vague=True)
