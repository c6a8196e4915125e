import json
from pathlib import Path

import pytest

from sherlock.errors import InputError
from sherlock.grammar import extract
from sherlock.grammar import tree as t
from sherlock.grammar.facets import facets

DATA = Path(__file__).parents[3] / "shared/data"

LOOKALIKES = """Call me on 713-555-0134
555-0145, ext. 1030
+44 20 7946 0958
It costs $5.30
up 12.5% or 1,200 units
v4.2 and version 3.10
the 409A refresh
room 12 at the back
suite 1030
flight 1530
pages 10-12
EB3321
see 10.0.0.1
june@example.com
https://example.com/2027/03/05
I sat down
the sun is out
you may go
May I ask
we march on
April Jones said so
Sun Microsystems
2 of them
3 people
a second opinion
the second one
the 3rd floor
one of us
24/7 support
Good morning
we won 3-2
our 1:1 is overdue
a 1-on-1 would help
it rose 12.03 on the news
those two days
it is in S3
both (UTC-05:00) Eastern Time (US & Canada)
a T/F question
1400 Smith Street
at 3 Allen Center""".splitlines()

# Each candidate is in square brackets.
BOUNDARIES = [
    "find us [30 minutes] [next week], [any day] except [Wednesday]. I saw [May] [today].",
    "on [Tuesday] or [Wednesday after 2]",
    "at [2pm], for [an hour], in [two weeks]",
    "[the 8th], [10th] or [15th of June]",
    "[Oct 22] & [23]",
    "[10] works",
    "Can you do [11] or [2]?",
    "I have [10], [11:30] and [3] open",
    "ideally [11]",
    "[April], but not [the first week]",
    "How about [9:30]?",
    "I'm out [Monday], [3pm Tuesday] works",
    "can't do [tomorrow], [Friday] works",
    "[tomorrow, Wednesday, March 3 at 2:30 pm CST] in Mt. Hood",
    "[Tue 10am], [2pm], [Wed 3pm]",
    "[Monday during 9:00 to 9:30], [10:30 to 11:00], [Tuesday during 9:30 to 10:00]",
    "- [Tue 9 March]\n- [Wed 10 March]",
    "1. [Tuesday]\n2. [Wednesday]",
    "[Tuesday]: free [from 2 pm]\n[Wednesday]: away",
    "move it from [Monday] to [Wednesday at 10]",
    "push the [2:00] to [4:30]",
    "move it to [Friday 2 to 3]",
    "postponed until [Friday]",
    "she visits [next week] or so",
    "in [the next week or so]",
    "[May 3-7]: five (5) vacation days",
    "[Friday] is my 31st (gulp) birthday",
    "I'm away [from Monday to Wednesday]",
    "[30 mins] [later this week]",
    "it should last [two hours]",
    "I'll stop by [tomorrow]",
    "I know that [Monday] is hard",
    "the [Sunday] one",
    "a [weekly] 1:1, first one [March 11]",
    "our one-to-one [Tuesday]",
    "away [all next week], [mornings] are best otherwise",
    "a run-through [next week]",
    "[next week] or [the one after]",
    "[The week after] I'm free",
    "I'll take the [9.30]",
    "[this week, pm] only",
    "make that [quarter to 2]",
    "over [the past 6 months]",
    "[this week] or [next]?",
    "with [May] on [Wednesday]",
    "[Tuesday's] call",
    "I was looking at [April]. 1.",
    "[from April]. One [45 minute] call",
    "I can do [Monday]. [May] is on shift",
    "starting [March 11] or [12]",
    "talk it through [next week]",
    "we talk [that Friday]",
    "[Thursday at 10 UK]",
    "[Ten to two] is the lunch service",
    "Make that [10]. Make it [ten]. Still [9].",
    "the latest, at [11]",
    "[the Thursday before it at 3]",
    "[within three days of] her departure",
    "not [this week] nor [the coming one] as I'm away",
    "[Friday, 2:00 PM-3:00 PM] (GMT-06:00) Central Time",
    "[tues] i could do [after 1], [wed] lol no",
    "barring [the 10th], [between 11 and 4]",
    "out [all next wk]. [weds 1:30] would work",
    "[Fri. next week] is fine",
    "a call on mix 3 [next wk]",
    "give me [one hour] [after that]",
    "in [week 11] about pallets",
    "[next week] but one of us is out",
    "[M] - closed\n[T - 9-10:30]\n[W] - same\n[Th] - out",
    "M: 0412 345 678\nT: 02 9374 4000\nF: 02 9374 4001\nW: example.com",
    "[tues] [15 min] enough?",
    "my days off are [sun] and [mon]",
    "the trial will run [through the 18th]",
    "[Odd weeks] I'm in town, but it was an odd week",
    "[Tuesday 2-4] lemme know",
    "[T]/[Th after 2]",
    "[3pm my time]\nYours, Bob",
    "[3pm] here in Paris, Texas",
    "at [10] or [later in the week]",
    "only [9 to 12] out there",
    "the general shift [8 to 4:30]",
    "[12/05] no\n[13/05] yes",
    "at sea for work [through Friday], so let's work through [Monday's] list",
    "I'm there [8:45 to 11] through Lent, and [Thursdays 1 to 4] waiting",
    "[sat before 10]?",
    "off [weds] and [sun]",
    "in [the forenoon], since [after lunch] I teach",
    "in [the even weeks]",
    "first one [wk of april 5]",
    "[March 22 to 24, PM] only. Sorry, am only asking",
    "[each Monday 9.15 hrs], [a quarter of an hour]",
    "as per [Monday's] call",
    "we said: [odd weeks], for some odd weeks",
    "in [the week right after] we get back",
    "[Any day that next week], as I know that [next week] is full",
    "after [noon] conference ends at [1]",
    "I'd like [an hour] [before that] to show you",
]


