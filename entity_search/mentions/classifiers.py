"""Independent classifiers of mentions: linear, and stored as plain arrays."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ..errors import InputError
from ..text.arrays import Floats, log_softmax
from ..text.document import KINDS
from ..text.tokens import Tokens, per_spelling
from .codes import N_DETERMINERS, N_ROLES
from .reading import Grammar

_BATCH = 4096


@dataclass(frozen=True)
class Classifier:
    """Over dense rows, or, with a vocabulary, over lists of strings."""

    weights: Floats  # (n_features, n_classes)
    biases: Floats
    vocabulary: Sequence[str] = ()

    @cached_property
    def _lookup(self) -> tuple[dict[str, int], Floats]:
        index = {string: i for i, string in enumerate(self.vocabulary)}
        return index, np.pad(self.weights, ((0, 1), (0, 0)))

    def of_rows(self, rows: np.ndarray) -> Floats:
        """Log-probabilities. einsum stays on one thread, where BLAS would not."""
        if rows.shape[1] != len(self.weights):
            raise InputError("the model's classifiers do not fit its encoder; retrain it")
        batches = np.split(rows, range(_BATCH, len(rows), _BATCH))
        scores = [np.einsum("ij,jk->ik", x.astype(np.float32), self.weights) for x in batches]
        return log_softmax(np.concatenate(scores) + self.biases)

    def of_strings(self, rows: Iterable[Sequence[str]]) -> Floats:
        index, weights = self._lookup
        rows, scores = iter(rows), [np.zeros((0, len(self.biases)), np.float32)]
        while places := [[index.get(x, -1) for x in row] for row in islice(rows, _BATCH)]:
            scores.append(weights[places].sum(1))
        return log_softmax(np.concatenate(scores) + self.biases)

    def to_arrays(self) -> dict[str, np.ndarray]:
        vocabulary = np.frombuffer("\0".join(self.vocabulary).encode(), np.uint8)
        return {"weights": self.weights, "biases": self.biases, "vocabulary": vocabulary}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Classifier":
        text = arrays["vocabulary"].tobytes().decode()
        return cls(arrays["weights"], arrays["biases"], text.split("\0") if text else ())


def word_features(tokens: Tokens, grammar: Grammar, profiles: np.ndarray) -> Iterator[list[str]]:
    """What a mention's own words and neighbours say of its type."""
    lower = per_spelling(lambda word: word[:24].replace("\0", ""), tokens.lower) + [""]
    columns = (profiles[name].tolist() for name in ("start", "end", "head", "governor", "kind"))
    return (
        [
            f"head {lower[head]}",
            f"suffix {lower[head][-3:]} {kind}",
            f"tag {grammar.tags[head]} {grammar.deps[head]}",
            f"first {lower[start]} {kind}",
            f"last {lower[end - 1]}",
            f"before {lower[start - 1]} {kind}",
            f"after {lower[end]} {kind}",
            f"governor {lower[governor]} {grammar.deps[head]}",
            f"shape {tokens.words[head].isupper()} {min(end - start, 4)} {kind}",
        ]
        for start, end, head, governor, kind in zip(*columns, strict=True)
    )


def vector_features(vectors: np.ndarray, confidences: Floats, profiles: np.ndarray) -> np.ndarray:
    """What the encoder says of a mention, for heads that a corpus adds without PyTorch."""
    sure = confidences.clip(1e-3, 1 - 1e-3)
    flags = [
        profiles[name][:, None] == np.arange(n)
        for name, n in (("kind", len(KINDS)), ("determiner", N_DETERMINERS), ("role", N_ROLES))
    ]
    predicates = profiles["subject"] >= 0
    extras = np.column_stack([np.log(sure / (1 - sure)), predicates, *flags])
    return np.hstack([vectors, extras.astype(np.float16)])
