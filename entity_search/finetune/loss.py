"""The encoder's losses on one example, each a sum over words or mentions."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..encoder.facts import mention_facts
from ..encoder.runtime import WordScores
from ..encoder.windows import Window
from ..formats.document import Mention, in_order
from ..lexicon import PRONOUNS
from ..tokens import Ints
from .examples import Coverage, Example
from .heads import IMPOSSIBLE
from .network import Network, longs
from .pairs import N_ANTECEDENTS

WEIGHTS = {
    "sentence": 0.5,
    "tag": 0.2,
    "dep": 0.2,
    "governor": 0.3,
    "anchor": 1.5,
    "bounds": 0.7,
    "type": 0.7,
    "gender": 0.3,
    "coarse": 0.4,
    "fine": 1.5,
    "imitation": 3.0,
}
Losses = defaultdict[str, Tensor]


def example_losses(
    network: Network, example: Example, windows: list[Window], scores: list[WordScores]
) -> Losses:
    losses: Losses = defaultdict(lambda: torch.zeros(()))
    genders = example.genders()
    mentions, vectors = [], []
    for window, words in zip(windows, scores, strict=True):
        _grammar_losses(network, example, window, words, losses)
        if example.states is not None:
            target = torch.tensor(example.states[window.start : window.end]).float()
            losses["imitation"] += (words.states - target).square().sum() / target.square().sum(
                1
            ).mean()
        found = _window_mentions(example, window, words)
        if example.coverage is Coverage.MENTIONS:
            _detection_losses(_spans(found) - window.start, words, losses)
            found = in_order(found + _false_mentions(found, window, words))
        spans = longs(_spans(found) - window.start)
        vector, type, gender = network.mentions(words.states, words.lexical, spans)
        losses["type"] += _nll(type, _indices([m.type for m in found], network.shape.types))
        losses["gender"] += _nll(gender, longs([genders.get(m.entity, -1) for m in found]))
        mentions += found
        vectors.append(vector)
    if mentions:
        is_start = torch.cat([words.sentence for words in scores]).detach().numpy() > 0
        governors = np.concatenate(
            [s.governor.argmax(1).numpy() + w.start for w, s in zip(windows, scores, strict=True)]
        )
        facts = mention_facts(example.tokens, is_start.cumsum(), governors, _spans(mentions))
        _antecedent_losses(network, example, mentions, torch.cat(vectors), longs(facts), losses)
    return losses


def _spans(mentions: list[Mention]) -> Ints:
    return np.array([(m.start, m.end, m.head) for m in mentions], np.int32).reshape(-1, 3)


def _indices(labels: list[str], known: list[str]) -> Tensor:
    index = {label: i for i, label in enumerate(known)}
    return longs([index.get(label, -1) for label in labels])


def _nll(log_probabilities: Tensor, targets: Tensor) -> Tensor:
    return F.nll_loss(log_probabilities, targets, ignore_index=-1, reduction="sum")


def _binary(logits: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, targets.float(), reduction="sum")


def _grammar_losses(
    network: Network, example: Example, window: Window, words: WordScores, losses: Losses
) -> None:
    part = slice(window.start, window.end)
    if example.is_sentence_start is not None:
        losses["sentence"] += _binary(words.sentence, torch.tensor(example.is_sentence_start[part]))
    shape = network.shape
    losses["tag"] += _nll(words.tag.log_softmax(1), _indices(example.tags[part], shape.tags))
    losses["dep"] += _nll(words.dep.log_softmax(1), _indices(example.deps[part], shape.deps))
    governors = longs(example.governors[part]) - window.start
    outside = (governors < 0) | (governors >= len(governors))
    losses["governor"] += _nll(words.governor, governors.masked_fill(outside, -1))


def _window_mentions(example: Example, window: Window, words: WordScores) -> list[Mention]:
    """Gold mentions, cut to the window. The network picks the anchors that the corpus lacks."""
    mentions = []
    for mention in example.mentions:
        anchor = mention.head
        if window.start <= (mention.start if anchor is None else anchor) < window.end:
            start, end = max(mention.start, window.start), min(mention.end, window.end)
            if anchor is None:
                first, last = start - window.start, end - 1 - window.start
                fit = F.logsigmoid(words.anchor) + words.first[:, first] + words.last[:, last]
                anchor = start + int(fit[first : last + 1].argmax())
            mentions.append(replace(mention, start=start, end=end, head=anchor))
    return in_order(mentions)


def _detection_losses(spans: Ints, words: WordScores, losses: Losses) -> None:
    start, end, anchor = longs(spans).T
    losses["anchor"] += _binary(words.anchor, torch.isin(torch.arange(len(words.anchor)), anchor))
    losses["bounds"] -= (words.first[anchor, start] + words.last[anchor, end - 1]).sum()


def _false_mentions(gold: list[Mention], window: Window, words: WordScores) -> list[Mention]:
    """The network's own false alarms, which the pair scorer must learn to leave alone."""
    anchors = {mention.head for mention in gold}
    firsts, lasts = ((x.argmax(1) + window.start).tolist() for x in (words.first, words.last))
    best = words.anchor.topk(len(firsts) * 2 // 5)
    return [
        Mention(firsts[i], lasts[i] + 1, f" false {window.start + i}", head=window.start + i)
        for i in best.indices[best.values > -2].tolist()
        if window.start + i not in anchors
    ]


def _antecedent_losses(
    network: Network,
    example: Example,
    mentions: list[Mention],
    vectors: Tensor,
    facts: Tensor,
    losses: Losses,
) -> None:
    """The marginal likelihood of the gold antecedents, at both levels of the pair scorer."""
    padding = (0, 0, 0, max(0, N_ANTECEDENTS - len(mentions)))
    entities = F.pad(
        longs(np.unique([m.entity for m in mentions], return_inverse=True)[1]), padding[2:]
    )
    rows = torch.arange(len(mentions))
    gold = (entities[rows, None] == entities) & (torch.arange(len(entities)) < rows[:, None])
    if example.coverage is Coverage.PRONOUN:
        is_pronoun = torch.tensor([example.tokens.lower[m.start] in PRONOUNS for m in mentions])
        rows = rows[is_pronoun & gold.any(1)]
        gold = gold[rows]
    best, fine, coarse = network.pairs(F.pad(vectors, padding), F.pad(facts, padding), rows)
    losses["coarse"] += _marginal(coarse, gold).sum()
    survives = gold.gather(1, best)
    losses["fine"] += _marginal(fine, survives)[survives.any(1) == gold.any(1)].sum()


def _marginal(scores: Tensor, gold: Tensor) -> Tensor:
    scores = F.pad(scores, (1, 0))
    gold = torch.cat([~gold.any(1, keepdim=True), gold], 1)
    return scores.logsumexp(1) - scores.masked_fill(~gold, IMPOSSIBLE).logsumexp(1)
