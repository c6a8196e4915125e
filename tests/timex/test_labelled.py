"""The tagger on the model-labelled lines in data/. The floors lie just under its present figures."""

import pytest

from sherlock.timex.scoring import score
from tests.support.marked_times import tagged


@pytest.mark.parametrize(
    ("name", "strict", "relaxed", "value"),
    [
        ("informal", 0.95, 0.98, 0.93),
        ("informal-later", 0.9, 0.96, 0.86),
        ("news", 0.92, 0.96, 0.9),
        ("news-later", 0.96, 0.99, 0.94),
    ],
)
def test_figures_hold(name, strict, relaxed, value):
    figures = score(tagged(name))
    assert figures["strict"] >= strict
    assert figures["relaxed"] >= relaxed
    assert figures["value"] >= value
