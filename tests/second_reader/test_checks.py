"""Nothing that the language model says is taken on trust."""

import json
from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sherlock.message import Message
from sherlock.reading.labelled import ROLES
from sherlock.reading.second.answer import BadAnswer
from sherlock.reading.second.notation import windows_of, written
from sherlock.reading.second.reader import fits, reread
from tests.support.language_model import answer
from tests.support.marked_reader import MarkedReader

MAIL = Message("", datetime(2027, 3, 2, 9, 15), "America/New_York")
ASKS = {"request": "meet"}


def read(text, reply, subject=""):
    message, reader = replace(MAIL, text=text, subject=subject), MarkedReader()
    return reread(message, reader.read(message), reader, lambda *_: reply)


def shown(windows):
    return [written(window, MAIL.moment.tzinfo) for window in windows]


def test_only_what_the_grammar_and_the_model_both_allow_is_offered():
    week = "available", "next\nweek", "Tue 2027-03-09..Tue 2027-03-16"
    reading = read(
        "Let's meet next\nweek, but not Wednesday.", answer(ASKS, week, ("unavailable", "wednesday", "Thu 2027-03-11"))
    )
    assert (shown(reading.available), reading.doubts) == (["Tue 2027-03-09", "Fri 2027-03-12"], ())
    assert ([entity.text for entity in reading.entities], reading.reader) == (["next\nweek", "Wednesday"], "second")


def test_where_they_share_no_time_the_models_is_only_a_question():
    reading = read("Let's meet Friday at 2.", answer(ASKS, ("available", "Friday at 2", "Fri 2027-03-12 14:00")))
    assert shown(reading.available) == ["Fri 2027-03-12 14:00"]
    assert reading.review_reasons == ("“Friday at 2” can be read in two ways.",)


def test_hours_with_no_days_hold_beyond_those_that_the_model_lists():
    mark = "available", "afternoons", "Wed 2027-03-03..Fri 2027-03-05 12:00-17:00"
    reading = read("I can only meet afternoons.", answer({"times": "meet"}, mark))
    assert "Mon 2027-03-08 12:00-17:00" in shown(reading.available)
    assert reading.available[-1].open


def test_an_exception_to_a_refusal_stands():
    marks = ("unavailable", "next week", "Mon 2027-03-08..Fri 2027-03-12"), ("available", "Friday", "Fri 2027-03-12")
    reading = read("I can't meet next week, except Friday.", answer(ASKS, *marks))
    assert (shown(reading.available), reading.doubts) == (["Fri 2027-03-12"], ())


@pytest.mark.parametrize("kind", ["block", "once"])
def test_the_model_adds_no_day_to_what_is_blocked_or_skipped(kind):
    reading = read("Skip Friday.", answer({kind: "Skip"}, ("unavailable", "Friday", "Fri 2027-03-12")))
    assert shown(reading.unavailable) == ["Fri 2027-03-05"]


def test_traits_reach_composition():
    marks = ("available", "Friday", ""), ("available", "2:45", "", "opens")
    reading = read("Let's meet Friday. Class lets out at 2:45.", answer(ASKS, *marks))
    assert shown(reading.available) == ["Fri 2027-03-05 14:45-24:00"]


@pytest.mark.parametrize("whose", ["zone", "their_zone"])
def test_a_town_that_only_the_model_knows_sets_the_clock(whose):
    time = "available", "Friday at 10", "Fri 2027-03-05 10:00 America/Los_Angeles", "abroad"
    reading = read("Let's meet Friday at 10 in Zzyzx.", answer(ASKS, time, (whose, "Zzyzx", "America/Los_Angeles")))
    assert (shown(reading.available), reading.doubts) == (["Fri 2027-03-05 13:00"], ())


def test_the_model_places_the_words_that_the_grammar_does_not():
    marks = ("available", "on the Ides of this month", "Mon 2027-03-15"), ("length", "two pomodoros", "50")
    reading = read("Let's meet on the Ides of this month, for two pomodoros.", answer(ASKS, *marks))
    assert (shown(reading.available), reading.duration_minutes, reading.doubts) == (["Mon 2027-03-15"], 50, ())


def test_mail_in_another_language():
    marks = [
        ("available", "nächste Woche nachmittags", "Mon 2027-03-08..Wed 2027-03-10 12:00-17:00 Europe/Berlin"),
        ("unavailable", "Dienstag", "Tue 2027-03-09"),
    ]
    text = "Können wir uns nächste Woche nachmittags treffen? Nur Dienstag geht bei mir nicht."
    reading = read(text, answer({"request": "treffen"}, *marks, english=False))
    assert shown(reading.available) == ["Mon 2027-03-08 06:00-11:00", "Wed 2027-03-10 06:00-11:00"]
    assert not reading.needs_review


