"""Give model-labelled texts names that no encoder can know."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from entity_search.encoder.name_labels import BEGINS, CONTINUES
from entity_search.english.lexicon import TITLES
from entity_search.training.encoder.augment import Augmenter
from entity_search.training.encoder.examples import EncoderExample

from .soft_labels import Taught

_SHARE = 0.25  # of the texts


class RenamingAugmenter(Augmenter):
    """It also marks the examples whose words it has changed."""

    def __init__(self, examples: Sequence[EncoderExample]) -> None:
        super().__init__(examples)
        self.common, self.rare_words = _common_words(examples), rare_name_words(examples)

    def __call__(self, example: EncoderExample, random: Random) -> EncoderExample:
        if not isinstance(example, Taught):
            return super().__call__(example, random)
        renamed = self._renamed(example, random) if random.random() < _SHARE else example
        varied = super().__call__(renamed, random)
        assert isinstance(varied, Taught)
        is_renamed = example.is_renamed or _bare_words(varied) != _bare_words(example)
        return replace(varied, is_renamed=is_renamed)

    def _renamed(self, example: Taught, random: Random) -> Taught:
        """Rare words of other texts' names, in the place of this one's surnames and brands."""
        renamed = {
            word: random.choice(pool)
            for type, pool in self.rare_words.items()
            for word in _name_words(example, type)
            if pool and word not in self.genders and word.lower() not in self.common
        }
        words = [renamed.get(word, word) for word in example.tokens.words]
        return replace(example, tokens=replace(example.tokens, words=words))


def rare_name_words(examples: Sequence[EncoderExample]) -> dict[str, list[str]]:
    """By type. Rare in all the text: one Mr. Rome does not make Rome an unknown surname."""
    counts = Counter(word for example in examples for word in example.tokens.words)
    common, rare = _common_words(examples), {}
    for type in ("PERSON", "ORGANIZATION"):
        words = {word for x in examples if isinstance(x, Taught) for word in _name_words(x, type)}
        rare[type] = sorted(x for x in words if counts[x] <= 2 and x.lower() not in common)
    return rare


def _common_words(examples: Sequence[EncoderExample]) -> set[str]:
    return {word for x in examples for word in x.tokens.words if word.islower()} | TITLES


def _name_words(example: Taught, type: str) -> list[str]:
    """The capitalised words that the teacher has put in names of this type."""
    is_in = example.soft_words.name[:, [BEGINS[type], CONTINUES[type]]].sum(1) > 0.8
    words = (example.tokens.words[i] for i in np.flatnonzero(is_in))
    return [word for word in words if word.istitle() and word.isalpha() and len(word) > 2]


def _bare_words(example: Taught) -> list[str]:
    """Without capitals and punctuation, which a student must learn to do without."""
    return [word for word in example.tokens.lower if word.isalpha()]
