"""`sherlock parse`, `doctor` and `train --label`, and the benchmark that replays answers."""

import json
import mailbox
import os
from unittest import mock

import pytest
from click.testing import CliRunner

from benchmarks import second_reader as benchmark
from sherlock.cli import main
from sherlock.errors import SherlockError
from sherlock.service.checks import checks
from sherlock.settings import Settings
from sherlock.training.corpus import spans_of
from tests.support.language_model import answer
from tests.support.loopback import Reply
from tests.support.marked_reader import MarkedReader
from tests.support.service import mail

WHEN = {"sent": "2027-03-02T09:15", "timezone": "America/New_York"}
GERMAN = "Können wir uns am Freitag treffen?"
FRIDAY = {"start": "2027-03-05T00:00:00-05:00", "end": "2027-03-06T00:00:00-05:00", "exact": False}
ON_FRIDAY = answer({"request": "treffen"}, ("available", "am Freitag", "Fri 2027-03-05"), english=False)
LINES = "".join(json.dumps(WHEN | {"id": text, "text": text}) + "\n" for text in ("Thanks for the notes.", GERMAN))


@pytest.fixture(autouse=True)
def marked(monkeypatch):
    monkeypatch.setattr("sherlock.reading.reader.Reader", lambda **_: MarkedReader())


def run(model, *arguments, stdin=None, **settings):
    env = {f"SHERLOCK_LLM_{name.upper()}": value for name, value in ({"url": model.url} | settings).items()}
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, env=env, catch_exceptions=False)


def readers(result):
    return [json.loads(line)["reader"] for line in result.stdout.splitlines()]


def test_parse_sends_only_the_mail_that_is_in_doubt(model):
    model.reply = ON_FRIDAY
    result = run(model, "parse", "--jsonl", "-", stdin=LINES)
    assert (readers(result), len(model.requests)) == (["built-in", "second"], 1)
    assert json.loads(result.stdout.splitlines()[1])["available"] == [FRIDAY]
    assert "the second reader" in run(model, "parse", "-", "--sent", WHEN["sent"], stdin=GERMAN).stdout


@pytest.mark.parametrize(("settings", "sent"), [({"cutoff": "1"}, 2), ({"url": None}, 0), ({"url": ""}, 0)])
def test_parse_sends_all_mail_or_none(model, settings, sent):
    assert (run(model, "parse", "--jsonl", "-", stdin=LINES, **settings).exit_code, len(model.requests)) == (0, sent)


def test_parse_warns_of_a_failing_server_and_goes_on(model):
    result = run(model, "parse", "--jsonl", "-", stdin=LINES)
    assert (result.exit_code, readers(result)) == (0, ["built-in", "built-in"])
    assert "busy or down" in result.stderr and repr(GERMAN) in result.stderr


def doctor(**settings):
    return dict(checks(Settings(**settings)))["Second reader"]()


def test_doctor_has_the_model_read_a_sample(model):
    assert "no mail is sent" in doctor()
    model.reply = answer({"request": "meet"}, ("available", "next week", ""), ("unavailable", "Monday", ""))
    assert "read a sample mail" in doctor(llm_url=model.url)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(status=404), "SHERLOCK_LLM_MODEL"),
        ("Hello!", "stronger"),
        (answer({"request": "meet"}, ("available", "Monday", "")), "stronger"),
    ],
)
def test_doctor_says_what_to_change(model, reply, said):
    model.reply = reply
    with pytest.raises(SherlockError, match=said):
        doctor(llm_url=model.url)


@pytest.fixture
def train(model, tmp_path):
    """Runs `sherlock train --label` on an mbox, up to where the fitting would start."""
    pytest.importorskip("transformers")
    box = mailbox.mbox(tmp_path / "own.mbox")
    for text in ("Let's meet Friday.", "Let's meet, perhaps.", "Babble about this.", GERMAN, "Let's meet Friday."):
        box.add(mail(text))
    box.close()
    (tmp_path / "known.txt").write_text("guest offered | accept | {a:2} works.\n")
    arguments = "train", tmp_path / "known.txt", "--label", tmp_path / "own.mbox", "--out", tmp_path / "model"

    def command(**settings):
        with mock.patch("sherlock.training.run.train") as fit:
            return run(model, *arguments, **settings), fit.call_args and fit.call_args.args[0]

    return command


def labelling(prompt):
    return {
        "Let's meet Friday.": answer({"request": "meet"}, ("available", "Friday", "", "opens")),
        "Let's meet, perhaps.": answer({"request?": "meet"}),
        GERMAN: ON_FRIDAY,
    }.get(prompt["mail"]["text"], "La la la")


def test_training_gets_the_users_mail_whose_labels_are_sure_and_fit(model, train, tmp_path):
    from sherlock.training.examples import examples

    model.reply = labelling
    result, (_, own) = train()
    (span,), (example,) = spans_of(own), examples(own)
    assert (own["text"][span.start : span.end], span.label, own["acts"]) == ("Friday", "available", ["request"])
    assert (span.traits, example.signed) == (("opens",), True)
    assert (example.acts.sum(), "1 of 4 mails are labelled" in result.output) == (1, True)
    assert (tmp_path / "model" / "own-train.jsonl").stat().st_mode & 0o077 == 0


def test_labelling_stops_at_an_outage_and_goes_on_from_there(model, train):
    model.reply = lambda prompt: labelling(prompt) if "Friday" in prompt["mail"]["text"] else Reply(status=503)
    result, trained = train()
    assert (result.exit_code, "Run the command again" in result.output, trained) == (1, True, None)
    model.reply, model.requests = labelling, []
    assert len(train()[1]) == 2
    assert not any("Friday" in prompt["mail"]["text"] for prompt in model.prompts)


def test_labelling_needs_a_server(train):
    result, trained = train(url=None)
    assert (result.exit_code, "SHERLOCK_LLM_URL" in result.output, trained) == (1, True, None)


def test_the_benchmark_gives_figures_only_once_every_prompt_is_answered(tmp_path):
    gold = {"id": "1", "text": GERMAN, "intent": "propose", "entities": [], "available": [FRIDAY], "unavailable": []}
    (tmp_path / "mail.jsonl").write_text(json.dumps(WHEN | gold))

    def measure():
        return CliRunner().invoke(benchmark.main, [os.fspath(tmp_path), os.fspath(tmp_path / "mail.jsonl")])

    assert "figures" not in json.loads(measure().stdout)
    asked = json.loads((tmp_path / "unanswered.jsonl").read_text())
    assert asked["prompt"]["mail"] == {"sent": "Tue 2027-03-02 09:15", "zone": WHEN["timezone"], "text": GERMAN}
    (tmp_path / "answers.jsonl").write_text(json.dumps({"key": asked["key"], "answer": json.loads(ON_FRIDAY)}))
    found = json.loads(measure().stdout)
    assert (found["unanswered"], found["sent"], found["used"], "figures" in found) == (0, 1, 1, True)
    (tmp_path / "instructions.txt").write_text("Older ones.")
    assert "Start a new folder" in measure().stderr
