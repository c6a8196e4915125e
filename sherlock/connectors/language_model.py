"""A language model behind an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import requests

from sherlock.connectors.deadline import deadline
from sherlock.connectors.http import reaching, status_error
from sherlock.errors import SherlockError

SERVER = "The language model's server"
CONNECT_SECONDS = 5
MOST_TOKENS = 2000
MOST_BYTES = 1 << 20
OLLAMA_CONTEXT = 4096  # Its default. It drops the start of a longer prompt, which shows only in the count of tokens.

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_ADVICE = "Check SHERLOCK_LLM_URL (it ends in /v1), SHERLOCK_LLM_MODEL and SHERLOCK_LLM_KEY."


@dataclass(frozen=True, slots=True)
class LanguageModel:
    """`url` is the server's base. A question takes at most `seconds`, whatever the server does."""

    url: str
    name: str | None
    key: str | None = field(repr=False)
    seconds: float

    def ask(self, instructions: str, text: str, schema: Mapping[str, Any]) -> str:
        """The model's reply, which the server is asked to hold to a JSON schema."""
        request = {
            **({"model": self.name} if self.name else {}),
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": text}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "labels", "strict": True, "schema": schema},
            },
        }
        with reaching(SERVER), deadline(self.seconds):
            status, body = self._post(request | {"temperature": 0, "max_tokens": MOST_TOKENS})
            if status == HTTPStatus.BAD_REQUEST and (b"temperature" in body or b"max_tokens" in body):
                status, body = self._post(request)  # Some reasoning models take neither.
        if status != HTTPStatus.OK:
            raise status_error(SERVER, status, _ADVICE)
        try:
            completion = json.loads(body)
            reply = completion["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            reply = None
        if not isinstance(reply, str):
            raise SherlockError(f"{SERVER} did not answer with a chat completion. {_ADVICE}")
        if isinstance(usage := completion.get("usage"), dict) and usage.get("prompt_tokens") == OLLAMA_CONTEXT:
            raise SherlockError(f"{SERVER} cut the prompt short. For Ollama, set OLLAMA_CONTEXT_LENGTH to 8192.")
        return reply

    def _post(self, request: Mapping[str, Any]) -> tuple[int, bytes]:
        """Mail goes only where the setting says: no redirect is followed, and no proxy is used for this machine."""
        base, body = urlsplit(self.url), bytearray()
        with requests.post(
            base._replace(path=f"{base.path.rstrip('/')}/chat/completions").geturl(),
            json=request,
            auth=self._sign if self.key else None,
            timeout=(min(CONNECT_SECONDS, self.seconds), self.seconds),
            allow_redirects=False,
            proxies={"no_proxy": base.hostname} if base.hostname in _THIS_MACHINE else None,
            stream=True,
        ) as response:
            for chunk in response.iter_content(1 << 14):
                body += chunk
                if len(body) > MOST_BYTES:
                    raise SherlockError(f"{SERVER} answered with more than {MOST_BYTES:,} bytes.")
            return response.status_code, bytes(body)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.key}"
        return request
