"""Decide which quoted stretches are speech, and from left to right who says each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..ranking._trees import Evaluator
from ..ranking.ranker import Ranker
from ..text.document import Quotation, in_order
from ..text.quotation_marks import Quoted
from . import speakers, speech
from .scene import Scene
from .speakers import Dialogue

MIN_CONFIDENCE = 0.25  # under this, a quotation has no speaker


@dataclass(frozen=True)
class Attributor:
    of_speech: Ranker  # log-odds that a quoted stretch is speech
    of_speakers: Ranker  # log-odds that a candidate says it

    @cached_property
    def evaluators(self) -> tuple[Evaluator, Evaluator]:
        return self.of_speech.bind(speech.FEATURES), self.of_speakers.bind(speakers.FEATURES)

    def __call__(self, scene: Scene) -> list[Quotation]:
        stretches = speech.candidates(scene)
        scores = self.evaluators[0](speech.speech_rows(scene, stretches))
        spoken = [quoted for quoted, score in zip(stretches, scores, strict=True) if score > 0]
        quotations = []
        for dialogue in dialogues(scene, spoken):
            for quoted, (entity, share) in zip(
                dialogue.quotations, self.choices(dialogue), strict=True
            ):
                speaker = (str(entity), round(share, 3)) if share >= MIN_CONFIDENCE else ("", 0.0)
                quotations.append(Quotation(quoted.start, quoted.end, *speaker))
        return in_order(quotations)

    def choices(self, dialogue: Dialogue) -> Iterator[tuple[int, float]]:
        """For each quotation the likeliest entity, or 0, and its probability."""
        chosen: list[int] = []
        for _ in dialogue.quotations:
            entities, rows = dialogue.options(chosen)
            shares = 1 / (1 + np.exp(-self.evaluators[1](rows).clip(-20, 20)))
            best = int(shares.argmax()) if entities else None
            chosen.append(0 if best is None else entities[best])
            yield chosen[-1], 0.0 if best is None else float(shares[best])


def dialogues(scene: Scene, spoken: list[Quoted]) -> Iterator[Dialogue]:
    """The outermost quotations, and those within each one. `spoken` is by start."""
    inside: dict[range, list[Quoted]] = {}
    around = [range(len(scene.tokens))]
    for quoted in spoken:
        while quoted.start >= around[-1].stop:
            around.pop()
        if quoted.end <= around[-1].stop:
            inside.setdefault(around[-1], []).append(quoted)
            around.append(range(quoted.start, quoted.end))
    return (Dialogue(scene, quotations, bounds) for bounds, quotations in inside.items())
