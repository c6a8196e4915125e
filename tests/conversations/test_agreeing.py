"""Picks, refusals, counter-proposals and changes of mind."""

from zoneinfo import ZoneInfo

NEW_YORK = ZoneInfo("America/New_York")


def test_two_guests_settle_on_the_option_that_both_can_do(office):
    dana = office.user("Dana Whitfield <dana@acme.example>", "America/New_York")
    raj = office.guest("Raj Patel <raj@vendor.example>")
    mei = office.guest("Mei Chen <mei@vendor.example>")
    dana.sends(
        "Hi Raj, hi Mei,\n\nGreat speaking with you both yesterday. Copying Sherlock, who will find us 45 minutes "
        "next week to go through the contract.\n\nBest,\nDana",
        to=[raj, mei],
        subject="Contract walkthrough",
    )
    offer = raj.last
    raj.replies("1 or 3 for me.\n\nRaj")
    assert office.booking is None
    mei.replies("Hi all - the third one is best on my end. Thanks!\n\nMei", answering=offer)
    assert office.booking.start == offer.options[2]
    assert office.booking.minutes == 45
    assert raj.last.method == mei.last.method == "REQUEST"


def test_a_guest_refuses_everything_and_names_a_time_of_their_own(office):
    tom = office.user("Tom Okafor <tom@acme.example>", "America/New_York")
    liz = office.guest("Liz Marsh <liz@studio.example>")
    tom.sends("Liz, let's catch up on the rebrand. Sherlock, can you get us half an hour early next week?", to=[liz])
    assert all(option.astimezone(NEW_YORK).day in (8, 9) for option in liz.last.options)
    liz.replies("Ugh, none of those work, I'm on a shoot Monday and Tuesday. Could we do Thursday at 2 instead?")
    assert office.booking is None
    tom.replies("Thursday at 2 is fine by me.")
    assert office.booking.start == tom.at("2027-03-11 14:00")


def test_a_guest_takes_back_their_pick_before_the_other_has_answered(office):
    ana = office.user("Ana Ruiz <ana@acme.example>", "America/New_York")
    ben = office.guest("Ben Stone <ben@client.example>")
    cy = office.guest("Cy Young <cy@client.example>")
    ana.sends("Sherlock, please set up a kickoff for the three of us sometime next week.", to=[ben, cy])
    ben.replies("I can do Wednesday at 11.")
    ben.replies("Sorry, scratch that - just realised I have the dentist Wednesday morning. Friday at 10 would work.")
    cy.replies("Wednesday at 11 or Friday at 10, either is OK with me.")
    assert office.booking.start == ana.at("2027-03-12 10:00")


def test_a_new_constraint_brings_new_options_that_respect_it_and_the_calendar(office):
    joy = office.user("Joy Adeyemi <joy@acme.example>", "America/New_York")
    joy.busy("2027-03-11 12:00", "2027-03-11 15:00", title="Oncology follow-up")
    sam = office.guest("Sam Fox <sam@agency.example>")
    joy.sends("Sam - looping in my assistant. Sherlock, an hour next week please, but keep Monday clear.", to=[sam])
    sam.replies("Thanks Joy. I teach every morning, so it would have to be an afternoon, and I'm away on Tuesday.")
    options = [option.astimezone(NEW_YORK) for option in sam.last.options]
    assert options
    assert all(option.day in (10, 11, 12) and option.hour >= 12 for option in options)
    assert not any(option.day == 11 and option.hour < 15 for option in options)
    sam.replies("Let's go with the first.")
    assert office.booking.start == options[0]
    assert not any("Oncology" in letter.text for letter in office.letters)


def test_an_organizer_without_a_calendar_is_asked_too(office):
    eve = office.user("Eve Novak <eve@solo.example>", "America/New_York", calendar=None)
    guest = office.guest("Max Brandt <max@client.example>")
    eve.sends(
        "Max, happy to talk it through. Sherlock, could you suggest a few times on Thursday or Friday?", to=[guest]
    )
    offer = guest.last
    guest.replies("Any of these is fine.")
    assert office.booking is None
    eve.replies("#2 then", answering=offer)
    assert office.booking.start == offer.options[1]
