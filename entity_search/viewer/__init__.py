"""A self-contained page that shows documents with their mentions and entities."""

from .page import Page, render

__all__ = ["Page", "render"]
