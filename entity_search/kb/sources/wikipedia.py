"""Wikipedia's `pages-articles` dumps, read as a stream and resolved in a scratch database."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...errors import InputError
from ...files.opening import open_bytes
from ..records import Record, page_record
from ..titles import WIKIPEDIA
from ..writer import scratch_database
from .parallel import Progress, batches, ordered_map, position

CREDIT = "Wikipedia's contributors (CC BY-SA 4.0)"

_SCHEMA = """
CREATE TABLE articles (id TEXT PRIMARY KEY, type, description) WITHOUT ROWID;
CREATE TABLE redirects (id TEXT PRIMARY KEY, target TEXT) WITHOUT ROWID;
CREATE TABLE names (id TEXT, name, count);
"""
# Wikipedia's robots mend double redirects, so two steps reach all but the broken ones.
_RESOLVED_NAMES = """
SELECT articles.id, name, total
FROM (SELECT id, name, sum(count) AS total FROM names GROUP BY id, name) AS named
LEFT JOIN redirects AS first ON first.id = named.id
LEFT JOIN redirects AS second ON second.id = first.target
CROSS JOIN articles ON articles.id = coalesce(second.target, first.target, named.id)
"""


class Page(NamedTuple):
    title: str
    redirect: str  # the title that it leads to, or ""
    text: str


class Site(NamedTuple):
    name: str = "enwiki"  # as Wikidata's site links have it
    url: str = WIKIPEDIA


def common_site(paths: Sequence[Path]) -> Site | None:
    """The Wikipedia that these dumps are of, if there are any."""
    sites = set(map(_read_site, paths))
    if len(sites) > 1:
        raise InputError(f"{', '.join(map(str, paths))}: these are dumps of different Wikipedias")
    return next(iter(sites), None)


def _read_site(path: Path) -> Site:
    with open_bytes(path) as file:
        head = file.read(2000).decode(errors="replace")
    name, base = re.search(r"<dbname>(\w+)<", head), re.search(r"<base>(\S*?/wiki/)", head)
    return Site(name[1], base[1]) if name and base else Site()


def wikipedia_records(
    paths: Sequence[Path], site: Site, scratch: Path, n_process: int, progress: Progress
) -> Iterator[Record]:
    """`paths` are the parts of one dump. An article's count is that of the links to it."""
    try:
        from .wikitext import read_pages
    except ModuleNotFoundError as error:
        raise InputError(
            f"{paths[0]}: reading a dump needs {error.name}; pip install 'entity_search[kb]'"
        ) from error

    pages = (page for path in paths for page in dump_pages(path, progress))
    with scratch_database(scratch, _SCHEMA) as db:
        for found in ordered_map(read_pages, batches(pages, lambda p: len(p.text)), n_process):
            db.executemany("INSERT OR IGNORE INTO articles VALUES (?, ?, ?)", found.articles)
            db.executemany("INSERT OR IGNORE INTO redirects VALUES (?, ?)", found.redirects)
            db.executemany("INSERT INTO names VALUES (?, ?, ?)", found.names)
        progress("resolving redirects")
        for id, type, description in db.execute("SELECT * FROM articles"):
            yield page_record(id, site.url)._replace(type=type, description=description)
        for id, name, count in db.execute(_RESOLVED_NAMES):
            yield Record(id, count=count, aliases=[(name, count)])


def dump_pages(path: Path, progress: Progress) -> Iterator[Page]:
    """The pages of the article namespace, each in its last revision."""
    with open_bytes(path) as file:
        try:
            events = ElementTree.iterparse(file, ("start", "end"))
            _, root = next(events)
            page_tag = root.tag.removesuffix("mediawiki") + "page"
            for event, element in events:
                if event == "end" and element.tag == page_tag:
                    if element.findtext("{*}ns", "0") == "0":
                        redirect = element.find("{*}redirect")
                        texts = [text.text for text in element.iterfind("{*}revision/{*}text")]
                        yield Page(
                            element.findtext("{*}title", ""),
                            "" if redirect is None else redirect.get("title", ""),
                            (texts[-1] if texts else "") or "",
                        )
                    root.clear()
                    progress(position(path, file))
        except ElementTree.ParseError as error:
            raise InputError(
                f"{path}: the dump is truncated or damaged ({error}); download it again"
            ) from error
