"""Fine-tune the shipped encoder. Run it again to resume."""

import logging
from dataclasses import replace
from pathlib import Path

from entity_search.finetune.examples import Coverage, Example
from entity_search.finetune.train import Corpus, pretrained, train
from entity_search.formats import corpora
from entity_search.formats.tokenize import retokenize

LITBANK_TYPES = {"PER": "PERSON", "FAC": "PLACE", "LOC": "PLACE", "GPE": "PLACE", "VEH": "OBJECT"}


def read_corpora(root: Path, n_epochs: float) -> list[Corpus]:
    gum = corpora.gum(root / "gum", "train", commercial=True)
    litbank = corpora.litbank(root / "litbank", "train", join_predicates=True)
    for book in litbank:
        book.mentions = [replace(m, type=LITBANK_TYPES.get(m.type, "")) for m in book.mentions]
    gap = corpora.gap(root / "gap", "development")
    return [
        Corpus([Example.of(retokenize(d), Coverage.MENTIONS) for d in gum], n_epochs),
        Corpus([Example.of(retokenize(d), Coverage.ENTITIES) for d in litbank], n_epochs / 4, 0.1),
        Corpus([Example.of(d, Coverage.PRONOUN) for d in gap], n_epochs / 6, 0.15),
    ]


if __name__ == "__main__":
    import sys

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("entity_search").setLevel(logging.INFO)
    data = read_corpora(Path(sys.argv[1]), float(sys.argv[2]))
    network, tokenizer = pretrained(sys.argv[3], data[0].examples, 6)
    train(network, tokenizer, data, Path(sys.argv[4]))
