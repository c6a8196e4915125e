"""No common time, silence, and mail that is no answer."""


def test_with_no_common_time_the_organizer_hears_why_and_widens_the_search(office):
    nora = office.user("Nora Quinn <nora@acme.example>", "America/New_York")
    hal = office.guest("Hal Berg <hal@bank.example>")
    nora.sends("Sherlock, Hal and I need 30 minutes this Thursday or Friday.", to=[hal], subject="Loan terms")
    told = len(nora.inbox)
    hal.replies("I'm afraid I'm travelling for the rest of this week.")
    assert office.booking is None
    assert any("Hal" in letter.text and letter.options for letter in nora.inbox[told:])
    nora.replies("OK, try next week then.")
    options = hal.last.options
    assert options
    assert all(nora.at("2027-03-08 00:00") < option < nora.at("2027-03-13 00:00") for option in options)
    hal.replies("Option 1 please.")
    assert office.booking.start == options[0]


def test_a_silent_guest_is_reminded_twice_and_then_the_organizer_is_told(office):
    ivy = office.user("Ivy Park <ivy@acme.example>", "America/New_York")
    quick = office.guest("Gus Hale <gus@one.example>")
    quiet = office.guest("Rex Dunn <rex@two.example>")
    ivy.sends("Sherlock, can you find an hour for us in the last week of March?", to=[quick, quiet], subject="Roadmap")
    quick.replies("All three work for me.")
    before = len(quiet.inbox)
    office.wait(days=16)
    assert 1 <= len(quiet.inbox) - before <= 2
    assert office.booking is None
    assert "Rex" in ivy.last.text
    assert "rex@two.example" not in ivy.last.to + ivy.last.cc


def test_an_out_of_office_gets_no_answer_and_the_real_reply_books(office):
    abe = office.user("Abe Cole <abe@acme.example>", "America/New_York")
    flo = office.guest("Flo Reed <flo@press.example>")
    abe.sends("Flo, glad to do the interview. Sherlock, 20 minutes late next week?", to=[flo], subject="Interview")
    offer = flo.last
    sent = len(office.letters)
    flo.replies(
        "I am out of the office until Thursday with limited access to email.",
        private=True,
        headers={"Auto-Submitted": "auto-replied"},
    )
    assert len(office.letters) == sent
    office.wait(hours=20)
    flo.replies("Sorry for the slow reply! The last one would be perfect.\n\nSent from my iPhone", answering=offer)
    assert office.booking.start == offer.options[-1]
    assert office.booking.minutes == 20


def test_sherlock_stop_ends_the_mails(office):
    zed = office.user("Zed Amari <zed@acme.example>", "America/New_York")
    una = office.guest("Una Walsh <una@fund.example>")
    zed.sends("Una, let's find time the week of March 15. Sherlock can help.", to=[una], subject="Intro")
    assert una.last.options
    zed.replies("Sherlock, stop. Una and I just sorted this out over the phone.")
    sent = len(una.inbox)
    office.wait(days=10)
    assert len(una.inbox) == sent
    assert office.booking is None
