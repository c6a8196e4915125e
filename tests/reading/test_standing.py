import pytest

from sherlock.reading.judgement import Judgement
from sherlock.reading.standing import completed, for_this_meeting
from tests.support.marked import judged, state


@pytest.mark.parametrize(
    ("acts", "buffer"),
    [
        ({"rule": 0.9, "buffer": 0.4, "length": 0.2}, 0.9),
        ({"rule": 0.9, "buffer": 0.4, "length": 0.8}, 0.4),
        ({"rule": 0.9, "buffer": 0.05}, 0.05),
        ({"rule": 0.3, "buffer": 0.4}, 0.4),
    ],
)
def test_only_a_sure_rule_with_no_sure_subject_takes_its_likeliest(acts, buffer):
    assert completed(Judgement((), "none", acts=acts)).acts["buffer"] == buffer


@pytest.mark.parametrize(
    ("where", "times", "blocks"), [("offered", 0.4, False), ("offered", 0.1, True), ("new", 0.4, True)]
)
def test_what_may_only_limit_the_threads_meeting_blocks_nothing(where, times, blocks):
    message, _ = judged("Nothing on Monday.", "block", conversation=state(f"organizer {where} alone"))
    judgement = for_this_meeting(Judgement((), "away", acts={"block": 0.8, "times": times}), message)
    assert (judgement.does("block"), judgement.does("times")) == (blocks, not blocks)