@pytest.mark.parametrize("text", LOOKALIKES)
def test_lookalikes_stay_out(text):
    assert extract(text) == []


@pytest.mark.parametrize("marked", BOUNDARIES)
def test_boundaries(marked):
    text = shown = marked.replace("[", "").replace("]", "")
    for found in reversed(extract(text)):
        shown = f"{shown[: found.start]}[{found.text}]{shown[found.end :]}"
    assert shown == marked


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [
        ("3pm", "clock"),
        ("at 3", "bare_number"),
        ("2-4pm", "clock_range"),
        ("Friday at 3", "day_with_time"),
        ("next week", "week"),
        ("after 2", "bound"),
        ("last Friday", "past"),
        ("that day", "anaphor"),
        ("Fridays", "recurrence"),
        ("20 minutes", "duration"),
    ],
)
def test_kind(phrase, kind):
    assert [found.kind for found in extract(phrase)] == [kind]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("I can offer 16.03 or 18.03", ["date", "date"]),
        ("I can do 16.05. It is open 10:00-14:00", ["date", "clock_range"]),
        ("I can do 16.05", ["bare_number"]),
        ("it gets in at 9.07", ["bare_number"]),
        ("on Wednesday 10 or Thursday 11", ["date", "date"]),
        ("Week 12 and 13", ["week", "week"]),
        ("weeks 10, 11 or 13", ["week", "week", "week"]),
        ("next week 10 or 11", ["week", "bare_number", "bare_number"]),
        ("tomorrow or after tomorrow", ["relative_day", "relative_day"]),
        ("out until May 7, then home the entire next week", ["bound", "anaphor"]),
        ("Wednesday 10 or Thursday 11", ["day_with_time", "day_with_time"]),
    ],
)
def test_dates_are_told_from_hours(text, kinds):
    assert [found.kind for found in extract(text)] == kinds


def test_a_text_with_too_many_expressions_is_refused():
    with pytest.raises(InputError, match="more than 20,000 date and time expressions"):
        extract("3pm. " * 380_000)


def test_offsets_hold_across_the_blocks_of_a_long_text():
    text = ("Nothing to see here. " * 500 + "Friday at 3pm. ") * 5
    assert [text[found.start : found.end] for found in extract(text)] == ["Friday at 3pm"] * 5


def test_tree_keeps_spans_and_what_was_stated():
    text = "Try İzmir on Friday at 3 ET"
    (found,) = extract(text)
    parts = facets(found.tree)
    assert (parts.day, parts.time, parts.zone) == (t.Weekday(4), t.Clock(3, bare=True), t.Zone("et"))
    assert [text[slice(*node.span)] for node in (parts.day, parts.time, parts.zone)] == ["Friday", "3", "ET"]


def test_derivation_names_the_rules():
    lines = extract("Friday half past 3")[0].derivation().splitlines()
    assert [line.partition(":")[0] for line in lines] == ["run", "  weekday", "  clock", "    half past", "      hour"]


@pytest.mark.parametrize("unit", ["the day after ", "2 days after ", "1,", "Monday - ", "9" * 50, "(", "\n"])
def test_endless_repeats_are_read_to_the_end(unit):
    assert extract(unit * 1500 + "\n\nnext Friday")[-1].text == "next Friday"


def rows(path):
    if not path.exists():
        pytest.skip(f"needs {path.name}")
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_finds_the_expressions_of_recognizers_text():
    found = []
    for case in rows(DATA / "recognizers/cases.jsonl"):
        covered = {i for expression in extract(case["text"]) for i in range(expression.start, expression.end)}
        spans = [range(result["start"], result["end"]) for result in case["results"] if result.get("offsets_ok", True)]
        found += [len(covered.intersection(span)) >= len(span) / 2 for span in spans]
    assert sum(found) / len(found) >= 0.95