@pytest.mark.parametrize(
    "value",
    [
        "Tue 2027-03-15",
        "Mon 2027-02-15",
        "Mon 2027-02-30",
        "Mon 2032-03-15",
        "Mon 2027-03-15 25:00",
        "Mon 2027-03-15 14:00-09:00",
        "Mon 2027-03-15 Mars/Olympus",
        "Mon 2027-03-15..Mon 2028-03-13 09:00",
        "mid-March",
        "",
    ],
)
def test_a_time_that_fails_a_check_is_asked_about(value):
    reading = read("Können wir uns Mitte März treffen?", answer({}, ("available", "Mitte März", value), english=False))
    assert (reading.available, reading.needs_review) == ((), True)


def test_only_the_writer_can_settle_a_weekday_that_contradicts_its_date():
    reading = read("Let's meet Tuesday, March 10.", answer(ASKS, ("available", "Tuesday, March 10", "Wed 2027-03-10")))
    assert reading.needs_review


def test_a_mark_in_the_subject_spoils_nothing():
    marks = ("available", "Friday", "Fri 2027-03-05"), ("available", "2pm", "Fri 2027-03-05 14:00")
    assert shown(read("Let's meet at 2pm.", answer(ASKS, *marks), "Friday").available) == ["Fri 2027-03-05 14:00"]


def test_a_set_range_stays_a_range_where_there_is_no_conversation():
    reading = read("We meet Friday 2-3pm.", answer({"book": "We meet"}, ("available", "Friday 2-3pm", "")))
    assert (shown(reading.available), reading.duration_minutes) == (["Fri 2027-03-05 14:00-15:00"], 60)


def test_of_words_that_occur_twice_the_marked_ones_count():
    reply = json.loads(answer(ASKS, ("available", "Friday", "Fri 2027-03-05")))
    reply["marks"][0]["before"] = "can meet"
    reading = read("I sent it Friday. We can meet Friday.", json.dumps(reply))
    assert [entity.role for entity in reading.entities] == ["irrelevant", "available"]


@pytest.mark.parametrize(
    "reply",
    [
        "I'd be glad to help!",
        answer(ASKS)[:-9],
        answer({"wire money": "meet"}),
        answer({"cancel": "call it off"}),
        answer({"cancel": ""}),
        answer({"cancel": "Scrap it"}),
        answer(ASKS, ("available", "Monday", "Mon 2027-03-08")),
        answer(ASKS, ("available", "2", "Tue 2027-03-02 14:00")),
        answer(ASKS, ("add", "eve@example.net", "")),
        answer(ASKS, *[("available", "2:30", "")] * 41),
        answer(ASKS, quoted=[{"english": True, "acts": [], "marks": []}]),
    ],
)
def test_an_answer_that_does_not_fit_the_writers_own_words_is_refused_whole(reply):
    with pytest.raises(BadAnswer):
        read("Let's meet at 2:30.\n\nOn Mon, Mar 1, 2027 at 9:00 AM Bob <bob@example.org> wrote:\n> Scrap it.", reply)


def test_a_mail_is_sent_whole_or_not_at_all():
    assert [fits(replace(MAIL, text=text)) for text in ("Hi. " * 1500, "Hi. " * 1501, " ")] == [True, False, False]


@pytest.mark.parametrize(
    "value",
    ["Tue 2027-03-09 14:00", "Sun 2027-03-14", "Fri 2027-03-12..Mon 2027-03-15", "Mon 2027-03-15 09:00-24:00"],
)
def test_a_time_is_read_as_it_is_written(value):
    assert shown(windows_of(value, MAIL)) == [value]


DAYS = st.sampled_from(["Tue 2027-03-02", "Sun 2027-03-14", "Mon 2027-03-01", "Tue 2027-03-09"])
HOURS = st.sampled_from(["", " 02:30", " 24:00", " 00:00-24:00", " 02:00-03:00", " 09:00 Asia/Tokyo", " Europe"])
VALUES = st.builds("{}{}{}".format, DAYS, st.sampled_from(["", "..", "..Sun 2027-03-14"]), HOURS) | st.text(max_size=6)
LABELS = st.sampled_from([*ROLES, "rhythm", "zone", "their_zone"])


@given(st.lists(st.tuples(LABELS, st.sampled_from(["Friday", "the Ides", "an hour", "meet"]), VALUES)), st.booleans())
def test_no_labels_make_a_time_both_offered_and_ruled_out(marks, english):
    reading = read("Let's meet Friday or on the Ides for an hour.", answer(ASKS, *marks[:6], english=english))
    assert not any(one.overlaps(other) for one in reading.available for other in reading.unavailable)
    assert all(window.start < window.end for window in (*reading.available, *reading.unavailable))
