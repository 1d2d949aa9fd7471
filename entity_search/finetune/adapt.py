"""Go on training a model's encoder, on someone's own corpus."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from torch import nn

from ..analysis.evidence import observe
from ..encoder.runtime import Encoder
from ..formats.document import Document
from ..formats.tokenize import retokenize
from .examples import Coverage, Example
from .export import export, restore
from .train import Corpus, train

_RATE = 0.5  # of the learning rates that start from a pretrained transformer


def adapt(encoder: Encoder, documents: Sequence[Document], n_epochs: float, seed: int) -> Encoder:
    torch.manual_seed(seed)
    network, tokenizer = restore(encoder.files)
    examples = [_example(encoder, document) for document in documents if document.mentions]
    types = sorted({m.type for example in examples for m in example.mentions} - {""})
    if types and types != encoder.types:
        network.mentions.types = nn.Linear(network.mentions.types.in_features, len(types))
        network.shape = replace(network.shape, types=types)
    with TemporaryDirectory() as folder:
        corpora = [Corpus(examples, n_epochs)]
        train(network, tokenizer, corpora, Path(folder, "encoder.pt"), seed=seed, rate=_RATE)
    seen = [*encoder.seen, *(example.tokens.fingerprint() for example in examples)]
    return Encoder(export(network, tokenizer, seen))


def _example(encoder: Encoder, document: Document) -> Example:
    """Without trees in the encoder's scheme, its own grammar is the target, lest it forget."""
    document = retokenize(document)
    if document.governors and {"root", "case"} <= {*document.deps}:
        return Example.of(document, Coverage.MENTIONS)
    example = Example.of(replace(document, governors=[]), Coverage.MENTIONS)
    grammar = observe(encoder, document, given=False).grammar
    return replace(example, tags=grammar.tags, deps=grammar.deps, governors=grammar.governors)
