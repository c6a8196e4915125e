import json
from dataclasses import replace
from datetime import timedelta

import pytest
from click.testing import CliRunner

from sherlock.cli import main
from sherlock.message import Message
from sherlock.reading.model.features import ACTS
from sherlock.service import readings, sweep
from sherlock.training import corpus
from sherlock.training.evaluation.figures import score
from sherlock.training.examples import examples
from tests.support import marked
from tests.support.pages import MISREAD, REQUEST, bearer, days

MONDAY_TO_TUESDAY, THURSDAY_TO_FRIDAY = ("03-08T00:00", "03-10T00:00"), ("03-11T00:00", "03-13T00:00")
CORRECTED = ["length", "available", "unavailable"]


@pytest.fixture
def review(office, admin, ann, bob):
    ann.sends(MISREAD, to=[bob], subject="Budget", review="Wednesday is unclear.")
    assert (office.constraints, bob.inbox) == (None, [])
    return admin.open(admin.open("/admin/review").link(".title"))


def published(office):
    office.settle()
    assert not office.queue
    return office.constraints


def test_the_mail_is_shown_by_role_beside_its_week(review):
    assert review.texts(".letter") == [marked.judged(MISREAD)[0].text]
    assert review.texts(".letter mark.available") == ["next week", "Wednesday"]
    assert review.texts(".week caption") == ["Week of 8 March 2027"]
    assert "Wednesday is unclear." in review.texts(".warning")[0]


def test_a_reading_is_released_as_it_stands(office, review):
    assert review.press("Release").texts(".empty") == ["Nothing is waiting for review."]
    assert published(office)["unavailable"] == []
    assert "Release" in review.open("/admin/audit").texts("td")
    assert review.open("/admin/review/1").status == 404


def test_a_changed_role_is_composed_anew_and_stored_only_on_release(office, review, bob):
    review.press("Update the result", role=CORRECTED)
    assert (len(review.texts(".week td.available")), len(review.texts(".week td.unavailable"))) == (4, 1)
    assert [entry.cause for entry in office.queue] == ["review"]
    review.press("Release")
    assert days(published(office)["available"]) == [MONDAY_TO_TUESDAY, THURSDAY_TO_FRIDAY]
    assert bob.last.options and all(option.day != 10 for option in bob.last.options)


def test_an_edge_that_the_model_gave_outlasts_a_change_to_another_role(office, admin, ann, bob):
    ann.sends("{a:March 11} or {a:March 12}. The bus goes at {u>:11}.", to=[bob], review="Unclear.")
    admin.open("/admin/review/1").press("Release", role=["unavailable", "available", "unavailable"])
    assert days(published(office)["available"]) == [("03-12T00:00", "03-12T11:00")]


def test_a_role_can_be_changed_and_released_in_one_step(office, review):
    review.press("Release", role=CORRECTED)
    assert days(published(office)["available"]) == [MONDAY_TO_TUESDAY, THURSDAY_TO_FRIDAY]


def test_edited_windows_replace_the_composed_ones_and_never_overlap(office, review):
    review.press(
        "Release",
        kind=["", "available", "unavailable", "exact fallback"],
        start=["2027-03-08T00:00", "2027-03-12T09:00", "2027-03-12T12:00", "2027-03-15T10:00"],
        end=["2027-03-13T00:00", "2027-03-12T17:00", "2027-03-12T13:00", ""],
    )
    constraints = published(office)
    assert days(constraints["available"]) == [
        ("03-12T09:00", "03-12T12:00"),
        ("03-12T13:00", "03-12T17:00"),
        ("03-15T10:00", "03-15T10:30"),
    ]
    after_the_clocks_change = constraints["available"][-1]
    assert (after_the_clocks_change["start"][-6:], after_the_clocks_change["rank"]) == ("-04:00", 1)
    assert len(constraints["participants"][0]["evidence"]) == 4


def test_a_typed_window_outlasts_a_change_of_role_which_takes_effect_beside_it(review):
    review.press("Update the result", kind="available", start="2027-03-09T09:00", end="2027-03-11T11:00")
    review.press("Update the result", role=CORRECTED)
    assert review.values("start") == ["2027-03-09T09:00", "2027-03-11T00:00", "2027-03-10T00:00", ""]
    assert review.values("kind")[:3] == ["available", "available", "unavailable"]
    assert review.press("Follow the words again").values("start")[0] == "2027-03-08T00:00"


@pytest.mark.parametrize(("end", "minutes"), [("", 30), ("2027-03-11T00:00", 30), ("2027-03-09T15:30", 90)])
def test_a_set_start_is_all_that_is_offered_and_a_typed_end_is_its_length(office, review, ann, bob, end, minutes):
    review.press("Release", kind="exact", start="2027-03-09T14:00", end=end)
    assert published(office)["duration_minutes"] == minutes
    assert bob.last.options == [ann.at("2027-03-09 14:00")]


