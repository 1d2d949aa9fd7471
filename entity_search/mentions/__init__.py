"""Find mentions, and describe them for the searches."""
