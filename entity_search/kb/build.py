"""Build one knowledge base from any number of sources."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import InputError
from ..files.lines import OnBadRow, stop
from ..files.opening import STDIN, open_bytes
from .database import MAGIC
from .entries import Info
from .records import Record
from .sources.parallel import Progress
from .sources.tables import table_records
from .sources.wikidata import wikidata_records
from .sources.wikipedia import CREDIT, common_site, wikipedia_records
from .store import KnowledgeBase, kb_path
from .writer import Writer, writing

if TYPE_CHECKING:
    from spacy.kb import InMemoryLookupKB

    Source: TypeAlias = str | os.PathLike[str] | Iterable[Record] | InMemoryLookupKB

_WIKIDATA = re.compile(rb'\W*[\[{].*?"(?:labels|sitelinks|claims)"\s*:\s*\{', re.S)
_WIKIDATA_KIND = re.compile(rb'"type"\s*:\s*"(?:item|property)"')


def build(
    sources: Iterable["Source"] | os.PathLike[str],
    path: str | os.PathLike[str],
    *,
    credits: Sequence[str] = (),
    n_process: int = 1,
    progress: Progress = lambda message: None,
    on_bad_row: OnBadRow = stop,
) -> Info:
    """Merge the sources by id. `path` changes only once the whole build has succeeded.

    Counts add up, aliases are joined, and other fields come from the first source that has them.
    Two sources that give one id to different entities are refused. "bundled" is a source too.
    `credits` are shown before the sources' names. `n_process` workers parse dumps.
    `on_bad_row` is told of each row of a table that is left out; by default it raises.
    """
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    with writing(Path(path).expanduser(), progress, on_bad_row) as writer:
        writer.credits += credits
        _add_sources(writer, sources, n_process, progress, on_bad_row)
        return writer.finish()


def _add_sources(
    writer: Writer,
    sources: Iterable["Source"],
    n_process: int,
    progress: Progress,
    on_bad_row: OnBadRow,
) -> None:
    given: list[Any] = [kb_path(s) if isinstance(s, str | os.PathLike) else s for s in sources]
    _check_distinct([source for source in given if isinstance(source, Path)])
    kinds = [_kind(source) for source in given]
    dumps = [source for source, kind in zip(given, kinds, strict=True) if kind == "wikipedia"]
    site = common_site(dumps)
    for source, kind in zip(given, kinds, strict=True):
        if kind == "built":
            kb = KnowledgeBase.open(source)
            writer.add(kb.records(), str(source), kb.info.sources)
        elif kind == "table":
            writer.add(table_records(source, on_bad_row), str(source), [source.name])
        elif kind == "wikipedia" and site and source == dumps[0]:  # links cross the parts
            records = wikipedia_records(dumps, site, writer.scratch, n_process, progress)
            writer.add(records, str(source), [f"{dump.name}: {CREDIT}" for dump in dumps])
        elif kind == "wikidata":
            records = wikidata_records(source, site, n_process, progress)
            writer.add(records, str(source), [f"{source.name}: Wikidata (CC0)"])
        elif kind == "spacy":
            from .spacy_kb import lookup_kb_records

            label, records = "spaCy's InMemoryLookupKB", lookup_kb_records(source)
            writer.add(records, label, ["InMemoryLookupKB"], guesses_names=True)
        elif kind == "records":
            writer.add(source, "the records")


def _kind(source: "Source") -> str:
    if not isinstance(source, Path):
        return "spacy" if hasattr(source, "get_alias_candidates") else "records"
    if source.is_dir():
        return "spacy"
    if source == STDIN or source.is_fifo():  # it can be read only once
        return "table"
    if source.suffix == ".kb":
        return "built"
    with open_bytes(source) as file:
        head = file.read(2000)
    if head.startswith(MAGIC):
        return "built"
    if re.match(rb"\W*(?:\?xml[^>]*>\s*<)?mediawiki\s", head):
        return "wikipedia"
    return "wikidata" if _WIKIDATA.match(head) and _WIKIDATA_KIND.search(head) else "table"


def _check_distinct(paths: list[Path]) -> None:
    resolved = [path.resolve() for path in paths]
    for path in paths:
        if resolved.count(path.resolve()) > 1:
            raise InputError(f"{path}: given twice, which would double its counts")
