"""Build one knowledge base from any number of sources."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from ..storage import replacing
from .records import Record
from .store import Info, KnowledgeBase
from .tables import table_records
from .writer import Writer

Source = str | os.PathLike[str] | Iterable[Record]


def build(
    sources: Iterable[Source], path: str | os.PathLike[str], *, credits: Sequence[str] = ()
) -> Info:
    """Merge the sources by id. `path` changes only once the whole build has succeeded."""
    credits = list(credits)
    with replacing(Path(path)) as new, closing(Writer(new)) as writer:
        for source in sources:
            if isinstance(source, str | os.PathLike) and not str(source).endswith(".kb"):
                writer.add(table_records(Path(source)), str(source))
            elif isinstance(source, str | os.PathLike):
                kb = KnowledgeBase.open(source)
                credits += kb.info.sources
                writer.add(kb.records(), str(source))
            else:
                writer.add(source, "the given records")
        return writer.finish(credits)
