"""Annotated documents, and the files that hold them."""
