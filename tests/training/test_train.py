import json
from itertools import product

import pytest
from click.testing import CliRunner

import sherlock
from sherlock.cli import main

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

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
    words = "[PAD] [UNK] [CLS] [SEP] [MASK] | . let us meet on i cannot do the bill is due"
    (folder / "vocab.txt").write_text(words.replace(" ", "\n"))
    transformers.BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words.split()), **shape)).save_pretrained(folder)


def test_a_teacher_and_its_student_learn_the_labels(tmp_path):
    tiny_encoder(tmp_path)
    mail = [labelled(number, *case) for number, case in enumerate(list(product(DAYS, SENTENCES)) * 12)]
    (tmp_path / "mail.jsonl").write_text("\n".join(map(json.dumps, mail)))
    common = ["train", str(tmp_path / "mail.jsonl"), "--epochs", "8", "--rate", "0.003"]
    stages = {
        "teacher": ["--encoder", str(tmp_path), "--layers", "2"],
        "student": ["--teacher", str(tmp_path / "teacher"), "--layers", "1", "--neurons", "32"],
    }
    for name, options in stages.items():
        result = CliRunner().invoke(main, [*common, *options, "--out", str(tmp_path / name)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        readings = sherlock.Reader(model=tmp_path / name).read_many([sherlock.Message.from_json(m) for m in mail[:12]])
        assert [reading.entities[0].role for reading in readings] == [m["entities"][0]["role"] for m in mail[:12]]
    assert (tmp_path / "student/network.onnx").stat().st_size < (tmp_path / "teacher/network.onnx").stat().st_size


def test_the_crf_loss_is_a_distribution_over_tag_sequences_and_ignores_padding():
    from sherlock.training.loss import crf_loss

    torch.manual_seed(0)
    tags = torch.tensor([(*sequence, 0) for sequence in product((0, 1), repeat=3)])
    present = torch.tensor([True, True, True, False]).expand(8, 4)
    loss = crf_loss(torch.randn(4).expand(8, 4), torch.randn(2, 2), tags, present)
    assert loss.neg().exp().sum().item() == pytest.approx(1, abs=1e-5)
