"""OAuth 2 access tokens, for IMAP and SMTP servers that take no password."""

import requests

from sherlock.connectors.http import reaching, require_success
from sherlock.connectors.settings import TIMEOUT_SECONDS, OAuthSettings


def access_token(settings: OAuthSettings) -> str:
    """A fresh token, from the refresh token where there is one and else from the client's own credentials."""
    settings.require("token_url", "client_id")
    settings.require_https("token_url")
    refresh_token = settings.refresh_token.get_secret_value()
    form = {
        "grant_type": "refresh_token" if refresh_token else "client_credentials",
        "client_id": settings.client_id,
        "client_secret": settings.client_secret.get_secret_value() or None,
        "refresh_token": refresh_token or None,
        "scope": settings.scope or None,
    }
    with reaching("The OAuth server"):
        response = requests.post(settings.token_url, data=form, timeout=TIMEOUT_SECONDS)
        require_success("The OAuth server", response, "Check the SHERLOCK_OAUTH_ settings, or grant access again.")
        return response.json()["access_token"]
