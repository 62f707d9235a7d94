"""Any OpenAI-compatible server, through the openai SDK."""

from __future__ import annotations

import json
import os
import re
import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any
from warnings import warn

from mutators.backends.chat import ChatModel, Reply, Request
from mutators.backends.openai_format import (
    BLOCKED,
    ApiError,
    parse_error,
    parse_reply,
    request_body,
)
from mutators.backends.retries import (
    Retrier,
    TransientError,
    UnreachableError,
    is_transient,
    redact,
    retry_after,
)
from mutators.backends.specs import OPENAI_URL, Server
from mutators.errors import BackendError, RowError

if TYPE_CHECKING:
    import openai

_NO_SUCH_MODEL = re.compile(
    r"(?i)\bmodel\b.{0,120}(not found|does not exist|not exist|not a valid)"
    r"|(unknown|invalid|no such) model|server is pinned to"
)
_NOT_SUPPORTED = re.compile(
    r"(?i)unsupported|not support|unrecognized|unknown|unexpected|not (allowed|permitted)"
    r"|only the default"
)
# Shorter keys are placeholders such as "EMPTY", which a real reply may well contain.
_SHORTEST_REAL_KEY = 12


class _ParameterRejectedError(Exception):
    """The request was adapted, and can go again at once."""


class OpenAIChat(ChatModel):
    def __init__(
        self, name: str, server: Server, timeout: float, attempts: int, stopping: threading.Event
    ) -> None:
        self.name = name
        self._server = server
        self._key = server.key
        self._timeout = timeout
        self._retrier = Retrier(server.url, attempts, stopping)
        self._rejected: set[str] = set()
        self._lock = threading.Lock()

    def identity(self) -> str:
        return f"openai:{self.name}@{self._server.url}"

    def complete(self, request: Request) -> Reply:
        if not self._key and self._server.url == OPENAI_URL:
            raise BackendError(
                f"openai:{self.name} needs {self._server.key_variable}, or --base-url for a "
                "server of your own"
            )
        body = request_body(self.name, request)
        while True:
            try:
                return self._retrier.call(lambda: self._send(self._adapted(body)))
            except _ParameterRejectedError:
                continue

    @cached_property
    def _client(self) -> openai.OpenAI:
        import openai

        headers: dict[str, Any] = {}
        if not self._server.is_default:
            # The SDK would take these from the environment, where they are for another server.
            custom = re.findall(r"(?m)^\s*([^:\s]+)\s*:", os.getenv("OPENAI_CUSTOM_HEADERS", ""))
            private = {*custom, "OpenAI-Organization", "OpenAI-Project"}
            headers = {name: openai.Omit() for name in private if name != "Authorization"}
            headers["Authorization"] = f"Bearer {self._key or 'none'}"
        return openai.OpenAI(
            api_key=self._key or "none",
            base_url=self._server.url,
            timeout=openai.Timeout(self._timeout, connect=min(self._timeout, 10)),
            max_retries=0,
            default_headers=headers,
        )

    def _adapted(self, body: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in body.items() if key not in self._rejected}
        if "max_tokens" not in kept:
            kept["max_completion_tokens"] = body["max_tokens"]
        return kept

    def _send(self, body: dict[str, Any]) -> Reply:
        with self._lock:
            import openai

            client = self._client
        try:
            # As text: the SDK's typed replies are not validated, and are slow to build.
            text = client.post("/chat/completions", body=body, cast_to=str)
        except openai.APIStatusError as error:
            wait = retry_after(error.response.headers)
            return self._on_error(error.status_code, parse_error(error.body), body, wait)
        except openai.APIConnectionError as error:
            kind = type(error.__cause__).__name__
            cause = self._safe(str(error.__cause__ or error))
            if kind in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise UnreachableError(cause) from None
            if isinstance(error, openai.APITimeoutError):
                raise TransientError(f"no reply within {self._timeout:g} s") from None
            raise TransientError(f"the connection was dropped: {cause}") from None
        if len(self._key) >= _SHORTEST_REAL_KEY:
            text = redact(text, [self._key])
        try:
            parsed = json.loads(text)
        except (ValueError, RecursionError):
            parsed = text
        return parse_reply(parsed) or self._on_error(200, parse_error(parsed), body, 0.0)

    def _on_error(self, status: int, error: ApiError, body: dict[str, Any], wait: float) -> Reply:
        if error.is_filter:
            return BLOCKED
        cause = self._safe(f"HTTP {status}: {error.message or error.code or 'no message in it'}")
        place = f"{self.name} at {self._server.url}"
        if error.code == "insufficient_quota" or status == 402:
            raise BackendError(f"{place}: the quota is spent ({cause})")
        if status in (401, 403) or error.code == "invalid_api_key":
            state = "was refused" if self._key else "is not set"
            raise BackendError(f"{place}: the key in {self._server.key_variable} {state} ({cause})")
        if status in (404, 405) or error.code == "model_not_found" or _NO_SUCH_MODEL.search(cause):
            raise BackendError(f"{place}: unknown model, or the wrong address ({cause})")
        if status in (400, 422):
            self._adapt(error, body)
        if status == 200 or is_transient(status):
            raise TransientError(cause, wait)
        raise RowError(cause)

    def _adapt(self, error: ApiError, body: dict[str, Any]) -> None:
        """Stop sending a parameter that the server says it does not take."""
        if not _NOT_SUPPORTED.search(f"{error.code} {error.message}"):
            return
        for name in ("max_tokens", "temperature", "seed"):
            if name in body and (name == error.param or name in error.message):
                if name == "temperature" and name not in self._rejected:
                    warn(f"{self.name} takes no temperature, so it uses its own", stacklevel=2)
                self._rejected.add(name)
                raise _ParameterRejectedError

    def _safe(self, text: str) -> str:
        # OpenAI quotes a wrong key with its middle starred out.
        return re.sub(r"\S*\*{4}\S*", "[key]", redact(text, [self._key]))[:400]
