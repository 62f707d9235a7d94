"""Step 1: turn a raw reply into plain English."""
