from typing import Any

import numpy as np

from ..text.arrays import Floats

UNKNOWN: float
REACHES: tuple[int, int]

def topic_fits(
    vectors: np.ndarray, rows: dict[str, int], words: list[str], names: list[Any]
) -> Floats: ...
