"""What one Wikipedia page says: of its own subject, and of the pages that it links to."""

import html
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import mwparserfromhell

from ..titles import title_id, title_name
from .type_rules import definition, is_article, lead_type, title_type

_HIDDEN = re.compile(r"<!--.*?-->|<nowiki>.*?</nowiki>", re.S)
_LINK = re.compile(r"\[\[([^\[\]|#{}<>\n]+)(?:\|([^\[\]{}<>|\n]*))?\]\]([a-z]*)")
DISAMBIGUATION = re.compile(
    r"\{\{\s*(?!italic)(?:[\w -]*disambiguation|disambig|disamb|dab|hndis|geodis|numberdis"
    r"|set index(?: article)?|sia|ship ?index)\s*[|}]",
    re.I,
)
_SECTION_REDIRECT = re.compile(r"[^\[]*\[\[[^\]]*#")
_MEDIA = re.compile(r"\s*(?:file|image|category)\s*:", re.I)
_BOLD = re.compile(r"'''(.+?)'''")
_EMPHASIS = re.compile(r"'{2,}")
_EMPTIED = re.compile(r"(?<![\w'])(?:'{4}|'{6,})(?!')")  # emphasis around a removed template
_MAX_NAME = 100


class Findings(NamedTuple):
    """Rows for the tables of the same names. Every id is a title as written, not yet resolved."""

    articles: list[tuple[str, str, str]]  # id, type, description
    redirects: list[tuple[str, str]]  # id, target
    names: list[tuple[str, str, int]]  # id, name, the number of pages that link with it


def read_pages(pages: Iterable[tuple[str, str, str]]) -> Findings:
    """Each page is its title, the title that it redirects to or "", and its text."""
    articles, redirects = [], []
    names: Counter[tuple[str, str]] = Counter()
    for title, redirect, text in pages:
        id = title_id(title)
        if redirect:
            if not _SECTION_REDIRECT.match(text):  # that names a part, not the page's subject
                redirects.append((id, title_id(redirect)))
                names[id, title] += 0
            continue
        text = _HIDDEN.sub("", text)
        if DISAMBIGUATION.search(text):
            continue
        marked = _EMPTIED.sub("", _opening(text))
        lead = _EMPHASIS.sub("", marked)
        if is_article(title, lead):
            articles.append((id, lead_type(lead) or title_type(title), definition(lead)))
            for bold in _BOLD.findall(marked):
                names[id, _plain(bold)] += 0
        names.update(_links(text))
    rows = [(id, name, n) for (id, name), n in sorted(names.items()) if 0 < len(name) <= _MAX_NAME]
    return Findings(articles, redirects, rows)


def _links(text: str) -> set[tuple[str, str]]:
    """A pattern, for speed: parsing a whole page costs far more than parsing its opening."""
    links = set()
    for target, anchor, trail in _LINK.findall(text):
        target = _plain(title_name(target)).removeprefix(":")
        if target and not _MEDIA.match(target):
            id = title_id(target[0].upper() + target[1:])
            links.add((id, _plain(anchor or target) + trail))
    return links


def _plain(text: str) -> str:
    return " ".join(html.unescape(_EMPHASIS.sub("", text)).split())


def _opening(text: str) -> str:
    """The first paragraph of prose, as plain text but for the marks of bold and italics."""
    code = mwparserfromhell.parse(text.partition("\n==")[0], skip_style_tags=True)
    code.nodes = [node for node in code.nodes if _is_prose(node)]
    paragraphs = (paragraph.strip() for paragraph in code.strip_code().split("\n\n"))
    prose = [" ".join(p.split()) for p in paragraphs if re.search(r"\w", p)]
    return next((p for p in prose if "'''" in p), prose[0] if prose else "")


def _is_prose(node: mwparserfromhell.nodes.Node) -> bool:
    if isinstance(node, mwparserfromhell.nodes.Wikilink):
        return not _MEDIA.match(str(node.title))
    if isinstance(node, mwparserfromhell.nodes.Tag):
        return str(node.tag).lower() not in ("ref", "table", "imagemap", "gallery")
    return True
