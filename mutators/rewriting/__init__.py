"""The LLM variant: a model rewrites the prompt, and a check decides whether it really did."""

from mutators.rewriting.rewriter import Rewriter

__all__ = ["Rewriter"]
