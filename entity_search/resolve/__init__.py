"""Resolved text: third-person pronouns replaced by a short name for their entity."""

from .edits import Edit, Resolved, resolve

__all__ = ["Edit", "Resolved", "resolve"]
