"""Names of two parts, which the taggers' teacher mostly takes for two names."""

import re
from functools import cache

from entity_search.english.lexicon import BETWEEN_PARTIES
from entity_search.kb.store import BUNDLED, KnowledgeBase
from entity_search.text.document import Document, Ent

_PAIR = re.compile(r"([A-Z]\w+ ){1,2}and [A-Z]\w+")
_MIN_LINKS = 10


@cache
def paired_places() -> list[str]:
    """Such as "Antigua and Barbuda"."""
    records = KnowledgeBase.open(BUNDLED).records()
    places = (x.name for x in records if x.type == "PLACE" and x.count >= _MIN_LINKS)
    return sorted(filter(_PAIR.fullmatch, places))


def with_pairs_joined(document: Document) -> list[Ent]:
    """Its `ents`, where such a place is one name, and so is "Holt v. Marsh"."""
    words, ents = document.words, list[Ent]()
    for ent in document.ents or ():
        between = "".join(words[ents[-1].end : ent.start]).lower() if ents else ""
        if between in BETWEEN_PARTIES:
            ent = Ent(ents.pop().start, ent.end, "LAW")
        elif between == "and" and " ".join(words[ents[-1].start : ent.end]) in paired_places():
            ent = Ent(ents.pop().start, ent.end, "GPE")
        ents.append(ent)
    return ents
