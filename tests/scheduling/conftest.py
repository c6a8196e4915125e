import pytest

from tests.support.office import Office


@pytest.fixture
def office(tmp_path):
    """It is Tuesday 2027-03-02 in New York. The tests mark the times themselves, so the model plays no part."""
    with Office(tmp_path, marked=True) as office:
        yield office
        print(office.transcript)


@pytest.fixture
def cat(office):
    return office.guest("Cat Diaz <cat@example.net>")


@pytest.fixture
def options(ann, bob):
    """Ann has asked for a meeting with Bob, who was offered these times."""
    ann.sends("Sherlock, find us {d:30 minutes} {a:next week}, but not {u:Wednesday}.", to=[bob], subject="Budget")
    return bob.last.options


@pytest.fixture
def booked(office, bob, options):
    bob.replies("2")
    return office.booking
