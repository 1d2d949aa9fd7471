"""The encoder's losses on one lesson, each a weighted sum over words or mentions."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ...encoder.facts import mention_facts
from ...encoder.runtime import MentionScores, WordScores
from ...text.arrays import Ints
from .gold_mentions import Guesses, learned_mentions
from .lessons import NOBODY, UNKNOWN, VECTOR_SCALE, Lesson, MentionTargets, WordTargets
from .network.heads import IMPOSSIBLE, MENTION_WIDTH
from .network.padding import Padding
from .network.pairs import N_ANTECEDENTS
from .network.whole import Network

WEIGHTS = {
    "sentence": 0.5,
    "tag": 0.2,
    "dep": 0.2,
    "governor": 0.3,
    "anchor": 1.5,
    "bounds": 0.7,
    "type": 0.7,
    "gender": 0.3,
    "name": 0.7,
    "speech": 0.3,
    "speaker": 0.7,
    "linkable": 0.2,
    "coarse": 0.4,
    "fine": 1.5,
    "imitation": 2.0,
}
Losses = dict[str, Tensor]


def lesson_losses(network: Network, lesson: Lesson, words: WordScores) -> Losses:
    """`words` is what the network has read in the lesson's windows."""
    device = words.anchor.device
    padding = Padding([window.end - window.start for window in lesson.windows], device)
    guesses = Guesses.of(words, padding)
    found, rows = learned_mentions(lesson, words, guesses, network.shape.deps)
    tensor = partial(_tensor, device=device)
    spans, facts, firsts = map(tensor, (found, *_facts(lesson, guesses, found)))
    targets = WordTargets(*map(tensor, lesson.words))
    mentions = MentionTargets(*(tensor(column[rows]) for column in lesson.mentions))

    by_word = _grammar_losses(words, targets)
    by_word["anchor"] = _anchor_losses(words.anchor, targets.anchor, spans, mentions.certainty)
    if network.shape.generation > 1:
        by_word["name"] = _name_losses(words, targets)
        by_word["speech"] = _binary(words.speech, targets.speech)
        by_word["speaker"] = _speaker_losses(words, targets, spans, mentions, padding)
    losses = {name: loss @ targets.weight for name, loss in by_word.items()}
    if len(found):
        scored = network.mentions(words.states, words.lexical, spans)
        by_mention = _mention_losses(scored, mentions)
        by_mention["bounds"] = _bounds_losses(words, spans, padding) * mentions.certainty
        by_mention |= _antecedent_losses(network, scored.vectors, facts, firsts, mentions)
        weights = targets.weight[spans[:, 2]]
        losses |= {name: loss @ weights for name, loss in by_mention.items()}
    return losses


def _tensor(values: np.ndarray, device: torch.device) -> Any:
    """Takes the place of an array in a tuple of targets."""
    tensor = torch.as_tensor(values, device=device)
    return tensor.long() if tensor.dtype == torch.int32 else tensor


def _facts(lesson: Lesson, guesses: Guesses, spans: Ints) -> tuple[Ints, Ints]:
    """Each mention's facts, and the first mention of its text."""
    bounds = np.cumsum([0, *map(len, lesson.tokens)])
    firsts = np.searchsorted(spans[:, 0], bounds)
    facts = []
    for i, tokens in enumerate(lesson.tokens):
        start, end = bounds[i : i + 2]
        sentences = guesses.is_sentence_start[start:end].cumsum()
        own = spans[firsts[i] : firsts[i + 1]] - start
        facts.append(mention_facts(tokens, sentences, guesses.governor[start:end] - start, own))
    return np.concatenate(facts), np.repeat(firsts[:-1], np.diff(firsts))


def _nll(log_probabilities: Tensor, targets: Any) -> Tensor:
    return F.nll_loss(log_probabilities, targets, ignore_index=UNKNOWN, reduction="none")


def _binary(logits: Tensor, targets: Any) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return losses * (targets != UNKNOWN)


def _any_of(log_probabilities: Tensor, is_right: Any) -> Tensor:
    return -log_probabilities.masked_fill(~is_right, IMPOSSIBLE).logsumexp(1)


