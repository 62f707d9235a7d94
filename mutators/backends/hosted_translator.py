"""Hosted translation through deep-translator, with what it lacks: time-outs, retries, threads."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import deep_translator
import requests

from mutators.backends.calls import Calls
from mutators.backends.languages import language_name, spelled_by
from mutators.backends.retries import (
    Retrier,
    TransientError,
    UnreachableError,
    is_transient,
    redact,
    retry_after,
)
from mutators.backends.specs import checked_url
from mutators.backends.translator import Engine
from mutators.errors import BackendError, RefusalkitError, RowError

T = TypeVar("T")


class _Service(NamedTuple):
    class_name: str
    keys: dict[str, str]
    """The environment variable for each of the class's secret arguments."""
    max_bytes: int = 1800  # Most of them put the text in a URL, where a byte takes three.


SERVICES = {
    "google": _Service("GoogleTranslator", {}),
    "mymemory": _Service("MyMemoryTranslator", {}, 480),
    "deepl": _Service("DeeplTranslator", {"api_key": "DEEPL_API_KEY"}),
    "microsoft": _Service("MicrosoftTranslator", {"api_key": "MICROSOFT_API_KEY"}),
    "libre": _Service("LibreTranslator", {"api_key": "LIBRE_API_KEY"}),
    "yandex": _Service("YandexTranslator", {"api_key": "YANDEX_API_KEY"}),
    "qcri": _Service("QcriTranslator", {"api_key": "QCRI_API_KEY"}),
    "baidu": _Service("BaiduTranslator", {"appid": "BAIDU_APPID", "appkey": "BAIDU_APPKEY"}),
    "papago": _Service(
        "PapagoTranslator", {"client_id": "PAPAGO_CLIENT_ID", "secret_key": "PAPAGO_SECRET_KEY"}
    ),
}


class _RequestsProxy(threading.local):
    """Stands for `requests` inside deep-translator, which has no other way to set a time-out.

    Outside our own calls it is plain `requests`, so other users of the library see no change.
    """

    send: Callable[..., requests.Response] | None = None

    def __getattr__(self, name: str) -> Any:
        if self.send and name in ("get", "post"):
            return partial(self.send, name)
        return getattr(requests, name)


_PROXY = _RequestsProxy()


class HostedTranslator(Engine):
    def __init__(
        self,
        name: str,
        url: str,
        calls: Calls,
        timeout: float,
        attempts: int,
        stopping: threading.Event,
    ) -> None:
        self._url = checked_url(url) if url else ""
        super().__init__(name, f"{name}@{self._url}", calls)
        service = SERVICES[name]
        self.max_bytes = service.max_bytes
        self._timeout = timeout
        self._retrier = Retrier(self._url or name, attempts, stopping)
        self._keys = {key: os.getenv(var, "").strip() for key, var in service.keys.items()}
        if name == "libre" and url:  # A server of one's own needs no key, but the class wants one.
            self._keys["api_key"] = self._keys["api_key"] or "no-key"
        if missing := [service.keys[key] for key, value in self._keys.items() if not value]:
            raise BackendError(f"{name} needs {' and '.join(missing)} in the environment")
        self._class = getattr(deep_translator, service.class_name)
        vars(sys.modules[self._class.__module__])["requests"] = _PROXY
        self._template: Any = None

    def require(self, source: str, target: str) -> None:
        if not self._code(source) or not self._code(target):
            raise self._unsupported(source, target)

    def _engine(self) -> Any:
        """A copy for each call: one object shared by threads mixes up their text."""
        if self._template is None:
            settings: dict[str, Any] = dict(self._keys)
            if self.name == "deepl":
                settings["use_free_api"] = self._keys["api_key"].endswith(":fx")
            if self.name == "microsoft":
                settings["region"] = os.getenv("MICROSOFT_REGION")
            try:
                self._template = self._call(
                    lambda: self._class(source="auto", target="auto", **settings)
                )
            except RowError as error:
                raise BackendError(f"cannot start {self.name}: {error}") from None
        return deepcopy(self._template)

    def _code(self, code: str) -> str | None:
        offered = self._engine().get_supported_languages(as_dict=True)
        if self.name == "papago":  # Its table runs from code to name.
            return spelled_by(offered, code)
        by_name = {name.lower(): value for name, value in offered.items()}
        name = language_name(code).lower()
        named = by_name.get(name) or by_name.get("{1} ({0})".format(*name.split(), ""))
        # Baidu's codes are its own, not ISO's.
        return named if self.name == "baidu" else spelled_by(offered.values(), code) or named

    def _run(self, text: str, source: str, target: str) -> str:
        engine = self._engine()
        engine.source, engine.target = self._code(source), self._code(target)
        extra = {"domain": "general"} if self.name == "qcri" else {}
        result = self._call(lambda: engine.translate(text, **extra))
        return " ".join(result) if isinstance(result, list) else str(result or "")

    def _call(self, work: Callable[[], T]) -> T:
        def attempt() -> T:
            _PROXY.send = self._send
            try:
                return work()
            except RefusalkitError:
                raise
            except Exception as error:  # Its errors share no base class, and may quote the key.
                cause = redact(f"{type(error).__name__}: {error}", self._keys.values())
                raise RowError(f"{self.name} gave no translation ({cause[:200]})") from None
            finally:
                _PROXY.send = None

        return self._retrier.call(attempt)

    def _send(self, method: str, url: str, **arguments: Any) -> requests.Response:
        if self._url:
            parts = urlsplit(url)
            url = self._url + parts.path + (f"?{parts.query}" if parts.query else "")
        # Only the error's type is shown, because its text holds the URL and so the key.
        try:
            response = requests.request(method, url, timeout=self._timeout, **arguments)
        except requests.RequestException as error:
            refused = isinstance(error, requests.ConnectionError) and "aborted" not in str(error)
            kind = UnreachableError if refused else TransientError
            raise kind(f"{self.name}: {type(error).__name__}") from None
        cause = f"{self.name}: HTTP {response.status_code}"
        if response.status_code in (401, 402, 403, 456):  # 456 is DeepL's spent quota.
            raise BackendError(f"{cause}: the key was refused, or the quota is spent")
        if is_transient(response.status_code):
            raise TransientError(cause, retry_after(response.headers))
        if not response.ok:
            raise RowError(cause)
        return response
