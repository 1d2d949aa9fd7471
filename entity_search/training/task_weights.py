"""Fit the weights of the multi-task search."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..analysis.tasks import Tasks, head_words
from ..multitask import Example, FeatureSpace, Predictor, Recipe, learn
from .aligned_documents import AlignedDocument
from .search_spaces import SearchSpace

CS = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2)
_log = logging.getLogger(__name__)
_MIN_WORD_COUNT, _MIN_WORD_DOCUMENTS = 25, 6
_MIN_VARIABLES = 3000  # by which C can be chosen


def frequent_words(documents: Sequence[AlignedDocument]) -> list[str]:
    """Head words with enough examples, in enough documents, for features of their own."""
    words = [head_words(document.evidence) for document in documents]
    counts = Counter(word for part in words for word in part)
    n_documents = Counter(word for part in words for word in set(part))
    frequent = (word for word, count in counts.items() if count >= _MIN_WORD_COUNT)
    return sorted(word for word in frequent if n_documents[word] >= _MIN_WORD_DOCUMENTS)


def learn_weights(
    tasks: Tasks,
    stacked: Sequence[SearchSpace],
    held_out: Sequence[SearchSpace],
    recipe: Recipe,
    cs: Sequence[float],
) -> Predictor:
    """On all the documents, with the one of `cs` that does best on held-out ones."""
    examples, dev = ([space.example(tasks) for space in part] for part in (stacked, held_out))
    if not examples:
        examples, dev = [x for i, x in enumerate(dev) if i % 3], dev[::3]
    c = best_c(tasks.space, examples, dev, [replace(recipe, c=c) for c in cs], tasks.prior())
    return learn(tasks.space, examples + dev, replace(recipe, c=c), tasks.prior())


def best_c(
    space: FeatureSpace,
    examples: Sequence[Example],
    dev: Sequence[Example],
    recipes: Sequence[Recipe],
    prior: Mapping[str, float],
) -> float:
    """The recipes are tried in turn, for as long as the loss per variable falls."""
    n_variables = sum(len(example.problem.arrays.start) for example in dev)
    best, least = recipes[0].c, float("inf")
    for recipe in recipes if len(recipes) > 1 and n_variables >= _MIN_VARIABLES else ():
        predictor = learn(space, examples, recipe, prior)
        loss = sum(example.loss(predictor(example.problem)) for example in dev) / n_variables
        _log.info("C = %g: a held-out loss of %.4f for each variable", recipe.c, loss)
        if loss >= least:
            break
        best, least = recipe.c, loss
    return best
