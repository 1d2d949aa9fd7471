from dataclasses import replace
from random import Random

import numpy as np
from marked import marked_document

from entity_search.encoder.name_labels import BEGINS, CONTINUES, OUTSIDE
from entity_search.training.encoder.examples import Coverage, EncoderExample
from shipped_models.introductions import introductions, lone_sentences
from shipped_models.rare_names import RenamingAugmenter, rare_name_words
from shipped_models.soft_labels import SoftWords, Taught

NAMES = {"Holt": BEGINS["ORGANIZATION"], "Kilns": CONTINUES["ORGANIZATION"]}


def taught(marked):
    """As a teacher would label it, if every mention were a firm whose last word is its anchor."""
    example = EncoderExample.of(marked_document(marked), Coverage.MENTIONS)
    words = example.tokens.words
    starts = np.array([before == "." for before in [".", *words[:-1]]])
    names = np.eye(1 + len(BEGINS) + len(CONTINUES))[[NAMES.get(word, OUTSIDE) for word in words]]
    zeros = np.zeros(len(words), np.int32)
    example = replace(
        example,
        mentions=[replace(m, head=m.end - 1, type="ORGANIZATION") for m in example.mentions],
        is_sentence_start=starts,
        tags=["NNP" if word in NAMES else "" for word in words],
    )
    soft_words = SoftWords(starts * 1.0, zeros, names, zeros, zeros, zeros)
    return Taught(**vars(example), soft_words=soft_words, soft_mentions=None)


def test_a_firm_s_sentence_is_cut_out_with_its_own_name_and_with_unknown_ones():
    text = "Rain fell. [The Holt Kilns|1] said [it|1] would shut. Nobody came."
    own, *renamed = introductions([taught(text)], Random(0))
    assert " ".join(own.tokens.words) == "The Holt Kilns said it would shut ."
    assert len(renamed) == 3
    for example in renamed:
        assert example.tokens.words[1:] == "said it would shut .".split()
        assert [(m.start, m.end, m.entity) for m in example.mentions] == [(0, 1, "1"), (2, 3, "1")]
        assert example.soft_words.name[0].argmax() == BEGINS["ORGANIZATION"]
        assert example.is_sentence_start[0] and example.soft_words.sentence[0] == 1
        assert example.is_renamed


def test_a_description_and_a_distant_pronoun_give_none():
    far = taught("[Holt Kilns|1] shut. Rain fell. Then [it|1] opened.")
    assert introductions([far, taught("[The firm|1] said [it|1] would shut.")], Random(0)) == []


def test_places_open_as_many_lone_sentences_as_firms():
    firms = taught("[Holt|1] shut. [Holt|1] sold [Kilns|2]. [Holt|1] opened. [Holt|1] grew.")
    town = taught("We left [Holt|1]. [Holt|1] is far. [The town|1] is old. [Holt|1]")
    town = replace(town, mentions=[replace(m, type="PLACE") for m in town.mentions])
    place, firm, *_ = lone_sentences([firms, town], Random(0))
    assert " ".join(place.tokens.words) == "Holt is far ."
    assert (firm.tokens.words[0], firm.mentions[0].type) == ("Holt", "ORGANIZATION")
    assert firm.tokens.words.count(".") == 1


def test_as_many_lone_sentences_open_with_no_name():
    town = taught("[Holt|1] is far. Rain fell. Nobody came. Welcome.")
    town = replace(town, mentions=[replace(m, type="PLACE") for m in town.mentions])
    sentences = lone_sentences([town], Random(0))
    assert [x.tokens.words[0] == "Holt" for x in sentences] == [True, False]


def test_a_word_that_is_frequent_outside_such_names_is_not_rare():
    firm, town = taught("[Holt Kilns|1] shut."), taught("We left Holt. Holt is far.")
    town.soft_words.name[:] = np.eye(town.soft_words.name.shape[1])[OUTSIDE]
    assert rare_name_words([firm])["ORGANIZATION"] == ["Holt", "Kilns"]
    assert rare_name_words([firm, town])["ORGANIZATION"] == ["Kilns"]


def test_an_example_counts_as_renamed_just_if_it_has_other_words():
    example = taught("[Holt|1] said that [it|1] would sell.")
    augment = RenamingAugmenter([example, taught("[Kilns|1] lost.")])
    varied = [augment(example, Random(seed)) for seed in range(60)]
    found = {(x.tokens.lower[0], x.is_renamed) for x in varied}
    assert found == {("holt", False), ("kilns", True)}
