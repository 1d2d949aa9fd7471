"""Turn a trained network into the files that `entity_search.encoder` runs, and back."""

import io
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ...encoder.facts import COLUMNS
from ...encoder.files import GRAPHS, PIECES, WEIGHTS
from ...encoder.graph import OPSET, SCALES
from ...encoder.pretrained import Adapters, fingerprint, load_roberta
from ...encoder.runtime import Encoder, MentionScores, WordScores
from ...encoder.windows import Window
from ...files.storage import Files, pack_arrays, to_json, unpack_arrays
from .network.adapters import AdaptedTransformer
from .network.heads import LEXICAL_WIDTH, MENTION_WIDTH
from .network.pairs import N_EXPORTED
from .network.shape import Shape
from .network.whole import Network
from .small_graph import GAINS, BertGraph, quantise_heads
from .smoothing import input_ranges


def export(
    network: Network, tokenizer: Tokenizer, seen: Iterable[str], sample: Sequence[Window]
) -> Encoder:
    """`seen` holds the fingerprints of the training texts. The 8-bit arithmetic is fitted to
    `sample`."""
    transformer = network.eval().transformer
    settings = {**asdict(network.shape), "n_antecedents": N_EXPORTED}
    if isinstance(transformer, AdaptedTransformer):
        settings["adapters"] = asdict(transformer.adapters)
        settings["base_fingerprint"] = fingerprint(transformer.pieces.weight.numpy())
        files = _large_files(network, sample)
    else:
        files = _small_files(network, sample)
    files["encoder.json"] = to_json({**settings, "seen": sorted(set(seen))})
    files["tokenizer.json"] = tokenizer.to_str().encode()
    return Encoder(files)


def _small_files(network: Network, sample: Sequence[Window]) -> Files:
    graphs = _traced_heads(network)
    for graph in graphs.values():
        quantise_heads(graph)
    transformer = BertGraph(network.transformer, network.shape.n_heads, sample)
    graphs["words"] = transformer.under(graphs["words"], transformer.states())
    files = {PIECES: _take_pieces(graphs["words"]).SerializeToString()}
    return files | {f"{name}.onnx": graph.SerializeToString() for name, graph in graphs.items()}


def _take_pieces(words: onnx.ModelProto) -> onnx.ModelProto:
    """No training changes this table, so it has a file of its own, which encoders can share."""
    table = onnx.ModelProto()
    for constant in [x for x in words.graph.initializer if x.name.startswith("pieces.")]:
        table.graph.initializer.append(constant)
        words.graph.initializer.remove(constant)
    return table


def _large_files(network: Network, sample: Sequence[Window]) -> Files:
    """Its graphs are stored apart from its weights, and fit any width and any number of types."""
    weights = {name: x.half().numpy() for name, x in network.own_weights().items()}
    ranges = input_ranges(network.transformer, sample)
    graphs = {f"transformer.{name}": x.half().numpy() for name, x in ranges.items()}
    for name, model in _traced_heads(network).items():
        for constant in model.graph.initializer:
            if f"{name}.{constant.name}" in weights:
                constant.ClearField("raw_data")
        for value in (*model.graph.input, *model.graph.output):
            value.type.tensor_type.ClearField("shape")
        graphs[name] = np.frombuffer(model.SerializeToString(), np.uint8)
    return {WEIGHTS: pack_arrays(weights), GRAPHS: pack_arrays(graphs)}


def _traced_heads(network: Network) -> dict[str, onnx.ModelProto]:
    states, rows = torch.zeros(9, network.shape.width), torch.arange(1, 6)
    spans = torch.tensor([[0, 2, 1], [1, 2, 1]])
    vectors = torch.zeros(N_EXPORTED + 3, MENTION_WIDTH + 2 * LEXICAL_WIDTH)
    facts = torch.zeros(len(vectors), len(COLUMNS), dtype=torch.long)
    return {
        "words": trace(
            network.words,
            {"piece_states": states, "embedded": states + 1, "firsts": rows, "lasts": rows + 1},
            WordScores._fields,
        ),
        "mentions": trace(
            network.mentions,
            {"states": states, "lexical": torch.ones(9, LEXICAL_WIDTH), "spans": spans},
            MentionScores._fields,
        ),
        "pairs": trace(
            network.pairs,
            {"vectors": vectors, "facts": facts, "rows": rows},
            ["antecedents", "scores", "coarse"],
        ),
    }


def restore(encoder: Encoder) -> Network:
    """The network that was exported, but for the rounding of its weights."""
    return (_restore_large if encoder.is_large else _restore_small)(encoder).eval()


def _restore_large(encoder: Encoder) -> Network:
    shape, adapters = Shape.of(encoder.settings), Adapters(**encoder.settings["adapters"])
    roberta = load_roberta(adapters, encoder.settings["base_fingerprint"])
    network = Network(shape, AdaptedTransformer(shape, adapters, roberta))
    arrays = unpack_arrays(encoder.files[WEIGHTS])
    for name, weight in network.own_weights().items():
        weight.copy_(torch.from_numpy(arrays[name]))
    return network


def _restore_small(encoder: Encoder) -> Network:
    network = Network(Shape.of(encoder.settings))
    for module, graph in (
        (network.transformer, "words"),
        (network.words, "words"),
        (network.mentions, "mentions"),
        (network.pairs, "pairs"),
    ):
        constants = onnx.load_from_string(encoder.graph(graph)).graph.initializer
        arrays = {x.name: torch.tensor(onnx.numpy_helper.to_array(x)) for x in constants}
        module.load_state_dict({name: _weight(arrays, name) for name in module.state_dict()})
    return network


def _weight(arrays: dict[str, Tensor], name: str) -> Tensor:
    scales = arrays.get(name + SCALES)
    if scales is None:
        return arrays[name]
    if scales.ndim == 2:  # the table of pieces
        return arrays[name] * scales
    return (arrays[name] * scales).T * arrays.get(name + GAINS, 1)


def trace(module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str]) -> onnx.ModelProto:
    """The outputs that an earlier generation lacks come last, and are None."""
    n_outputs = sum(output is not None for output in module(*inputs.values()))
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about indices that might be negative; none is
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs[:n_outputs]),
            dynamic_axes={name: {0: f"n_{name}"} for name in inputs},
            opset_version=OPSET,
            do_constant_folding=False,  # so that weights keep their names
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