def _grammar_losses(words: WordScores, targets: WordTargets) -> Losses:
    return {
        "sentence": _binary(words.sentence, targets.sentence),
        "tag": _nll(words.tag.log_softmax(1), targets.tag),
        "dep": _nll(words.dep.log_softmax(1), targets.dep),
        "governor": _nll(words.governor, targets.governor),
    }


def _anchor_losses(logits: Tensor, targets: Any, spans: Tensor, certainty: Any) -> Tensor:
    marked = targets.scatter_reduce(0, spans[:, 2], certainty, "amax")
    return _binary(logits, marked.masked_fill(targets == UNKNOWN, UNKNOWN))


def _bounds_losses(words: WordScores, spans: Tensor, padding: Padding) -> Tensor:
    start, end, anchor = spans.T
    return -words.first[anchor, padding.places[start]] - words.last[anchor, padding.places[end - 1]]


def _name_losses(words: WordScores, targets: WordTargets) -> Tensor:
    return _any_of(words.name, targets.allowed_names) - (words.name * targets.name_shares).sum(1)


def _speaker_losses(
    words: WordScores,
    targets: WordTargets,
    spans: Tensor,
    mentions: MentionTargets,
    padding: Padding,
) -> Tensor:
    """A quoted word points at any mention of its speaker outside that speaker's own words."""
    quoted = targets.quoted
    anchored = torch.full_like(quoted, NOBODY).scatter(0, spans[:, 2], mentions.entity)
    in_window = padding.pad(anchored.masked_fill(anchored == quoted, NOBODY))[padding.windows]
    is_speaker = (in_window == quoted[:, None]) & (in_window != NOBODY)
    losses = torch.where(
        is_speaker.any(1), _any_of(words.speaker, is_speaker), _nll(words.speaker, targets.speaker)
    )
    return losses * targets.speaker_weight


def _mention_losses(scored: MentionScores, mentions: MentionTargets) -> Losses:
    errors = scored.vectors[:, :MENTION_WIDTH] - mentions.vectors / VECTOR_SCALE
    losses = {
        "type": -(scored.types * mentions.types).sum(1),
        "gender": _nll(scored.genders, mentions.gender),
        "imitation": errors.square().mean(1) * mentions.is_imitated,
    }
    if scored.linkable is not None:
        losses["linkable"] = _binary(scored.linkable, mentions.linkable)
    return losses


def _antecedent_losses(
    network: Network, vectors: Tensor, facts: Tensor, firsts: Tensor, mentions: MentionTargets
) -> Losses:
    """The marginal likelihood of the right antecedents, at both levels of the pair scorer.

    Gold gives each mention one entity; a teacher gives it several, each with its share.
    """
    n_missing = max(0, N_ANTECEDENTS - len(vectors))
    rows = torch.arange(len(vectors), device=vectors.device)
    vectors, facts = (F.pad(x, (0, 0, 0, n_missing)) for x in (vectors, facts))
    best, fine, coarse = network.pairs(vectors, facts, rows, firsts)
    columns = torch.arange(len(vectors), device=vectors.device)
    is_earlier = (firsts[:, None] <= columns) & (columns < rows[:, None])
    entities = F.pad(mentions.entity, (0, n_missing))
    coarse, fine = (F.pad(scores, (1, 0)).log_softmax(1) for scores in (coarse, fine))
    losses = dict.fromkeys(("coarse", "fine"), vectors.new_zeros(len(rows)))
    for rivals, shares in zip(mentions.rivals.T, mentions.shares.T, strict=True):
        is_right = (rivals[:, None] == entities) & is_earlier
        survives = is_right.gather(1, best)
        is_reachable = survives.any(1) == is_right.any(1)
        losses["coarse"] = losses["coarse"] + _marginal(coarse, is_right) * shares
        losses["fine"] = losses["fine"] + _marginal(fine, survives) * shares * is_reachable
    return losses


def _marginal(log_probabilities: Tensor, is_right: Tensor) -> Tensor:
    """The first column is for no antecedent, which is right where no other is."""
    return _any_of(log_probabilities, torch.cat([~is_right.any(1, keepdim=True), is_right], 1))
