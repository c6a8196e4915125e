"""What people said among themselves before the assistant was copied in."""

import pytest

THREADS = [
    (["{u:Monday} is our day off.", "Let's aim for {a:next week}."], range(9, 13), range(24)),
    (["The plant is shut {u:Thursday}.", "{a:March 17} or {a:March 18}?"], [17], range(24)),
    (["I'm at my desk {a:Wednesday} and {a:Friday afternoons}. {a:Next week} is fine."], [10, 12], range(12, 17)),
    (["I'm only free {a:between 10 and 1}.", "Let's aim for {a:next week}."], range(8, 13), range(10, 13)),
    (["I sleep {u:until about 1}.", "{a:Next week}, then."], range(8, 13), range(13, 17)),
    (["I work {a:Wednesdays} only.", "I'm away {u:through March 12}.", "{a:The week after}, then."], [17], range(24)),
    (["Shall we talk?", "I'm away {u:until the 10th}.", "{a:Thursday}?"], [11], range(24)),
    (["I'm out {u:every Mon Wed Fri}.", "{a:The week of the 15th}?", "Yes"], [16, 18], range(24)),
    (
        ["{a:Next week}, not {u:Monday} or {u:Tuesday}.", "Sure.", "Sorry, {a:Tuesday} is fine, {u:Wednesday} is not."],
        [9, 11, 12],
        range(24),
    ),
]


@pytest.mark.parametrize(("mails", "days", "hours"), THREADS)
def test_the_options_fit_all_that_the_quotes_say(ann, bob, mails, days, hours):
    bob.sends(mails[0], to=[ann], unseen=True)
    for writer, text in zip((ann, bob), mails[1:], strict=False):
        writer.replies(text, unseen=True)
    ann.replies("Sherlock will find us a time.")
    assert [option.day in days and option.hour in hours for option in bob.last.options] == [True] * 3


def test_a_yes_in_the_same_words_means_the_same_week(ann, bob):
    bob.sends("{a:The week of March 8}?", to=[ann], unseen=True)
    ann.replies("{u:That week} is bad. {a:The following week}?", unseen=True)
    bob.replies("{a:The following week} is fine.", acts="accept", unseen=True)
    ann.replies("Sherlock will find us a time.")
    assert [option.day for option in bob.last.options] == [15, 16, 17]


def test_a_quote_whose_times_are_in_doubt_brings_a_question_and_no_options(ann, bob):
    bob.sends("{a:Monday, March 10}?", to=[ann], unseen=True)
    ann.replies("Sherlock will find us a time.")
    assert "I'd like to be sure" in ann.last.text
    assert not ann.last.options


def test_a_held_hour_gives_the_length(office, ann, bob):
    bob.sends("I'm holding {a:March 18 from 10 to 11}.", to=[ann], unseen=True)
    ann.replies("Confirmed. Sherlock, send the invitation.", acts="book")
    assert (office.booking.start, office.booking.minutes) == (ann.at("2027-03-18 10:00"), 60)
