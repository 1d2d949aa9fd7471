"""What the multi-task search can choose from in a training document, and what each choice costs.

Each task has a variable for each mention. The methods here give a cost for each value of each
variable in turn, in the order of `Tasks.problem`.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.analyser import decide
from ..analysis.entities import Decisions
from ..analysis.link_evidence import LinkOptions
from ..analysis.model import Model
from ..analysis.tasks import Tasks
from ..coref.search import Policy, Survivors
from ..multitask import Example
from .aligned_documents import AlignedDocument
from .alignment import right_links

_MAX_AT_STAKE = 16  # mentions
# An F1 near 2/3 gains by a merge that is right one time in three, so a split costs at least this.
_SPLIT_COST = 2.0


class SearchSpace(NamedTuple):
    document: AlignedDocument
    survivors: Survivors

    @classmethod
    def of(cls, document: AlignedDocument, policy: Policy) -> "SearchSpace":
        return cls(document, policy(document.evidence.graph))

    def decided_by(self, model: Model) -> Decisions:
        return decide(model, self.document.evidence, self.survivors)

    def example(self, tasks: Tasks) -> Example:
        options = tasks.link_options(self.document.evidence, self.survivors)
        problem = tasks.problem(self.document.evidence, self.survivors, options)
        costs = self._antecedent_costs(), self._wrong_types(tasks.types), self._wrong_links(options)
        return Example(problem, np.concatenate(costs, dtype=np.float32))

    def _antecedent_costs(self) -> np.ndarray:
        """An antecedent is wrong if it is of another gold entity; NEW, if any other is right.

        A mention takes the rest of its entity with it. An error costs the root of the smaller
        side's size, so a wrong merge of two long chains weighs more than a lost pronoun.
        """
        entities, antecedents = self.document.gold_graph().entities, self.survivors.antecedents
        exists = antecedents >= 0  # a row for each mention: NEW, then the MERGEs
        is_right = exists & (entities[antecedents] == entities[:, None])
        is_right[:, 0] = ~is_right[:, 1:].any(1)
        sizes, n_earlier, seen = np.bincount(entities), [], Counter[int]()
        for entity in entities.tolist():
            n_earlier.append(seen[entity])
            seen[entity] += 1
        other_sides = sizes[entities[antecedents]]
        other_sides[:, 0] = n_earlier
        at_stake = np.minimum(other_sides, (sizes[entities] - n_earlier)[:, None])
        costs = np.sqrt(at_stake.clip(1, _MAX_AT_STAKE))
        costs[:, 0] = np.maximum(costs[:, 0], _SPLIT_COST)
        return (costs * ~is_right)[exists]

    def _wrong_types(self, types: Sequence[str]) -> list[bool]:
        """Where gold gives no type that the model has, none is wrong."""
        wrong = []
        for mention in self.document.gold_mentions:
            gold = mention.type if mention else None
            wrong += [gold in types and type != gold for type in types]
        return wrong

    def _wrong_links(self, options: LinkOptions) -> list[bool]:
        """NIL comes first, and is wrong if an option is right. Without gold, nothing is wrong."""
        has_links = any(mention.link for mention in self.document.gold.mentions)
        wrong = []
        for mention, found in zip(self.document.gold_mentions, options.entries, strict=True):
            right = right_links([mention]) if has_links else None
            if right is None:
                wrong += [False] * (1 + len(found))
            else:
                is_right = [candidate.entry.id.lower() in right for candidate in found]
                wrong += [any(is_right), *(not each for each in is_right)]
        return wrong
