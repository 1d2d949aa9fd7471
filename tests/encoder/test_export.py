"""A small encoder's way from PyTorch to its 8-bit graphs, and back."""

from dataclasses import replace

import numpy as np
import pytest

from entity_search.analysis.model import Model
from entity_search.encoder.files import PIECES
from entity_search.layout.turns import read_transcript
from entity_search.spacy_io.tokenizer import tokenize

torch = pytest.importorskip("torch")

from entity_search.training.encoder.export import export, restore  # noqa: E402
from entity_search.training.encoder.network.whole import Network  # noqa: E402
from shipped_models.shrink import shorten  # noqa: E402

SAMPLE = "The ferry left at six, and Orla Venn watched it from the pier with her brother."
TEXT = "Halden Freight said on Monday that it had sold two ships. The haulier named no buyer."


def window(encoder, text):
    return next(encoder.windows(read_transcript(tokenize("", text))[0]))


def states(network, encoder):
    with torch.no_grad():
        scores = network.read([window(encoder, TEXT)], encoder.windows.unknown)
    return scores.states.numpy()


def error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


@pytest.fixture(scope="module")
def shipped():
    return Model.load("default").encoder


@pytest.fixture(scope="module")
def network(shipped):
    """It has a unit that is always far larger than the others, and that nothing listens to."""
    network = restore(shipped)
    for layer in network.transformer.layers:
        layer.up.bias.data[0] = 300
        layer.down.weight.data[:, 0] = 0
    return network


@pytest.fixture(scope="module")
def exported(shipped, network):
    return export(network, shipped.tokenizer, [], [window(shipped, SAMPLE)])


def test_an_outlying_unit_does_not_drown_the_others(network, exported):
    found = exported.words(window(exported, TEXT)).states
    assert error(found, states(network, exported)) < 0.1


def test_training_can_go_on_from_what_was_exported(network, exported):
    assert error(states(restore(exported), exported), states(network, exported)) < 0.05


def test_training_leaves_the_table_of_pieces_that_the_small_models_share(shipped, exported):
    assert exported.files[PIECES] == shipped.files[PIECES]
    assert b"pieces.weight.scales" in exported.files[PIECES]
    assert len(exported.files["words.onnx"]) < len(exported.graph("words")) - 10_000_000


def test_an_encoder_reads_in_windows_of_its_own_size(shipped, network):
    network = Network(replace(network.shape, n_layers=1))
    shorten(network, 32)
    narrow = export(network, shipped.tokenizer, [], [window(shipped, SAMPLE)])
    tokens = read_transcript(tokenize("", " ".join([TEXT] * 4)))[0]
    read = [narrow.words(each).anchor for each in narrow.windows(tokens)]
    assert len(read) > 2 and sum(map(len, read)) == len(tokens)
