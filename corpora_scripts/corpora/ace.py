"""A folder of ACE documents, whole or by the list of a split."""

import re
from pathlib import Path

from entity_search.errors import InputError
from entity_search.files.endings import plain_name
from entity_search.files.folders import walk
from entity_search.files.lines import numbered_lines
from entity_search.formats.ace.links import read_links
from entity_search.formats.ace.reading import ENDING, read_ace
from entity_search.formats.losses import Losses
from entity_search.text.document import Document


def read_ace_corpus(
    root: Path, *, links: Path | None = None, split: Path | None = None
) -> list[Document]:
    """The documents under `root`, or those that the list `split` names, in its order."""
    paths: dict[str, Path] = {}
    for path in walk(root):
        if plain_name(path).lower().endswith(ENDING):
            if (other := paths.setdefault(_document_name(plain_name(path)), path)) != path:
                raise InputError(
                    f"{path} and {other} are the same document; give a folder with one"
                )
    if not paths:
        raise InputError(f"{root}: there is no {ENDING} file under this folder")
    chosen = list(paths.values()) if split is None else _listed(split, paths, root)
    table = read_links(links) if links else None
    if table is not None and paths.keys().isdisjoint(name for name, _, _ in table.titles):
        raise InputError(f"{links}: it names no document under {root}")
    losses = Losses()
    documents = [document for path in chosen for document in read_ace(path, table, losses)]
    losses.warn_of_reading()
    if table:
        table.warn_of_unused()
    return documents


def _document_name(file_name: str) -> str:
    """Lists of splits name a document by any of its files."""
    return re.sub(r"(\.apf\.xml|\.sgm|\.xml|\.txt)$", "", file_name, flags=re.I)


def _listed(split: Path, paths: dict[str, Path], root: Path) -> list[Path]:
    chosen = []
    for number, line in numbered_lines(split):
        if line.strip() and not line.startswith("#"):
            name = _document_name(re.split(r"[/\\]", line.strip())[-1])
            if name not in paths:
                raise InputError(f"{split}, line {number}: there is no document {name} in {root}")
            chosen.append(paths[name])
    if not chosen:
        raise InputError(f"{split}: it names no document; write one name a line")
    return chosen
