"""Scoring functions over named features, and the learners that fit them."""

from ..kernels import missing_kernels

if message := missing_kernels():  # every search imports this package first
    raise ImportError(message)
