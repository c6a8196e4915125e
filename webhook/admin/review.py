"""Review: correcting the reading of a mail that is held as uncertain, or of any other mail of a meeting."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import Blueprint, Response, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from sherlock.errors import InputError
from sherlock.reading.result import Reading
from sherlock.service import corrections, readings, review
from sherlock.service.readings import Labels
from sherlock.service.review import Case
from sherlock.storage import admins, queue
from sherlock.storage.database import storable
from sherlock.vault import token_digest
from webhook.admin import labels, windows
from webhook.admin.filters import PAGE, after_number
from webhook.admin.windows import Row
from webhook.context import service
from webhook.paging import page

blueprint = Blueprint("review", __name__, url_prefix="/review")


@dataclass(frozen=True, slots=True)
class Draft:
    """What the form says. `composed` follows from the `labels`, and `reading` has the admin's windows and length too.

    With a `fault`, the form is shown again as it was typed.
    """

    labels: Labels
    composed: Reading
    reading: Reading
    fault: str = ""


@blueprint.get("")
def show() -> str:
    with service().read() as db:
        entries = queue.listed(db, cause="review", before=after_number(), limit=PAGE + 1)
    return render_template("admin/reviews.html", page=page(entries, PAGE, lambda entry: entry.id))


@blueprint.route("/<int:job_id>", methods=["GET", "POST"])
@blueprint.route("/<meeting_id>/<int:message>", methods=["GET", "POST"])
def edit(job_id: int = 0, meeting_id: str = "", message: int = 0) -> ResponseReturnValue:
    """Show the form with its result, or carry it out."""
    with service().read() as db:
        case = review.find(db, storable(meeting_id), message) if meeting_id else review.held_as(db, job_id)
    if request.method != "POST":
        case = case or abort(404, "This mail is not waiting for review, and can't be corrected here.")
        reading = corrections.certain(case.read.reading)
        return _page(case, Draft(corrections.labels_of(service(), case.read), reading, reading))
    action = request.form.get("action")
    if not case or request.form.get("seen") != _digest(case):
        if action:
            flash("This mail has been dealt with already, or was read again. Nothing more was done.", "warning")
        return redirect(
            url_for("admin.meetings.meeting", meeting_id=meeting_id) if meeting_id else url_for(".show"), 303
        )
    draft = _draft(case, follow=action == "reset")
    if action not in ("release", "save"):
        return _page(case, draft)
    try:
        if draft.fault:
            raise InputError(draft.fault)
        keep, act = "keep" in request.form, action == "release"
        review.settle(service(), case, g.admin, draft.reading, draft.labels, keep=keep, act=act)
    except InputError as error:
        flash(f"Nothing was done. {error}", "error")
        return _page(case, draft), 400
    return _onwards(case, listed=not meeting_id, acted=act)


@blueprint.post("/export")
def export() -> Response:
    with service().write() as db:
        admins.record(db, g.admin, "export corrections")
    download = {"Content-Disposition": "attachment; filename=corrections-train.jsonl"}
    return Response(corrections.export(service()), mimetype="application/jsonl", headers=download)


def _digest(case: Case) -> str:
    return token_digest(readings.dump(case.read))


def _draft(case: Case, *, follow: bool) -> Draft:
    """Read the form. With `follow`, the admin's windows and length are dropped."""
    form, read, zone = request.form, case.read, case.read.message.timezone
    chosen = labels.submitted(form, corrections.labels_of(service(), read))
    composed = reading = corrections.with_labels(service(), read, chosen)
    try:
        chosen = labels.with_words(chosen, read.message, form.get("words", ""), form.get("label"))
        quotes = form.getlist("quote", type=int)
        composed = reading = corrections.with_quotes(corrections.with_labels(service(), read, chosen), quotes)
        if not follow:
            rows, offered = windows.submitted(form), windows.submitted(form, "offered_")
            reading = corrections.with_length(reading, _minutes(rows, offered, composed, zone))
            available, unavailable = windows.edited(rows, offered, composed, zone)
            reading = corrections.with_windows(reading, available, unavailable, zone)
        corrections.check_marks(read, chosen, composed, reading)
    except InputError as error:
        return Draft(chosen, composed, reading, str(error))
    return Draft(chosen, composed, reading)


def _minutes(rows: Sequence[Row], offered: Sequence[Row], composed: Reading, zone: str) -> int | None:
    """The length that the admin gave, in its field or as the end of a set start, or else the one that is marked."""
    field, ended = request.form.get("minutes", ""), windows.typed_minutes(rows, offered, zone)
    if field == request.form.get("offered_minutes"):
        return ended or composed.duration_minutes
    if field and not (field.isdecimal() and len(field) < 9):
        raise InputError("Give the length in whole minutes.")
    if field and ended and int(field) != ended:
        raise InputError(f"A set start ends after {ended} minutes, but the length is {field}.")
    return int(field) if field else ended


def _onwards(case: Case, *, listed: bool, acted: bool) -> ResponseReturnValue:
    if not listed:
        flash("The correction is carried out." if acted else "The correction is saved. The meeting is as it was.")
        return redirect(url_for("admin.meetings.meeting", meeting_id=case.meeting_id), 303)
    flash(f"Released job {case.job_id}.")
    with service().read() as db:
        following = queue.listed(db, cause="review", before=case.job_id, limit=1)
    return redirect(url_for(".edit", job_id=following[0].id) if following else url_for(".show"), 303)


def _page(case: Case, draft: Draft) -> str:
    message, form, outcome, refusal = case.read.message, request.form, None, draft.fault
    try:
        outcome = None if refusal else review.foresee(service(), case, draft.reading)
    except InputError as error:
        refusal = str(error)
    rows, offered = (windows.rows_of(reading, message.timezone) for reading in (draft.reading, draft.composed))
    lengths = draft.reading.duration_minutes or "", draft.composed.duration_minutes or ""
    if draft.fault:
        rows, offered = windows.submitted(form), windows.submitted(form, "offered_")
        lengths = form.get("minutes", ""), form.get("offered_minutes", "")
    return render_template(
        "admin/review.html",
        case=case,
        seen=_digest(case),
        draft=draft,
        outcome=outcome,
        refusal=refusal,
        acts=labels.kinds_for(message),
        quotes=[act for act in corrections.certain(case.read.reading).acts if act.quoted],
        marks=labels.rows_of(message, draft.labels),
        roles={labels.IGNORED: "Ignored", **labels.TIMES, **labels.DETAILS},
        rows=rows,
        offered=offered,
        lengths=lengths,
        kinds=windows.KINDS,
    )
