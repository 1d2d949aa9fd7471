"""Private people under the names of well-known ones, as a colleague called Chris Martin is.

Such people are too rare in the judged texts for the linker to learn that the context outweighs a
name's fame.
"""

from collections.abc import Iterator, Sequence
from random import Random

from entity_search.kb.store import KnowledgeBase
from entity_search.names.ents import LABELS
from entity_search.text.document import Document, Mention
from entity_search.training.aligned_documents import AlignedDocument

from .excerpts import excerpt

_PRIVATE_SOURCES = ("mixed/", "messages/", "legal/", "calls/", "technical/", "chats/")
_REACHES = (15, 40, 120)  # words on either side of the name
_N_PEOPLE, _N_COPIES = 4, 2  # of a text, and of each of those
_MIN_COUNT = 3  # of a namesake's links


def private_namesakes(texts: Sequence[AlignedDocument], kb: KnowledgeBase) -> Iterator[Document]:
    """Excerpts in which someone whom the knowledge base lacks gets a name that it has. Only that
    person is marked, who has no link."""
    random = Random(0)
    people = [_full_names(text) for text in texts]
    namesakes = _namesakes({name for names in people for name in names}, kb, random)
    for text, names in zip(texts, people, strict=True):
        if text.gold.id.startswith(_PRIVATE_SOURCES):
            unknown = [name for name in names if not kb.lookup(" ".join(name), 1)]
            for name in unknown[:_N_PEOPLE] * _N_COPIES:
                new_words = dict(zip(name, next(namesakes), strict=True))
                yield _renamed(text.shown, names[name], new_words, random.choice(_REACHES))


def _full_names(text: AlignedDocument) -> dict[tuple[str, ...], int]:
    """People's names of two words, and where each stands first."""
    (spans, labels), words = text.evidence.grammar.tagged, text.shown.words
    people = spans[labels.argmax(1) == LABELS.index("PERSON")].tolist()
    names = {tuple(words[start:end]): start for start, end in reversed(people) if end - start == 2}
    return {x: start for x, start in names.items() if all(w.istitle() and w.isalpha() for w in x)}


def _namesakes(
    names: set[tuple[str, ...]], kb: KnowledgeBase, random: Random
) -> Iterator[tuple[str, str]]:
    """The parts of these names in new pairs, which by chance are someone's in the knowledge base.
    So common names come often, and Barack Obama never."""
    given_names, surnames = zip(*sorted(names), strict=True)
    while True:
        name = random.choice(given_names), random.choice(surnames)
        matches = [] if name in names else kb.lookup(" ".join(name), 1)
        if matches and matches[0].entry.count >= _MIN_COUNT:
            yield name


def _renamed(document: Document, start: int, new_words: dict[str, str], reach: int) -> Document:
    words = document.words
    kept = range(max(start - reach, 0), min(start + 2 + reach, len(words)))
    spelled = {i: new_words.get(words[i], words[i]) for i in kept}
    return excerpt(document, spelled, [Mention(start, start + 2, "private")])
