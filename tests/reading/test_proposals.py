import pytest

from sherlock.conversation import Participant
from sherlock.reading.interpret import acts_of
from sherlock.reading.times import Times
from tests.support.marked import judged, state

BOB, CAT = Participant("bob@example.org", "Bob Ray"), Participant("cat@example.net", "Cat Diaz")


@pytest.mark.parametrize(
    ("text", "others", "person", "value"),
    [
        ("Tell Bob I'm late.", (BOB, CAT), BOB.email, "I'm late."),
        ("Tell Bob I'm late.", (), "Bob", "I'm late."),
        ("Let him know that it's upstairs.", (BOB,), BOB.email, "It's upstairs."),
        ("Let him know that it's upstairs.", (BOB, CAT), "him", "It's upstairs."),
        ("Ask them to bring their notes?", (BOB, CAT), "", "Please bring your notes"),
        ("Tell me a joke.", (BOB,), "", ""),
    ],
)
def test_a_question_has_the_organizers_message_and_whom_it_is_for(text, others, person, value):
    [act] = acts_of(*judged(text, "question", conversation=state("organizer booked alone", others=others)), Times())
    assert (act.person, act.value) == (person, value)


@pytest.mark.parametrize(("writer", "places"), [("guest", ["415-555-0134"]), ("organizer", [])])
def test_only_a_guests_number_is_proposed_as_a_place(writer, places):
    acts = acts_of(*judged("I'm on 415-555-0134.", "", conversation=state(f"{writer} booked")), Times())
    assert [act.value for act in acts if act.kind == "place"] == places
