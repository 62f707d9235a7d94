"""Exact encodings."""
