"""Give each thing one page, under its present title.

The sources date from 2010 to 2026, and most do not mark redirects. Left apart, "CIA" and "Central
Intelligence Agency" would share one name's probability, and texts would get either.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from entity_search.kb.sources.type_rules import is_article
from entity_search.names.keys import name_key, without_qualifier

from .pages import Page, Pages, rows

Move = tuple[Page, Page]  # from a title to a better one
_SUBJECT = re.compile(r"(?:The )?(.+?) (?:\(|is |was |are |, (?:also|commonly|officially) )")
_MIN_LEAD = 100  # characters. Many villages have one and the same short description.
_N_COMPARED = 150  # characters of a lead, which may have been edited between two fetches
_MIN_MOVED = 8  # links in the news. Fewer may be an editor's habit of linking to a redirect.
_MAX_SHORT = 4  # letters
_FAR_MORE = 3  # times as many links


def read_old_redirects(links: Path) -> dict[str, str]:
    """They are in lower case, and some are stale."""
    return {old: new.lstrip(":") for old, new in rows(links / "redirects-2010.tsv.xz")}


def resolve(pages: Pages, links: Path, old_redirects: dict[str, str]) -> dict[str, str]:
    """Merge the pages, the surest evidence first. Return where each title that went now leads."""
    targets: dict[str, str] = {}

    def present(title: str) -> str:
        while title in targets:
            title = targets[title]
        return title

    def merge(moves: Iterable[Move]) -> None:
        for old, better in [move[::-1] if _has_moved(*move) else move for move in moves]:
            target = present(better.title)
            if old.title in pages and target != old.title:
                targets[old.title] = target
                _absorb(pages[target], pages.pop(old.title))

    merge(_recent_redirects(pages, links))
    merge(_alike(pages, lambda page: page.qid))
    merge(_alike(pages, _opening))
    merge(_named_by_leads(pages))
    merge(_old_redirects(pages, old_redirects))
    merge(_other_spellings(pages))
    merge(_mere_anchors(pages))
    for page in list(_disambiguations(pages)):
        pages.pop(page.title, None)
    return {title: present(title) for title in targets}


def _has_moved(page: Page, target: Page) -> bool:
    """Whatever the older sources say, the news has gone over to the first title."""
    is_preferred = page.n_news_links >= _FAR_MORE * target.n_news_links + _MIN_MOVED
    return is_preferred and not target.is_current


def _opening(page: Page) -> str:
    return page.fetched[:_N_COMPARED] if len(page.fetched) >= _MIN_LEAD else ""


def _absorb(page: Page, old: Page) -> None:
    for anchor, count in {without_qualifier(old.title): 0, **old.anchors}.items():
        page.add_anchor(anchor, count)
    page.n_links += old.n_links
    page.n_news_links += old.n_news_links
    page.n_languages = max(page.n_languages, old.n_languages)
    page.is_listed |= old.is_listed
    page.is_most_read |= old.is_most_read
    if not (page.description or page.lead):
        page.description, page.lead = old.description, old.lead
    page.qid, page.type = page.qid or old.qid, page.type or old.type
    page.category = page.category or old.category


def _standing(page: Page) -> tuple[bool, int, bool, bool, int]:
    """Of two titles of one thing, the present one has the higher."""
    is_named = _opens_its_lead(page)
    return page.is_current, page.n_news_links // 3, is_named, page.is_attested, page.n_links


def _opens_its_lead(page: Page) -> bool:
    own_name = without_qualifier(page.title).partition(", ")[0].removeprefix("The ")
    return page.lead.removeprefix("The ").startswith(own_name)


def _is_bare(page: Page) -> bool:
    """Nothing but links and lists of titles knows of it."""
    return not (page.is_attested or page.lead or page.description or page.qid)


def _recent_redirects(pages: Pages, links: Path) -> Iterator[Move]:
    for old_title, title, _ in rows(links / "redirects-recent.tsv.xz"):
        old, page = pages[old_title], pages[title]
        page.is_attested = page.is_listed = True
        if not old.is_current:
            yield old, page
        elif not page.is_current:  # it has moved back since
            yield page, old


def _groups(pages: Pages, key: Callable[[Page], str]) -> Iterator[list[Page]]:
    firsts: dict[str, Page] = {}
    groups: dict[str, list[Page]] = {}
    for page in pages.values():
        if (shared := key(page)) and firsts.setdefault(shared, page) is not page:
            groups.setdefault(shared, [firsts[shared]]).append(page)
    return iter(groups.values())


def _alike(pages: Pages, key: Callable[[Page], str]) -> Iterator[Move]:
    for group in _groups(pages, key):
        best = max(group, key=_standing)
        yield from ((page, best) for page in group if not page.is_current)


def _named_by_leads(pages: Pages) -> Iterator[Move]:
    """A title whose text opens with another, better known one, and never uses its own."""
    for page in pages.values():
        if page.fetched and not page.is_attested:
            subject = _SUBJECT.match(page.fetched)
            target = pages.get(subject[1]) if subject else None
            is_foreign = without_qualifier(page.title).partition(", ")[0] not in page.fetched
            if target and is_foreign and " " in target.title and target.n_links > page.n_links:
                yield page, target


def _old_redirects(pages: Pages, redirects: dict[str, str]) -> Iterator[Move]:
    """What was a redirect and is now an article has either been split off, or taken the page."""
    by_lower: dict[str, Page] = {}
    for page in pages.values():
        other = by_lower.setdefault(page.title.lower(), page)
        if other is not page and _standing(page) > _standing(other):
            by_lower[page.title.lower()] = page
    for page in pages.values():
        if target := by_lower.get(redirects.get(page.title.lower(), "")):
            has_own_text = _opens_its_lead(page) and page.lead != target.lead
            if page.is_attested and not (target.is_attested or target.lead):
                yield target, page
            elif not (page.is_attested or has_own_text):
                is_newer = not target.is_attested and _standing(page) > _standing(target)
                yield (target, page) if is_newer else (page, target)


def _other_spellings(pages: Pages) -> Iterator[Move]:
    """Titles that differ only in capitals, accents and hyphens, or a long one in its article. With
    one short word, as in "MAN" and "Man", that is often difference enough."""

    def key(page: Page) -> str:
        title = page.title.removeprefix("The ") if page.title.count(" ") > 2 else page.title
        return name_key(title) if len(title) > _MAX_SHORT else ""

    for group in _groups(pages, key):
        best = max(group, key=_standing)
        for page in group:
            has_own_text = page.description or page.qid or _opens_its_lead(page)
            if not (page.is_current or has_own_text) and (
                " " in page.title or not page.is_attested
            ):
                yield page, best


def _mere_anchors(pages: Pages) -> Iterator[Move]:
    """A title that far more often stands for one much better known page, as "Xinhua" does."""
    claims: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for page in pages.values():
        for anchor, count in page.anchors.items():
            if anchor != page.title and anchor in pages and _is_bare(pages[anchor]):
                claims[anchor].append((count, page.title))
    for title, found in claims.items():
        count, best = max(found)
        page, is_plain = pages[title], 3 * count >= 2 * sum(count for count, _ in found)
        is_usual = count >= max(2, page.n_links / _FAR_MORE)
        if is_plain and is_usual and pages[best].n_links > _FAR_MORE * page.n_links:
            yield page, pages[best]


def _disambiguations(pages: Pages) -> Iterator[Page]:
    """The known ones, and lists. Also a title of which nothing is known, if editors far more often
    mean other pages by its words, or if it has several longer namesakes that outweigh it."""
    longer: defaultdict[str, list[int]] = defaultdict(list)
    other_uses: Counter[str] = Counter()
    for page in pages.values():
        for anchor, count in page.anchors.items():
            if anchor != page.title:
                other_uses[anchor] += count
        plain = without_qualifier(page.title).partition(", ")[0]
        if not is_article(page.title, page.lead) or "disambiguation" in page.description.lower():
            yield page
        elif plain != page.title and plain in pages:
            longer[plain].append(page.n_links)
    for title, page in pages.items():
        is_famous = page.is_current or page.is_most_read or page.category
        if not (is_famous or page.fetched or page.description or page.qid):
            n_links = longer.get(title, ())
            is_shared = len(n_links) > 1 and max(*n_links, other_uses[title]) > page.n_links
            if is_shared or other_uses[title] > _FAR_MORE * (page.n_links + 1):
                yield page
