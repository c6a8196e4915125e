"""Checks the times that composition made of a mail against those that a language model states for the same words."""

from dataclasses import replace
from datetime import timedelta

from sherlock.reading.result import Doubt
from sherlock.reading.times import Times
from sherlock.windows import intersect, subtract, union


def agreed(composed: Times, stated: Times) -> Times:
    """What both allow. Where that is nothing, the model's times are put to the writer as a question."""
    if composed.available and not stated.available:  # An exception to a refusal, which the model can't state.
        return composed
    ours, theirs = composed.available, stated.available
    both = intersect(ours, theirs) if ours else subtract(theirs, composed.unavailable)
    if theirs and not both:
        words = ", ".join(dict.fromkeys(e.text for e in stated.evidence if e.role == "available"))
        return replace(stated, doubts=(Doubt("words", f"“{words}” can be read in two ways."), *composed.doubts))
    if ours and ours[-1].open:  # The model gives "afternoons" only for the days in question.
        later = (window for window in ours if window.start - theirs[-1].end > timedelta(hours=12))
        both = union(both, subtract(later, stated.unavailable))
    unavailable = union(composed.unavailable, stated.unavailable)
    return replace(composed, available=both, unavailable=unavailable, tentative=intersect(composed.tentative, both))
