"""A whole study in one folder: mutate, ask, score and report."""
