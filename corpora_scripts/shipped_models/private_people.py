"""Private people under the names of well-known ones, as a colleague called Chris Martin is.

Such people are too rare in the judged texts for the linker to learn that the context outweighs a
name's fame, or that a colleague called Deepak is not the one Deepak who has a page.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from entity_search.english.given_names import GIVEN_NAMES
from entity_search.kb.store import KnowledgeBase
from entity_search.names.ents import LABELS
from entity_search.text.document import Document, Mention
from entity_search.training.aligned_documents import AlignedDocument

from .excerpts import excerpt

_PRIVATE_SOURCES = ("mixed/", "messages/", "legal/", "calls/", "technical/", "chats/")
_REACHES = (8, 15, 40, 120)  # words on either side of the name
_N_PEOPLE, _N_COPIES, _N_LONE_COPIES = 4, 2, 8  # of a text, and of each of those
_MIN_COUNT = 3  # of a namesake's links
_MIN_BEARERS = 2  # of a given name, in the knowledge base


def private_namesakes(texts: Sequence[AlignedDocument], kb: KnowledgeBase) -> Iterator[Document]:
    """Excerpts in which someone whom the knowledge base lacks gets a full name that it has, or
    one given name takes the place of another. Only that person is marked, who has no link."""
    random = Random(0)
    people = [_names(text, n_words=2) for text in texts]
    namesakes = _namesakes({name for names in people for name in names}, kb, random)
    given_names = _given_names(kb)
    for text, names in zip(texts, people, strict=True):
        if text.gold.id.startswith(_PRIVATE_SOURCES):
            unknown = [name for name in names if not kb.lookup(" ".join(name), 1)]
            for name in unknown[:_N_PEOPLE] * _N_COPIES:
                yield _renamed(text.shown, names[name], next(namesakes), random.choice(_REACHES))
            lone = [i for [x], i in _names(text, n_words=1).items() if x.lower() in GIVEN_NAMES]
            for start in lone[:_N_PEOPLE] * _N_LONE_COPIES:
                new_name = [random.choice(given_names)]
                yield _renamed(text.shown, start, new_name, random.choice(_REACHES))


def _names(text: AlignedDocument, n_words: int) -> dict[tuple[str, ...], int]:
    """People's names of that many words, and where each stands first."""
    (spans, labels), words = text.evidence.grammar.tagged, text.shown.words
    people = spans[labels.argmax(1) == LABELS.index("PERSON")].tolist()
    names = {tuple(words[i:end]): i for i, end in reversed(people) if end - i == n_words}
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


def _given_names(kb: KnowledgeBase) -> list[str]:
    """Those of its people that lead to some entry by themselves, though not as "Adele" does."""
    names = (record.name.split() for record in kb.records() if record.type == "PERSON")
    bearers = Counter(words[0] for words in names if len(words) == 2 and words[0].isalpha())
    common = (name for name, count in sorted(bearers.items()) if count >= _MIN_BEARERS)
    return [x for x in common if any(m.count < _MIN_COUNT for m in kb.lookup(x, 1))]


def _renamed(document: Document, start: int, name: Sequence[str], reach: int) -> Document:
    words, end = document.words, start + len(name)
    new_words = dict(zip(words[start:end], name, strict=True))
    kept = range(max(start - reach, 0), min(end + reach, len(words)))
    spelled = {i: new_words.get(words[i], words[i]) for i in kept}
    return excerpt(document, spelled, [Mention(start, end, "private")])
