"""The way of a document: evidence, Prune-and-Score, the multi-task search, entities."""
