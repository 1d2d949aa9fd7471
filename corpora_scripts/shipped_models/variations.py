"""Examples of what the teacher's texts all but lack, made by changing them after labelling."""

from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

from entity_search.text.tokens import JOINED, PARAGRAPH, SPACE
from entity_search.training.encoder.examples import EncoderExample

from .drafts import Draft, Phrase, Word, name_words
from .rare_names import rare_name_words
from .soft_labels import Taught
from .varied_names import (
    another_bearer,
    defined_term,
    lower_case_product,
    namesakes,
    partnership,
    towns_of_one_name,
)
from .varied_pronouns import narrator, singular_they

_CHANGES = (
    *(namesakes, towns_of_one_name, another_bearer, partnership, lower_case_product),
    *(defined_term, singular_they, narrator),
)
_SHARE = 0.015  # of the examples, at most, for each change, and as many tables
_MAX_WORDS = 450
_CELL_TYPES = ("PERSON", "PLACE", "ORGANIZATION")
_SEPARATORS = ((",", JOINED), (";", JOINED), ("|", JOINED), ("|", SPACE))  # with the gaps around

Names = dict[str, list[list[str]]]  # by type
Change = Callable[[Draft, Sequence[str], Random], bool]


def variations(examples: Sequence[Taught], random: Random) -> list[EncoderExample]:
    n_each = max(1, round(_SHARE * len(examples)))
    drafts = changed(examples, _CHANGES, n_each, random)
    if drafts:
        names = _names(random.sample(examples, min(len(examples), 2000)))
        drafts += [table(names, random) for _ in range(n_each)]
    return [draft.example() for draft in drafts]


def changed(
    examples: Sequence[Taught], changes: Sequence[Change], n_each: int, random: Random
) -> list[Draft]:
    rare = rare_name_words(examples)["PERSON"]
    short = [example for example in examples if len(example.tokens) <= _MAX_WORDS]
    drafts: list[Draft] = []
    for change in changes if len(rare) > 1 else ():
        shuffled = map(Draft.of, random.sample(short, len(short)))
        drafts += islice((draft for draft in shuffled if change(draft, rare, random)), n_each)
    return drafts


def table(names: Names, random: Random) -> Draft:
    """Rows of names and numbers. Cells with the same name are one entity, and no others are."""
    columns = [random.choice([*names]), *random.choices([*names, "number"], k=random.randint(1, 4))]
    random.shuffle(columns)
    separator, gap = random.choice(_SEPARATORS)
    draft = Draft([], [])
    for _ in range(random.randint(1, 6)):
        for i, type in enumerate(columns):
            if type == "number":
                cell = [Word(str(random.randrange(10 ** random.randint(1, 5))), "CD")]
            else:
                name = random.choice(names[type])
                cell = name_words(name, type)
                draft.phrases.append(Phrase(cell[0], cell[-1], cell[0], " ".join(name), type))
            cell[0].gap, cell[0].opens_sentence = gap if i else PARAGRAPH, i == 0
            draft.words += [Word(separator, gap=gap), *cell] if i else cell
    return draft


def _names(examples: Sequence[Taught]) -> Names:
    """Those that are only capitalised words, and so need no mentions inside them."""
    names: Names = {}
    for draft in map(Draft.of, examples):
        for phrase in draft.phrases:
            name = [word.text for word in draft.name_of(phrase)]
            if name and phrase.type in _CELL_TYPES and all(map(str.istitle, name)):
                names.setdefault(phrase.type, []).append(name)
    return names
