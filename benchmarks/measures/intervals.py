"""Bootstrap intervals over documents."""

from collections.abc import Mapping, Sequence

import numpy as np

from entity_search.metrics.counts import Tally

_N_SAMPLES = 1000
CONLL = [f"head/without_singletons/{name}" for name in ("muc", "b_cubed", "ceaf_e")]


def resampled(counts: Sequence[Mapping[str, Sequence[float]]], names: Sequence[str]) -> np.ndarray:
    """The mean F1 of the named tallies, and then that of each bootstrap sample.

    The samples are the same for all systems, so the difference of two results is paired.
    """
    n = len(counts)
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), _N_SAMPLES)
    weights = np.vstack([np.ones(n), draws])
    tallies = (np.array([each[name] for each in counts]) for name in names)
    return np.mean([[Tally(*row).f1 for row in (weights @ x).tolist()] for x in tallies], axis=0)


def interval(scores: np.ndarray, sign: str = "") -> str:
    """± is half of the 95% interval."""
    low, high = np.percentile(scores[1:], [2.5, 97.5])
    return f"{scores[0]:{sign}.1f} ± {(high - low) / 2:.1f}"
