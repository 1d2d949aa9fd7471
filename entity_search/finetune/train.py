"""Fine-tune the network. A run is seeded, and resumes from its last checkpoint."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from tokenizers import Tokenizer

from ..encoder.windows import MAX_PIECES, Windower
from .augment import Augmenter
from .examples import Example
from .loss import WEIGHTS, example_losses
from .network import Network, Shape

_log = logging.getLogger(__name__)
_STEP_WORDS = 600  # short examples are batched up to this
_CHECKPOINT_STEPS = 50
_LEARNING_RATES = (2e-4, 1e-3)  # the transformer's pretrained weights; all others


@dataclass(frozen=True)
class Corpus:
    examples: Sequence[Example]
    n_epochs: float
    start: float = 0.0  # the share of training that passes before this corpus joins


def pretrained(
    name: str, examples: Sequence[Example], n_layers: int | None = None
) -> tuple[Network, Tokenizer]:
    """A network on a BERT model of the Hugging Face hub, with the labels of `examples`."""
    from transformers import AutoModel, AutoTokenizer

    bert = AutoModel.from_pretrained(name)
    config = bert.config
    tags, deps = (Counter(x for e in examples for x in getattr(e, k)) for k in ("tags", "deps"))
    torch.manual_seed(0)
    network = Network(
        Shape(
            config.vocab_size,
            config.hidden_size,
            config.intermediate_size,
            config.num_attention_heads,
            n_layers or config.num_hidden_layers,
            sorted(tags.keys() - {""}),
            sorted(deps.keys() - {""}),
            sorted({m.type for example in examples for m in example.mentions} - {""}),
        )
    )
    network.transformer.load_bert(bert.state_dict())
    tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return network, tokenizer


def load_checkpoint(path: Path) -> Network:
    checkpoint = torch.load(path, weights_only=True)
    network = Network(Shape(**checkpoint["shape"]))
    network.load_state_dict(checkpoint["network"])
    return network.eval()


def train(
    network: Network,
    tokenizer: Tokenizer,
    corpora: Sequence[Corpus],
    checkpoint: Path,
    *,
    seed: int = 0,
    rate: float = 1.0,
) -> None:
    """`rate` scales the learning rates. The last checkpoint holds the result."""
    windower = Windower(tokenizer)
    augment = Augmenter(x for corpus in corpora for x in corpus.examples if x.states is None)
    steps = _schedule(corpora, Random(seed))
    groups: tuple[list[torch.nn.Parameter], ...] = ([], [])
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups[not name.startswith("transformer") or "shapes" in name].append(parameter)
    optimizer = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    n_done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        n_done = state["n_done"]
    network.train()
    totals: dict[str, float] = Counter()  # type: ignore[assignment]
    for step in range(n_done, len(steps)):
        random = Random(f"{seed} {step}")
        torch.manual_seed(random.getrandbits(32))
        share = (step + 1) / len(steps)
        for group, peak in zip(optimizer.param_groups, _LEARNING_RATES, strict=True):
            group["lr"] = rate * peak * min(share / 0.04, 1.0, (1.01 - share) / 0.75)
        examples = [augment(example, random) for example in steps[step]]
        for name, value in _backward(network, windower, examples, random).items():
            totals[name] += value / _CHECKPOINT_STEPS
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(steps):
            report = " ".join(f"{name} {value:.3f}" for name, value in totals.items())
            _log.info("step %d of %d: %s", step + 1, len(steps), report)
            totals.clear()
            state = {
                "shape": asdict(network.shape),
                "network": network.state_dict(),
                "optimizer": optimizer.state_dict(),
                "n_done": step + 1,
            }
            torch.save(state, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
    network.eval()


def _backward(
    network: Network, windower: Windower, examples: list[Example], random: Random
) -> dict[str, float]:
    size = random.choice([MAX_PIECES, MAX_PIECES, random.randint(64, MAX_PIECES)])
    windows = [list(windower(example.tokens, size)) for example in examples]
    scores = iter(network.read([w for part in windows for w in part], windower.unknown))
    n_words = max(_STEP_WORDS, sum(len(example.tokens) for example in examples))
    totals = dict.fromkeys(WEIGHTS, torch.zeros(()))
    for example, part in zip(examples, windows, strict=True):
        losses = example_losses(network, example, part, [next(scores) for _ in part])
        for name, loss in losses.items():
            totals[name] = totals[name] + loss / n_words
    torch.stack([WEIGHTS[name] * loss for name, loss in totals.items()]).sum().backward()
    return {name: loss.item() for name, loss in totals.items()}


def _schedule(corpora: Sequence[Corpus], random: Random) -> list[list[Example]]:
    """The examples of each step, with every corpus spread evenly over its part of the run."""
    timed = []
    for corpus in corpora:
        n_examples = len(corpus.examples)
        n_rounds = int(np.ceil(corpus.n_epochs))
        order = [x for _ in range(n_rounds) for x in random.sample(corpus.examples, n_examples)]
        order = order[: max(1, round(corpus.n_epochs * n_examples))]
        batch: list[Example] = []
        for i, example in enumerate(order):
            time = corpus.start + (1 - corpus.start) * i / len(order)
            # Early on, more and smaller steps learn faster; later, distant antecedents matter.
            for part in _parts(example, 550 if time < 0.45 else 1200):
                batch.append(part)
                if sum(len(x.tokens) for x in batch) >= _STEP_WORDS * 0.6:
                    timed.append((time + random.uniform(0, 0.02), batch))
                    batch = []
        if batch:
            timed.append((1.0, batch))
    return [batch for _, batch in sorted(timed, key=lambda item: item[0])]


def _parts(example: Example, n_words: int) -> list[Example]:
    """Cut an example at sentence starts into parts of about `n_words`."""
    length = len(example.tokens)
    n_parts = round(length / n_words)
    if n_parts < 2:
        return [example]
    cuts = np.arange(1, n_parts) * length // n_parts
    if example.is_sentence_start is not None:
        starts = np.flatnonzero(example.is_sentence_start)
        cuts = starts[np.abs(starts[:, None] - cuts).argmin(0)]
    parts = np.searchsorted(cuts, np.arange(length), side="right")
    return [example.select(parts == part) for part in np.unique(parts)]
