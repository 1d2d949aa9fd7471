"""Texts for the searches to learn from, in which the encoder is often sure and wrong."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from entity_search.english.lexicon import FORMS_OF_I
from entity_search.text.document import Document
from entity_search.text.tokens import JOINED, PARAGRAPH, SPACE
from entity_search.training.encoder.examples import EncoderExample

from .doubts import FORMS_OF_HE_OR_SHE
from .drafts import Draft
from .soft_labels import Taught
from .variations import changed
from .varied_names import another_bearer, namesakes, towns_of_one_name
from .varied_pronouns import narrator

_SPACES = {JOINED: "", SPACE: " ", PARAGRAPH: "\n\n"}
_LOOKALIKES = (namesakes, namesakes, namesakes, towns_of_one_name, *[another_bearer] * 2)
_SHARE = 0.25  # of the examples, at most, for each change
_NAMED = ("PLACE", "ORGANIZATION", "EVENT")  # people have features and weights of their own
_N_ENTITIES = 12  # the first of a text
_N_SENTENCES = (1, 2, 2, 3)


def excerpts(examples: Sequence[Taught], random: Random) -> list[Document]:
    """They keep the labels of the whole text, but lose what made it clear."""
    drafts = list(map(Draft.of, examples))
    plain = [draft.example() for draft in drafts]
    n_each = max(1, round(_SHARE * len(examples)))
    narrated = [draft.example() for draft in changed(examples, [narrator] * 2, n_each, random)]
    found = [
        *(_any_excerpt(example, random) for example in plain[::2]),
        *(x for pair in zip(drafts, plain, strict=True) for x in _two_names(*pair)),
        *(x for example in plain + narrated for x in _dangling_pronouns(example)),
    ]
    return list(map(_document, found))


def lookalikes(examples: Sequence[Taught], random: Random) -> list[Document]:
    """Excerpts in which two entities are given names that are nearly or quite the same."""
    drafts = changed(examples, _LOOKALIKES, max(1, round(_SHARE * len(examples))), random)
    return [_document(_renamed_sentences(draft.example(), random)) for draft in drafts]


def _sentences(example: EncoderExample) -> np.ndarray:
    assert example.is_sentence_start is not None
    return example.is_sentence_start.cumsum()


def _any_excerpt(example: EncoderExample, random: Random) -> EncoderExample:
    sentences = _sentences(example)
    first = random.choice(sentences.tolist())
    return example.select((first <= sentences) & (sentences < first + random.choice(_N_SENTENCES)))


def _two_names(draft: Draft, example: EncoderExample) -> Iterator[EncoderExample]:
    """For each entity that has two names, the first sentence with each."""
    sentences = dict(zip(draft.words, _sentences(example).tolist(), strict=True))
    for phrases in draft.entities(*_NAMED)[:_N_ENTITIES]:
        names = filter(None, map(draft.name_of, reversed(phrases)))
        firsts = {" ".join(word.text for word in name): sentences[name[0]] for name in names}
        if len(kept := sorted(set(firsts.values()))[:2]) == 2:
            yield example.select(np.isin(_sentences(example), kept))


def _renamed_sentences(example: EncoderExample, random: Random) -> EncoderExample:
    """For each renamed entity, one or two of the sentences that name it. New words have no tag."""
    sentences, naming = _sentences(example), dict[str, list[int]]()
    for mention in example.mentions:
        if not example.tags[mention.head_or_last]:
            naming.setdefault(mention.entity, []).append(sentences[mention.start])
    kept = [x for own in naming.values() for x in random.choices(own, k=random.randint(1, 2))]
    return example.select(np.isin(sentences, kept))


def _dangling_pronouns(example: EncoderExample) -> Iterator[EncoderExample]:
    """One or two sentences whose first people are an "I" and a "he" or "she"."""
    sentences, lower, done = _sentences(example), example.tokens.lower, -1
    people = [(m.start, lower[m.start]) for m in example.mentions if m.type == "PERSON"]
    for (one, word), (two, following) in zip(people, people[1:], strict=False):
        first, last = sentences[one], sentences[two]
        is_pair = {word, following} & FORMS_OF_I and {word, following} & FORMS_OF_HE_OR_SHE
        others = (x for i, x in people if first <= sentences[i] and i < one)
        are_first = (FORMS_OF_I | FORMS_OF_HE_OR_SHE).issuperset(others)
        if is_pair and are_first and done < first and last - first < 2:
            yield example.select((first <= sentences) & (sentences <= last))
            done = last


def _document(example: EncoderExample) -> Document:
    spaces = [_SPACES[gap] for gap in example.tokens.gaps.tolist()]
    return Document.from_words("", example.tokens.words, spaces, mentions=example.mentions)
