"""The shipped models' confidences: trees from model-labelled text, rescaled on gold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from entity_search.analysis.confidence import FEATURES, PRIOR, Calibrator, Paths
from entity_search.analysis.model import Model
from entity_search.ranking.boosting import Boosting
from entity_search.ranking.ranker import Ranker
from entity_search.text.arrays import Bools
from entity_search.training.confidence import is_marked, joined, kept, labelled_paths, regression
from entity_search.training.search_spaces import SearchSpace

_KINDS = ("is_he_or_she", "is_it", "is_they", "is_name", "is_nominal")
_OFFSETS = dict.fromkeys(("bias", *_KINDS, "has_name", "same_name", "same_head"), 0.0)
_OFFSETS["acts_on_itself"] = PRIOR["acts_on_itself"]
_RISING = """
    least_share path_shares least_mass path_masses own_share same_head shares_a_name_word same_name
    same_string same_link found namer_found type_fit gender_fit namer_share reach
    """.split()
_FALLING = ("outer_mass", "rival_pronouns", "rival_nouns")


def confidence_trees(model: Model, held_back: Sequence[SearchSpace]) -> Ranker:
    """They need far more text than is annotated, so this is model-labelled."""
    directions = [(name in _RISING) - (name in _FALLING) for name in FEATURES]
    objective = {"objective": "binary", "monotone_constraints": directions}
    boosting = Boosting(n_trees=150, depth=5, rate=0.1, min_rows=100)
    rows, is_right = joined(labelled_paths(model, space) for space in held_back)
    return boosting.fit(rows, is_right, FEATURES, objective)


def with_rescaled_confidences(
    model: Model,
    trees: Ranker,
    gold: Sequence[SearchSpace],
    novels: Sequence[SearchSpace] = (),
    news: Sequence[SearchSpace] = (),
) -> Model:
    """A model agrees more with its teacher than with annotators, who have the last word.

    Each kind of mention has an offset of its own. `novels` and `news` mark only some mentions.
    """
    rows, is_right = joined(
        [
            *(labelled_paths(model, space) for space in gold),
            *(_of_novel(model, space) for space in novels),
            *(_of_news(model, space) for space in news),
        ]
    )
    columns = [FEATURES.index(name) for name in _OFFSETS]
    scores = np.column_stack([trees.bind(FEATURES)(rows), rows[:, columns]])
    weights = regression(scores, is_right, {"scale": 1.0, **_OFFSETS})
    scale = weights.pop("scale")
    return replace(model, calibrator=Calibrator(trees.mixed(scale, weights)))


def _of_novel(model: Model, space: SearchSpace) -> tuple[Paths, Bools]:
    """LitBank marks every mention of a person or a place. So one marked end is enough to judge."""
    found, is_right = labelled_paths(model, space)
    marked = is_marked(space)
    return kept(found, is_right, marked[found.mentions] | marked[found.namers])


def _of_news(model: Model, space: SearchSpace) -> tuple[Paths, Bools]:
    """TNE marks only the easy pronouns, and often leaves two mentions of one name apart."""
    found, is_right = labelled_paths(model, space)
    marked = is_marked(space)
    is_noun = found.rows[:, FEATURES.index("is_nominal")] > 0
    return kept(found, is_right, marked[found.mentions] & marked[found.namers] & is_noun)
