"""The whole encoder in PyTorch: a transformer and the heads on it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from ..runtime import WordScores
from ..windows import Window
from .heads import MentionHeads, WordHeads
from .pairs import PairScorer
from .shape import Shape
from .transformer import Transformer


class Network(nn.Module):
    def __init__(self, shape: Shape, transformer: Transformer | None = None) -> None:
        super().__init__()
        self.shape = shape
        self.transformer = transformer or Transformer(shape)
        self.words = WordHeads(shape)
        self.mentions = MentionHeads(shape)
        self.pairs = PairScorer()

    def own_weights(self) -> dict[str, torch.Tensor]:
        """All but the frozen ones, which are the pretrained model's. These are not copies."""
        frozen = {name for name, x in self.named_parameters() if not x.requires_grad}
        return {name: x for name, x in self.state_dict().items() if name not in frozen}

    def read(
        self, windows: list[Window], unknown: int, *, in_half: bool = False
    ) -> list[WordScores]:
        """In training, a few pieces are hidden from the transformer behind `unknown`.

        With `in_half`, the transformer multiplies its matrices in bfloat16.
        """
        pieces, shapes, lengths = end_to_end(windows)
        hidden = (torch.rand(len(pieces)) < 0.03 * self.training) & (shapes > 0)
        with torch.autocast("cpu", torch.bfloat16, enabled=in_half):
            states = self.transformer(pieces.masked_fill(hidden, unknown), shapes, lengths)
        embedded = self.transformer.pieces(pieces)
        return [
            self.words(*parts, longs(window.firsts), longs(window.lasts))
            for window, *parts in zip(
                windows, states.split(lengths), embedded.split(lengths), strict=True
            )
        ]


def end_to_end(windows: Sequence[Window]) -> tuple[torch.Tensor, torch.Tensor, list[int]]:
    """What a transformer takes: the windows' pieces, their shapes, and each one's length."""
    pieces = longs(np.concatenate([window.pieces for window in windows]))
    shapes = longs(np.concatenate([window.shapes for window in windows]))
    return pieces, shapes, [len(window.pieces) for window in windows]


def longs(values: np.ndarray | list[int]) -> torch.Tensor:
    return torch.as_tensor(values, dtype=torch.long)
