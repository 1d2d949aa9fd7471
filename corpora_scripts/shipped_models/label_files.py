"""Keep model-labelled examples on disk, in shards, so that labelling can resume."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path

import numpy as np

from entity_search.encoder.files import WEIGHTS
from entity_search.encoder.runtime import Encoder, in_threads
from entity_search.files.outputs import replacing
from entity_search.files.storage import digest, pack_arrays, unpack_arrays
from entity_search.layout.tokens import laid_out
from entity_search.text.document import Mention
from entity_search.training.encoder.examples import Coverage

from .labelling import model_labelled
from .passages import Passage
from .soft_labels import SoftMentions, SoftWords, Taught

_log = logging.getLogger(__name__)
_SHARD = 64  # texts


def labelled(
    passages: Sequence[Passage], teacher: Encoder, work: Path, n_threads: int
) -> list[Taught]:
    paths = label(passages, teacher, work, n_threads)
    return [example for path in paths for example in _unpack(path.read_bytes())]


def label(passages: Sequence[Passage], teacher: Encoder, work: Path, n_threads: int) -> list[Path]:
    """The shards of the passages, in order. Only those that `work` lacks are labelled."""
    folder, paths = work / "labels" / version(teacher), []
    for start in range(0, len(passages), _SHARD):
        part = passages[start : start + _SHARD]
        paths.append(folder / f"{digest(ascii([x.text for x in part]).encode())[:16]}.npz")
        if not paths[-1].exists():
            documents = filter(len, (passage.document() for passage in part))
            examples = in_threads(partial(model_labelled, teacher), documents, n_threads)
            data = _pack(list(examples))
            with replacing(paths[-1]) as new:
                new.write_bytes(data)
            _log.info("Labelled %d of %d texts", start + len(part), len(passages))
    return paths


def version(encoder: Encoder) -> str:
    """Of its transformer's weights."""
    return digest(encoder.files[WEIGHTS if encoder.is_large else "words.onnx"])[:8]


def _pack(examples: list[Taught]) -> bytes:
    arrays: dict[str, object] = {}
    for i, example in enumerate(examples):
        tokens, mentions = example.tokens, [astuple(m)[:6] for m in example.mentions]
        strings = json.dumps([tokens.words, example.tags, example.deps, mentions])
        own = {
            "strings": np.frombuffer(strings.encode(), np.uint8),
            "words": np.array([tokens.gaps, tokens.speakers, example.governors], np.int32),
            "is_start": example.is_sentence_start,
            **vars(example.soft_words),
            **example.soft_mentions._asdict(),
        }
        arrays |= {f"{i}.{name}": array for name, array in own.items()}
    return pack_arrays(arrays)


def _unpack(data: bytes) -> Iterator[Taught]:
    arrays = unpack_arrays(data)
    for i in range(sum(name.endswith(".strings") for name in arrays)):
        words, tags, deps, mentions = json.loads(arrays[f"{i}.strings"].tobytes())
        gaps, speakers, governors = arrays[f"{i}.words"]
        yield Taught(
            laid_out(words, gaps, speakers),
            [Mention(*values) for values in mentions],
            Coverage.MENTIONS,
            arrays[f"{i}.is_start"],
            tags,
            deps,
            governors,
            soft_words=SoftWords(*(arrays[f"{i}.{field.name}"] for field in fields(SoftWords))),
            soft_mentions=SoftMentions(*(arrays[f"{i}.{name}"] for name in SoftMentions._fields)),
        )
