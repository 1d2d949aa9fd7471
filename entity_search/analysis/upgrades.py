"""Bring the model of an earlier release up to today's form, as it loads."""

from typing import Any

import numpy as np

from ..coref.search import SET_WEIGHTS
from ..encoder.files import GRAPHS, WEIGHTS
from ..files import storage
from ..linking.doubts import Doubt
from ..linking.linker import NAME_PRIOR
from ..ranking.ranker import Ranker
from .folders import ENCODER, MODEL_WEIGHTS, model_folder

FORMAT = 5
ATTRIBUTOR = ("speech", "speakers", "changes", "newcomers")  # its rankers

Parts = dict[str, dict[str, np.ndarray]]  # the arrays of each part of a model


def read_parts(weights: bytes) -> Parts:
    parts: Parts = {}
    for key, array in storage.unpack_arrays(weights).items():
        part, _, name = key.partition(".")
        parts.setdefault(part, {})[name] = array
    return parts


def upgrade(manifest: dict[str, Any], parts: Parts, encoder_files: storage.Files) -> None:
    """In place."""
    if manifest["format"] < 3:
        _to_format_3(manifest, parts)
    if manifest["format"] < 5:
        _to_format_5(parts, encoder_files)


def _to_format_3(manifest: dict[str, Any], parts: Parts) -> None:
    """Rules used to bound the search from outside. Now they are features."""
    manifest.setdefault("inherits", False)
    rules = SET_WEIGHTS | {"link_match": 1.5, "short_name": 0.0}  # it has the last one already
    for name in {"pruner", "scorer"} & parts.keys():
        parts[name] = Ranker.from_arrays(parts[name]).mixed(1.0, rules).to_arrays()


def _to_format_5(parts: Parts, encoder_files: storage.Files) -> None:
    for name in {"pruner", "scorer"} & parts.keys():  # a hint that is no longer given
        is_kept = parts[name]["names"] != "hinted_ahead"
        parts[name] |= {key: parts[name][key][is_kept] for key in ("names", "weights")}
    names = Ranker.from_arrays(parts["name_linker"])
    if not names.weights:  # it never saw a doubted candidate, since those were left out
        doubts = NAME_PRIOR | dict.fromkeys(Doubt._fields, -12.0)
        parts["name_linker"] = names.mixed(1.0, doubts).to_arrays()
    if ATTRIBUTOR[0] not in parts:  # it borrowed the five-layer model's
        shipped = read_parts(storage.read_file(model_folder("fast") / MODEL_WEIGHTS))
        parts.update({name: shipped[name] for name in ATTRIBUTOR})
    if WEIGHTS in encoder_files and GRAPHS not in encoder_files:  # PyTorch ran it
        encoder_files[GRAPHS] = storage.read_file(model_folder("large") / ENCODER / GRAPHS)
