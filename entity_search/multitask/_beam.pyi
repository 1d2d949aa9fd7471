import numpy as np

from ..text.arrays import Ints
from ._graph import Graph

class Beam:
    def __init__(
        self, graph: Graph, output: Ints, weights: np.ndarray, allowed: np.ndarray, width: int
    ) -> None: ...
    def add_bonus(self, bonus: np.ndarray) -> None: ...
    def search_blocks(self, n_sites: int) -> None: ...
