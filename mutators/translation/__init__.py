"""Translation techniques, and the checks that keep a false translation out."""
