"""The retry queue."""

from datetime import datetime
from typing import Any

from apiflask import abort
from pydantic import BaseModel, Field

from sherlock.storage import queue
from webhook.api.common import CURSOR, Paging, api_blueprint, page
from webhook.context import service

blueprint = api_blueprint("queue")
ACTIONS = {"retry": queue.retry, "discard": queue.discard}


class QueueFilter(Paging):
    after: int | None = Field(None, ge=0, le=queue.MAX_ID, validation_alias=CURSOR)
    state: queue.State | None = None
    stage: str | None = None
    cause: str | None = None
    search: str | None = Field(None, description="Part of the sender, subject, Message-ID or reason.")


class QueuePage(BaseModel):
    items: list[queue.Entry]
    next: str | None


class Attempt(BaseModel):
    at: datetime
    stage: str
    reason: str


class JobDetail(queue.Entry):
    history: list[Attempt]


class JobIds(BaseModel):
    ids: list[int] = Field(max_length=10_000)


@blueprint.get("/queue")
@blueprint.input(QueueFilter, location="query", arg_name="query")
@blueprint.output(QueuePage)
def list_jobs(query: QueueFilter) -> dict[str, Any]:
    """List the jobs that failed, are held or wait for another try, newest first."""
    wanted = query.model_dump(include={"state", "stage", "cause", "search"})
    with service().read() as db:
        entries = queue.listed(db, **wanted, before=query.after, limit=query.limit + 1)
    return page(entries, query.limit, lambda entry: entry.id)


@blueprint.get("/queue/<int:job_id>")
@blueprint.output(JobDetail)
def get_job(job_id: int) -> dict[str, Any]:
    """Get a job with its error history."""
    return _detail(job_id)


@blueprint.post("/queue/<int:job_id>/<any(retry, discard):action>")
@blueprint.output(JobDetail)
@blueprint.doc(responses={409: "The job is finished or discarded."})
def settle_job(job_id: int, action: str) -> dict[str, Any]:
    """Run a job again (`retry`), or give it up (`discard`)."""
    with service().write() as db:
        settled = ACTIONS[action](db, [job_id], "api")
    job = _detail(job_id)
    under_way = action == "retry" and job["state"] in ("waiting", "running")
    if not settled and not under_way:
        abort(409, f"Job {job_id} is not in the retry queue: it is {job['state']}.")
    return job


@blueprint.post("/queue/<any(retry, discard):action>")
@blueprint.input(JobIds, arg_name="wanted")
@blueprint.output(JobIds)
def settle_jobs(action: str, wanted: JobIds) -> JobIds:
    """Retry or discard many jobs. The answer lists those that were in the queue."""
    with service().write() as db:
        return JobIds(ids=ACTIONS[action](db, wanted.ids, "api"))


def _detail(job_id: int) -> dict[str, Any]:
    with service().read() as db:
        if (entry := queue.get(db, job_id)) is None:
            abort(404, "There is no such job.")
        return {**entry.model_dump(), "history": [row._asdict() for row in queue.history(db, job_id)]}
