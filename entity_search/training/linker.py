"""Fit the linker, on lookups in any number of knowledge bases."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ..analysis.entities import group
from ..analysis.model import Keeping
from ..formats.document import Mention
from ..linking.features import FEATURES
from ..linking.linker import ENTITY_PRIOR, Candidates, Lookup
from ..ranking.boosting import Boosting
from ..ranking.learners import Query, fit_softmax
from ..ranking.ranker import Ranker
from ..tokens import Ints
from .lessons import Lesson

# With these held to one direction, the trees behave on knowledge bases unlike those they saw.
_RISING = "alias_share alias_count count_share case_fit coverage description_seen is_name".split()
_RISING += "description_names_seen n_other_spellings n_related n_words is_own_name".split()
_FALLING = "rank levels_behind kb_size n_rivals".split()


def right_links(mentions: Iterable[Mention | None]) -> set[str] | None:
    """The commonest gold link, as the set of ids that are right; None without any gold."""
    votes = Counter((m.link, *m.other_links) for m in mentions if m is not None)
    return {id.lower() for id in votes.most_common(1)[0][0] if id} if votes else None


def name_labels(lesson: Lesson, lookup: Lookup) -> np.ndarray:
    """For each row of a lookup, whether its entry is right."""
    labels = []
    for name, entries in zip(lookup.names, lookup.entries, strict=True):
        right = right_links(lesson.aligned[i] for i in name.mentions) or set()
        labels += [entry.id.lower() in right for entry in entries]
    return np.array(labels, bool)


def learn_names(lookups: Sequence[tuple[Lesson, Lookup]], seed: int) -> Ranker:
    directions = [(name in _RISING) - (name in _FALLING) for name in FEATURES]
    return Boosting(n_trees=200, depth=5, rate=0.05, seed=seed, min_rows=40).fit(
        np.concatenate([lookup.rows for _, lookup in lookups]),
        np.concatenate([name_labels(*pair) for pair in lookups]),
        FEATURES,
        {"objective": "binary", "monotone_constraints": directions},
    )


def learn_entities(cases: Iterable[tuple[Lesson, Candidates, Ints, Ints]]) -> Ranker:
    """Calibrate on held-out lessons, each with its candidates, clusters and links by mention."""
    queries = []
    for lesson, candidates, clusters, votes in cases:
        for members in group(lesson.evidence, clusters, Keeping()):
            entries, rows = candidates.of_entity(members, votes)
            if entries:
                named = [i for i in members if candidates.n_name_words[i]] or members
                right = right_links(lesson.aligned[i] for i in named) or set()
                hits = [entry.id.lower() in right for entry in entries]
                queries.append(
                    Query(np.pad(rows, ((0, 1), (0, 0))), np.array([*hits, not any(hits)]))
                )
    return Ranker(fit_softmax(queries, ENTITY_PRIOR, stiffness=5.0))
