"""The whole trainable encoder, and the settings that determine its shape."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from ..encoder.runtime import WordScores
from ..encoder.windows import Window
from .heads import MentionHeads, WordHeads
from .pairs import PairScorer
from .transformer import Transformer


@dataclass(frozen=True)
class Shape:
    n_pieces: int
    width: int
    inner: int
    n_heads: int
    n_layers: int
    tags: list[str]
    deps: list[str]
    types: list[str]


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.transformer = Transformer(
            shape.n_pieces, shape.width, shape.inner, shape.n_heads, shape.n_layers
        )
        self.words = WordHeads(shape.width, len(shape.tags), len(shape.deps))
        self.mentions = MentionHeads(shape.width, len(shape.types))
        self.pairs = PairScorer()

    def read(self, windows: list[Window], unknown: int) -> list[WordScores]:
        """In training, a few pieces are hidden from the transformer behind `unknown`."""
        lengths = [len(window.pieces) for window in windows]
        pieces = longs(np.concatenate([window.pieces for window in windows]))
        shapes = longs(np.concatenate([window.shapes for window in windows]))
        hidden = (torch.rand(len(pieces)) < 0.03 * self.training) & (shapes > 0)
        states = self.transformer(pieces.masked_fill(hidden, unknown), shapes, lengths)
        embedded = self.transformer.pieces(pieces)
        return [
            self.words(*parts, longs(window.firsts), longs(window.lasts))
            for window, *parts in zip(
                windows, states.split(lengths), embedded.split(lengths), strict=True
            )
        ]


def longs(values: np.ndarray | list[int]) -> torch.Tensor:
    return torch.as_tensor(values, dtype=torch.long)
