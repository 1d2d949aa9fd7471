"""Single sentences of a linked corpus. They teach the linker what a name means with no context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from entity_search.english.given_names import FEMININE_NAMES, GIVEN_NAMES
from entity_search.text.document import Document, Mention

_TAKEN, _LOWER_CASE, _TITLED = 0.7, 0.15, 0.5  # shares of the sentences that have a name


def excerpts(documents: Iterable[Document]) -> Iterator[Document]:
    random = Random(0)
    for document in documents:
        words = document.words
        for start, end, mentions in _sentences(document):
            has_name = "NNP" in document.tags[start:end] or any(m.kind == "name" for m in mentions)
            if not has_name or random.random() > _TAKEN:
                continue
            spelled = {i: words[i] for i in range(start, end)}
            if random.random() < _LOWER_CASE:
                spelled = {i: word.lower() for i, word in spelled.items()}
            elif random.random() < _TITLED:
                for surname in (m for m in mentions if _is_surname(m, words)):
                    title = _title(surname.link.partition("_")[0], random)
                    spelled[surname.start] = f"{title} {words[surname.start]}"
            yield excerpt(document, spelled, mentions)


def about_strangers(documents: Iterable[Document], names: Sequence[Document]) -> Iterator[Document]:
    """Sentences in which a person gets the surname of someone in `names`, and with it the given
    name of another, or a title. Only that person is marked, who has no link."""
    random = Random(0)
    full_names = {
        tuple(x.words[m.start : m.end]) for x in names for m in x.mentions if m.type == "PER"
    }
    pairs = sorted(x for x in full_names if len(x) == 2 and x[0].lower() in GIVEN_NAMES)
    for document in documents:
        for start, end, mentions in _sentences(document):
            for person in [m for m in mentions if _is_short_personal_name(m, document)][:1]:
                given, surname = random.choice(pairs)[0], random.choice(pairs)[1]
                name = [_title(given, random) if random.random() < _TITLED else given, surname]
                parts = name if person.end - person.start == 2 else [" ".join(name)]
                spelled = {i: document.words[i] for i in range(start, end)}
                spelled |= enumerate(parts, person.start)
                yield excerpt(document, spelled, [replace(person, link="", other_links=())])


def _sentences(document: Document) -> Iterator[tuple[int, int, list[Mention]]]:
    for start, end in pairwise([*document.sentence_starts, len(document)]):
        yield start, end, [m for m in document.mentions if start <= m.start and m.end <= end]


def _is_short_personal_name(mention: Mention, document: Document) -> bool:
    tags = document.tags[mention.start : mention.end]
    return mention.type == "PERSON" and tags in (["NNP"], ["NNP", "NNP"])


def _is_surname(mention: Mention, words: list[str]) -> bool:
    is_lone = mention.type == "PERSON" and mention.end - mention.start == 1
    return is_lone and mention.link.endswith(f"_{words[mention.start]}")


def _title(given_name: str, random: Random) -> str:
    is_woman = given_name.lower() in FEMININE_NAMES
    return random.choice(("Mrs", "Ms", "Mrs.", "Ms.") if is_woman else ("Mr", "Mr."))


def excerpt(document: Document, spelled: dict[int, str], mentions: list[Mention]) -> Document:
    """`spelled` has the new spelling of each word that is kept, by its place."""
    first = min(spelled)
    spaces = [document.text[document.ends[i - 1] : document.starts[i]] for i in spelled]
    heads = [None if head is None else head - first for head in map(document.head, mentions)]
    moved = [
        replace(m, start=m.start - first, end=m.end - first, head=head)
        for m, head in zip(mentions, heads, strict=True)
    ]
    return Document.from_words(document.id, list(spelled.values()), spaces, mentions=moved)
