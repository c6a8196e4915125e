"""People in different zones."""

from zoneinfo import ZoneInfo


def test_colleagues_in_london_and_new_york_get_hours_decent_for_both(office):
    kate = office.user("Kate Mills <kate@acme.example>", "America/New_York")
    olly = office.user("Olly Grant <olly@acme.example>", "Europe/London")
    olly.busy("2027-03-08 00:00", "2027-03-09 00:00")
    kate.sends("Olly, we should go over the Q2 numbers. Sherlock, grab us 30 mins next week.", to=[olly], subject="Q2")
    if office.booking is None:
        olly.replies("First one's grand, cheers.")
    start = office.booking.start
    assert start.astimezone(ZoneInfo("Europe/London")).day in (9, 10, 11, 12)
    assert start.astimezone(ZoneInfo("Europe/London")).hour < 18
    assert start.astimezone(ZoneInfo("America/New_York")).hour >= 9


def test_a_guest_in_berlin_answers_in_their_own_time(office):
    luis = office.user("Luis Vega <luis@acme.example>", "America/Chicago")
    anke = office.guest("Anke Vogel <anke@werk.example>", "Europe/Berlin")
    luis.sends("Anke, I'd love to see the demo. Sherlock will find us a slot next week.", to=[anke], subject="Demo")
    anke.replies(
        "Dear Luis,\n\nthese are unfortunately difficult for me. Would Wednesday at 16:30 Berlin time be possible?\n\n"
        "Kind regards\nAnke Vogel"
    )
    assert office.booking.start == anke.at("2027-03-10 16:30")


def test_a_time_named_outright_beats_working_hours(office):
    pia = office.user("Pia Lund <pia@acme.example>", "America/Los_Angeles")
    ken = office.guest("Ken Sato <ken@tokyo.example>", "Asia/Tokyo")
    pia.sends(
        "Ken, I know the time difference is brutal. How about next Tuesday at 7pm Pacific? Sherlock, please send an "
        "invite once Ken confirms.",
        to=[ken],
        subject="Supplier review",
    )
    assert office.booking is None
    ken.replies("That works for me, thank you.")
    assert office.booking.start == ken.at("2027-03-10 12:00")
