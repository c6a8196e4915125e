import gc
from collections import Counter

import pytest
from hypothesis import settings

from tests.support.mailservers import dovecot_server
from tests.support.radicale import radicale_server
from tests.support.warm import kept_warm

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    """Files with few tests go first: they start whole services or train models, and must not be left to the end."""
    sizes = Counter(item.path for item in items)
    items.sort(key=lambda item: (sizes[item.path], item.path))


@pytest.fixture(scope="session", autouse=True)
def warm():
    with kept_warm():
        yield


@pytest.fixture(scope="module", autouse=True)
def settled_memory():
    """The garbage collector need not go through the libraries and the models again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def exchangers(monkeypatch):
    """Each domain's mail exchanger, for a test to fill in. The set-up asks no real DNS server."""
    monkeypatch.setattr("sherlock.cli.hosting.first_exchanger", lambda domain: known.get(domain, ""))
    known = {}
    return known


@pytest.fixture
def ann(office):
    return office.user("Ann Lee <ann@acme.example>")


@pytest.fixture
def bob(office):
    return office.guest("Bob Ray <bob@example.org>")


@pytest.fixture(scope="session")
def dovecot():
    with dovecot_server() as server:
        yield server


@pytest.fixture(scope="session")
def radicale():
    with radicale_server() as server:
        yield server
