"""Single sentences of a linked corpus. They teach the linker what a name means with no context."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from ...text.document import Document, Mention
from ...text.given_names import FEMININE_NAMES

_TAKEN, _LOWER_CASE, _TITLED = 0.7, 0.15, 0.5  # shares of the sentences that have a name


def excerpts(documents: Iterable[Document]) -> Iterator[Document]:
    random = Random(0)
    for document in documents:
        words = document.words
        for start, end in pairwise([*document.sentence_starts, len(document)]):
            mentions = [m for m in document.mentions if start <= m.start and m.end <= end]
            has_name = "NNP" in document.tags[start:end] or any(m.kind == "name" for m in mentions)
            if not has_name or random.random() > _TAKEN:
                continue
            spelled = {i: words[i] for i in range(start, end)}
            if random.random() < _LOWER_CASE:
                spelled = {i: word.lower() for i, word in spelled.items()}
            elif random.random() < _TITLED:
                surnames = (m for m in mentions if _is_surname(m, words))
                spelled |= {m.start: f"{_title(m, random)} {words[m.start]}" for m in surnames}
            yield _excerpt(document, spelled, mentions)


def _is_surname(mention: Mention, words: list[str]) -> bool:
    is_lone = mention.type == "PERSON" and mention.end - mention.start == 1
    return is_lone and mention.link.endswith(f"_{words[mention.start]}")


def _title(mention: Mention, random: Random) -> str:
    is_woman = mention.link.partition("_")[0].lower() in FEMININE_NAMES
    return random.choice(("Mrs", "Ms", "Mrs.", "Ms.") if is_woman else ("Mr", "Mr."))


def _excerpt(document: Document, spelled: dict[int, str], mentions: list[Mention]) -> Document:
    """`spelled` has the new spelling of each word that is kept, by its place."""
    first = min(spelled)
    spaces = [document.text[document.ends[i - 1] : document.starts[i]] for i in spelled]
    heads = [None if head is None else head - first for head in map(document.head, mentions)]
    moved = [
        replace(m, start=m.start - first, end=m.end - first, head=head)
        for m, head in zip(mentions, heads, strict=True)
    ]
    return Document.from_words(document.id, list(spelled.values()), spaces, mentions=moved)
