from random import Random

from marked import marked_document

from entity_search.training.encoder.augment import Augmenter
from entity_search.training.encoder.examples import Coverage, EncoderExample


def example(marked):
    return EncoderExample.of(marked_document(marked), Coverage.MENTIONS)


def pronouns_after(name, *others):
    """In the variations of "NAME Venn said he left" that keep the name."""
    own = example(f"[{name} Venn|1 PERSON] said [he|1 PERSON] left.")
    augment = Augmenter([own] * 9 + list(map(example, others)))
    varied = (augment(own, Random(seed)).tokens.words for seed in range(200))
    return [words[3] for words in varied if words[0] == name]


def test_a_name_that_is_once_mislabelled_keeps_its_gender():
    pronouns = pronouns_after("Tobin", "[Tobin Roe|1 PERSON] said [she|1 PERSON] left.")
    assert set(pronouns) == {"he"}


def test_a_name_that_is_a_common_word_too_keeps_its_gender():
    assert set(pronouns_after("Mark", "We mark it, and mark it, and mark it again.")) == {"he"}
