"""Measures the running service: latency when idle, then acknowledgement, throughput, CPU and memory under load.

Run it from the repository root: python -m benchmarks.service_load [--production] --rate 100 --mails 3000
"""

import argparse
import base64
import http.client
import json
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.support.backends import Postgres, Redis
from tests.support.loopback import eventually
from tests.support.service import ORGANIZER, Deployment, Scheduler, mail, outside_scheduler

IDLE_MAILS = 30
ROLES = ("web", "reader", "worker", "sweeper")


class Client(threading.local):
    """One kept-alive connection for each thread, through the standard library, which costs the least CPU."""

    def __init__(self, service: Deployment) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", service.port)
        login = base64.b64encode(f"mta:{service.secret('webhook_secret')}".encode()).decode()
        self.headers = {"Authorization": f"Basic {login}"}

    def post(self, raw: bytes, due: float = 0) -> float:
        """Seconds until the acknowledgement."""
        time.sleep(max(due - time.monotonic(), 0))
        started = time.monotonic()
        self.connection.request("POST", "/inbound/mime", raw, self.headers)
        with self.connection.getresponse() as response:
            assert response.status == 200 and response.read()
        return time.monotonic() - started


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(member.cpu_times()[:4]) for member in (process, *process.children(recursive=True)))


def percentile(seconds: list[float], rank: int) -> float:
    """In milliseconds."""
    return round(1000 * statistics.quantiles(seconds, n=100, method="inclusive")[rank - 1], 1)


def measure(
    service: Deployment, scheduler: Scheduler, servers: dict[str, int], mails: list[bytes], rate: float
) -> dict:
    service.run("user", "add", ORGANIZER, "--timezone", "America/New_York").check_returncode()
    service.serve()
    client, idle = Client(service), []
    for number in range(IDLE_MAILS + 1):
        started = time.monotonic()
        client.post(mail())
        while len(scheduler.pushes) <= number:
            time.sleep(0.002)
        idle.append(time.monotonic() - started)
        time.sleep(0.2)

    ids = {role: service.children(role)[-1] for role in ROLES} | servers
    processes = {name: psutil.Process(pid) for name, pid in ids.items()}
    before, started = {name: cpu_seconds(process) for name, process in processes.items()}, time.monotonic()
    with ThreadPoolExecutor(8) as pool:
        acknowledged = list(pool.map(client.post, mails, (started + number / rate for number in range(len(mails)))))
    eventually(lambda: len(scheduler.pushes) > IDLE_MAILS + len(mails), 600)
    elapsed = time.monotonic() - started
    used = {name: cpu_seconds(process) - before[name] for name, process in processes.items()}
    return {
        "idle, post to push, ms": {"p50": percentile(idle[1:], 50), "p95": percentile(idle[1:], 95)},
        "mails a second": round(len(mails) / elapsed, 1),
        "acknowledgement, ms": {"p50": percentile(acknowledged, 50), "p99": percentile(acknowledged, 99)},
        "CPU ms a mail": {name: round(1000 * seconds / len(mails), 2) for name, seconds in used.items()},
        "memory, MB": {role: processes[role].memory_info().rss // 10**6 for role in ("reader", "worker")},
    }


def service_load(mails: list[bytes], rate: float, *, production: bool) -> dict:
    """Post `mails`, each a request for a meeting, at `rate` a second, and wait for all of their pushes."""
    with ExitStack() as stack:
        scheduler, servers = stack.enter_context(outside_scheduler()), {}
        settings = {**scheduler.settings, "sender_hourly_limit": 10**9}
        if production:
            postgres, redis = stack.enter_context(Postgres(durable=True)), stack.enter_context(Redis())
            settings |= {"database_url": postgres.new_database(), "broker_url": redis.url}
            servers = {"postgres": postgres.process.pid, "redis": redis.process.pid}
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        return measure(stack.enter_context(Deployment(folder, **settings)), scheduler, servers, mails, rate)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--production", action="store_true", help="on PostgreSQL and Redis")
    parser.add_argument("--mails", type=int, default=3000)
    parser.add_argument("--rate", type=float, default=100, help="posts a second")
    options = parser.parse_args()
    requests = [mail() for _ in range(options.mails)]
    print(json.dumps(service_load(requests, options.rate, production=options.production), indent=2))
