from dataclasses import replace

import pytest

from sherlock.reading.assemble import assemble
from sherlock.reading.confidence import TRUSTING
from tests.support.marked import at, days, judged, shown, state

OFFERED = state("guest offered", options=(at(9, 10), at(10, 14, 30), at(11, 16)), frame=days(8, 12))


def reading(marked, certainty):
    message, judgement = judged(marked, "accept", conversation=OFFERED)
    picks = tuple(replace(p, certainty=certainty) if p.role == "unavailable" else p for p in judgement.picks)
    return assemble(message, replace(judgement, picks=picks), None, lambda _: [], TRUSTING)


@pytest.mark.parametrize(("certainty", "asks"), [(0.1, False), (0.9, True)])
def test_only_a_likely_refusal_puts_a_pick_in_doubt(certainty, asks):
    assert reading("{a:Wednesday at 2:30}. Bring {u:the second}.", certainty).needs_review == asks


def test_a_doubtful_refusal_that_clashes_with_nothing_stands():
    assert shown(reading("{a:Wednesday at 2:30}. Bring {u:the first}.", 0.1).unavailable) == "Tue 9 @10:00"


def test_certainty_falls_with_each_time_and_sign_that_is_combined():
    more = ("", " Not {u:Monday}.", " Not {u:Monday}. Class lets out at {a>:2}.")
    asked = (
        judged("Let's meet {a:next week}." + words, "request", conversation=state("organizer new")) for words in more
    )
    one, two, signed = (assemble(*pair, None, lambda _: [], TRUSTING).certainty for pair in asked)
    assert signed < 0.9 < two < one == 1
