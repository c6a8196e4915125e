"""Posts mail, with repeats, to a production set-up whose parts are being killed, and checks that none is lost.

Run it from the repository root: python -m benchmarks.fault_run --mails 2000
"""

import argparse
import itertools
import json
import os
import random
import signal
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import requests

from tests.support.backends import Postgres, Redis
from tests.support.loopback import eventually
from tests.support.service import ORGANIZER, Deployment, Scheduler, mail, outside_scheduler


def deliveries(count: int, chance: random.Random) -> list[bytes]:
    """Each mail once, a tenth of them again byte for byte, and a tenth again with another trace header."""
    mails = [mail(Message_ID=f"<{number}@example.com>") for number in range(count)]
    rerouted = [b"Received: from backup by mx.example.com\n" + raw for raw in chance.sample(mails, count // 10)]
    everything = mails + chance.sample(mails, count // 10) + rerouted
    chance.shuffle(everything)
    return everything


class FaultRun:
    """One web process, two readers, two workers and a sweeper, on PostgreSQL and Redis."""

    def __init__(self, service: Deployment, postgres: Postgres, redis: Redis, scheduler: Scheduler) -> None:
        self.service, self.postgres, self.redis, self.scheduler = service, postgres, redis, scheduler
        self.faults = Counter[str]()
        self.refusals = 0

    def post(self, raw: bytes, due: float) -> None:
        """Post as a mail server does: again and again, until the answer is 200."""
        time.sleep(max(due - time.monotonic(), 0))
        while True:
            with suppress(requests.RequestException):
                status = self.service.post(raw).status_code
                if status == 200:
                    return
                assert status >= 500, f"a {status} would make the mail bounce"
            self.refusals += 1
            time.sleep(0.3)

    def kill(self, role: str) -> None:
        """SIGKILL the newest process of a role."""
        with suppress(ProcessLookupError):
            child = self.service.children(role)[-1]
            if os.getpgid(child) in [process.pid for process in self.service.processes]:
                os.kill(child, signal.SIGKILL)

    def inject(self, fault: str) -> None:
        self.faults[fault] += 1
        match fault.split():
            case ["kill", "web"]:
                os.killpg(self.web.pid, signal.SIGKILL)
                self.web.wait()
                self.service.processes.remove(self.web)
                self.web = self.service.serve("web")
            case ["kill", role]:
                self.kill(role)
            case ["flush", _]:
                self.redis.flush()
            case ["restart", name]:
                server = getattr(self, name)
                server.stop()
                time.sleep(1)
                server.start()
            case ["scheduler", status]:
                self.scheduler.status = int(status)
                time.sleep(2)
                self.scheduler.status = 200

    def settled(self) -> bool:
        """Whether every job is finished or rests in the retry queue."""
        token = {"Authorization": f"Bearer {self.service.secret('api_token')}"}
        lines = requests.get(f"{self.service.url}/metrics", headers=token, timeout=60).text.splitlines()
        busy = [
            line for line in lines if any(f'state="{state}"' in line for state in ("waiting", "running", "retrying"))
        ]
        return bool(busy) and all(line.endswith(" 0.0") for line in busy)

    def pages(self, path: str) -> list[dict]:
        items, query = [], {}
        while (page := self.service.api(path, limit=1000, **query))["items"]:
            items += page["items"]
            if not page["next"]:
                break
            query = {"after": page["next"]}
        return items

    def run(self, count: int, rate: float, pause: float) -> dict:
        started = time.monotonic()
        self.service.run("user", "add", ORGANIZER, "--timezone", "America/New_York").check_returncode()
        self.service.serve("reader", "worker")
        self.service.serve("reader", "worker", "sweeper")
        self.web = self.service.serve("web")
        kinds = ["kill reader", "scheduler 503", "kill worker", "flush redis", "kill web", "scheduler 400"]
        kinds += ["restart redis", "kill sweeper", "restart postgres"]
        mails, begin = deliveries(count, random.Random(1)), time.monotonic()
        with ThreadPoolExecutor(8) as pool:
            posts = [pool.submit(self.post, raw, begin + number / rate) for number, raw in enumerate(mails)]
            for fault in itertools.cycle(kinds):
                if len(self.faults) == len(kinds) and all(post.done() for post in posts):
                    break
                time.sleep(pause)
                self.inject(fault)
        for post in posts:
            post.result()
        eventually(self.settled, 600)
        stuck = self.pages("/v1/queue")
        self.service.api("/v1/queue/retry", {"ids": [job["id"] for job in stuck]})
        eventually(self.settled, 600)

        meetings = self.pages("/v1/meetings")
        per_mail = [
            len(self.service.api("/v1/meetings", message_id=f"<{n}@example.com>")["items"]) for n in range(count)
        ]
        ids = {meeting["id"] for meeting in meetings}
        return {
            "mails": count,
            "posts": len(mails),
            "posts refused and repeated": self.refusals,
            "faults": dict(self.faults),
            "retried from the queue": dict(Counter(f"{job['stage']}: {job['cause']}" for job in stuck)),
            "meetings": len(meetings),
            "pushes accepted": len(self.scheduler.accepted),
            "seconds": round(time.monotonic() - started),
            "errors": {
                "lost": per_mail.count(0),
                "doubled": sum(amount > 1 for amount in per_mail),
                "undelivered": len(ids - {pushed["meeting_id"] for pushed in self.scheduler.accepted}),
                "not in the feed": len(ids - {change["meeting_id"] for change in self.pages("/v1/changes")}),
                "left in the queue": len(self.pages("/v1/queue")),
            },
        }


def fault_run(folder: Path, count: int, rate: float, pause: float, **settings: object) -> dict:
    """Post `count` mails at `rate` a second, with a fault every `pause` seconds, and report."""
    with Postgres(durable=True) as postgres, Redis() as redis, outside_scheduler() as scheduler:
        servers = {"database_url": postgres.new_database(), "broker_url": redis.url}
        with Deployment(folder, **servers, **scheduler.settings, **settings) as service:
            return FaultRun(service, postgres, redis, scheduler).run(count, rate, pause)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mails", type=int, default=2000)
    parser.add_argument("--rate", type=float, default=25, help="posts a second")
    parser.add_argument("--pause", type=float, default=2, help="seconds between faults")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report = fault_run(Path(folder), options.mails, options.rate, options.pause)
    print(json.dumps(report, indent=2))
    raise SystemExit(any(report["errors"].values()))
