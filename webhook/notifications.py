"""Notifications from Exchange and Microsoft 365. They carry no mail, and only prompt the listener to catch up."""

from flask import Blueprint, Response, abort, request
from pydantic import BaseModel, Field, ValidationError

from sherlock.errors import InputError
from sherlock.service import subscriptions
from sherlock.storage.database import now
from webhook.context import service

blueprint = Blueprint("notifications", __name__, url_prefix="/notifications")

_MAX_BYTES = 2**20


class _GraphEntry(BaseModel):
    subscription_id: str = Field(alias="subscriptionId")
    client_state: str | None = Field(None, alias="clientState")
    lifecycle_event: str | None = Field(None, alias="lifecycleEvent")


class _GraphPost(BaseModel):
    value: list[_GraphEntry]


@blueprint.before_request
def _limit_size() -> None:
    request.max_content_length = _MAX_BYTES


@blueprint.post("/ews/<secret>")
def ews(secret: str) -> Response:
    """Answer OK to our subscription's news and heartbeats, and Unsubscribe to any other's."""
    from sherlock.connectors.ews import mail, push

    try:
        subscription_id, news = push.read_notification(request.get_data())
    except InputError as error:
        abort(400, str(error))
    ours = subscriptions.hear(service(), secret, subscription_id, news=news, due=now() + mail.SILENCE)
    return Response(push.answer(keep=ours), mimetype="text/xml")


@blueprint.post("/graph")
def graph() -> Response:
    """Answer Graph's validation, or record its changes and lifecycle events. Entries that are not ours are ignored."""
    if (token := request.args.get("validationToken")) is not None:
        return Response(token, mimetype="text/plain")
    try:
        entries = _GraphPost.model_validate_json(request.get_data()).value
    except ValidationError:
        abort(400, "This is not a Graph notification.")
    for secret, subscription_id, event in {(e.client_state, e.subscription_id, e.lifecycle_event) for e in entries}:
        due = now() if event in ("reauthorizationRequired", "subscriptionRemoved") else None
        subscriptions.hear(service(), secret or "", subscription_id, news=True, due=due)
    return Response(status=202)
