"""The private feed of a built-in calendar. Calendar programs can't log in, so its address is the secret."""

from flask import Blueprint, Response, abort

from sherlock.storage import calendars, users
from webhook.context import service

blueprint = Blueprint("feed", __name__)


@blueprint.get("/calendar/<token>.ics")
def feed(token: str) -> Response:
    """The events of the registered user whose token this is."""
    with service().read() as db:
        owner = calendars.feed_owner(db, token)
        if owner is None or users.get(db, service().vault, owner) is None:
            abort(404)
        return Response(calendars.feed(db, owner), mimetype="text/calendar")
