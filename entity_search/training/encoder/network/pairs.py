"""Score antecedents coarse to fine (Lee, He and Zettlemoyer 2018), from vectors and facts."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ....encoder.facts import COLUMN, N_WORDS
from .heads import IMPOSSIBLE, LEXICAL_WIDTH, MENTION_WIDTH

N_ANTECEDENTS = 32  # in training, while the coarse scores are poor
N_EXPORTED = 8
_WIDTH = 128
_N_DISTANCES = 24
_N_VALUES = [_N_DISTANCES, 11, 9, 3, 5, 6, 8, 4, 4, 2]  # of each category
_N_MEASURES = 4


class _Facts:
    """Columns of the facts by name."""

    def __init__(self, values: Tensor) -> None:
        self.values = values

    def __getitem__(self, name: str) -> Tensor:
        return self.values[..., COLUMN[name]]

    @property
    def words(self) -> Tensor:
        return self.values[..., COLUMN["word_0"] :]


def _distance(mention: _Facts, other: _Facts) -> Tensor:
    words = (mention["anchor"] - other["anchor"]).abs().float()
    return ((words + 1).log() * 3).long().clamp(max=_N_DISTANCES - 1)


def _categories(mention: _Facts, other: _Facts, distances: Tensor) -> Tensor:
    same = _Facts(((mention.values == other.values) & (other.values >= 0)).long())
    ours, theirs = (_Facts((facts.values >= 0).long()) for facts in (mention, other))  # are known
    later = _Facts(mention.values - other.values)

    def head_in(one: _Facts, two: _Facts) -> Tensor:
        return (one["head"][..., None] == two.words).long().sum(-1).clamp(max=1)

    categories = [
        distances,
        later["sentence"].clamp(0, 10),
        later["paragraph"].clamp(0, 8),
        ours["speaker"] * theirs["speaker"] + same["speaker"],
        ours["quote"] + 2 * theirs["quote"] + same["quote"],
        (mention["start"] - other["end"] + 1).clamp(0, 5),
        same["head"] + 2 * same["string"] + 4 * same["acronym"],
        head_in(mention, other) + 2 * head_in(other, mention),
        (mention["governor"] == other["anchor"]).long()
        + 2 * (mention["anchor"] == other["governor"]).long(),
        same["governor"],
    ]
    offsets = torch.tensor([0, *accumulate(_N_VALUES[:-1])], device=mention.values.device)
    return torch.stack(categories, -1) + offsets


def _overlaps(mention: _Facts, other: _Facts) -> list[Tensor]:
    """The share of each side's words that the other has."""
    ours, theirs = mention.words[..., None], other.words[..., None, :]
    n_shared = ((ours == theirs) & (theirs >= 0)).float().sum((-1, -2)).clamp(max=N_WORDS)
    return [n_shared / (facts.words >= 0).float().sum(-1) for facts in (mention, other)]


class PairScorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.as_mention = nn.Linear(MENTION_WIDTH, 3 * _WIDTH + 5 + _N_DISTANCES)
        self.as_antecedent = nn.Linear(MENTION_WIDTH, 3 * _WIDTH)
        self.features = nn.Linear(_WIDTH + sum(_N_VALUES) + _N_MEASURES, _WIDTH)
        nn.init.normal_(self.features.weight[:, _WIDTH:], std=0.3)
        self.hidden, self.out = nn.Linear(_WIDTH, _WIDTH // 2), nn.Linear(_WIDTH // 2, 1)

    def forward(
        self, vectors: Tensor, facts: Tensor, rows: Tensor, firsts: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        """For the mentions `rows`: their likeliest antecedents, fine scores, coarse scores.

        A score is a logit against 0 for "no antecedent"; it is IMPOSSIBLE for padding.
        There must be at least as many vectors as antecedents are kept. If they are of several
        texts, `firsts` has for each row the first mention of its own.
        """
        hidden, *strings = vectors.split([MENTION_WIDTH, LEXICAL_WIDTH, LEXICAL_WIDTH], -1)
        hidden = F.dropout(hidden, 0.2, self.training)
        query, product, summand, gates, by_distance = self.as_mention(hidden[rows]).split(
            [_WIDTH, _WIDTH, _WIDTH, 5, _N_DISTANCES], -1
        )
        key, other_product, other_summand = self.as_antecedent(hidden).split([_WIDTH] * 3, -1)
        mention, every = _Facts(facts[rows][:, None]), _Facts(facts[None])
        cosines = [string[rows] @ string.T for string in strings]
        distances = _distance(mention, every)
        coarse = query @ key.T * _WIDTH**-0.5 + by_distance.gather(1, distances)
        matches = [(mention[name] == every[name]).float() for name in ("head", "string")]
        for i, match in enumerate([*cosines, *matches]):
            coarse = coarse + (gates[:, i : i + 1] + 1.5) * match
        columns = torch.arange(vectors.shape[0], device=vectors.device)
        is_barred = columns >= rows[:, None]
        if firsts is not None:
            is_barred |= columns < firsts[:, None]
        coarse = (coarse + gates[:, 4:] - 4).masked_fill(is_barred, IMPOSSIBLE)

        n_kept = N_ANTECEDENTS if self.training else N_EXPORTED
        kept, best = coarse.topk(n_kept)
        other = _Facts(facts[best])
        measures = [*(cosine.gather(1, best) for cosine in cosines), *_overlaps(mention, other)]
        dense = torch.cat([product[:, None] * other_product[best], torch.stack(measures, -1)], -1)
        weights = self.features.weight.T
        fine = dense @ torch.cat([weights[:_WIDTH], weights[-_N_MEASURES:]]) + self.features.bias
        one_hot = torch.zeros(best.shape[0], n_kept, sum(_N_VALUES), device=best.device)
        one_hot = one_hot.scatter(2, _categories(mention, other, distances.gather(1, best)), 1.0)
        fine = fine + one_hot @ weights[_WIDTH:-_N_MEASURES]
        fine = (fine + summand[:, None] + other_summand[best]).relu()
        fine = self.out(self.hidden(F.dropout(fine, 0.1, self.training)).relu())[..., 0]
        return best, kept + fine, coarse
