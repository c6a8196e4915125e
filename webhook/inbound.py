"""Raw mail over HTTP."""

from apiflask import APIBlueprint, abort
from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from sherlock.mail.limits import MAX_MAIL_BYTES
from sherlock.service.intake import accept
from webhook.context import service, webhook_auth

blueprint = APIBlueprint("inbound", __name__, tag="Inbound mail")


@blueprint.post("/inbound/mime")
@blueprint.auth_required(webhook_auth)
@blueprint.doc(responses={400: "The body is empty.", 413: "The mail is too large.", 503: "Not stored; send it again."})
def mime() -> dict[str, int]:
    """Take a mail.

    The body is the raw RFC 5322 message. The answer is 200 once it is stored, also for a repeat.
    """
    request.max_content_length = MAX_MAIL_BYTES + 1  # A chunked body is cut there without an error.
    try:
        raw = request.get_data()
        if len(raw) > MAX_MAIL_BYTES:
            raise RequestEntityTooLarge
    except RequestEntityTooLarge:
        abort(413, f"The mail is larger than the limit of {MAX_MAIL_BYTES:,} bytes.")
    return {"id": accept(service(), raw, "mime")}
