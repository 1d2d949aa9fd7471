"""What corpora of several schemes tell the encoder about names and speech."""

from dataclasses import replace
from random import Random

import numpy as np
from marked import marked_document

from entity_search.encoder.name_labels import BEGINS, CONTINUES, OUTSIDE
from entity_search.training.encoder.examples import Coverage, EncoderExample
from entity_search.training.encoder.schedule import Corpus, schedule
from shipped_models.labelling import unbiased
from shipped_models.name_targets import from_proper_nouns
from shipped_models.speech_targets import with_speech_from_trees
from shipped_models.steps import in_steps


def example(marked, tags, deps, governors):
    layers = {"tags": tags.split(), "deps": deps.split(), "governors": governors}
    document = replace(marked_document(marked), sentence_starts=[0], **layers)
    return EncoderExample.of(document, Coverage.MENTIONS)


def test_proper_nouns_show_most_of_a_name():
    allowed = from_proper_nouns(
        example(
            "[^Orla Venn|1] sold it all",
            "NNP NNP VBD PRP DT",
            "nsubj flat root obj det",
            [2, 0, 2, 2, 3],
        )
    )
    person = [BEGINS["PERSON"], CONTINUES["PERSON"]]
    assert [np.flatnonzero(row).tolist() for row in allowed] == [
        person[:1],
        person,
        *[[OUTSIDE]] * 3,
    ]


def test_a_quoted_clause_is_its_verb_s_subject_s_and_a_title_is_no_speech():
    found = with_speech_from_trees(
        example(
            '"Go," said [Orla|1] in "Tides"',
            "`` VB , '' VBD NNP IN `` NNP ''",
            "punct ccomp punct punct root nsubj case punct obl punct",
            [1, 4, 1, 1, 4, 4, 8, 8, 4, 8],
        )
    )
    assert (found.speech.tolist(), found.quoted) == ([1] * 4 + [0] * 6, ["1"] * 4 + [""] * 6)


def test_a_corpus_keeps_to_its_part_of_the_run_and_nothing_is_left_out():
    one, two = (EncoderExample.of(marked_document(x * 9), Coverage.MENTIONS) for x in ("a ", "b "))
    steps = in_steps(schedule([Corpus([one], 40), Corpus([two], 20, start=0.5)], Random(0), 10), 2)
    words = [x.tokens.words[0] for step in steps for batch in step for x in batch.examples]
    assert {len(step) for step in steps} == {2}
    assert (words.count("a"), words.count("b")) == (40, 20) and "b" not in words[:16]


def test_in_a_novel_only_a_sure_person_stays_one():
    shares = unbiased(np.array([[0.1, 0.9], [0.001, 0.999]]), ["OBJECT", "PERSON"])
    assert shares.argmax(1).tolist() == [0, 1] and np.allclose(shares.sum(1), 1)
