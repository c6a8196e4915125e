"""An office on Tuesday 2027-03-02, 09:15 in New York, whose mail is read by the shipped model."""

import pytest

from tests.support.office import Office


@pytest.fixture
def office(tmp_path):
    with Office(tmp_path) as opened:
        yield opened
        print(opened.transcript)
