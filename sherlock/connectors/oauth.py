"""OAuth 2 access tokens, for IMAP and SMTP servers that take no password."""

from typing import Any

import requests

from sherlock.connectors.http import reaching, require_success
from sherlock.connectors.settings import TIMEOUT_SECONDS, OAuthSettings
from sherlock.vault import Vault, token_digest

SERVER = "The OAuth server"


class OAuthClient:
    """A server may replace the refresh token at each use, so the newest is kept in the vault."""

    def __init__(self, settings: OAuthSettings, vault: Vault) -> None:
        self.settings, self._vault = settings, vault

    @property
    def configured(self) -> bool:
        return bool(self.settings.token_url)

    def access_token(self) -> str:
        """A fresh token, from the refresh token where there is one and else from the client's own credentials."""
        self.settings.require("token_url", "client_id")
        self.settings.require_https("token_url")
        if not (granted := self.settings.refresh_token.get_secret_value()):
            return self._request(grant_type="client_credentials")["access_token"]
        name = f"oauth_{token_digest(granted)[:16]}"  # A new grant in the settings starts afresh.
        with self._vault.locked(name):
            current = self._vault.recall(name) or granted
            answer = self._request(grant_type="refresh_token", refresh_token=current)
            if (successor := answer.get("refresh_token")) and successor != current:
                self._vault.keep(name, successor)
        return answer["access_token"]

    def _request(self, **grant: str) -> dict[str, Any]:
        client = {
            "client_id": self.settings.client_id,
            "client_secret": self.settings.client_secret.get_secret_value() or None,
            "scope": self.settings.scope or None,
        }
        with reaching(SERVER):
            response = requests.post(self.settings.token_url, data=client | grant, timeout=TIMEOUT_SECONDS)
            require_success(SERVER, response, "Check the SHERLOCK_OAUTH_ settings, or grant access again.")
            return response.json()
