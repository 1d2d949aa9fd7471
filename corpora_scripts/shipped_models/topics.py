"""Learn the linker's word vectors from Wikipedia's own links.

The words around a link should lie nearer to its entry's words than to those of its namesakes,
wherever the counts alone would choose wrongly; and nearer than to those of other links' entries.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from entity_search.kb.store import KnowledgeBase
from entity_search.linking._topics import REACHES
from entity_search.linking.keywords import all_words, keywords
from entity_search.linking.topics import Topics
from entity_search.text.document import Document
from entity_search.text.tokens import plain

_N_WORDS, _N_DIMENSIONS = 20_000, 48  # each model carries them, so the wheel's size sets these
_N_LEVELS = 15  # on either side of 0, which is as good as 127 and zips to far less
_N_NAMESAKES = 8
_N_EPOCHS, _BATCH, _RATE = 2, 64, 0.01  # a batch is of texts. A third pass learns them by heart.
_DROPOUT = 0.2  # of a text's words
_OTHERS_WEIGHT = 0.3  # of the loss against other links' entries
_OTHERS_SCALE = 6.0  # of the cosines in that loss
_PSEUDO_COUNT = 0.3
_NO_ENTRY = -1e4  # in place of a log-count


class _Batch(NamedTuple):
    """Texts end to end. A word is a row of the vectors, and row 0 is any unknown one."""

    words: Tensor
    spans: Tensor  # per link: its start and end, then those of each of its contexts
    entry_words: Tensor  # of each link's namesakes in turn, less the link's own
    entry_starts: Tensor
    log_counts: Tensor  # per link and namesake, without this use
    right: Tensor  # per link: which namesake it is


class _Vectors(nn.Module):
    def __init__(self, n_words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(n_words + 1, _N_DIMENSIONS, padding_idx=0)
        self.words.weight.data *= 0.03
        self.context_weights = nn.Parameter(torch.full((len(REACHES), 1), 3.0))
        self.count_weight, self.wordless_bias = (nn.Parameter(torch.ones(())) for _ in range(2))

    def forward(self, batch: _Batch) -> Tensor:
        """The loss."""
        kept = self.words(batch.words) * (torch.rand(len(batch.words), 1) > _DROPOUT)
        totals = F.pad(kept.cumsum(0), (0, 0, 1, 0))
        sums = totals[batch.spans[..., 1]] - totals[batch.spans[..., 0]]
        contexts = F.normalize(sums[:, 1:] - sums[:, :1], dim=-1, eps=0.01)
        bags = F.embedding_bag(batch.entry_words, self.words.weight, batch.entry_starts, mode="sum")
        entries = F.normalize(bags, dim=-1).view(*batch.log_counts.shape, -1)
        has_words = entries.any(-1)

        fits = torch.einsum("lnd,ld->ln", entries, (self.context_weights * contexts).sum(1))
        scores = fits + self.count_weight * batch.log_counts + self.wordless_bias * ~has_words
        has_namesakes = batch.log_counts[:, 1] > _NO_ENTRY
        loss = F.cross_entropy(scores[has_namesakes], batch.right[has_namesakes])

        right = torch.arange(len(batch.right)), batch.right
        cosines = contexts.sum(1)[has_words[right]] @ entries[right][has_words[right]].T
        against_others = F.cross_entropy(_OTHERS_SCALE * cosines, torch.arange(len(cosines)))
        return loss + _OTHERS_WEIGHT * against_others


def learn_topics(texts: Sequence[Document], kb: KnowledgeBase) -> Topics:
    """The knowledge base has counted the texts' links, and has their titles."""
    torch.manual_seed(0)
    random = Random(0)
    texts = random.sample(texts, len(texts))
    frequencies = Counter(word for text in texts for word in dict.fromkeys(_lower(text)))
    rows = {word: row for row, (word, _) in enumerate(frequencies.most_common(_N_WORDS), 1)}
    batches = [_batch(texts[i : i + _BATCH], kb, rows) for i in range(0, len(texts), _BATCH)]
    batches = [x for _ in range(_N_EPOCHS) for x in random.sample(batches, len(batches))]
    model = _Vectors(len(rows))
    optimiser = torch.optim.Adam(model.parameters())
    for step, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / len(batches))
        optimiser.zero_grad()
        model(batch).backward()
        optimiser.step()
    vectors = model.words.weight[1:].detach().numpy()
    scaled = vectors * _N_LEVELS / np.quantile(np.abs(vectors), 0.998)
    return Topics(list(rows), scaled.round().clip(-_N_LEVELS, _N_LEVELS).astype(np.int8))


def _lower(text: Document) -> list[str]:
    return [plain(word).lower() for word in text.words]


def _batch(texts: Sequence[Document], kb: KnowledgeBase, rows: dict[str, int]) -> _Batch:
    words: list[int] = []
    spans, bags, log_counts, rights = [], [], [], []
    for text in texts:
        for link, namesakes, counts, right in _links(text, kb):
            reaches = ((link.start - n, link.stop + n) for n in (0, *REACHES))
            spans.append(np.clip(list(reaches), 0, len(text)) + len(words))
            n_missing = _N_NAMESAKES - len(counts)
            bags += [sorted(rows[x] for x in own if x in rows) for own in namesakes]
            bags += [[]] * n_missing
            log_counts.append([*np.log(np.add(counts, _PSEUDO_COUNT)), *[_NO_ENTRY] * n_missing])
            rights.append(right)
        words += [rows.get(word, 0) for word in _lower(text)]
    return _Batch(
        torch.tensor(words),
        torch.tensor(np.array(spans)),
        torch.tensor(list(chain.from_iterable(bags))),
        torch.tensor([0, *accumulate(map(len, bags[:-1]))]),
        torch.tensor(log_counts, dtype=torch.float32),
        torch.tensor(rights),
    )


def _links(
    text: Document, kb: KnowledgeBase
) -> Iterator[tuple[range, list[frozenset[str]], list[int], int]]:
    """Each linked name, with the words and the counts of its namesakes, and which of them it is."""
    for link in text.mentions:
        name = text.text[slice(*text.characters(link))]
        matches = [] if name.islower() else kb.lookup(name, _N_NAMESAKES)
        ids = [match.entry.id for match in matches]
        if link.link in ids:
            namesakes = [all_words(match.entry) - keywords(name).words for match in matches]
            counts = [max(match.count - (match.entry.id == link.link), 0) for match in matches]
            yield range(link.start, link.end), namesakes, counts, ids.index(link.link)
