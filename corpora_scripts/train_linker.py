"""Refit the linker of shipped models, and leave the rest of each as it is.

    python corpora_scripts/train_linker.py CORPORA HELD_OUT_KB

CORPORA holds gum, litbank, redocred, wned, linked and raw. HELD_OUT_KB comes from
`build_bundled_kb.py --held-out`. The accurate model reads the texts, and its linker goes to the
others; the fast one has its confidences fitted anew. What the encoders read is kept in `--work`:
delete that after a change to anything but the linker. It needs PyTorch.
"""

import logging
from dataclasses import replace
from pathlib import Path

import typer

from entity_search.analysis.model import Model
from shipped_models.linking import LinkTraining


def main(
    corpora: Path,
    held_out_kb: Path,
    models: Path = Path("models"),
    work: Path = Path("build/linker"),
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("entity_search").setLevel(logging.INFO)

    def training(model: Model, name: str) -> LinkTraining:
        assert model.encoder is not None
        return LinkTraining(model.encoder, model.classifiers, corpora, held_out_kb, work / name)

    accurate, fast, large = (Model.load(models / name) for name in ("accurate", "fast", "large"))
    linker = training(accurate, "accurate").linker()
    accurate = training(accurate, "accurate").calibrated(replace(accurate, linker=linker))
    fast = training(fast, "fast").calibrated(replace(fast, linker=linker))
    accurate.save(models / "accurate")
    fast.save(models / "fast")
    replace(large, linker=accurate.linker).save(models / "large")


if __name__ == "__main__":
    typer.run(main)
