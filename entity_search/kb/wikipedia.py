"""Build a knowledge base of a whole Wikipedia from its SQL table dumps."""

import re
from contextlib import closing
from pathlib import Path

from ..errors import InputError
from . import downloads
from .sources.parallel import Progress
from .sources.wikipedia import CREDIT
from .sources.wikipedia_tables import LINK_TABLES, TABLES, table_dump_records
from .store import Info, check_replaceable
from .writer import writing


def download_folder(output: Path) -> Path:
    return output.with_name(f"{output.stem}-dumps")


def build_wikipedia(
    output: Path,
    *,
    wiki: str = "enwiki",
    source: str = downloads.WIKIMEDIA,
    contact: str = "",
    top: int | None = None,
    links: bool = True,
    progress: Progress = lambda message: None,
) -> Info:
    """`source` is a mirror's address or a folder. Downloads stay in `download_folder`."""
    language = re.fullmatch(r"([a-z_]+)wiki", wiki)
    if language is None:
        raise InputError(f"{wiki}: a Wikipedia is named as its dumps are: enwiki, simplewiki, ...")
    check_replaceable(output)  # before a long download
    tables = TABLES + LINK_TABLES if links else TABLES
    if source.lower().startswith(("http://", "https://")):
        dumps = downloads.download(source, wiki, tables, download_folder(output), contact, progress)
    else:
        dumps = downloads.find(Path(source).expanduser(), wiki, tables, progress)
    site = f"https://{language[1].replace('_', '-')}.wikipedia.org/wiki/"
    label = dumps["page"].name.partition("-page")[0]  # such as "enwiki-20250101"
    with writing(output.expanduser(), progress) as writer:
        records = table_dump_records(dumps, site, top, writer.scratch, progress)
        with closing(records):  # Windows cannot delete a database that is open
            writer.add(records, label, [f"{label}: {CREDIT}"])
        return writer.finish()
