"""Put a teacher's probabilities in a lesson, in the place of its likeliest answers."""

from collections.abc import Sequence

import numpy as np

from entity_search.encoder.windows import Window
from entity_search.text.arrays import ints
from entity_search.training.encoder.lessons import (
    N_RIVALS,
    NEW,
    Lesson,
    MentionTargets,
    Text,
    WordTargets,
)
from entity_search.training.encoder.network.shape import Shape

from .soft_labels import SoftWords, Taught

_PRONOUN_WEIGHT = 3  # of its antecedent: few mentions are pronouns, but edits hang on them
_SPEAKER_WEIGHT = 0.15  # of a word in speech: in all, about as much as a gold quotation has


def soft_lesson(texts: Sequence[Text], shape: Shape) -> Lesson:
    lesson, words, mentions = Lesson.of(texts, shape), slice(0, 0), slice(0, 0)
    for example, windows, _ in texts:
        words = slice(words.stop, words.stop + len(example.tokens))
        mentions = slice(mentions.stop, mentions.stop + len(example.mentions))
        if isinstance(example, Taught):
            own_words = WordTargets._make(x[words] for x in lesson.words)
            _soften_words(example.soft_words, windows, own_words)
            _soften_mentions(example, MentionTargets._make(x[mentions] for x in lesson.mentions))
    return lesson


def _soften_words(soft: SoftWords, windows: list[Window], targets: WordTargets) -> None:
    """A word whose speaker is in another window goes on pointing at itself."""
    sizes = [window.end - window.start for window in windows]
    speakers = targets.speaker + soft.speaker
    is_near = (0 <= speakers) & (speakers < np.repeat(sizes, sizes))
    targets.speaker[is_near] = speakers[is_near]
    targets.sentence[:], targets.anchor[:] = soft.sentence, soft.anchor
    targets.name_shares[:], targets.speech[:] = soft.name, soft.speech
    targets.speaker_weight[:] = _SPEAKER_WEIGHT * targets.speech


def _soften_mentions(example: Taught, targets: MentionTargets) -> None:
    """What hangs on a mention's very words is not learned once those have been changed."""
    words, soft, mentions = example.soft_words, example.soft_mentions, example.mentions
    numbers = dict(zip((m.entity for m in mentions), targets.entity.tolist(), strict=True))
    anchors = ints(mention.head_or_last for mention in mentions)
    rows = words.row[anchors]
    rivals = soft.rivals[rows].ravel().tolist()
    targets.certainty[:] = words.anchor[anchors]
    targets.types[:] = soft.types[rows]
    targets.rivals[:] = ints(numbers.get(str(x), NEW) for x in rivals).reshape(-1, N_RIVALS)
    targets.shares[:] = soft.shares[rows]
    targets.shares[[example.gender_of(mention) >= 0 for mention in mentions]] *= _PRONOUN_WEIGHT
    if not example.is_renamed:
        targets.linkable[:] = soft.linkable[rows]
        targets.vectors[:] = soft.vectors[rows]
        targets.is_imitated[:] = True
