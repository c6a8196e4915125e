"""Figures on the state of the service, for the metrics and the admin pages."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select, text

from sherlock.storage.database import now
from sherlock.storage.tables.jobs import OPEN, STUCK, jobs
from sherlock.storage.tables.mail import messages

LATENCY_SAMPLE = 1000


@dataclass(frozen=True, slots=True)
class Overview:
    """`depth` counts jobs by `(stage, state)`, apart from those that are finished or not yet due."""

    received: int
    depth: dict[tuple[str, str], int]
    oldest_seconds: float
    latencies: list[float]

    def latency(self, quantile: float) -> float | None:
        """Seconds from receipt to decision, over the most recently finished mail."""
        return self.latencies[int(quantile * (len(self.latencies) - 1))] if self.latencies else None


def overview(db: Connection) -> Overview:
    moment = now()
    counted = select(jobs.c.stage, jobs.c.state, func.count(), func.min(jobs.c.due_at))
    counted = counted.group_by(jobs.c.stage, jobs.c.state)
    active = db.execute(counted.where(text(OPEN), (jobs.c.state == "running") | (jobs.c.due_at <= moment))).all()
    stuck = db.execute(counted.where(text(STUCK))).all()
    oldest = min((due for _, state, _, due in active if state != "running"), default=moment)
    recent = (
        select(jobs.c.created_at, jobs.c.finished_at)
        .where(jobs.c.finished_at.is_not(None), jobs.c.stage == "decide", jobs.c.state == "done")
        .order_by(jobs.c.finished_at.desc())
        .limit(LATENCY_SAMPLE)
    )
    return Overview(
        received=db.scalar(select(func.max(messages.c.id))) or 0,
        depth={(stage, state): count for stage, state, count, _ in (*active, *stuck)},
        oldest_seconds=(moment - oldest).total_seconds(),
        latencies=sorted((finished - created).total_seconds() for created, finished in db.execute(recent)),
    )
