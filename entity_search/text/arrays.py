"""The array types that the stages pass to each other and to the kernels."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int32)


def fields(rows: np.ndarray, *names: str) -> Iterator[tuple[Any, ...]]:
    """These fields of each row of a structured array, as plain numbers."""
    return zip(*[rows[name].tolist() for name in names], strict=True)


def copy_of(rows: np.ndarray) -> np.ndarray:
    """Of a structured array, which NumPy would copy field by field."""
    return rows.view(np.uint8).copy().view(rows.dtype)


def is_moderate(values: np.ndarray) -> bool:
    """Neither NaN, nor so large that a sum of their products is infinite."""
    return bool((np.abs(values.astype(float)) < 1e12).all())


def is_among(values: np.ndarray, *few: int) -> Bools:
    """Like `np.isin`, which takes ten times as long on a short text's arrays."""
    return (values[:, None] == few).any(1)


def changes(values: np.ndarray) -> Bools:
    """Where a value differs from the one before it, and the first from -1."""
    return values != np.concatenate([[-1], values[:-1]])


def log_softmax(scores: np.ndarray) -> Floats:
    return (scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)).astype(np.float32)
