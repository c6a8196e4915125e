"""What each stage does with a batch of claimed jobs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sherlock.service import readings
from sherlock.service.context import Service
from sherlock.service.outcomes import guarded, paced
from sherlock.service.stages.advance import advance
from sherlock.service.stages.decide import decide
from sherlock.service.stages.deliver import deliver
from sherlock.service.stages.read import read_batch
from sherlock.service.stages.reread import reread
from sherlock.service.stages.send import send
from sherlock.settings import Settings
from sherlock.storage import leases
from sherlock.storage.database import now
from sherlock.storage.jobs import Job

Handler = Callable[[Service, Job], None]


@dataclass(frozen=True, slots=True)
class Stage:
    """`run` takes up to `batch` jobs and leaves none running.

    A process runs `threads` batches at once, and up to `spare` more while those wait for slow servers.
    """

    run: Callable[[Service, Sequence[Job]], None]
    batch: int
    threads: int
    spare: int = 0


def stages(settings: Settings) -> dict[str, Stage]:
    """Every stage. Each has threads of its own, so that a slow server holds up only the stage that talks to it.

    Where jobs talk to different servers they are claimed singly, so that none waits behind one that hangs.
    """
    return {
        "read": Stage(read_batch, settings.read_batch, threads=1),
        "reread": Stage(one_by_one(reread), 1, threads=settings.llm_calls),
        "decide": Stage(_decide_batch, 32, threads=3 if settings.database_url else 1),
        "advance": Stage(one_by_one(advance), 1, threads=4, spare=28),
        "deliver": Stage(one_by_one(deliver), 16, threads=6),
        "send": Stage(one_by_one(send), 1, threads=3, spare=13),
    }


def one_by_one(handler: Handler) -> Callable[[Service, Sequence[Job]], None]:
    """Run a batch through a handler of single jobs."""

    def run(service: Service, batch: Sequence[Job]) -> None:
        for job in paced(service, batch):
            with guarded(service, job):
                handler(service, job)
        with service.read() as db:  # Most handlers end their job themselves, and a look costs less than a write.
            unfinished = leases.still_held(db, batch)
        if unfinished:
            with service.write(durable=False) as db:
                leases.change(db, unfinished, state="done", finished_at=now(), cause=None, reason=None)

    return run


def _decide_batch(service: Service, batch: Sequence[Job]) -> None:
    def handle(service: Service, job: Job) -> None:
        if job.message in documents:
            decide(service, job, readings.parse(documents[job.message]))

    with service.read() as db:
        documents = readings.documents(db, [job.message for job in batch])
    one_by_one(handle)(service, batch)
