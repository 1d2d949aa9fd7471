"""Everything that the sources say of each title, before redirects are resolved.

models/kb/README.md describes the files.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import isqrt
from pathlib import Path

from xopen import xopen

from corpora.linked import LinkedText

# What one link counts for, beside one in an article. News is what people most often bring.
_NEWS, _RECENT_NEWS = 2, 4
_RECENT = "2025"
_MIN_CUT_LEAD = 200  # characters. A shorter text without a full stop is a brand's description.
_USES_IN_AN_ARTICLE = 2  # an opening's link is often repeated further down, or in the infobox


@dataclass(slots=True)
class Page:
    title: str
    anchors: dict[str, int] = field(default_factory=dict)  # with their weighted counts
    n_links: int = 0  # weighted
    n_news_links: int = 0  # from 2020 on; not weighted
    n_languages: int = 0  # that had an article on it
    vital_level: int = 0  # from 1 to 5, if it is one of the vital articles
    category: str = ""  # among those
    n_views: int = 0
    is_most_read: bool = False
    qid: str = ""
    type: str = ""
    description: str = ""
    lead: str = ""
    fetched: str = ""  # the text that asking for this title gave, with any redirect followed
    is_listed: bool = False  # as a title, of an article or of a redirect
    is_attested: bool = False  # as the title of an article, since 2015

    @property
    def is_current(self) -> bool:
        """A source of 2024 or later has it as the title of an article."""
        return bool(self.vital_level or self.n_views)

    def add_anchor(self, anchor: str, count: int) -> None:
        self.anchors[anchor] = self.anchors.get(anchor, 0) + count


class Pages(dict[str, Page]):
    def __missing__(self, title: str) -> Page:
        page = self[title] = Page(title)
        return page


def rows(path: Path) -> Iterator[list[str]]:
    """Of a compressed, tab-separated file that has a header and no quoting."""
    with xopen(path, encoding="utf-8", newline="\n", threads=0) as file:
        next(file)
        yield from (line.rstrip("\n").split("\t") for line in file)


def read_pages(links: Path, table: Path) -> Pages:
    """The first source to give a field stands."""
    pages = Pages()
    _add_anchors(pages, links)
    _add_entities(pages, links)
    _add_organizations(pages, links)
    _add_table(pages, table)
    for title, lead in rows(links / "simple-leads.tsv.xz"):
        if page := pages.get(title):  # Simple English has some titles of its own
            page.lead = page.lead or lead
    return pages


def weigh_texts(pages: Pages, counted: Iterable[LinkedText], unseen: Iterable[LinkedText]) -> None:
    """The anchors count the links of all these texts. Recent ones weigh more, unseen ones go."""
    for text in (text for text in counted if text.date >= _RECENT):
        for title, anchor in text.anchors():
            if page := pages.get(title):
                page.add_anchor(anchor, _RECENT_NEWS - _NEWS)
                page.n_links += _RECENT_NEWS - _NEWS
    for text in unseen:
        for title, anchor in text.anchors():
            if (page := pages.get(title)) and anchor in page.anchors:
                count = min(page.anchors[anchor], _NEWS if text.date else _USES_IN_AN_ARTICLE)
                page.anchors[anchor] -= count
                page.n_links -= count
                page.n_news_links -= bool(text.date)
                if not page.anchors[anchor]:
                    del page.anchors[anchor]


def _add_anchors(pages: Pages, links: Path) -> None:
    for title, anchor, in_articles, in_news, in_days, listed in rows(links / "anchors.tsv.xz"):
        count = int(in_articles or 0) + int(in_days or 0) + _NEWS * int(in_news or 0)
        page = pages[title]
        page.add_anchor(title if anchor == "=" else anchor, count)
        page.n_links += count
        page.n_news_links += int(in_news or 0)
        page.is_listed |= bool(listed)


def _add_entities(pages: Pages, links: Path) -> None:
    for title, *fields, sources in rows(links / "entities.tsv.xz"):
        page = pages[title]
        page.qid, page.type, page.description, page.lead, level, page.category, views = fields[:7]
        page.vital_level, page.n_views = int(level or 0), int(views or 0)
        page.is_listed = True
        page.is_attested = bool(set(sources) - set("dr"))  # those two also link to redirects


def _add_organizations(pages: Pages, links: Path) -> None:
    with xopen(links / "organizations.jsonl.xz", encoding="utf-8", threads=0) as file:
        for row in (row for row in map(json.loads, file) if row["title"]):
            for name in filter(str.isascii, row["aliases"]):
                pages[row["title"]].add_anchor(name, 0)


def _add_table(pages: Pages, table: Path) -> None:
    for title, *fields in rows(table / "entities.tsv.gz"):
        _, n_languages, n_links, qid, qid_source, category, text = fields
        page = pages[" ".join(title.split())]
        page.n_languages = int(n_languages)
        page.n_links += int(n_links)
        page.is_attested |= bool(page.n_languages or category)
        page.is_listed = True
        page.category = page.category or category
        page.qid = page.qid or (qid if qid_source == "wikitrivia" else "")  # others can be wrong
        if qid_source == "nsi" and len(text) < _MIN_CUT_LEAD and not text.endswith("."):
            page.description = page.description or text
        else:
            page.lead, page.fetched = page.lead or text, text
    for alias, title, count, kinds in rows(table / "aliases.tsv.gz"):
        # Its anchors are those of tables' cells, where "Peru" is often a team, row after row.
        if (weight := min(int(count) // 2, isqrt(2 * int(count)))) or "w" in kinds:
            pages[" ".join(title.split())].add_anchor(alias, weight)
