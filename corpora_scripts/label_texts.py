"""Let the large model label the students' texts. Run it again to resume.

    python corpora_scripts/label_texts.py CORPORA [--threads 2]

train_models.py does this too, and uses what it finds done. This script needs no PyTorch.
"""

import logging
from pathlib import Path

import typer

from entity_search.analysis.model import Model
from shipped_models.doubts import most_doubtful
from shipped_models.label_files import label
from shipped_models.unlabelled import Passages


def main(corpora: Path, threads: int = 2, work: Path = Path("build/training")) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("shipped_models").setLevel(logging.INFO)
    teacher, student = Model.load("large").encoder, Model.load("fast").encoder
    assert teacher is not None and student is not None
    passages = Passages.read(corpora)
    doubted = most_doubtful(passages.excerpts, student, threads)
    for part in (passages.held_back, doubted, passages.taught):  # any start of the last will serve
        label(part, teacher, work, threads)


if __name__ == "__main__":
    typer.run(main)
