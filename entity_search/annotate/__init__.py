"""Annotate a corpus: stream documents from files, through the model, into one output."""
