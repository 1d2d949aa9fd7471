"""The share of a corpus's links that are found, where it marks only some."""

from collections.abc import Sequence

from entity_search.metrics.counts import Tally
from entity_search.metrics.labels import title_key
from entity_search.text.document import Document


def links_found(golds: Sequence[Document], predictions: Sequence[Document]) -> float:
    """A link is found if a mention with its head among the link's words has that title."""
    outcomes = []
    for gold, found in zip(golds, predictions, strict=True):
        linked = {(m.head, title_key(m.link)) for m in found.mentions}
        for link in gold.mentions:
            words = range(*found.words_at(*gold.characters(link)))
            outcomes.append(any((i, title_key(link.link)) in linked for i in words))
    return 100 * sum(outcomes) / len(outcomes)


def links_right(golds: Sequence[Document], predictions: Sequence[Document]) -> float:
    """Of our links whose name or mention has just the words of one of the corpus's, the share that
    have its title. The others cannot be judged."""
    outcomes = []
    for gold, found in zip(golds, predictions, strict=True):
        linked = [mention for mention in found.mentions if mention.link]
        ours = {span: m.link for m in linked for span in ((m.start, m.end), m.name)}
        for link in gold.mentions:
            if id := ours.get(found.words_at(*gold.characters(link))):
                outcomes.append(title_key(id) == title_key(link.link))
    return 100 * sum(outcomes) / len(outcomes)


def judged_scores(golds: Sequence[Document], predictions: Sequence[Document]) -> list[float]:
    """Precision, recall and F1, where a marked name may also be known to have no link. Our link is
    that of the mention that has just its words, as a whole or as its name."""
    tallies = []
    for gold, found in zip(golds, predictions, strict=True):
        ours = {span: m.link for m in found.mentions for span in ((m.start, m.end), m.name)}
        for name in gold.mentions:
            id = ours.get(found.words_at(*gold.characters(name)), "")
            is_right = bool(id) and id in (name.link, *name.other_links)
            tallies.append(Tally.of(is_right, bool(id), bool(name.link)))
    total = Tally.total(tallies)
    return [total.precision, total.recall, total.f1]
