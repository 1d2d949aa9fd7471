"""Coreference measures, as functions of how two clusterings overlap.

They follow the reference scorer for predicted mentions (Pradhan et al. 2014): a mention that
one side lacks is not added to it, and earns nothing.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from .counts import Tally
from .matching import Pair, best_matching


class Overlap:
    """The sizes of the gold and the predicted entities, and the mentions that each pair shares."""

    def __init__(
        self, gold: Sequence[Hashable], predicted: Sequence[Hashable], aligned: Iterable[Pair]
    ) -> None:
        """Each side has an entity per mention; `aligned` pairs positions in the two."""
        rows, self.gold = _number(gold)
        columns, self.predicted = _number(predicted)
        self.shared = Counter((rows[i], columns[j]) for i, j in aligned)

    def mentions(self) -> Tally:
        return Tally.of(self.shared.total(), sum(self.predicted), sum(self.gold))

    def muc(self) -> Tally:
        """Vilain et al. 1995."""
        return Tally.of(
            self.shared.total() - len(self.shared),
            sum(self.predicted) - len(self.predicted),
            sum(self.gold) - len(self.gold),
        )

    def b_cubed(self) -> Tally:
        """Bagga and Baldwin 1998."""
        precision = sum(n * n / self.predicted[p] for (_, p), n in self.shared.items())
        recall = sum(n * n / self.gold[g] for (g, _), n in self.shared.items())
        return Tally(precision, sum(self.predicted), recall, sum(self.gold))

    def ceaf_e(self) -> Tally:
        """Luo 2005, with the similarity of entities."""
        similarity = {
            (g, p): 2 * n / (self.gold[g] + self.predicted[p]) for (g, p), n in self.shared.items()
        }
        credit = sum(similarity[pair] for pair in best_matching(similarity))
        return Tally.of(credit, len(self.predicted), len(self.gold))

    def ceaf_m(self) -> Tally:
        """Luo 2005, with the count of shared mentions."""
        credit = sum(self.shared[pair] for pair in best_matching(self.shared))
        return Tally.of(credit, sum(self.predicted), sum(self.gold))

    def lea(self) -> Tally:
        """Moosavi and Strube 2016. A singleton has one link, to itself."""
        precision = recall = 0.0
        for (g, p), n in self.shared.items():
            if n > 1:
                precision += n * (n - 1) / (self.predicted[p] - 1)
                recall += n * (n - 1) / (self.gold[g] - 1)
            elif self.gold[g] == self.predicted[p] == 1:
                precision, recall = precision + 1, recall + 1
        return Tally(precision, sum(self.predicted), recall, sum(self.gold))


def _number(entities: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    sizes = Counter(entities)
    numbers = {entity: number for number, entity in enumerate(sizes)}
    return [numbers[entity] for entity in entities], list(sizes.values())
