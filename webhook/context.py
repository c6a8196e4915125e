"""What every view uses: the service, and the checks of its two secrets."""

from apiflask import HTTPBasicAuth, HTTPTokenAuth
from flask import current_app

from sherlock.service.context import Service

webhook_auth = HTTPBasicAuth(realm="Sherlock", description="Any user name, with the webhook secret as the password.")
api_auth = HTTPTokenAuth(description="The API token.")


def service() -> Service:
    """The service behind the current request."""
    return current_app.extensions["sherlock"]


@webhook_auth.verify_password
def _knows_webhook_secret(_user: str, password: str) -> bool:
    return service().vault.accepts("webhook_secret", password)


@api_auth.verify_token
def _knows_api_token(token: str) -> bool:
    return service().vault.accepts("api_token", token)


basic_auth = webhook_auth.login_required
