"""What the API's blueprints share: the token check, a size limit and the parameters of a page."""

from apiflask import APIBlueprint
from flask import request
from pydantic import AliasChoices, BaseModel, Field

from webhook.context import api_auth

MAX_BODY_BYTES = 1_000_000
CURSOR = AliasChoices("after", "cursor")


class Paging(BaseModel):
    limit: int = Field(100, ge=1, le=1000)


def api_blueprint(name: str) -> APIBlueprint:
    """A blueprint under /v1 whose every route needs the API token."""
    blueprint = APIBlueprint(name, __name__, url_prefix="/v1", tag=name.capitalize())

    @blueprint.before_request
    @blueprint.auth_required(api_auth)
    def limit_body() -> None:
        request.max_content_length = MAX_BODY_BYTES

    return blueprint
