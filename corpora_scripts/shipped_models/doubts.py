"""Find the excerpts in which a student cannot tell whom a pronoun means.

In most of a text it already agrees with its teacher. Asking the student first costs a tenth of what
the teacher's labels cost.
"""

import re
from collections.abc import Sequence
from functools import partial

from entity_search.encoder.runtime import Encoder, in_threads
from entity_search.english.given_names import GIVEN_NAMES
from entity_search.english.lexicon import FEMININE, MASCULINE, NOUN_GENDERS, PRONOUNS, TITLES
from entity_search.training.encoder.lessons import NEW

from .labelling import model_labelled
from .passages import Passage

FORMS_OF_HE_OR_SHE = {word for word, x in PRONOUNS.items() if x.gender in (MASCULINE, FEMININE)}
_PEOPLE = {*map(str.capitalize, GIVEN_NAMES | TITLES), *NOUN_GENDERS}
_SHARE = 0.27  # of the excerpts
_OTHERS_WEIGHT = 0.4  # of a doubt about "it" or "they", which the teacher shares more often


def may_be_doubtful(excerpt: Passage) -> bool:
    """It has a "he" or a "she", and words for two people."""
    words = set(re.findall(r"\w+", excerpt.text))
    return len(words & _PEOPLE) > 1 and not FORMS_OF_HE_OR_SHE.isdisjoint(map(str.lower, words))


def most_doubtful(excerpts: Sequence[Passage], student: Encoder, n_threads: int) -> list[Passage]:
    """The most doubtful come first."""
    doubts = list(in_threads(partial(_doubt_per_word, student), excerpts, n_threads))
    order = sorted(range(len(excerpts)), key=lambda i: -doubts[i])
    return [excerpts[i] for i in order[: round(_SHARE * len(order))]]


def _doubt_per_word(student: Encoder, excerpt: Passage) -> float:
    """A pronoun's doubt is the share of its second likeliest entity."""
    labels = model_labelled(student, excerpt._replace(marks=()).document())
    rivals, shares = labels.soft_mentions.rivals, labels.soft_mentions.shares
    total = 0.0
    for row, mention in enumerate(labels.mentions):
        word = labels.tokens.lower[mention.head_or_last]
        of_entities = shares[row][rivals[row] != NEW]
        if word in PRONOUNS and PRONOUNS[word].person == 3 and len(of_entities) > 1:
            total += float(of_entities[1]) * (1 if word in FORMS_OF_HE_OR_SHE else _OTHERS_WEIGHT)
    return total / len(labels.tokens)
