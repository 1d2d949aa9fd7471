"""What a worker does: tokenise, analyse and format. It is the same in every kind of pool."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.folders import MANIFEST, model_folder, shipped_models
from ..errors import InputError
from ..files.folders import walk
from ..formats.losses import Losses
from ..kb.store import bundled_kb, kb_path
from ..layout.markup import markup_of
from ..settings import Settings
from ..spacy_io.tokenizer import tokenize
from ..text.document import Document
from .items import Finished, Text, Work
from .layouts import Layout
from .ledger import checksum

_LOCK = threading.Lock()  # the threads of a Dask worker share one model


class AnalyserSpec(NamedTuple):
    """What makes the analyser, good in any working folder."""

    name: str
    kb: str | None
    settings: Settings
    stamps: tuple[int, ...]  # these change when a file of the model or the KB does

    @classmethod
    def of(cls, name: str, kb: Path | None, settings: Settings) -> "AnalyserSpec":
        statuses = map(Path.stat, model_files(name, kb))
        stamps = tuple(n for status in statuses for n in (status.st_size, status.st_mtime_ns))
        if name not in shipped_models() and Path(name).exists():
            name = str(Path(name).resolve())
        return cls(name, str(kb_path(kb).resolve()) if kb else None, settings, stamps)


def model_files(name: str, kb: Path | None) -> list[Path]:
    """Those of a model and a KB. If either is missing, loading it will say so."""
    folder = shipped_models().get(name) or Path(name).expanduser()
    files = [*(walk(folder) if folder.is_dir() else ()), kb_path(kb) if kb else bundled_kb()]
    return list(filter(Path.is_file, files))


class Result(NamedTuple):
    piece: bytes
    n_words: int
    fault: str = ""  # why there is no piece
    losses: Losses | None = None


@dataclass(frozen=True)
class Job:
    model: AnalyserSpec
    layout: Layout
    markup: str = ""  # of every text, whatever its file's name

    def settings(self) -> dict[str, Any]:
        """All that decides what a document becomes. A model or a KB counts by its contents."""
        model, kb = self.model, Path(self.model.kb or bundled_kb())
        return {
            "model": checksum(model_folder(model.name) / MANIFEST),  # it has its files' digests
            "kb": checksum(kb) if kb.is_file() else None,
            "link_threshold": model.settings.link_threshold,
            "scheme": model.settings.scheme,
            "markup": self.markup,
            "format": self.layout.format,
            **self.layout.resolving._asdict(),
        }

    def run(self, batch: Sequence[Work]) -> list[Result]:
        with _LOCK:
            return [self._annotate(work) for work in batch]

    def _annotate(self, work: Work) -> Result:
        if isinstance(work, Finished):
            return Result(work.piece, 0)
        analyser = _load(self.model)
        try:
            if isinstance(work, Text):
                markup = markup_of(work.text, self.markup or work.markup)
                work = replace(tokenize(work.id, work.text, markup), meta=work.meta)
            losses = Losses()
            return Result(self.layout.piece(analyser(work), losses), len(work), losses=losses)
        except InputError:  # the model's or the KB's: every document would fail
            raise
        except Exception as error:  # one document must not make a corpus impossible to finish
            return Result(b"", 0, f"{type(error).__name__}: {error}")


@lru_cache(maxsize=1)
def _load(model: AnalyserSpec) -> Callable[[Document], Document]:
    from ..analysis.analyser import Analyser

    return Analyser.load(model.name, model.kb, **vars(model.settings))
