"""The words that are put to the model as perhaps pointing at options."""

import pytest

from sherlock.reading.references import references


@pytest.mark.parametrize(
    ("text", "words", "scope", "places"),
    [
        ("Make it the one after that.", "the one after that", "others", (1,)),
        ("Give me the one following.", "the one following", "others", (1,)),
        ("The next one down is good.", "The next one down", "others", (1,)),
        ("So the one before it.", "the one before it", "others", (-1,)),
        ("Bev's other one works.", "other one", "others", ()),
        ("Your remaining suggestion, then.", "Your remaining suggestion", "others", ()),
        ("Whichever is left.", "Whichever is left", "others", ()),
        ("The one in the middle.", "The one in the middle", "middle", ()),
        ("The one in between.", "The one in between", "middle", ()),
        ("The one at the top.", "The one at the top", "places", (0,)),
        ("The second to last.", "The second to last", "places", (-2,)),
        ("Whichever comes soonest.", "Whichever comes soonest", "earliest", ()),
        ("Whichever of those is furthest out.", "Whichever of those is furthest", "latest", ()),
        ("The nearest date among those.", "The nearest date among those", "earliest", ()),
        ("The last of those three days.", "The last of those three days", "places", (-1,)),
        ("The first proposition.", "The first proposition", "places", (0,)),
        ("OK for n°2.", "n°2", "places", (1,)),
        ("All the dates clash.", "All the dates", "all", ()),
        ("The two others clash.", "The two others", "others", ()),
        ("Options 1 through 3 are out.", "Options 1 through 3", "places", (0, 1, 2)),
        ("The one that's further off.", "The one that's further", "latest", ()),
        ("Whichever date falls latest.", "Whichever date falls latest", "latest", ()),
        ("Candidate 2: OK", "Candidate 2", "places", (1,)),
        ("Two of your three collide.", "Two of your three", "that", ()),
        ("I'm on call for two of these.", "two of these", "that", ()),
        ("② please.", "②", "places", (1,)),
        ("I'm away these two days.", "these two days", "all", ()),
        ("I'm away for the whole lot.", "the whole lot", "all", ()),
        ("So as late as possible.", "as late as possible", "latest", ()),
        ("The listed times clash.", "The listed times", "all", ()),
        ("I'm out for what you sent.", "what you sent", "all", ()),
        ("For b) I am away.", "b", "places", (1,)),
        ("He texted. Make that 10.", "10", "places", (9,)),
    ],
)
def test_a_phrase_is_one_reference(text, words, scope, places):
    assert [(found.text, found.scope, found.places) for found in references(text)] == [(words, scope, places)]


@pytest.mark.parametrize("text", ["1st choice: Friday", "The week of the twenty second.", "It is closest to Friday."])
def test_a_label_or_a_date_is_no_option(text):
    assert references(text) == []


def test_the_one_after_lunch_is_no_step_from_another_option():
    assert [found.text for found in references("The one after lunch.")] == ["one"]
