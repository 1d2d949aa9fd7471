"""What a teacher thinks of a text, as probabilities for a student to learn."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np

from entity_search.text.arrays import Bools, Ints
from entity_search.training.encoder.examples import EncoderExample


@dataclass(frozen=True)
class SoftWords:
    """A row for each word. Probabilities are in half precision."""

    sentence: np.ndarray
    anchor: np.ndarray
    name: np.ndarray  # of each name label
    speech: np.ndarray
    speaker: Ints  # how many words on its speaker's anchor is; 0 for nobody
    row: Ints  # in SoftMentions, of the mention that is anchored here; else -1

    def select(self, keep: Bools) -> "SoftWords":
        """A speaker that is left out becomes nobody."""
        kept = np.flatnonzero(keep)
        new_places = np.cumsum(keep) - 1
        speakers = kept + self.speaker[kept]
        distances = np.where(keep[speakers], new_places[speakers] - new_places[kept], 0)
        columns = {field.name: getattr(self, field.name)[kept] for field in fields(self)}
        return SoftWords(**columns | {"speaker": distances.astype(np.int32)})


class SoftMentions(NamedTuple):
    """A row for each mention. Entities are numbered, as in the example's mentions."""

    types: np.ndarray
    linkable: np.ndarray
    rivals: Ints  # the N_RIVALS likeliest entities for it to join, or NEW
    shares: np.ndarray  # their probabilities
    vectors: np.ndarray  # the teacher's own, in 8 bits; see VECTOR_SCALE


@dataclass(frozen=True, kw_only=True)
class Taught(EncoderExample):
    """A model-labelled example. Its mentions and its grammar are the teacher's too."""

    soft_words: SoftWords
    soft_mentions: SoftMentions
    is_renamed: bool = False  # its words are no longer those that the teacher saw

    def select(self, keep: Bools) -> Self:
        return replace(super().select(keep), soft_words=self.soft_words.select(keep))
