"""A Microsoft Entra tenant on loopback: it publishes a signing key and issues access tokens."""

import time
from contextlib import contextmanager
from functools import cache
from uuid import uuid4

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.loopback import Reply, http_server


@cache
def key(name):
    return rsa.generate_private_key(65537, 2048)


class Tenant:
    def __init__(self):
        self.id, self.client, self.status, self.fetches = str(uuid4()), str(uuid4()), 200, 0

    def respond(self, request):
        if request.path != f"/{self.id}/discovery/v2.0/keys":
            return Reply(status=404)
        self.fetches += 1
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key("tenant").public_key(), as_dict=True)
        return Reply({"keys": [public | {"kid": "current", "use": "sig"}]}, self.status)

    def token(self, name, signer="tenant", **changes):
        """An access token of version 2. A claim that is changed to None is left out."""
        claims = {"iss": f"{self.url}/{self.id}/v2.0", "aud": self.client, "exp": time.time() + 3600}
        claims |= {"scp": "access_as_user", "preferred_username": name} | changes
        kept = {claim: value for claim, value in claims.items() if value is not None}
        return jwt.encode(kept, key(signer), "RS256", {"kid": "current"})


@contextmanager
def microsoft_tenant(monkeypatch):
    """Start it before the app, which reads the settings that this sets."""
    tenant = Tenant()
    with http_server(tenant.respond) as tenant.url:
        monkeypatch.setenv("SHERLOCK_GRAPH_LOGIN_URL", tenant.url)
        monkeypatch.setenv("SHERLOCK_ADDIN_TENANT_ID", tenant.id)
        monkeypatch.setenv("SHERLOCK_ADDIN_CLIENT_ID", tenant.client)
        yield tenant
