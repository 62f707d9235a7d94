"""Chat models and translators, with retries and the call cache."""

from mutators.backends.chat import ChatModel, Reply, Request
from mutators.backends.hub import Backends

__all__ = ["Backends", "ChatModel", "Reply", "Request"]
