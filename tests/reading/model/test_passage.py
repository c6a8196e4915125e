import textwrap
from datetime import datetime

from hypothesis import given
from hypothesis import strategies as st

from sherlock.grammar import extract
from sherlock.message import Message
from sherlock.reading.model.passage import OPENER, PASSAGE_SIZE, passages

FILLER = "The combined figures look sound and the auditors have signed them off without any remark at all. "


def cut(text, subject="", state=OPENER):
    return passages(Message(text, datetime(2027, 3, 2), "UTC", subject=subject), state, extract(text))


def marked(text):
    return [passage.text[site.start : site.end] for passage in cut(text) for site in passage.sites]


def test_a_short_message_is_read_whole_after_its_subject():
    (passage,) = cut("Are you free  on Tuesday?", "Budget")
    assert passage.text == "mail Budget | Are you free on Tuesday?"
    assert marked("Are you free  on Tuesday?") == ["Tuesday"]


def test_words_far_from_any_candidate_are_left_out():
    (passage,) = cut(FILLER * 10 + "Tuesday is out for me. " + FILLER * 10)
    assert "Tuesday is out for me." in passage.text
    assert len(passage.text.split()) < 40


def test_mail_in_a_conversation_is_read_whole_after_its_state():
    text = FILLER * 4 + "Count me out. " + FILLER * 2
    (passage,) = cut(text, "Budget", "guest offered")
    assert passage.text == f"guest offered | {text.strip()}"


def test_typography_and_wrapping_make_no_difference():
    plain = "I can't make Monday - the whole team is at the client's office for the audit - so Friday it is."
    fancy = textwrap.fill(plain, 70).replace("'", "’").replace(" - ", " – ").replace("I can", "I\u00a0can")
    assert cut(fancy)[0].text == cut(plain)[0].text


def test_a_line_that_the_writer_ended_stays_apart_from_the_next():
    assert cut("Monday is full\nTuesday is fine")[0].text == "mail | Monday is full ; Tuesday is fine"


def test_links_and_phone_numbers_shrink_to_a_word():
    (passage,) = cut("See https://example.org/a?b=c or ring 555-010-0199 !!!!")
    assert passage.text == "mail | See link example.org or ring phone !"


def test_a_long_message_becomes_passages_of_bounded_length_that_miss_no_candidate():
    text = "We could try Tuesday at 3 pm if the room is free. " * 200
    assert marked(text) == ["Tuesday at 3 pm"] * 200
    assert max(len(passage.text) for passage in cut(text)) <= PASSAGE_SIZE


@given(
    st.lists(
        st.sampled_from(["Tuesday", "at 3", "or", "\n", "x" * 50, "(May 5)", "Mon/Wed", FILLER, "é’"]), max_size=150
    )
)
def test_each_candidate_is_marked_once_on_its_own_words(words):
    text = " ".join(words)
    assert marked(text) == [" ".join(candidate.text.split()) for candidate in extract(text)]


def test_mail_that_is_quoted_to_the_assistant_is_read_whole():
    text = "Hello. " + "We have much to tell you. " * 20 + "Friday?"
    (passage,) = passages(Message(text, datetime(2027, 3, 2), "UTC", quoted=True), OPENER, extract(text))
    assert passage.text.endswith(text)


def test_ticks_and_crosses_become_words():
    assert cut("✅ Monday ❌ Tuesday ✔️ Friday")[0].text == "mail | yes Monday no Tuesday yes Friday"
