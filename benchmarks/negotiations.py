"""Times whole negotiations in the running service: the request, the offer, a guest's pick and the invitation."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from email import message_from_bytes, policy
from zoneinfo import ZoneInfo

from benchmarks.service_load import SENDERS, Running, running
from benchmarks.timing import Rows, Setup
from sherlock.event import Event
from sherlock.storage import calendars, users
from sherlock.storage.tables.calendars import calendar_events
from tests.support.loopback import eventually
from tests.support.office import Letter
from tests.support.service import mail

ORGANIZERS, MEETINGS_EACH, EVENTS = 20, 10, 2_000
ZONE = ZoneInfo("America/New_York")
LENGTH = timedelta(minutes=30)
PICK = "The first one works for me, thanks."


def embedded(_setup: Setup) -> Rows:
    return _negotiations(servers=False)


def production(_setup: Setup) -> Rows:
    return _negotiations(servers=True)


def _negotiations(*, servers: bool) -> Rows:
    """The guests' own time is left out: all requests are answered, and then all picks."""
    organizers = [f"user{number}@example.com" for number in range(ORGANIZERS)]
    with running(servers=servers, pushing=False) as run:
        for organizer in organizers:
            _register(run, organizer)
        wanted = enumerate(organizers * MEETINGS_EACH)
        requests = [mail(sender=organizer, to=f"guest{n}@example.org", Date=None) for n, organizer in wanted]
        before, seconds = run.cpu_seconds(), _worked_off(run, requests)
        picks = [
            mail(PICK, sender=offer.to[0], to=offer.cc[0], Date=None, In_Reply_To=parent)
            for parent, offer in _letters(run).items()
            if offer.options
        ]
        seconds += _worked_off(run, picks)
        used = Counter(run.cpu_seconds()) - Counter(before)
        booked = len({letter.event.uid for letter in _letters(run).values() if letter.method == "REQUEST"})
    yield f"{booked} of {len(requests)} meetings booked", f"{booked / seconds:.0f} a second"
    yield "  CPU ms a meeting", ", ".join(f"{role} {1000 * cpu / booked:.1f}" for role, cpu in used.items())


def _register(run: Running, address: str) -> None:
    """A user with two events a day, for some three years around today."""
    first = datetime.now(ZONE).replace(hour=10, minute=0, second=0, microsecond=0) - timedelta(EVENTS // 4)
    starts = (first + timedelta(days=number // 2, hours=4 * (number % 2)) for number in range(EVENTS))
    events = (Event(f"{address}-{n}", at, at + LENGTH, ZONE.key, "Busy", address) for n, at in enumerate(starts))
    with run.opened.write() as db:
        users.save(db, run.opened.vault, users.User(address, ZONE.key, calendar="builtin"))
        db.execute(calendar_events.insert(), [calendars.row_of(address, event) for event in events])


def _worked_off(run: Running, mails: list[bytes]) -> float:
    started = time.monotonic()
    with ThreadPoolExecutor(SENDERS) as pool:
        list(pool.map(run.inbound.post, mails))
    eventually(run.is_idle, 120)
    return time.monotonic() - started


def _letters(run: Running) -> dict[str, Letter]:
    files = (run.service.data_dir / "outbox").glob("*.eml")
    messages = (message_from_bytes(file.read_bytes(), policy=policy.default) for file in files)
    return {message["Message-ID"]: Letter(message, [ZONE.key]) for message in messages}
