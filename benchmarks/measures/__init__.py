"""The measures behind benchmarks/models.py."""
