"""Annotated documents as a model sees them, and which of them may teach what."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from ..analysis.evidence import Classifiers, Evidence, Observation, observe
from ..analysis.gold import align, entity_numbers
from ..analysis.predict import model_input
from ..coref.oracle import Example
from ..encoder.runtime import Encoder
from ..formats.document import Document, Mention
from ..formats.tokenize import retokenize

_log = logging.getLogger(__name__)
_HELD_OUT_SHARE = 0.25


@dataclass(frozen=True)
class Lesson:
    gold: Document
    document: Document  # what the model is shown
    seen: Observation
    aligned: list[Mention | None]  # the gold for each mention seen
    is_familiar: bool  # the encoder was trained on this text
    classified: Evidence | None = None

    @property
    def evidence(self) -> Evidence:
        assert self.classified is not None
        return self.classified

    def classified_by(self, classifiers: Classifiers) -> "Lesson":
        return replace(self, classified=classifiers(self.seen))

    def coref(self) -> Example:
        return Example(self.evidence.clues, entity_numbers(self.aligned))


def read_lessons(
    encoder: Encoder | None, documents: Sequence[Document], *, given: bool, n_threads: int = 1
) -> list[Lesson]:
    """With predicted mentions, every other document is shown with its speakers."""
    lessons = []
    documents = [gold for gold in documents if gold.mentions]
    for i, gold in enumerate(documents):
        if i % 20 == 0:
            _log.info("Reading document %d of %d", i + 1, len(documents))
        document = model_input(gold, given)
        if not given and gold.speakers and i % 2:
            document = replace(document, speakers=retokenize(gold).speakers)
        seen = observe(encoder, document, given=given, n_threads=n_threads)
        is_familiar = encoder is not None and seen.tokens.fingerprint() in encoder.seen
        if len(seen.mentions):
            lessons.append(Lesson(gold, document, seen, align(gold, document, seen), is_familiar))
    return lessons


def hold_out(
    lessons: Sequence[Lesson], dev: Sequence[Lesson], seed: int
) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons for the classifiers and rankers, and lessons for the weights on their scores.

    The second kind must be new to the rankers and to the encoder. They are the development
    documents, or else up to a quarter of the corpus.
    """
    held_out = [lesson for lesson in dev if not lesson.is_familiar]
    if held_out:
        return list(lessons), held_out
    unseen = [i for i, lesson in enumerate(lessons) if not lesson.is_familiar]
    n_wanted = min(max(1, round(_HELD_OUT_SHARE * len(lessons))), len(lessons) - 1, len(unseen))
    chosen = set(Random(seed).sample(unseen, n_wanted))
    if not chosen:
        _log.warning(
            "No document can be held out, so the weights of the searches keep their defaults. "
            "Give development documents that the encoder was not trained on."
        )
    rest = [lesson for i, lesson in enumerate(lessons) if i not in chosen]
    return rest, [lessons[i] for i in sorted(chosen)]
