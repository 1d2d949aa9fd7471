"""Check a model that has been read. The kernels trust whatever passes."""

import math
from collections.abc import Sequence

import numpy as np

from ..coref.search import Policy
from ..encoder.files import LABEL_WEIGHTS, TAGGER
from ..encoder.runtime import Encoder
from ..mentions.classifiers import Classifier
from ..multitask import Predictor
from ..names.ents import NAMES
from ..text.arrays import is_moderate
from .entities import MentionThresholds
from .ents import label_weights
from .evidence import Classifiers
from .tasks import TASKS, Tasks

MAX_WIDTH = 10_000  # of a search: memory grows with it


def check_labels(tasks: Tasks, thresholds: MentionThresholds) -> None:
    for words in tasks.types, tasks.words:
        are_strings = isinstance(words, list) and all(isinstance(word, str) for word in words)
        _require(are_strings and len(set(words)) == len(words), "its types or its words")
    _require(all(map(math.isfinite, (thresholds.alone, thresholds.in_entity))), "its thresholds")
    _require(isinstance(thresholds.keeps_names, bool), "its thresholds")


def check_classifiers(
    classifiers: Classifiers, types: Sequence[str], encoder: Encoder | None
) -> None:
    by_words, finder = classifiers.by_words, classifiers.finder
    _require(bool(by_words or encoder), "it has nothing to tell types by")
    if by_words:
        _check_classifier(by_words, len(by_words.biases) if finder else len(types))
        _require(len(by_words.vocabulary) == len(by_words.weights), "its words")
    if finder:
        n_classes = len(types) if finder.scheme.is_typed else 1
        _require(encoder is not None and len(finder.is_term) == n_classes, "its span finder")
    if classifiers.by_vectors:
        _check_classifier(classifiers.by_vectors, len(types))
    elif encoder and not (finder and finder.scheme.is_typed):
        _require(encoder.types == types, "its types are not those of its encoder")
    if classifiers.wanted:
        _check_classifier(classifiers.wanted, 2)


def check_tagger(encoder: Encoder | None) -> None:
    if encoder and TAGGER in encoder.files:
        own, others, features = label_weights(encoder.files[LABEL_WEIGHTS])
        rows = np.array([[own] * len(NAMES), [others] * len(NAMES), *features.values()])
        _require(rows.ndim == 2 and rows.dtype.kind in "fi" and is_moderate(rows), "its labels")


def _check_classifier(classifier: Classifier, n_classes: int) -> None:
    weights, biases = classifier.weights, classifier.biases
    _require(weights.shape[1:] == biases.shape == (n_classes,), "the size of a classifier")
    _require(weights.dtype == biases.dtype == np.float32, "the numbers of a classifier")
    _require(is_moderate(weights) and is_moderate(biases), "the weights of a classifier")


def check_searches(policy: Policy, predictor: Predictor, tasks: Tasks) -> None:
    recipe, stages, pruner = predictor.recipe, predictor.stages, predictor.pruner
    for name, width in ("b", policy.b), ("the beam's width", recipe.width):
        _require(type(width) is int and 1 <= width <= MAX_WIDTH, f"{name} is {width!r}")
    _require(type(recipe.seed) is int and (recipe.seed >= 0 or not recipe.random_start), "its seed")
    staged = sorted(task for stage in stages for task in stage.tasks)
    _require(staged == sorted(TASKS), "its stages must have each task once")
    _require(all(is_moderate(stage.weights) for stage in stages), "its multi-task weights")
    if pruner:
        _require(0 < pruner.alpha <= 1, f"alpha is {pruner.alpha!r}")
        pruner.ranker.bind(tasks.space.names)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(what)
