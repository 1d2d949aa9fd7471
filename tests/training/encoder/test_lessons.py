"""Many texts in one pass of the network teach what each would alone."""

from dataclasses import replace

import pytest
from marked import marked_document
from stories import parsed, story

from entity_search.analysis.model import Model
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Quotation

torch = pytest.importorskip("torch")

from entity_search.training.encoder.examples import Coverage, EncoderExample  # noqa: E402
from entity_search.training.encoder.export import restore  # noqa: E402
from entity_search.training.encoder.lessons import Text  # noqa: E402
from entity_search.training.encoder.loss import WEIGHTS, lesson_losses  # noqa: E402
from shipped_models.labelling import model_labelled  # noqa: E402
from shipped_models.soft_lessons import soft_lesson  # noqa: E402
from shipped_models.speech_targets import with_quotations  # noqa: E402

SPOKEN = '"We sail at six," said [the girl|1] to [the boy|2], and [she|1] left.'


@pytest.fixture(scope="module")
def encoder():
    return Model.load("fast").encoder


@pytest.fixture(scope="module")
def losses(encoder):
    network = restore(encoder)

    @torch.no_grad()
    def losses(examples, weights=(1.0,), size=None):
        texts = [
            Text(example, list(encoder.windows(example.tokens, size)), weight)
            for example, weight in zip(examples, weights, strict=True)
        ]
        lesson = soft_lesson(texts, network.shape)
        found = lesson_losses(network, lesson, network.read(lesson.windows, 0))
        return {name: float(found.get(name, 0)) for name in WEIGHTS}

    return losses


def spoken(speaker, coverage=Coverage.ENTITIES):
    example = EncoderExample.of(marked_document(SPOKEN), coverage)
    return with_quotations(example, [Quotation(0, 7, speaker)])


@pytest.mark.parametrize("n_copies", [1, 4])  # few windows are attended to one by one
def test_a_lesson_s_losses_are_the_weighted_sums_of_its_texts(encoder, losses, n_copies):
    [with_trees] = parsed([story(0)])
    examples = n_copies * [
        EncoderExample.of(with_trees, Coverage.MENTIONS),
        spoken("2"),
        model_labelled(encoder, tokenize("", story(1).text)),
        EncoderExample.of(marked_document("It was raining hard."), Coverage.ENTITIES),
        EncoderExample.of(story(2), Coverage.MENTIONS),
        model_labelled(encoder, tokenize("", marked_document(SPOKEN).text)),
    ]
    weights = [1 + i / 2 for i in range(len(examples))]
    alone = [losses([example], size=40) for example in examples]
    expected = {
        name: sum(weight * each[name] for weight, each in zip(weights, alone, strict=True))
        for name in WEIGHTS
    }
    assert min(expected.values()) > 0
    assert losses(examples, weights, size=40) == pytest.approx(expected, rel=1e-3)


def test_a_teacher_s_vectors_are_imitated_only_on_the_words_that_it_saw(encoder, losses):
    example = model_labelled(encoder, tokenize("", story(1).text))
    assert losses([replace(example, is_renamed=True)])["imitation"] == 0
    assert 0 < losses([example])["imitation"] < 0.1


def test_a_wrong_speaker_or_chain_costs_more(losses):
    right, wrong = spoken("1"), spoken("2")
    assert 2 * losses([right])["speaker"] < losses([wrong])["speaker"]
    mentions = [*right.mentions[:2], replace(right.mentions[2], entity="2")]
    assert 2 * losses([right])["fine"] < losses([replace(right, mentions=mentions)])["fine"]


def test_what_a_partial_corpus_leaves_unmarked_is_no_negative(losses):
    assert losses([spoken("1")])["anchor"] == 0 < losses([spoken("1", Coverage.MENTIONS)])["anchor"]


def test_an_entity_whose_id_is_empty_is_learned_like_any_other(losses):
    example = spoken("2")
    mentions = [replace(m, entity="" if m.entity == "1" else m.entity) for m in example.mentions]
    assert losses([replace(example, mentions=mentions)]) == pytest.approx(losses([example]))
