import json

import pytest
from click.testing import CliRunner

from sherlock.cli import main
from sherlock.mail import limits
from tests.support.mime import raw_mail

TEXT = "Sherlock, find us 30 minutes next week,\nany day except Wednesday. I saw May today.\n"
WHEN = ("--sent", "2027-03-02T09:15", "--timezone", "America/New_York")
MESSAGE = {"id": "m1", "text": TEXT, "sent": WHEN[1], "timezone": WHEN[3]}
WEDNESDAY = {"start": "2027-03-10T00:00:00-05:00", "end": "2027-03-11T00:00:00-05:00", "exact": False}


def run(*arguments, stdin=None, env=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, env=env, catch_exceptions=False)


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def printed(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_text_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "note.txt").write_text(TEXT, encoding, newline="\r\n")
    (reading,) = printed(run("parse", tmp_path / "note.txt", "--json", *WHEN))
    assert (reading["unavailable"], reading["duration_minutes"], reading["text"]) == ([WEDNESDAY], 30, TEXT)
    assert all(TEXT[entity["start"] : entity["end"]] == entity["text"] for entity in reading["entities"])


def test_a_mail_on_standard_input_is_read_at_its_own_date():
    (reading,) = printed(run("parse", "-", "--json", *WHEN[2:], stdin=raw_mail(f"{TEXT}\n> Friday at 3?")))
    assert (reading["id"], reading["unavailable"]) == ("<m1@example.com>", [WEDNESDAY])


def test_the_default_view_has_the_text_and_a_week():
    shown = run("parse", "-", *WHEN, stdin=TEXT).stdout
    assert all(words in shown for words in ("any day except Wednesday", "Week of 8 March 2027", "ruled out"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_saved_on_windows(encoding):
    data = f"\n{lines(MESSAGE)} \n{lines(MESSAGE | {'id': 2})}".rstrip().replace("\n", "\r\n").encode(encoding)
    result = run("parse", "--jsonl", "-", stdin=data)
    assert [(reading["id"], reading["unavailable"]) for reading in printed(result)] == [
        ("m1", [WEDNESDAY]),
        (2, [WEDNESDAY]),
    ]
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": ', "Not valid JSON"),
        (b"[1]", "object"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b"[" * 100_000, "nested"),
        (MESSAGE | {"text": None}, "no 'text'"),
        (MESSAGE | {"text": 7}, "must be a string"),
        (MESSAGE | {"sent": "Tuesday"}, "ISO"),
        (MESSAGE | {"sent": "9999-12-31T23:00-05:00"}, "years"),
        (MESSAGE | {"timezone": "Mars/Olympus"}, "Mars/Olympus"),
        (MESSAGE | {"earlier": ["x"]}, "object"),
        (MESSAGE | {"text": "x" * (limits.MAX_TEXT_CHARACTERS + 1)}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_rest_are_read(line, cause):
    bad = line + b"\n" if isinstance(line, bytes) else lines(line).encode()
    result = run("parse", "--jsonl", "-", stdin=lines(MESSAGE).encode() + b"\n" + bad + lines(MESSAGE).encode())
    assert (result.exit_code, len(printed(result))) == (1, 2)
    assert result.stderr.startswith("Error: standard input, line 3: ")
    assert cause in result.stderr


def test_options_fill_what_a_line_leaves_out():
    (reading,) = printed(run("parse", "--jsonl", "-", *WHEN, stdin=lines({"text": TEXT})))
    assert reading["unavailable"] == [WEDNESDAY]


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["parse", "absent.eml"], {}, "absent.eml"),
        (["parse", "--jsonl", "."], {}, "directory"),
        (["parse", "-", "--timezone", "Eastern"], {}, "Eastern"),
        (["parse", "-", "--sent", "03/02/2027"], {}, "ISO"),
        (["parse", "-", *WHEN], {"stdin": "can’t".encode("cp1252")}, "UTF-8"),
        (["parse", "-", *WHEN], {"env": {"SHERLOCK_NEGATION": "magic"}}, "magic"),
        (["evaluate", "absent.jsonl"], {}, "absent.jsonl"),
    ],
)
def test_a_mistake_gets_one_line(arguments, options, cause):
    result = run(*arguments, **options)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_evaluate_reads_the_messages_or_takes_their_readings(tmp_path):
    gold = tmp_path / "gold.jsonl"
    probes = {"yes": ["2027-03-09T10:00"], "no": ["2027-03-10T10:00"]}
    gold.write_text(lines(MESSAGE | probes, MESSAGE | {"id": "m2", "yes": probes["no"], "no": []}))
    direct = run("evaluate", gold, "--misses")
    assert printed(direct) == [{"cases": 2, "passed": 1}]
    assert "m2" in direct.stderr
    assert printed(run("evaluate", gold, "-", stdin=run("parse", "--jsonl", gold).stdout)) == printed(direct)


def test_evaluate_says_when_a_file_has_no_labels(tmp_path):
    (tmp_path / "plain.jsonl").write_text(lines(MESSAGE))
    assert "labelled" in run("evaluate", tmp_path / "plain.jsonl", tmp_path / "plain.jsonl").stderr
