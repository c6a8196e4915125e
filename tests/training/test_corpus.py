import math
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from sherlock.errors import InputError
from sherlock.reading.model.features import ACTS, TAGS, Tokens
from sherlock.training.augment import varied
from sherlock.training.corpus import records
from sherlock.training.examples import examples
from sherlock.training.split import held_out

WRITTEN = Path(__file__).parents[2] / "data" / "written"


def read(tmp_path, line):
    (tmp_path / "mail.txt").write_text(line + "\n")
    return records([tmp_path])


def test_inline_marks_become_offsets(tmp_path):
    (record,) = read(tmp_path, r"move | Lunch | {p:Friday} is off.\nTry {a:Monday at 1}?")
    assert record["text"] == "Friday is off.\nTry Monday at 1?"
    spans = [(record["text"][mark["start"] : mark["end"]], mark["label"]) for mark in record["marks"]]
    assert spans == [("Friday", "previous"), ("Monday at 1", "available")]


@pytest.mark.parametrize(
    "line",
    ["offer | Lunch | {a:Friday}?", "propose | Lunch | {x:Friday}?", "propose | {a:Friday}", "guest new | yes | OK"],
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(InputError, match=r"mail\.txt, line 1"):
        read(tmp_path, line)


@pytest.mark.parametrize(("other", "wanted"), [("I stop at {u>:3}", 0), ("Not at {u:3}", None)])
def test_a_time_with_no_sign_is_known_to_have_none_only_in_a_file_with_signs(tmp_path, other, wanted):
    plain, _ = read(tmp_path, f"guest offered | times | {{a:Friday}}\nguest offered | times | {other}")
    (example,) = examples(plain)
    (site,) = example.passage.sites
    tags = example.targets(Tokens(example.passage, [0], [(site.start, site.end)], [(0, 0)])).tags
    target = tags[0, TAGS.index("closes")]
    assert (None if math.isnan(target) else target) == wanted


def test_a_folders_dev_files_are_never_read(tmp_path):
    for name in ("train", "dev"):
        (tmp_path / f"mail-{name}.jsonl").write_text(f'{{"id": "{name}"}}\n')
    assert records([tmp_path]) == [{"id": "train"}]


def test_the_written_mail_is_well_formed():
    mail = records([WRITTEN])
    assert len(mail) > 3000
    assert [record["id"] for record in mail if record["intent"] == "none" and record["marks"]] == []


def test_every_act_has_turns_to_learn_from():
    counts = Counter(act for record in records([WRITTEN.with_name("turns")]) for act in record["acts"])
    assert [act for act in ACTS if counts[act] < 20] == []


def test_a_thread_is_held_out_whole():
    sides = [
        {
            held_out({"id": prefix, "sent": "2027-01-01", "subject": f"{prefix}Topic {n}"})
            for prefix in ("", "RE: ", "Fw: ")
        }
        for n in range(100)
    ]
    assert all(len(side) == 1 for side in sides)
    assert 5 < sides.count({True}) < 25


def test_swaps_keep_marks_on_their_words_and_days_in_step(tmp_path):
    (record,) = read(tmp_path, "propose | Monday | Not {u:Monday at 3}, but {a:Wednesday} or {a:Monday morning}.")
    (example,) = examples(record)
    days = set()
    for seed in range(40):
        varied_example = varied(example, {}, Random(seed))
        passage = varied_example.passage
        first, second, third = (passage.text[span.start : span.end].lower() for span in varied_example.spans)
        day = first.split()[0]
        assert passage.text.lower() == f"mail {day} | not {first}, but {second} or {third}."
        assert {passage.text[site.start : site.end].lower() for site in passage.sites} <= {first, second, third}
        assert third.startswith(day) and second != day
        days.add(day)
    assert len(days) == 5
