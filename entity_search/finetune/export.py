"""Turn a trained network into the files that `entity_search.encoder` runs."""

import io
import warnings
from collections.abc import Iterable

import onnx
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ..encoder.facts import COLUMNS
from ..encoder.runtime import WordScores
from ..storage import Files, to_json
from .graph import FUSED, transformer_graph
from .heads import LEXICAL_WIDTH, MENTION_WIDTH
from .network import Network
from .pairs import N_ANTECEDENTS

_OPSET = 17


def export(network: Network, tokenizer: Tokenizer, seen: Iterable[str]) -> Files:
    """`seen` holds the fingerprints of the training texts."""
    network.eval()
    shape = network.shape
    states, rows = torch.zeros(9, shape.width), torch.arange(1, 6)
    words = _trace(
        network.words,
        {"piece_states": states, "embedded": states + 1, "firsts": rows, "lasts": rows + 1},
        list(WordScores._fields),
    )
    body = onnx.helper.make_model(
        transformer_graph(network.transformer),
        ir_version=words.ir_version,
        opset_imports=[onnx.helper.make_opsetid("", _OPSET), onnx.helper.make_opsetid(FUSED, 1)],
    )
    joints = [(name, name) for name in ("piece_states", "embedded")]
    spans = torch.tensor([[0, 2, 1], [1, 2, 1]])
    mentions = _trace(
        network.mentions,
        {"states": states, "lexical": torch.ones(9, LEXICAL_WIDTH), "spans": spans},
        ["vectors", "types", "genders"],
    )
    vectors = torch.zeros(N_ANTECEDENTS + 3, MENTION_WIDTH + 2 * LEXICAL_WIDTH)
    facts = torch.zeros(len(vectors), len(COLUMNS), dtype=torch.long)
    pairs = _trace(
        network.pairs,
        {"vectors": vectors, "facts": facts, "rows": rows},
        ["antecedents", "scores", "coarse"],
    )
    settings = {
        "tags": shape.tags,
        "deps": shape.deps,
        "types": shape.types,
        "n_heads": shape.n_heads,
        "n_antecedents": N_ANTECEDENTS,
        "seen": sorted(set(seen)),
    }
    return {
        "words.onnx": onnx.compose.merge_models(body, words, joints).SerializeToString(),
        "mentions.onnx": mentions.SerializeToString(),
        "pairs.onnx": pairs.SerializeToString(),
        "tokenizer.json": tokenizer.to_str().encode(),
        "encoder.json": to_json(settings),
    }


def _trace(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about indices that might be negative; none is
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: f"n_{name}"} for name in inputs},
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
