import json
from xml.etree import ElementTree

from click.testing import CliRunner

from sherlock.cli import main


def run(*arguments, given):
    return CliRunner().invoke(main, ["timex", *arguments, "-"], input=given)


def test_one_result_a_line():
    result = run("--jsonl", given=json.dumps({"id": 7, "dct": "2027-03-02", "text": "Due in late April."}))
    found = {"start": 7, "end": 17, "text": "late April", "type": "DATE", "value": "2027-04", "mod": "END"}
    assert json.loads(result.stdout) == {"id": 7, "timexes": [found]}


def test_a_bad_line_is_named_and_the_rest_are_read():
    lines = [{"text": "today"}, {"dct": "soon", "text": ""}, {"dct": "2027-03-02"}, {"dct": "0001-01-01", "text": ""}]
    lines.append({"dct": "2027-03-02", "text": "May"})
    result = run("--jsonl", given="\n".join(map(json.dumps, lines)))
    assert result.exit_code == 1
    assert [line.split(":")[1] for line in result.stderr.splitlines()] == [f" standard input, line {n}" for n in "1234"]
    assert len(result.stdout.splitlines()) == 1


def test_timeml_keeps_the_text_as_text():
    text = "<b>Q&A</b> tomorrow\x01 or Friday."
    root = ElementTree.fromstring(run("--dct", "2027-03-02", "--format", "timeml", given=text).stdout)
    assert "".join(root.find("TEXT").itertext()) == text.replace("\x01", " ")
    assert [tag.get("value") for tag in root.iter("TIMEX3")] == ["2027-03-02", "2027-03-03", "2027-03-05"]
