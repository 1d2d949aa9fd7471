"""What the encoder says about words and about mentions.

A mention is found from its anchor: its head word, or the conjunction of a coordination,
whose head belongs to the first conjunct. Each anchor points at its first and last word.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..encoder.runtime import WordScores
from ..encoder.windows import MAX_PIECES
from ..lexicon import GENDERS

MENTION_WIDTH = 256
LEXICAL_WIDTH = 96
IMPOSSIBLE = -1e4
_POINTER_WIDTH = 96
_OFFSET_BOUNDS = [1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 24, 32, 48, 72]


class WordHeads(nn.Module):
    buckets: Tensor
    barred: Tensor

    def __init__(self, width: int, n_tags: int, n_deps: int) -> None:
        super().__init__()
        n_buckets = 2 * len(_OFFSET_BOUNDS) + 1
        self.sizes = [1, 1, n_tags, n_deps, 3 * _POINTER_WIDTH, 3 * _POINTER_WIDTH, 3 * n_buckets]
        self.scores = nn.Linear(width, sum(self.sizes))
        self.lexical = nn.Linear(width, LEXICAL_WIDTH, bias=False)
        nn.init.orthogonal_(self.lexical.weight)
        offsets = torch.arange(MAX_PIECES) - torch.arange(MAX_PIECES)[:, None]
        sizes = torch.bucketize(offsets.abs(), torch.tensor(_OFFSET_BOUNDS), right=True)
        barred = torch.stack([torch.zeros_like(offsets), offsets > 0, offsets < 0]) * IMPOSSIBLE
        self.register_buffer("buckets", sizes * offsets.sign() + n_buckets // 2, persistent=False)
        self.register_buffer("barred", barred, persistent=False)

    def forward(
        self, states: Tensor, embedded: Tensor, firsts: Tensor, lasts: Tensor
    ) -> WordScores:
        """`states` and `embedded` have a row per piece; `firsts` and `lasts` index them."""
        n = firsts.shape[0]
        states = (states[firsts] + states[lasts]) / 2
        sums = self.lexical(embedded).cumsum(0)
        outputs = self.scores(F.dropout(states, 0.1, self.training)).split(self.sizes, -1)
        query, key, by_offset = (x.reshape(n, 3, -1).transpose(0, 1) for x in outputs[4:])
        pointers = query @ key.transpose(1, 2) * _POINTER_WIDTH**-0.5 + self.barred[:, :n, :n]
        pointers = pointers + by_offset.gather(2, self.buckets[:n, :n].expand(3, -1, -1))
        return WordScores(
            states,
            sums[lasts] - sums[firsts - 1],
            outputs[0][:, 0],
            outputs[1][:, 0],
            outputs[2],
            outputs[3],
            *pointers.log_softmax(-1).unbind(0),
        )


class MentionHeads(nn.Module):
    def __init__(self, width: int, n_types: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(4 * width, MENTION_WIDTH)
        self.length = nn.Embedding(12, MENTION_WIDTH)
        nn.init.zeros_(self.length.weight)
        self.norm = nn.LayerNorm(MENTION_WIDTH)
        self.types = nn.Linear(MENTION_WIDTH, n_types)
        self.gender = nn.Linear(MENTION_WIDTH, len(GENDERS))

    def forward(self, states: Tensor, lexical: Tensor, spans: Tensor) -> tuple[Tensor, ...]:
        """Vectors, and type and gender log-probabilities, for rows (start, end, anchor)."""
        start, end, anchor = spans[:, 0], spans[:, 1], spans[:, 2]
        words = torch.arange(states.shape[0])
        inside = ((words >= start[:, None]) & (words < end[:, None])).float()
        mean = inside / (end - start)[:, None].float()
        parts = torch.cat([states[anchor], states[start], states[end - 1], mean @ states], -1)
        hidden = self.hidden(F.dropout(parts, 0.2, self.training))
        hidden = self.norm(F.gelu(hidden + self.length((end - start).clamp(max=11))))
        strings = [F.normalize(x, dim=-1) for x in (lexical[anchor], mean @ lexical)]
        return (
            torch.cat([hidden, *strings], -1),
            self.types(hidden).log_softmax(-1),
            self.gender(hidden).log_softmax(-1),
        )
