"""TIMEX3 tagging of any English text, on the grammar and normaliser that read mail."""

from sherlock.timex.tagger import Tag, normalise_spans, tag

__all__ = ["Tag", "normalise_spans", "tag"]
