"""Cases from outside the training mail, read by the shipped model."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from sherlock.message import Message
from sherlock.reading.reader import Reader
from sherlock.training.evaluation.times import passes_probes

REPORTED = [
    json.loads(line) for line in (Path(__file__).parents[1] / "data/reported.jsonl").read_text("utf-8").splitlines()
]

# The hard cases in Table 5 of the SHERLOCK paper (Patra et al., 2020), with its "Correct" column.
HARD = [
    ("Mycroft cannot do Monday but Tuesday should work fine.", ["monday"]),
    ("If Watson is not busy, Wednesday also works.", []),
    ("I'm slammed on Thursday. - Lestrade", ["thursday"]),
    ("I am out of town on Wednesday Irene but Thursday might work.", ["wednesday"]),
    ("I am completely booked with appointments on Thursday Sherlock. - Watson", ["thursday"]),
    ("Mr. Holmes, my trip's on Tuesday. I really can't meet then.", ["tuesday"]),
    ("Let's just meet next week any day except Thursday at 10:00 am. - Holmes", ["thursday at 10:00 am"]),
    ("Next week would not be possible, except on Friday.", ["next week"]),
]


@pytest.fixture(scope="module")
def reader():
    return Reader()


@pytest.mark.parametrize("case", REPORTED, ids=lambda case: case["id"])
def test_failures_reported_against_other_parsers(reader, case):
    assert passes_probes(case, reader.read(Message.from_json(case)).to_json())


@pytest.mark.parametrize(("text", "negated"), HARD)
def test_hard_negations(reader, text, negated):
    reading = reader.read(Message(text, datetime(2027, 3, 1, 9), "Europe/London"))
    assert [entity.text.lower() for entity in reading.entities if entity.role == "unavailable"] == negated
    assert bool(reading.unavailable) == bool(negated)
