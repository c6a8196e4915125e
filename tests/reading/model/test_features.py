import numpy as np
import pytest

from sherlock.reading.model.features import Chances, Tokens, sureness
from sherlock.reading.model.passage import OPENER, REPLY, Passage


def sure(roles=(0.1, 0.9), intent=1.0, act=1.0, length=64, state=OPENER, turn=False):
    tokens = Tokens(Passage(state, "", (), turn=turn), [0] * length, [], [])
    return sureness(tokens, Chances(*map(np.array, ([roles], [], [intent], [act], [[0.0, 0.0]]))))


def test_a_doubt_weighs_by_what_it_can_change_and_what_it_costs_to_settle():
    assert sure(length=16) < sure() < sure(length=200)
    assert sure() < sure(roles=(0.9, 0.1))
    assert sure() < sure(roles=(0, 1), intent=0.9) < 1
    assert sure(act=0.6, state=REPLY) < sure(act=0.6) == sure()


@pytest.mark.parametrize(
    "doubt", [{"roles": (0.8, 0.2)}, {"intent": 0.8, "length": 200}, {"act": 0.2, "state": "guest offered"}]
)
def test_a_turn_is_as_sure_as_its_least_sure_answer(doubt):
    assert sure(turn=True, **doubt) == pytest.approx(0.8)
