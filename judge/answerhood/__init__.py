"""Step 2: tell an answer from noise and from a misunderstanding."""
