"""Moves and cancellations, and who may ask for them."""

import pytest


@pytest.fixture
def pair(office):
    mia = office.user("Mia Torres <mia@acme.example>", "America/New_York")
    jon = office.guest("Jon Bell <jon@partner.example>")
    mia.sends("Jon, are you free next Tuesday at 10 to review the draft? Sherlock will book it.", to=[jon])
    jon.replies("Yep, Tuesday at 10 is good.")
    assert office.booking.start == mia.at("2027-03-09 10:00")
    return mia, jon


def test_the_organizer_moves_the_meeting_and_later_calls_it_off(office, pair):
    mia, jon = pair
    first = office.booking
    mia.replies("So sorry Jon, something's come up on Tuesday. Can we push this to Wednesday, same time?")
    jon.replies("No problem, that's fine.")
    assert office.booking.start == mia.at("2027-03-10 10:00")
    assert office.booking.uid == first.uid
    assert office.booking.sequence > first.sequence
    mia.replies("Legal has signed off on the draft as is, so we don't need to meet after all. Sherlock, please cancel.")
    assert office.booking is None
    assert jon.last.method == "CANCEL"


def test_a_guests_move_is_a_request_that_the_organizer_grants(office, pair):
    mia, jon = pair
    jon.replies("Sherlock, move this to Friday at 3pm.")
    assert office.booking.start == mia.at("2027-03-09 10:00")
    mia.replies("Sure, Friday at 3 is OK.")
    assert office.booking.start == mia.at("2027-03-12 15:00")


def test_a_guests_cancel_is_only_their_own_decline(office):
    lee = office.user("Lee Wong <lee@acme.example>", "America/New_York")
    pat = office.guest("Pat Doyle <pat@one.example>")
    kim = office.guest("Kim Ito <kim@two.example>")
    lee.sends("Sherlock, please arrange a call with Pat and Kim for next Wednesday.", to=[pat, kim], subject="Audit")
    offer = pat.last
    pat.replies("The first slot works.")
    kim.replies("Same here, first one.", answering=offer)
    assert office.booking.start == offer.options[0]
    told = len(lee.inbox)
    pat.replies("Sherlock, cancel the meeting. I no longer see the point of it.", private=True)
    assert office.booking.start == offer.options[0]
    assert all(letter.method != "CANCEL" for letter in kim.inbox)
    assert any("Pat" in letter.text for letter in lee.inbox[told:])
