import re

import pytest

from sherlock.errors import InputError
from sherlock.grammar import extract
from sherlock.judgement import Judged, Judgement
from sherlock.message import Message
from sherlock.negation.cues import cues
from sherlock.negation.detector import MAX_SENTENCES, negations
from sherlock.negation.opinion import Opinion
from tests.support.parses import written


def days(text):
    return [match.span() for match in re.finditer(r"[A-Z]\w+day", text)]


def negated(text, parse=written):
    return [text[start:end] for start, end in negations(text, days(text), parse)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Monday is no problem.",
        "Why don't we say Monday?",
        "No, Monday is fine.",
        "I have nothing planned on Monday.",
        "I’m not too busy on Monday.",
        "If Monday doesn't work, say so.",
        "I wouldn't mind Monday.",
        "I wouldn't say no to Monday.",
        "It's not that I can't do Monday.",
        "Shouldn't we meet on Monday?",
        "A notable Monday in November.",
    ],
)
def test_lookalikes_are_no_cues(sentence):
    assert cues(sentence) == []


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("On Monday and again on Friday, Irene is on vacation.", ["Monday", "Friday"]),
        ("I am busy on Monday. Tuesday it is.", ["Monday"]),
        ("Tuesday suits, but I’m  out of the office on Monday", ["Monday"]),
        ("I am out on Monday, so how about Tuesday?", ["Monday"]),
    ],
)
def test_an_implied_cue_takes_its_sentence_without_a_parse(text, wanted):
    assert negated(text, parse=None) == wanted


def test_the_day_of_return_is_negated_only_in_a_notice_of_absence():
    text = "I am away from Monday and back on Friday."
    assert [len(negations(text, days(text), None, away)) for away in (False, True)] == [1, 2]


def test_only_sentences_with_a_cue_and_an_expression_are_parsed():
    parsed = []
    text = "I can't say why. Friday is fine. Monday is no good. Thanks."
    assert negated(text, lambda sentence: parsed.append(sentence) or written(sentence)) == ["Monday"]
    assert parsed == ["Monday is no good."]


def test_cue_and_scope_are_offsets_into_the_whole_text():
    text = "Hello 🙂\nMycroft cannot do Monday but Tuesday should work fine."
    [why] = negations(text, days(text), written).values()
    assert (text[slice(*why.cue)], text[slice(*why.scope)]) == ("cannot", "do Monday")


def test_too_many_negations_are_refused_before_any_is_parsed():
    with pytest.raises(InputError, match="more than 500 sentences"):
        negated("Monday is no good. " * (MAX_SENTENCES + 1), parse=None)


def judged(text, *roles, decides):
    message = Message.from_json({"text": text, "sent": "2027-03-02T09:00", "timezone": "UTC"})
    scored = (Judged(expression, role, 0.99, 0.9) for expression, role in zip(extract(text), roles, strict=True))
    revised = Opinion(written, decides)(message, Judgement(tuple(scored), "propose"))
    return [(judged.role, judged.certainty) for judged in revised.expressions]


BOTH_DAYS = "Mycroft cannot do Monday but Tuesday should work fine."


def test_syntax_decides_the_roles_of_relevant_times_only():
    assert [role for role, _ in judged(BOTH_DAYS, "available", "unavailable", decides=True)] == [
        "unavailable",
        "available",
    ]
    assert [role for role, _ in judged(BOTH_DAYS, "previous", "irrelevant", decides=True)] == ["previous", "irrelevant"]


def test_as_a_second_opinion_it_only_lowers_certainty_where_it_disagrees():
    assert judged(BOTH_DAYS, "unavailable", "available", decides=False) == [("unavailable", 0.9), ("available", 0.9)]
    (monday, contradicted), (tuesday, unconfirmed) = judged(BOTH_DAYS, "available", "unavailable", decides=False)
    assert (monday, tuesday) == ("available", "unavailable")
    assert contradicted < unconfirmed < 0.9
