"""Score other systems' predictions on GUM test and OntoGUM test.

Each file has a JSON line a document: its `id`, and `clusters` of half-open word offsets.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from entity_search.formats.corpora import gum
from entity_search.formats.document import Document, Mention
from entity_search.formats.text import numbered_lines
from entity_search.metrics.scoring import conll

LAYERS = {"GUM": "dep", "OntoGUM": "coref/ontogum/conllu"}


def read_peer(path: Path, golds: list[Document]) -> list[Document]:
    records = (json.loads(line) for _, line in numbered_lines(path))
    mentions = {
        record["id"]: [
            Mention(start, end, str(entity))
            for entity, spans in enumerate(record["clusters"])
            for start, end in spans
        ]
        for record in records
    }
    return [replace(gold, mentions=mentions[gold.id]) for gold in golds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gum", type=Path, help="a clone of GUM")
    parser.add_argument("predictions", type=Path, nargs="+")
    arguments = parser.parse_args()
    corpora = [gum(arguments.gum, "test", layer=layer) for layer in LAYERS.values()]
    print("| System |", " | ".join(f"{name} exact / head" for name in LAYERS), "|")
    print("|---|---|---|")
    for path in arguments.predictions:
        cells = [path.name.split(".")[0]]
        for golds in corpora:
            scores = (conll(golds, read_peer(path, golds), match=m) for m in ("exact", "head"))
            cells.append(" / ".join(f"{score:.1f}" for score in scores))
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
