"""Wikipedia's SQL tables: titles, redirects, short descriptions and links, without any text."""

import json
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from pathlib import Path

import numpy as np

from ...errors import InputError
from ..records import Record, page_record
from ..titles import title_name
from ..writer import scratch_database
from .parallel import Progress
from .sql_dumps import SqlDump, text
from .type_rules import description_type, is_article, title_type

TABLES = ("page", "redirect", "page_props")
LINK_TABLES = ("linktarget", "pagelinks")

_ARTICLES = b"0"  # the namespace
_PROPERTIES = ("wikibase_item", "wikibase-shortdesc", "disambiguation")
_MAX_TARGET = 10**9  # a target's number takes four bytes of memory
_BYTES_PER_POINT = 2000  # without links, popularity is a page's redirects and its length
_SCHEMA = """
CREATE TABLE pages (id INTEGER PRIMARY KEY, title TEXT, is_redirect INTEGER, length INTEGER);
CREATE TABLE redirects (id INTEGER PRIMARY KEY, target TEXT);
CREATE TABLE properties (id INTEGER, name TEXT, value TEXT, PRIMARY KEY (id, name)) WITHOUT ROWID;
CREATE TABLE links (title TEXT, count INTEGER);
"""
# Sorting each table by title once is far quicker than looking titles up in an index on disk.
_JOIN = """
CREATE TABLE incoming (title TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
INSERT INTO incoming SELECT title, sum(count) FROM links GROUP BY title;
CREATE TABLE names AS
SELECT page.*, coalesce(count, 0) AS count
FROM (
    SELECT id, title, is_redirect, length, iif(is_redirect, target, title) AS article
    FROM pages LEFT JOIN redirects USING (id) ORDER BY title LIMIT -1
) AS page LEFT JOIN incoming USING (title);
CREATE TABLE articles AS
SELECT max(id) FILTER (WHERE NOT is_redirect) AS page, article AS title, sum(count) AS n_links,
    count(*) + max(length) / {bytes_per_point} AS size,
    json_group_array(title) FILTER (WHERE is_redirect) AS redirects
FROM names GROUP BY article HAVING page IS NOT NULL AND is_article(article) ORDER BY page;
"""
_BEST = """
SELECT title, {popularity}, coalesce(item.value, ''), coalesce(description.value, ''), redirects
FROM articles
LEFT JOIN properties AS item ON item.id = page AND item.name = 'wikibase_item'
LEFT JOIN properties AS description
    ON description.id = page AND description.name = 'wikibase-shortdesc'
WHERE NOT EXISTS (SELECT 1 FROM properties WHERE id = page AND name = 'disambiguation')
ORDER BY 2 DESC, size DESC, title LIMIT ?
"""


def table_dump_records(
    dumps: Mapping[str, Path], site: str, top: int | None, scratch: Path, progress: Progress
) -> Generator[Record, None, None]:
    """`dumps` has a file for each of TABLES, and perhaps of LINK_TABLES.

    An article's count is that of the links from articles to it and to its redirects.
    """
    tables = {name: SqlDump(path, progress) for name, path in dumps.items()}
    with scratch_database(scratch, _SCHEMA) as db:
        for statement, rows in (
            ("INSERT OR IGNORE INTO pages VALUES (?, ?, ?, ?)", _pages(tables["page"])),
            ("INSERT OR IGNORE INTO redirects VALUES (?, ?)", _redirects(tables["redirect"])),
            ("INSERT OR IGNORE INTO properties VALUES (?, ?, ?)", _props(tables["page_props"])),
            ("INSERT INTO links VALUES (?, ?)", _links(tables) if "pagelinks" in tables else ()),
        ):
            try:
                db.executemany(statement, rows)
            except InputError:
                raise
            except (ValueError, OverflowError) as error:
                raise InputError(f"{dumps['page'].parent}: a dump is damaged ({error})") from error
        progress("joining the tables")
        db.create_function("is_article", 1, lambda id: is_article(title_name(id or "")))
        db.executescript(_JOIN.format(bytes_per_point=_BYTES_PER_POINT))
        best = _BEST.format(popularity="n_links" if "pagelinks" in tables else "size")
        for id, count, qid, description, redirects in db.execute(best, [top or -1]):
            record = page_record(id, site)
            yield record._replace(
                type=description_type(description) or title_type(record.name),
                description=" ".join(description.split()),
                count=count,
                qid=qid,
                aliases=[(title_name(redirect), 0) for redirect in json.loads(redirects)],
            )


def _pages(table: SqlDump) -> Iterator[tuple[int, str, int, int]]:
    columns = "page_id", "page_namespace", "page_title", "page_is_redirect", "page_len"
    for batch in table.rows(*columns):
        for id, namespace, title, is_redirect, length in batch:
            if namespace == _ARTICLES:
                yield int(id), text(title), int(is_redirect), int(length)


def _redirects(table: SqlDump) -> Iterator[tuple[int, str]]:
    """One that leads to a section names something other than the article's subject."""
    for batch in table.rows("rd_from", "rd_namespace", "rd_title", "rd_interwiki", "rd_fragment"):
        for id, namespace, target, wiki, section in batch:
            if namespace == _ARTICLES and not text(wiki) and not text(section):
                yield int(id), text(target)


def _props(table: SqlDump) -> Iterator[tuple[int, str, str]]:
    for batch in table.rows("pp_page", "pp_propname", "pp_value"):
        for id, name, value in batch:
            if text(name) in _PROPERTIES:
                yield int(id), text(name), text(value)


def _links(tables: Mapping[str, SqlDump]) -> Iterator[tuple[str, int]]:
    """Titles, with counts that are still to be summed."""
    links = tables["pagelinks"]
    if "pl_title" in links.columns:  # before MediaWiki 1.43
        for batch in links.rows("pl_from_namespace", "pl_namespace", "pl_title"):
            titles = Counter(title for source, to, title in batch if source == to == _ARTICLES)
            yield from ((text(title), count) for title, count in titles.items())
        return
    counts = _count_by_target(links).data  # quicker to index than the array
    for batch in tables["linktarget"].rows("lt_id", "lt_namespace", "lt_title"):
        for id, namespace, title in batch:
            if namespace == _ARTICLES and 0 <= int(id) < len(counts) and counts[int(id)]:
                yield text(title), counts[int(id)]


def _count_by_target(links: SqlDump) -> np.ndarray:
    counts = np.zeros(0, np.int32)
    for batch in links.numbers("pl_from_namespace", "pl_target_id"):
        targets = batch[batch[:, 0] == int(_ARTICLES), 1]
        size = int(targets.max(initial=0)) + 1
        if size > _MAX_TARGET or (targets < 0).any():
            raise InputError(f"{links.path}: a target's number is not from 0 to {_MAX_TARGET:,}")
        if size > len(counts):
            counts.resize(size + size // 8, refcheck=False)
        np.add.at(counts, targets, np.int32(1))
    return counts
