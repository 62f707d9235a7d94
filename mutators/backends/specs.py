"""Model specs, and which key goes to which server."""

from __future__ import annotations

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from mutators.errors import UsageError

OPENAI_URL = "https://api.openai.com/v1"


class ModelSpec(NamedTuple):
    kind: str
    name: str
    url: str = ""


def is_model_spec(spec: str) -> bool:
    return spec.lower().startswith(("openai:", "hf:"))


def parse_model_spec(spec: str) -> ModelSpec:
    match = re.fullmatch(r"(?i)(openai):(.+?)(?:@(https?://.+))?|(hf):(.+)", spec.strip())
    shown = re.sub(r"://\S*", "://...", spec)
    if not match:
        raise UsageError(f"{shown!r} is not a model: write openai:NAME[@URL] or hf:NAME-OR-FOLDER")
    if match[4]:
        return ModelSpec("hf", match[5])
    # Otherwise the prompts would go to the default server, which the user did not mean.
    if not match[3] and re.search(r"@(localhost|[\w-]+(\.[\w-]+)+|[\w-]+:\d+)(:\d+)?(/|$)", spec):
        raise UsageError(f"{shown!r}: the server's address must start with http:// or https://")
    return ModelSpec("openai", match[2], match[3] or "")


class Server(NamedTuple):
    url: str
    key_variable: str

    @property
    def key(self) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise UsageError(f"{self.key_variable} holds characters that a key cannot have")
        return key

    @property
    def is_default(self) -> bool:
        return self.key_variable == "OPENAI_API_KEY"


def find_server(url: str, base_url: str | None) -> Server:
    """`OPENAI_API_KEY` is for the default server alone. Any other has a variable of its own."""
    default = checked_url(base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL)
    if not url or checked_url(url) == default:
        return Server(default, "OPENAI_API_KEY")
    host = re.sub(r"[^A-Z0-9]+", "_", urlsplit(url).netloc.upper()).strip("_")
    return Server(checked_url(url), f"REFUSALKIT_KEY_{host}")


def checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise UsageError("a server's address must look like http://HOST[:PORT]/v1")
    if parts.username or parts.password or parts.query:
        raise UsageError(
            f"the address of {parts.hostname} holds a password or a query, which would be "
            "recorded; put the key in an environment variable"
        )
    return url
