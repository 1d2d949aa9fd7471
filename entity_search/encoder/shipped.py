"""The shipped encoders, for what a document or another encoder lacks."""

from functools import cache
from pathlib import Path

from ..files.shipped import shipped_folder
from ..files.storage import read_file
from .files import PIECES, TAGGER
from .runtime import Encoder


def read_model_file(path: Path) -> bytes:
    """The two small models have one table of word pieces, and only `accurate` ships with it."""
    is_shared = path.name == PIECES and not path.exists()
    return read_file(shipped_folder() / "accurate" / "encoder" / PIECES if is_shared else path)


@cache
def shipped_encoder(model: str) -> Encoder:
    folder = shipped_folder() / model / "encoder"
    names = {PIECES, *(path.name for path in folder.iterdir())}
    return Encoder({name: read_model_file(folder / name) for name in names}, str(folder))


def tagging_encoder(encoder: Encoder) -> Encoder:
    """Itself, if it has a name tagger. Else one that reads the text again, in less time."""
    if TAGGER in encoder.files:
        return encoder
    return shipped_encoder("accurate" if encoder.is_large else "fast")
