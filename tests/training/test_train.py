import json
import re
from itertools import product

import pytest
from click.testing import CliRunner

import sherlock
from sherlock.cli import main
from tests.support.marked import SENT, state

DAYS = {"Monday": 8, "Wednesday": 3, "Thursday": 4, "Friday": 5}
SENTENCES = {"Let us meet on {}.": "available", "I cannot do {}.": "unavailable", "The bill is due {}.": "irrelevant"}


def labelled(number, day, sentence):
    role, start = SENTENCES[sentence], sentence.index("{")
    window = {"start": f"2027-03-{DAYS[day]:02}T00:00:00+00:00", "end": f"2027-03-{DAYS[day] + 1:02}T00:00:00+00:00"}
    record = {"id": str(number), "text": sentence.format(day), "sent": "2027-03-02T09:00", "timezone": "UTC"}
    record |= {name: [window] if role == name else [] for name in ("available", "unavailable")}
    entities = [{"start": start, "end": start + len(day), "role": role}]
    return record | {"intent": "none" if role == "irrelevant" else "propose", "entities": entities}


def tiny_encoder(folder):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] | . let us meet on i cannot do the bill is due"
    (folder / "vocab.txt").write_text(words.replace(" ", "\n"))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words.split()), **shape)).save_pretrained(folder)


MAIL = [labelled(number, *case) for number, case in enumerate(list(product(DAYS, SENTENCES)) * 12)]
TURNS = {"guest offered | accept | let us do {}": "accept", "guest offered | decline | i cannot meet {}": "decline"}


@pytest.fixture
def train(tmp_path):
    tiny_encoder(tmp_path)
    (tmp_path / "mail-train.jsonl").write_text("\n".join(map(json.dumps, MAIL)))
    (tmp_path / "turns.txt").write_text("\n".join(turn.format("." * n) for turn in TURNS for n in range(1, 90)))

    def train(name, *options):
        files = [tmp_path / "mail-train.jsonl", tmp_path / "turns.txt"]
        common = ["--encoder", tmp_path, "--epochs", "16", "--rate", "0.005", "--out", tmp_path / name]
        result = CliRunner().invoke(main, list(map(str, ["train", *files, *common, *options])), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return train


def test_a_teacher_and_its_student_learn_the_roles_and_acts(tmp_path, train):
    for name, options in {
        "teacher": ["--exit", 1],
        "student": ["--teacher", tmp_path / "teacher", "--layers", 1],
    }.items():
        train(name, *options)
        reader = sherlock.Reader(model=tmp_path / name)
        readings = reader.read_many([sherlock.Message.from_json(mail) for mail in MAIL[:12]])
        assert [reading.entities[0].role for reading in readings] == [m["entities"][0]["role"] for m in MAIL[:12]]
        for turn, act in TURNS.items():
            reply = sherlock.Message(turn.split(" | ")[2].format("."), SENT, "UTC", conversation=state("guest offered"))
            assert [kind for kind, chance in reader.judge([reply])[0].acts.items() if chance > 0.5] == [act]
    assert [len(list((tmp_path / name).glob("stage-*.onnx"))) for name in ("teacher", "student")] == [2, 1]


def test_training_that_was_cut_off_goes_on_from_its_last_epoch(tmp_path, train, monkeypatch):
    from sherlock.training.fit import _Checkpoint

    def save_and_stop(self, epoch, excess, save=_Checkpoint.save):
        save(self, epoch, excess)
        if epoch == 14:
            raise InterruptedError

    monkeypatch.setattr(_Checkpoint, "save", save_and_stop)
    with pytest.raises(InterruptedError):
        train("model")
    assert re.findall(r"Epoch (\d+)", train("model")) == ["15", "16"]
    reading = sherlock.Reader(model=tmp_path / "model").read(sherlock.Message.from_json(MAIL[1]))
    assert reading.entities[0].role == "unavailable"


def test_the_papers_crf_loss_is_a_distribution_over_tag_sequences_and_ignores_padding():
    torch = pytest.importorskip("torch")
    from benchmarks.papers.paper_network import crf_loss

    torch.manual_seed(0)
    tags = torch.tensor([(*sequence, 0) for sequence in product((0, 1), repeat=3)])
    present = torch.tensor([True, True, True, False]).expand(8, 4)
    loss = crf_loss(torch.randn(4).expand(8, 4), torch.randn(2, 2), tags, present)
    assert loss.neg().exp().sum().item() == pytest.approx(1, abs=1e-5)
