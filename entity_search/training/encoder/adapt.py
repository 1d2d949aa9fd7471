"""Go on training a model's encoder, on someone's own corpus."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import nn

from ...analysis.analyser import Analyser, open_kb
from ...analysis.evidence import gather_evidence
from ...analysis.model import Model
from ...encoder.runtime import Encoder
from ...mentions._draft import clashes
from ...spacy_io.tokenizer import retokenize
from ...text.document import Document, Mention, in_order
from ..schemes import has_chains
from .examples import Coverage, EncoderExample
from .export import export, restore
from .schedule import Corpus
from .smoothing import sample_windows
from .train import Hyperparameters, train

_TRANSFORMER_RATE, _HEAD_RATE = 1e-4, 5e-4


def adapt(model: Model, documents: Sequence[Document], n_epochs: float, seed: int) -> Encoder:
    """A corpus without chains is filled in by the model itself, which so keeps its coreference."""
    encoder = model.encoder
    assert encoder is not None
    torch.manual_seed(seed)
    network = restore(encoder)
    documents = [retokenize(document) for document in documents if document.mentions]
    if not has_chains(documents):
        analyser = Analyser(model, open_kb(None))
        documents = [_filled_in(gold, analyser(replace(gold, mentions=[]))) for gold in documents]
    examples = [_example(encoder, document) for document in documents]
    types = sorted({m.type for example in examples for m in example.mentions} - {""})
    if types and types != encoder.types:
        network.mentions.types = _type_head(network.mentions.types, encoder.types, types)
        network.shape = replace(network.shape, types=types)
    settings = Hyperparameters(_TRANSFORMER_RATE, _HEAD_RATE, seed=seed)
    train(network, encoder.windows, [Corpus(examples, n_epochs)], settings)
    seen = [*encoder.seen, *(example.tokens.fingerprint() for example in examples)]
    return export(network, encoder.tokenizer, seen, sample_windows(encoder.windows, examples))


def _filled_in(gold: Document, found: Document) -> Document:
    """A gold span takes the place, and the entity, of the found mention whose head it holds."""
    holding: dict[int, list[Mention]] = {}  # by word
    for mention in found.mentions:
        for i in range(mention.start, mention.end):
            holding.setdefault(i, []).append(mention)
    own, replaced = [], set[Mention]()
    for span in gold.mentions:
        words = range(span.start, span.end)
        touched = in_order({m for i in words for m in holding.get(i, ())} - replaced)
        same = [m for m in touched if m.head in words]
        entity = max(same, key=lambda m: m.end - m.start).entity if same else f"own {span.entity}"
        own.append(replace(span, entity=entity))
        replaced.update(
            m for m in touched if m in same or clashes(m.start, m.end, span.start, span.end)
        )
    return replace(gold, mentions=in_order([m for m in found.mentions if m not in replaced] + own))


def _type_head(old: nn.Linear, old_types: list[str], types: list[str]) -> nn.Linear:
    """The types that it knew keep their weights."""
    new = nn.Linear(old.in_features, len(types))
    for type in set(types) & set(old_types):
        new.weight.data[types.index(type)] = old.weight.data[old_types.index(type)]
        new.bias.data[types.index(type)] = old.bias.data[old_types.index(type)]
    return new


def _example(encoder: Encoder, document: Document) -> EncoderExample:
    """Without trees in the encoder's scheme, its own grammar is the target, lest it forget."""
    if document.governors and {"root", "case"} <= {*document.deps}:
        return EncoderExample.of(document, Coverage.MENTIONS)
    example = EncoderExample.of(replace(document, governors=[]), Coverage.MENTIONS)
    grammar = gather_evidence(encoder, [document], given=False)[0].grammar
    return replace(example, tags=grammar.tags, deps=grammar.deps, governors=grammar.governors)
