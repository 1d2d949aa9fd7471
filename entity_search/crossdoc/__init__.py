"""Entities across documents: linked ones join by their link, named ones by rules."""
