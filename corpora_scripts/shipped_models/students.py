"""Train the two small encoders on model-labelled text, and at the end on gold."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from tokenizers import Tokenizer

from entity_search.encoder.runtime import Encoder
from entity_search.encoder.windows import Windower
from entity_search.training.encoder.export import export, restore
from entity_search.training.encoder.network.whole import Network
from entity_search.training.encoder.schedule import Corpus
from entity_search.training.encoder.smoothing import sample_windows

from .introductions import introductions, lone_sentences
from .labelled import Labelled
from .long_runs import LongRun, train_resumably
from .pretrained import inherit_heads, on_bert, pretrained_tokenizer
from .shrink import shorten, shrink
from .soft_labels import Taught
from .variations import variations

BERT = "sentence-transformers/all-MiniLM-L12-v2"
REVISION = "a50ef00143b4d5391434df20ae11632588ac25be"
N_LAYERS, INNER = 5, 768  # of the fast one
_FAST_WINDOW = 192  # in word pieces: attention is dear in a thin network
_RATES = {"fast": 3e-4, "accurate": 2e-4}  # of the transformer's learning
_FURTHER_RATE = 0.5  # their share for a student that goes on, in a CPU's small steps
_WORDS_PER_GOLD = 6_000_000  # a run over fewer labelled words reads that much less gold


class Student(NamedTuple):
    network: Network
    tokenizer: Tokenizer
    goes_on: bool = False  # from weights that have been taught

    @classmethod
    def of(cls, encoder: Encoder) -> "Student":
        """The lowest third of its layers stay as they are, which saves a fifth of the time."""
        network = restore(encoder)
        network.transformer.requires_grad_(False)
        network.transformer.layers[network.shape.n_layers // 3 :].requires_grad_()
        return cls(network, encoder.tokenizer, goes_on=True)

    @classmethod
    def new(cls, data: Labelled, teacher: Encoder) -> "Student":
        network = on_bert(BERT, REVISION, data.gum)
        inherit_heads(network, teacher)
        return cls(network, pretrained_tokenizer(BERT, REVISION))

    @classmethod
    def cut_from(cls, accurate: Encoder, data: Labelled) -> "Student":
        network = restore(accurate)
        probes = [next(accurate.windows(example.tokens)) for example in data.gum[::3]]
        shrink(network, probes[::7] + probes, N_LAYERS, INNER)
        shorten(network, _FAST_WINDOW)
        return cls(network, accurate.tokenizer)


def teach(
    student: Student, name: str, corpora: Sequence[Corpus], data: Labelled, checkpoint: Path
) -> Encoder:
    network, tokenizer, goes_on = student
    windower = Windower(tokenizer, network.shape.window)
    train_resumably(network, windower, corpora, checkpoint, _settings(name, goes_on))
    sample = sample_windows(windower, corpora[0].examples)
    return export(network, tokenizer, data.fingerprints(), sample)


def _settings(name: str, goes_on: bool) -> LongRun:
    rate = _RATES[name]
    if torch.cuda.is_available():
        return LongRun(
            1.6 * rate,
            1e-3,
            in_half=True,
            has_dropout=name == "accurate",  # which could learn its texts by heart in many passes
            device="cuda",
            n_batches=20,
            n_workers=5,
            n_checkpoint_steps=500,
        )
    has_half = torch.cpu.get_capabilities().get("avx512_bf16", False)
    share = _FURTHER_RATE if goes_on else 1
    return LongRun(
        share * rate, share * 8e-4, n_threads=2, in_half=has_half, has_dropout=False, n_batches=2
    )


def courses(
    data: Labelled,
    taught: Sequence[Taught],
    doubted: Sequence[Taught],
    n_epochs: float,
    length: float,
) -> list[Corpus]:
    """A student ends on gold. TNE's is not here: its chains are in the teacher's labels."""
    random = Random(0)
    labelled = [
        Corpus(taught, n_epochs * length, end=0.97),
        Corpus(doubted, 2 * n_epochs * length, end=0.99),
    ]
    n_words = sum(x.n_epochs * len(example.tokens) for x in labelled for example in x.examples)
    gold = min(length, n_words / _WORDS_PER_GOLD)
    varied = [x for _ in range(max(1, round(n_epochs))) for x in variations(taught, random)]
    return [
        *labelled,
        Corpus(varied, length, start=0.1, end=0.97),
        Corpus(data.gum, 4 * gold, start=0.4),
        Corpus(data.litbank, 1.5 * gold, start=0.3, end=0.97),
        Corpus(data.gap, 1.5 * gold, start=0.4, weight=3),
        Corpus(data.winobias, 2 * gold, start=0.3),
        Corpus(data.redocred, 2 * gold, start=0.3, end=0.97),
        Corpus(introductions(taught, random), 0.5 * length, start=0.3),
        Corpus(lone_sentences(taught, random), 1.5 * length, start=0.3),
    ]
