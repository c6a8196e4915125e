"""Zones in free words, written in New York on 2 March 2027."""

from datetime import datetime

import pytest

from sherlock.grammar.zones import find_zone, zones_called
from sherlock.grammar.zones_in_words import zone_in

WHEN = datetime(2027, 3, 2, 9, 15)


@pytest.mark.parametrize(
    ("words", "zone"),
    [
        ("Madrid", "Europe/Madrid"),
        ("our LA office", "America/Los_Angeles"),
        ("over in Leeds", "Europe/London"),
        ("Boulder", "America/Denver"),
        ("Ohio", "America/New_York"),
        ("Peru", "America/Lima"),
        ("the Bay Area", "America/Los_Angeles"),
        ("Portland", "America/Los_Angeles"),
        ("Portland, Maine", "America/New_York"),
        ("Paris, Texas", "America/Chicago"),
        ("Perth, Western Australia", "Australia/Perth"),
        ("on Pacific time", "America/Los_Angeles"),
        ("Naples FL", "America/New_York"),
        ("San Juan", "America/Puerto_Rico"),
        ("Norfolk", "America/New_York"),
        ("Düsseldorf", "Europe/Berlin"),
        ("three hours back from us", "America/Los_Angeles"),
        ("CET", "Europe/Paris"),
        ("America/Sao_Paulo", "America/Sao_Paulo"),
        ("GMT+9", "Asia/Tokyo"),
        ("three hours behind us", "America/Los_Angeles"),
        ("5 hours ahead", "Europe/London"),
        ("an hour behind Chicago", "America/Denver"),
        ("back East", "America/New_York"),
        ("St. John's", "America/St_Johns"),
        ("Birmingham (the English one)", "Europe/London"),
        ("one hour less than Madrid", "Europe/London"),
        ("working from home", None),
        ("in or on the road", None),
    ],
)
def test_words_give_a_zone(words, zone):
    assert zone_in(words, "America/New_York", "US", WHEN) == zone


@pytest.mark.parametrize(("country", "zone"), [("US", "America/New_York"), ("GB", "Europe/London")])
def test_a_name_that_several_towns_share_means_the_one_at_home(country, zone):
    assert zones_called("cambridge", country)[0] == zone


def test_hours_apart_stay_in_the_country_where_they_can():
    assert zone_in("three hours behind", "Australia/Sydney", "AU", WHEN) == "Australia/Perth"


def test_a_made_up_iana_name_is_unknown():
    assert find_zone("Europe/../Atlantis", "UTC", "US") is None


def test_a_calendars_label_gives_its_region_in_summer_too():
    label = "(UTC-05:00) Eastern Time (US & Canada)"
    assert zone_in(label, "Europe/London", "GB", datetime(2027, 7, 1)) == "America/New_York"
