"""The labelled corpora that the shipped encoders learn from. No text here is non-commercial."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from entity_search.finetune.examples import Coverage, Example
from entity_search.formats import corpora
from entity_search.formats.tokenize import retokenize
from entity_search.formats.winobias import read_winobias

LITBANK_TYPES = {"PER": "PERSON", "FAC": "PLACE", "LOC": "PLACE", "GPE": "PLACE", "VEH": "OBJECT"}


class Labelled(NamedTuple):
    gum: list[Example]
    litbank: list[Example]
    gap: list[Example]
    winobias: list[Example]

    @classmethod
    def read(cls, root: Path) -> "Labelled":
        gum = corpora.gum(root / "gum", "train", commercial=True)
        litbank = corpora.litbank(root / "litbank", "train", join_predicates=True)
        for book in litbank:
            book.mentions = [replace(m, type=LITBANK_TYPES.get(m.type, "")) for m in book.mentions]
        return cls(
            [Example.of(retokenize(d), Coverage.MENTIONS) for d in gum],
            [Example.of(retokenize(d), Coverage.ENTITIES) for d in litbank],
            [Example.of(d, Coverage.PRONOUN) for d in corpora.gap(root / "gap", "development")],
            [Example.of(d, Coverage.PRONOUN) for d in read_winobias(root / "winobias", "dev")],
        )

    def fingerprints(self) -> list[str]:
        """Of the texts that someone might train on again."""
        return [example.tokens.fingerprint() for example in self.gum + self.litbank]
