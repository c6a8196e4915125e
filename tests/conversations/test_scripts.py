"""The scripts of data/conversations, played through the service with the shipped model."""

import pytest

from tests.support import converse
from tests.support.scripts import FOLDER, play

REPORTED = FOLDER / "reported.txt"


@pytest.fixture(scope="module")
def reported():
    return {one.script.id: one for one in play([REPORTED], explain=True)}


@pytest.mark.parametrize("name", [script.id for script in converse.read_scripts(REPORTED)])
def test_a_fault_met_in_use_stays_mended(reported, name):
    assert reported[name].outcome == "right", "\n".join(reported[name].log)


def test_most_conversations_that_nothing_was_tuned_on_end_right_and_few_in_harm():
    """Only the totals are shown, so that these scripts stay an estimate."""
    shares = converse.shares(play([FOLDER / "check.txt"]))
    assert shares["right"] >= 0.85
    assert shares["harm"] <= 0.06
    assert shares["silent"] <= 0.02


def test_with_labels_in_place_of_the_model_nearly_all_end_right():
    shares = converse.shares(play([FOLDER / "practice-1.txt", FOLDER / "practice-2.txt"], FOLDER / "practice.labels"))
    assert shares["right"] >= 0.97
    assert shares["harm"] <= 0.01


@pytest.mark.parametrize("labels", [FOLDER / "desk.labels", None], ids=["labels", "model"])
def test_a_user_who_writes_to_the_assistant_alone_is_served(labels):
    assert [one.log for one in play([FOLDER / "desk.txt"], labels) if one.outcome != "right"] == []
