"""Less likely readings, and the options that suit them too."""

from dataclasses import replace

import pytest

from sherlock.reading.assemble import assemble
from sherlock.reading.confidence import TRUSTING
from sherlock.reading.judgement import Variant
from sherlock.reading.result import Reading
from tests.support.marked import at, days, judged, shown, state
from tests.support.office import Office

NEW = state("organizer new")


def reading_of(marked, acts="request times", conversation=NEW, **variants):
    """`variants` are by the candidates' words."""
    message, judgement = judged(marked, acts, conversation=conversation)
    expressions = (replace(j, variants=variants.get(j.expression.text, ())) for j in judgement.expressions)
    return assemble(message, replace(judgement, expressions=tuple(expressions)), None, lambda _: [], TRUSTING)


def rivals(reading):
    return [(rival.probability, shown(rival.available)) for rival in reading.rivals]


def test_a_sure_reading_has_no_rival():
    assert reading_of("{a:Next week}, but not {u:Monday}.").rivals == ()


def test_a_list_is_misread_member_by_member_or_as_a_whole():
    monday, tuesday = (Variant(0.3, "available"),), (Variant(0.2, "available"),)
    reading = reading_of("{a:Next week}. I'm in on Monday and Tuesday.", Monday=monday, Tuesday=tuesday)
    assert shown(reading.available) == "Mon 8..Fri 12"
    assert rivals(reading) == [(0.3, "Mon 8"), (0.2, "Mon 8..Tue 9"), (0.2, "Tue 9")]
    assert Reading.from_json(reading.to_json()).rivals == reading.rivals


def test_a_day_may_be_an_edge():
    reading = reading_of("{a:Next week}. I fly {u:Thursday}.", Thursday=(Variant(0.1, "unavailable", ("closes",)),))
    assert rivals(reading) == [(0.1, "Mon 8..Wed 10")]


@pytest.mark.parametrize(
    ("marked", "other"),
    [("{a:Next week}. I'm away {u:until the 10th}.", "Thu 11..Fri 12"), ("In {a:the next week}.", "Mon 8..Fri 12")],
)
def test_words_with_two_senses_have_a_rival(marked, other):
    assert rivals(reading_of(marked)) == [(0.3, other)]


def test_a_refused_option_may_stand_for_its_day():
    offered = state("guest offered", options=(at(9, 10), at(10, 14)), frame=days(8, 12))
    reading = reading_of("Not {u:Tuesday}, sorry.", "reject", offered)
    assert [shown(times.unavailable) for times in (reading, *reading.rivals)] == ["Tue 9 @10:00", "Tue 9"]


def test_options_keep_clear_of_a_rival_and_a_guest_may_still_choose_there(tmp_path):
    with Office(tmp_path, marked=True) as office:
        ann, bob = office.user("Ann <ann@acme.example>", "America/New_York"), office.guest("Bob <bob@example.org>")
        ann.sends("Find us a time {a:next week}. I'm away {u:until the 9th}.", to=[bob], subject="Plan")
        assert [option.day for option in bob.last.options] == [10, 11, 12]
        bob.replies("Could we do {a:March 9 at 2pm}?")
        assert office.booking.start == bob.at("2027-03-09 14:00")
