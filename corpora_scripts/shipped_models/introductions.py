"""Short texts cut from model-labelled ones, in which a name comes with little around it.

In running text a lone name that is or does something is nearly always a person's, so a student
takes "Holtex said that it would appeal" for a person's words. Here other types are as common.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np

from entity_search.encoder.name_labels import OUTSIDE
from entity_search.layout.tokens import laid_out
from entity_search.text.arrays import Bools, Ints
from entity_search.text.document import Mention

from .rare_names import rare_name_words
from .soft_labels import Taught

_TYPES = ("ORGANIZATION", "PERSON")
_MAX_WORDS = 70
_MAX_LONE_WORDS = 25
_MAX_PLAIN_WORDS = 10
_N_COPIES = 4  # of each firm's sentences. One keeps its name.


class _Found(NamedTuple):
    example: Taught
    name: Mention
    sentences: range  # their words


def introductions(examples: Sequence[Taught], random: Random) -> list[Taught]:
    """A name meets its first pronoun. People and firms draw on the same unknown words."""
    rare = rare_name_words(examples)
    words = [word for type in _TYPES for word in rare[type]]
    found = [each for example in examples for each in _introduced(example)]
    firms, people = ([x for x in found if x.name.type == type] for type in _TYPES)
    people = random.sample(people, min(len(people), _N_COPIES * len(firms)))
    return [
        _cut(each, random.choice(words) if words and i % _N_COPIES else None)
        for i, each in enumerate([x for x in firms for _ in range(_N_COPIES)] + people)
    ]


def lone_sentences(examples: Sequence[Taught], random: Random) -> list[Taught]:
    """No type of name opens more of them than places do.

    As many again open with no name, or a text's first word would seem to be one.
    """
    found = [each for example in examples for each in _opening(example)]
    places, *others = ([x for x in found if x.name.type == type] for type in ("PLACE", *_TYPES))
    chosen = [x for part in others for x in random.sample(part, min(len(part), len(places)))]
    named = [_cut(each, None) for each in places + chosen]
    plain = [(example, sentence) for example in examples for sentence in _plain_sentences(example)]
    return named + [
        example.select(_is_in(example, sentence))
        for example, sentence in random.sample(plain, min(len(plain), len(named)))
    ]


def _plain_sentences(example: Taught) -> Iterator[range]:
    """The short ones that open with no name. Headings and greetings are among them."""
    for start, end in pairwise(_sentence_bounds(example).tolist()):
        if end - start <= _MAX_PLAIN_WORDS and example.soft_words.name[start, OUTSIDE] > 0.8:
            yield range(start, end)


def _is_in(example: Taught, words: range) -> Bools:
    return np.isin(np.arange(len(example.tokens)), words)


def _opening(example: Taught) -> Iterator[_Found]:
    ends = dict(pairwise(_sentence_bounds(example).tolist()))
    for mention in example.mentions:
        sentence = range(mention.start, ends.get(mention.start, 0))
        says_more = sentence.stop > mention.end + 1  # or any lone word would seem to be a name
        if says_more and len(sentence) <= _MAX_LONE_WORDS and _is_bare_name(example, mention):
            yield _Found(example, mention, sentence)


def _introduced(example: Taught) -> Iterator[_Found]:
    """Each bare name whose entity's next mention is a pronoun in its sentence or the next."""
    starts = _sentence_bounds(example)
    last: dict[str, Mention] = {}
    for mention in example.mentions:
        name, last[mention.entity] = last.get(mention.entity), mention
        if name and example.gender_of(mention) >= 0 and _is_bare_name(example, name):
            first, second = np.searchsorted(starts, [name.start, mention.start], side="right")
            sentences = range(starts[first - 1], starts[second])
            if first > 0 and second - first <= 1 and len(sentences) <= _MAX_WORDS:
                yield _Found(example, name, sentences)


def _sentence_bounds(example: Taught) -> Ints:
    assert example.is_sentence_start is not None
    return np.append(np.flatnonzero(example.is_sentence_start), len(example.tokens))


def _is_bare_name(example: Taught, mention: Mention) -> bool:
    """It may have an article."""
    start = mention.start + (example.tokens.lower[mention.start] == "the")
    is_name = example.soft_words.name[start : mention.end, OUTSIDE] < 0.2
    is_singular = example.tags[mention.end - 1] == "NNP"
    return is_singular and bool(is_name.all())


def _cut(found: _Found, new_name: str | None) -> Taught:
    example, name, sentences = found
    keep = _is_in(example, sentences)
    if new_name:
        example = _renamed(example, name, new_name)
        keep[name.start : name.end] = np.arange(name.start, name.end) == name.head
    return example.select(keep)


def _renamed(example: Taught, name: Mention, word: str) -> Taught:
    """The name's anchor becomes that word, and takes over what came with its first word."""
    soft, anchor = example.soft_words, name.head
    assert anchor is not None and example.is_sentence_start is not None

    def moved(values: np.ndarray, source: int = name.start) -> np.ndarray:
        values = values.copy()
        values[anchor] = values[source]
        return values

    tokens = example.tokens
    words = [*tokens.words[:anchor], word, *tokens.words[anchor + 1 :]]
    first_of_name = name.start + (tokens.lower[name.start] == "the")
    return replace(
        example,
        tokens=laid_out(words, moved(tokens.gaps), tokens.speakers, tokens.speaker_names),
        is_sentence_start=moved(example.is_sentence_start),
        soft_words=replace(
            soft, sentence=moved(soft.sentence), name=moved(soft.name, first_of_name)
        ),
        is_renamed=True,
    )