def test_the_length_has_a_field_and_other_words_can_be_marked(office, admin, ann, bob):
    ann.sends("Find us a time {a:next week}, at the  Blue Door.", to=[bob], review="Unclear.")
    admin.open("/admin/review/1").press("Update the result", words="the blue door")
    admin.press("Update the result", label="place", minutes="45")
    assert admin.texts(".result .acts li")[-2:] == ["Sets the place: the Blue Door", "Sets the length: 45 minutes"]
    admin.press("Release")
    assert (published(office)["location"], office.constraints["duration_minutes"]) == ("the Blue Door", 45)


def test_acts_are_shown_with_their_probability_and_can_be_changed(office, admin, ann, bob):
    ann.sends("We said {a:March 9 at 2pm}.", to=[bob], acts="request:0.6", review="Unclear.")
    assert (admin.open("/admin/review/1").values("act"), admin.texts(".choices .hint")) == (["request"], ["60%"])
    admin.press("Release", act="book")
    assert (published(office)["status"], office.booking.start) == ("booked", ann.at("2027-03-09 14:00"))


def test_a_doubtful_cancellation_takes_effect_or_is_refused_with_the_reason(office, admin, ann, bob):
    ann.sends(REQUEST, to=[bob])
    bob.replies("2")
    ann.replies("Cancel it if Bob is still ill.", acts="cancel tentative")
    admin.open(admin.open("/admin/review").link(".title"))
    assert "no plain order" in admin.texts(".result .error")[0]
    assert (admin.press("Release").status, len(office.queue), bool(office.booking)) == (400, 1, True)
    admin.press("Release", act="cancel")
    assert (published(office)["status"], office.booking) == ("cancelled", None)


def test_a_second_press_on_release_does_nothing_more(office, review):
    page = review.page
    review.press("Release")
    review.page = page
    assert (review.press("Release").status, "dealt with already" in review.texts(".warning")[0]) == (200, True)
    assert published(office)["version"] == 2


def test_a_discarded_request_leaves_no_question_for_a_yes_and_can_still_be_restored(office, review, ann, bob):
    review.press("Discard")
    ann.replies("Yes", private=True)
    assert (office.meetings, bob.inbox, "no longer arranging" in ann.last.text) == (0, [], True)
    review.press("Undo").open("/admin/review/1").press("Release")
    assert published(office)["status"] == "proposed"


@pytest.mark.parametrize("way", ["page", "api", "command"])
def test_a_discarded_cancellation_leaves_no_question_for_a_yes(office, admin, ann, bob, way, monkeypatch):
    ann.sends(REQUEST, to=[bob])
    bob.replies("2")
    ann.replies("Scrap that.", acts="cancel:0.6")
    [held] = office.queue
    if way == "page":
        admin.open(f"/admin/review/{held.id}").press("Discard")
    elif way == "api":
        admin.client.post(f"/v1/queue/{held.id}/discard", headers=bearer(office))
    else:
        monkeypatch.setenv("SHERLOCK_DATA_DIR", str(office.service.settings.data_dir))
        CliRunner().invoke(main, ["queue", "discard", str(held.id)])
    ann.replies("Yes", private=True)
    assert published(office)["status"] == "booked"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"start": "2027-03-09T11:00", "end": "2027-03-09T09:00"}, "end after it starts"),
        ({"start": "2027-03-09T11:00", "end": ""}, "needs a start and an end"),
        ({"start": "0001-01-01T00:00"}, "between the years"),
        ({"start": "soon"}, "not an ISO date"),
        ({"start": "2026-03-09T09:00", "end": "2026-03-09T11:00"}, "has passed"),
        ({"start": "2027-03-09T09:00", "end": "2027-03-09T09:15"}, "doesn't fit"),
        ({"minutes": "0"}, "from 1 to 1440"),
        ({"minutes": "an hour"}, "whole minutes"),
        ({"words": "Thursday", "label": "available"}, "doesn't have the words"),
        ({"words": "lost cause", "label": "available"}, "can't be read as a time"),
        ({"words": "lost cause", "label": "zone"}, "can't be read as it is marked"),
        ({"act": [], "role": ["irrelevant"] * 3}, "discard the mail"),
        ({"act": ["request", "keep"]}, "would do nothing"),
        ({"role": ["available"]}, "doesn't match the mail"),
        ({"place": ["0-1", "1-2", "2-9999"]}, "outside the mail"),
        ({"act": "party"}, "doesn't match the mail"),
    ],
)
def test_a_bad_correction_releases_nothing(office, review, change, complaint):
    assert (review.press("Release", **change).status, len(office.queue)) == (400, 1)
    assert complaint in review.texts("main")[0]


