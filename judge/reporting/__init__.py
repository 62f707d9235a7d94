"""Figures, verdicts and charts from scores."""
