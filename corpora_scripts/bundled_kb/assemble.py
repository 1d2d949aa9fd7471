"""Put the bundled knowledge base together from its sources."""

import gc
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import corpora
from corpora.linked import linked_texts
from entity_search.kb.aliases import derived_names
from entity_search.kb.records import Record, page_record
from entity_search.kb.titles import title_name
from entity_search.text.document import NAMED_TYPES

from .annotations import annotation_source
from .describing import TitleTypes, description_of, type_of
from .most_read import add_most_read
from .names import MAX_ACRONYM, anchor_totals, anchors_of, names_in_lead, with_capitals
from .pages import Page, Pages, read_pages, weigh_texts
from .redirects import read_old_redirects, resolve

CREDITS = [
    "Wikipedia's contributors: titles, links, redirects and descriptions (CC BY-SA 4.0)",
    "Wikidata and the Research Organization Registry: QIDs, descriptions and names (CC0)",
    "Open English Wordnet (CC BY 4.0), from WordNet 3.0, copyright 2006 Princeton University",
    "compromise-wikipedia, by Spencer Kelly: the most-read titles (MIT)",
    "name-suggestion-index contributors (BSD-3-Clause)",
    "GUM's annotators, Georgetown University: training annotations (CC BY 4.0)",
]
# The wheel's size sets these three. The best known entities get the most room.
_N_WITH_REDIRECTS = 100_000
_N_WELL_DESCRIBED = 150_000
_LONG, _SHORT = 110, 70  # letters of a description
_NO_ARTICLE = re.compile(r"[_#<>\[\]{}|%]|Ã.|â€|^\w+:\w")  # markup, bad bytes, another namespace
_MAX_TITLE = 80  # letters
_MOST_READ = 12  # what being so is worth, in links
_LINKS_PER_SURNAME = 30  # editors link full names, so the use of a lone surname is estimated
_ANNOTATION_WEIGHT = 2  # of a document of GUM that has a link, in links


class Sources(NamedTuple):
    links: Path
    table: Path
    most_read: Path
    corpora: Path  # with gum and linked


class Collected(NamedTuple):
    pages: list[Page]  # the best known first
    targets: dict[str, str]  # the present title of each that is a redirect
    old_redirects: dict[str, str]


def collect(sources: Sources, *, holds_out: bool) -> Collected:
    """With `holds_out`, it knows nothing of the texts that teach and measure the linker."""
    gc.disable()  # it would walk the millions of pages again and again, and find no garbage
    pages = read_pages(sources.links, sources.table)
    add_most_read(pages, sources.most_read)
    texts = list(linked_texts(sources.corpora / "linked", "news"))
    if holds_out:
        texts += (x for x in linked_texts(sources.corpora / "linked", "wikipedia") if x.split)
        weigh_texts(pages, (x for x in texts if not x.split), (x for x in texts if x.split))
    else:
        weigh_texts(pages, texts, ())
        gum = corpora.read_gum(sources.corpora / "gum", "train", commercial=True)
        _add_annotations(pages, annotation_source(gum))
    old_redirects = read_old_redirects(sources.links)
    targets = resolve(pages, sources.links, old_redirects)
    best = sorted(filter(_may_exist, pages.values()), key=_worth, reverse=True)
    return Collected(best, targets, old_redirects)


def records(collected: Collected) -> Iterator[Record]:
    pages = collected.pages
    types = [type_of(page) for page in pages]
    guess = TitleTypes((page.title, type) for page, type in zip(pages, types, strict=True) if type)
    totals, redirects = anchor_totals(pages), _redirects_by_target(collected)
    for rank, (page, known_type) in enumerate(zip(pages, types, strict=True)):
        type, aliases = known_type or guess(page.title), list(anchors_of(page, totals))
        if rank < _N_WELL_DESCRIBED:
            aliases += [(name, 0) for name in names_in_lead(page)]
        if type in NAMED_TYPES or (" " in page.title and page.title.istitle()):
            cased = (with_capitals(redirect, page) for redirect in redirects.get(page.title, ()))
            aliases += [(name, 0) for name in cased if name]
        if type == "PERSON" and (count := _popularity(page) // _LINKS_PER_SURNAME):
            aliases += [(name, count) for name in derived_names(page.title, type)[-1:]]
        yield page_record(page.title)._replace(
            type=type,
            description=description_of(page, _LONG if rank < _N_WELL_DESCRIBED else _SHORT),
            count=_popularity(page),
            qid=page.qid,
            aliases=aliases,
        )


def _add_annotations(pages: Pages, annotated: Iterable[Record]) -> None:
    for record in annotated:
        page = pages[title_name(record.id)]
        page.is_listed = True
        page.n_links += _ANNOTATION_WEIGHT * record.count
        for name, count in record.aliases:
            page.add_anchor(name, _ANNOTATION_WEIGHT * count)


def _may_exist(page: Page) -> bool:
    """A title that one article alone links to may be a red link. The news has none."""
    is_title = len(page.title) <= _MAX_TITLE and not _NO_ARTICLE.search(page.title)
    is_known = page.is_listed or page.n_links > 1
    return (
        is_known and is_title and any(map(str.isalnum, page.title)) and not page.title[0].islower()
    )


def _popularity(page: Page) -> int:
    """Its links, and as many more as its other signs of fame usually go with."""
    vital = 5 * (6 - page.vital_level) ** 2 if page.vital_level else 0
    read = _MOST_READ * page.is_most_read + round(math.sqrt(page.n_views) / 20)
    return page.n_links + page.n_languages // 2 + vital + read


def _worth(page: Page) -> float:
    """A title that opens with a year, or is long, is seldom how a text names its subject."""
    is_described = bool(page.lead or page.description or page.qid)
    worth = _popularity(page) + is_described + page.is_attested + page.n_news_links / 2
    return (worth + 0.5) / (3 if page.title[0].isdigit() else 1) - len(page.title) / 40


def _redirects_by_target(collected: Collected) -> dict[str, list[str]]:
    """The old redirects to the best known pages, less those that are now titles themselves, and
    misspellings: they have a word that no title has."""
    known = {page.title for page in collected.pages[:_N_WITH_REDIRECTS]}
    targets = {old.lower(): new for old, new in collected.targets.items() if new in known}
    targets |= {page.title.lower(): page.title for page in collected.pages[_N_WITH_REDIRECTS::-1]}
    titles = {page.title.lower() for page in collected.pages}
    words = {word for title in titles for word in title.split()}
    found = defaultdict(list)
    for redirect, target in collected.old_redirects.items():
        if target in targets and redirect not in titles:
            if len(redirect) <= MAX_ACRONYM or words.issuperset(redirect.split()):
                found[targets[target]].append(redirect)
    return found
