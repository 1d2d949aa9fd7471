"""Turn a trained network into the files that `entity_search.encoder` runs, and back."""

import io
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict

import onnx
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ...encoder.facts import COLUMNS
from ...encoder.large import WEIGHTS
from ...encoder.loading import load_encoder
from ...encoder.network.adapters import AdaptedTransformer
from ...encoder.network.heads import LEXICAL_WIDTH, MENTION_WIDTH
from ...encoder.network.pairs import N_EXPORTED
from ...encoder.network.roberta import fingerprint, restore_large
from ...encoder.network.shape import Shape
from ...encoder.network.whole import Network
from ...encoder.runtime import Encoder, MentionScores, WordScores
from ...encoder.windows import Window
from ...files.storage import Files, pack_arrays, to_json
from .graph import FUSED, GAINS, SCALES, quantise_heads, transformer_graph

_OPSET = 17


def export(
    network: Network, tokenizer: Tokenizer, seen: Iterable[str], sample: Sequence[Window]
) -> Encoder:
    """`seen` holds the fingerprints of the training texts. A small encoder's 8-bit arithmetic is
    fitted to `sample`."""
    transformer = network.eval().transformer
    settings = {**asdict(network.shape), "n_antecedents": N_EXPORTED}
    if isinstance(transformer, AdaptedTransformer):
        settings["adapters"] = asdict(transformer.adapters)
        settings["base_fingerprint"] = fingerprint(transformer.pieces.weight)
        weights = {name: x.half().numpy() for name, x in network.own_weights().items()}
        files = {WEIGHTS: pack_arrays(weights)}
    else:
        files = _graphs(network, sample)
    files["encoder.json"] = to_json({**settings, "seen": sorted(set(seen))})
    files["tokenizer.json"] = tokenizer.to_str().encode()
    return load_encoder(files)


def _graphs(network: Network, sample: Sequence[Window]) -> Files:
    shape = network.shape
    states, rows = torch.zeros(9, shape.width), torch.arange(1, 6)
    words = _trace(
        network.words,
        {"piece_states": states, "embedded": states + 1, "firsts": rows, "lasts": rows + 1},
        WordScores._fields,
    )
    body = onnx.helper.make_model(
        transformer_graph(network.transformer, shape.n_heads, sample),
        ir_version=words.ir_version,
        opset_imports=[onnx.helper.make_opsetid("", _OPSET), onnx.helper.make_opsetid(FUSED, 1)],
    )
    joints = [(name, name) for name in ("piece_states", "embedded")]
    spans = torch.tensor([[0, 2, 1], [1, 2, 1]])
    mentions = _trace(
        network.mentions,
        {"states": states, "lexical": torch.ones(9, LEXICAL_WIDTH), "spans": spans},
        MentionScores._fields,
    )
    vectors = torch.zeros(N_EXPORTED + 3, MENTION_WIDTH + 2 * LEXICAL_WIDTH)
    facts = torch.zeros(len(vectors), len(COLUMNS), dtype=torch.long)
    pairs = _trace(
        network.pairs,
        {"vectors": vectors, "facts": facts, "rows": rows},
        ["antecedents", "scores", "coarse"],
    )
    return {
        "words.onnx": onnx.compose.merge_models(body, words, joints).SerializeToString(),
        "mentions.onnx": mentions.SerializeToString(),
        "pairs.onnx": pairs.SerializeToString(),
    }


def restore(encoder: Encoder) -> Network:
    """The network that was exported, but for the rounding of its weights."""
    if WEIGHTS in encoder.files:
        return restore_large(encoder.settings, encoder.files[WEIGHTS])
    network = Network(Shape.of(encoder.settings))
    for module, file in (
        (network.transformer, "words.onnx"),
        (network.words, "words.onnx"),
        (network.mentions, "mentions.onnx"),
        (network.pairs, "pairs.onnx"),
    ):
        constants = onnx.load_from_string(encoder.files[file]).graph.initializer
        arrays = {x.name: torch.tensor(onnx.numpy_helper.to_array(x)) for x in constants}
        module.load_state_dict({name: _weight(arrays, name) for name in module.state_dict()})
    return network.eval()


def _weight(arrays: dict[str, Tensor], name: str) -> Tensor:
    scales = arrays.get(name + SCALES)
    if scales is None:
        return arrays[name]
    if scales.ndim == 2:  # the table of pieces
        return arrays[name] * scales
    return (arrays[name] * scales).T * arrays.get(name + GAINS, 1)


def _trace(module: nn.Module, inputs: dict[str, Tensor], outputs: Sequence[str]) -> onnx.ModelProto:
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
            opset_version=_OPSET,
            do_constant_folding=False,  # so that weights keep their names
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    quantise_heads(model)
    return model