def test_releasing_leads_to_the_next_mail_and_discarding_back_to_the_list(office, review, ann, bob):
    ann.sends(REQUEST, to=[bob], subject="Lunch", review="Unclear.")
    review.open(review.open("/admin/review").link(".title"))
    assert review.press("Release").texts("h1") == ["Budget"]
    assert (review.press("Discard").texts("h1"), office.queue) == (["Review"], [])


def test_a_negations_cue_and_scope_are_marked(office, admin, ann, bob, monkeypatch):
    def with_scope(messages, read=office.reader.read_many):
        [reading], cue = read(messages), messages[0].text.index("not")
        *others, last = reading.entities
        return [replace(reading, entities=(*others, replace(last, cue=(cue, cue + 3), scope=(cue, last.end))))]

    monkeypatch.setattr(office.reader, "read_many", with_scope)
    ann.sends(REQUEST, to=[bob], review="The detectors disagree.")
    for page in (admin.open("/admin/review/1").page, admin.press("Update the result", act="book").page):
        assert [node.text() for node in page.css(".letter .cue")] == ["not"]
        assert "".join(node.text() for node in page.css(".letter .scope")) == " Wednesday"


def test_mail_that_the_admin_keeps_is_exported_for_training(office, review, ann, bob, tmp_path, monkeypatch):
    review.press("Release", role=CORRECTED, act=["request", "times"], keep="on")
    ann.sends(REQUEST, to=[bob], subject="Not kept", review="Unclear.")
    review.open(review.open("/admin/review").link(".title")).press("Release", role=["length", *["available"] * 2])
    office.settle()
    office.clock.shift(timedelta(days=31))
    sweep.purge(office.service)
    with office.service.read() as db:
        assert list(readings.documents(db, [1, 2])) == [1]
    monkeypatch.setenv("SHERLOCK_DATA_DIR", str(office.service.settings.data_dir))
    printed = CliRunner().invoke(main, ["corrections"]).stdout
    assert review.sign_in().open("/admin/review").press("Export corrections").response.text == printed
    (tmp_path / "corrections-train.jsonl").write_text(printed)
    [record] = corpus.records([tmp_path])
    spans = [(corpus.message_of(record).text[span.start : span.end], span.label) for span in corpus.spans_of(record)]
    assert spans == [("30 minutes", "length"), ("next week", "available"), ("Wednesday", "unavailable")]
    [example] = examples(record)
    assert (example.turn, record["state"]) == (True, "organizer new")
    assert [kind for kind, target in zip(ACTS, example.acts, strict=True) if target] == ["request", "times", "length"]
    text = office.reader.expect(record["id"], MISREAD.replace("a:Wed", "u:Wed"), "request")
    right = office.reader.read(Message(text, ann.at("2027-03-02 09:15"), ann.zone, record["id"])).to_json()
    assert score([json.loads(printed)], [right])["understood"] == 1


def test_a_guests_unclear_yes_is_settled_by_the_window_that_the_admin_gives(office, admin, ann, bob):
    ann.sends(REQUEST, to=[bob])
    chosen = bob.last.options[1]
    bob.replies("Yes, sounds good.", acts="accept")
    admin.open(admin.open("/admin/review").link(".title"))
    assert "needs its time" in admin.press("Release").texts("[role=alert]")[0]
    admin.press("Release", kind="exact", start=f"{chosen:%Y-%m-%dT%H:%M}", end="")
    assert (published(office)["status"], office.booking.start) == ("booked", chosen)


def test_words_that_point_at_an_option_have_a_role_too(office, admin, ann, bob):
    ann.sends(REQUEST, to=[bob])
    third = bob.last.options[2]
    bob.replies("Not {a:the second one} but the last one.", acts="accept", review="Unclear.")
    admin.open(admin.open("/admin/review").link(".title"))
    assert admin.values("role") == ["available", "irrelevant"]
    admin.press("Release", role=["unavailable", "available"], act=["accept", "reject"])
    assert (published(office)["status"], office.booking.start) == ("booked", third)


def test_what_was_read_from_a_quote_can_be_left_out(office, admin, ann, bob):
    offer = bob.sends("I can only do {a:March 9}.", to=[ann], unseen=True, acts="times")
    ann.replies("Sherlock, find us a time {a:next week}.", answering=offer, review="Unclear.")
    assert "March 9" in admin.open("/admin/review/1").texts(".quotes label")[0]
    admin.press("Release", quote=[])
    assert published(office)["participants"][1]["available"] == []


def test_the_admins_roles_stand_against_the_rule_that_a_list_has_one(office, admin, ann, bob):
    ann.sends("Could we meet {a:March 8}, {a:March 9} or {a:March 10}?", to=[bob], review="Unclear.")
    admin.open(admin.open("/admin/review").link(".title"))
    admin.press("Release", role=["available", "unavailable", "available"])
    assert days(published(office)["unavailable"]) == [("03-09T00:00", "03-10T00:00")]
