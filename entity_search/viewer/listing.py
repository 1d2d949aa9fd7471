"""A document's entities as a reader wants them listed: the most prominent first."""

from typing import NamedTuple

from ..tagging import names_in
from ..text.document import Document, LinkDetails, Mention

_MAX_NAME = 60  # characters


class Listed(NamedTuple):
    name: str
    aliases: list[str]
    type: str
    link: str
    details: LinkDetails
    mentions: list[Mention]


def by_prominence(document: Document) -> list[Listed]:
    """Most mentions first; then linked entities, named ones and the order of the text."""
    names, entities = names_in(document), []
    for entity, mentions in document.entities().items():
        name = clip(names.label(entity))
        link = next((m.link for m in mentions if m.link), "")
        details = document.links.get(entity, LinkDetails())
        aliases = names.aliases(entity)
        entities.append(Listed(name, aliases, mentions[0].type, link, details, mentions))
    return sorted(
        entities,
        key=lambda e: (-len(e.mentions), not e.link, all(m.kind != "name" for m in e.mentions)),
    )


def clip(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MAX_NAME else text[: _MAX_NAME - 1].rstrip() + "\u2026"
