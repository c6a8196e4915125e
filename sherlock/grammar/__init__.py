"""The time grammar: from text to expression trees. `resolve` and `normalise` give them their meaning."""

from sherlock.grammar.extraction import Expression, extract
from sherlock.grammar.facets import KINDS

__all__ = ["KINDS", "Expression", "extract"]
