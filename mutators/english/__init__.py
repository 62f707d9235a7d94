"""Just enough English grammar to reword a request by rule, with no tagger and no download."""
