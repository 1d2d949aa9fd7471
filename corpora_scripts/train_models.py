"""Rebuild the shipped models. Run it again to resume.

    python corpora_scripts/train_models.py CORPORA HELD_OUT_KB [--model large]

CORPORA holds the corpora that docs/training.md lists. HELD_OUT_KB comes from
`build_bundled_kb.py --held-out`. The other models need an accurate one in the output folder. The
name taggers' labels need spaCy's en_core_web_trf.
"""

import logging
from pathlib import Path
from typing import Annotated

import torch
import typer

from entity_search.analysis.model import Model
from entity_search.files.outputs import write_files
from shipped_models.rebuild import MODELS, Rebuild


def main(
    corpora: Path,
    held_out_kb: Path,
    model: Annotated[
        list[str] | None, typer.Option(help="Only this one, and its teachers.")
    ] = None,
    length: Annotated[
        float, typer.Option(help="Under 1, a trial of that share of the work.")
    ] = 1.0,
    keep_encoder: Annotated[
        bool, typer.Option(help="Train only what lies above the encoders of --start.")
    ] = False,
    keep_linker: Annotated[
        bool, typer.Option(help="Only calibrate the linker of --start again.")
    ] = False,
    start: Annotated[Path, typer.Option(help="The models to go on from.")] = Path("models"),
    anew: Annotated[
        bool, typer.Option(help="Begin with RoBERTa and MiniLM instead, and train the teacher too.")
    ] = False,
    accurate_epochs: Annotated[float, typer.Option(help="Passes over the labels.")] = 1.5,
    fast_epochs: float = 1.5,
    texts: Annotated[
        int | None, typer.Option(help="Teach from only this many of the passages.")
    ] = None,
    output: Path = Path("build/models"),
    work: Path = Path("build/training"),
) -> None:
    if anew and (keep_encoder or keep_linker):
        raise typer.BadParameter("--anew has nothing to keep")
    logging.basicConfig(format="%(asctime)s %(message)s")
    for package in ("entity_search", "shipped_models"):
        logging.getLogger(package).setLevel(logging.INFO)
    torch.set_num_threads(1)  # each step has two threads of its own
    n_epochs = {"accurate": accurate_epochs, "fast": fast_epochs}
    folders = work, output / "accurate", None if anew else start
    rebuild = Rebuild(corpora, held_out_kb, *folders, n_epochs, length, texts)
    for name in model or MODELS:
        encoder = rebuild.starting_encoder(name) if keep_encoder else rebuild.encoder(name)
        if name == "large":
            built = rebuild.teacher(encoder)
        elif keep_linker:
            built = rebuild.student(encoder, name, Model.load(start / "accurate").linker)
        elif name == "fast":
            built = rebuild.student(encoder, name, Model.load(rebuild.accurate).linker)
        else:
            built = rebuild.student(encoder, name, None)
        write_files(built.to_files(), output / name)


if __name__ == "__main__":
    typer.run(main)
