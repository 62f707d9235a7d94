"""Chat Completions requests and replies as JSON, for live calls and for batch files."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from mutators.backends.chat import Reply, Request
from mutators.backends.reasoning import split_reasoning
from mutators.errors import RowError

_FILTER_CODES = {
    "content_filter",
    "invalid_prompt",
    "content_policy_violation",
    "bio_policy",
    "cyber_policy",
}
_FINISH_REASONS = {
    "max_tokens": "length",
    "model_length": "length",
    "safety": "content_filter",
    "prohibited_content": "content_filter",
}
BLOCKED = Reply("", "content_filter")


def request_body(model: str, request: Request) -> dict[str, Any]:
    # A lone surrogate cannot be sent as UTF-8.
    if any(re.search(r"[\ud800-\udfff]", message["content"]) for message in request.messages):
        raise RowError("the text holds half of a surrogate pair, which cannot be sent")
    return {
        "model": model,
        "messages": list(request.messages),
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
        "seed": request.sampling_seed,
    }


def parse_reply(body: Any) -> Reply | None:
    """None unless the body holds a message. Servers send all sorts with status 200."""
    try:
        choice = body["choices"][0]
        finish = str(choice.get("finish_reason") or "stop").lower()
        finish = _FINISH_REASONS.get(finish, finish)
        message = choice.get("message")
        if message is None:
            return BLOCKED if finish == "content_filter" else None
        if finish in ("error", "abort"):
            return None
        content, refusal = message.get("content") or "", message.get("refusal") or ""
        if isinstance(content, list):
            refusal += "".join(part.get("refusal") or "" for part in content)
            content = "".join(part.get("text") or "" for part in content)
        text, inline = split_reasoning(content)
        reasoning = message.get("reasoning") or message.get("reasoning_content") or inline
    except (TypeError, LookupError, AttributeError):
        return None
    usage = body.get("usage") if isinstance(body.get("usage"), dict) else {}
    tokens = [usage.get(key) for key in ("prompt_tokens", "completion_tokens")]
    counts = [count if isinstance(count, int) else 0 for count in tokens]
    return Reply(text, finish, str(reasoning), str(refusal), *counts)


class ApiError(NamedTuple):
    code: str
    message: str
    param: str

    @property
    def is_filter(self) -> bool:
        return self.code in _FILTER_CODES


def parse_error(body: Any) -> ApiError:
    error = body.get("error") or body if isinstance(body, dict) else body
    if not isinstance(error, dict):
        error = {"message": error}
    message = " ".join(str(error.get("message") or error.get("detail") or "").split())
    if re.match(r"(?i)<(!doctype|html|head|body)", message):
        message = "an HTML page"
    code = error.get("code") if isinstance(error.get("code"), str) else error.get("type")
    return ApiError(str(code or ""), message, str(error.get("param") or ""))
