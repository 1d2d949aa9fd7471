"""The splits of the public corpora, from clones in their upstream layout."""

from .ace import read_ace_corpus
from .gap import read_gap
from .gum import NON_COMMERCIAL, genre, read_gum
from .judged import entities_of_names, read_judged_entities, read_judged_links
from .linked import linked_texts, read_linked
from .litbank import read_litbank_split
from .redirects import read_redirects, redirected
from .redocred import read_redocred
from .tne import read_tne
from .winobias import read_winobias
from .wned import read_wned

__all__ = [
    "NON_COMMERCIAL",
    "entities_of_names",
    "genre",
    "linked_texts",
    "read_ace_corpus",
    "read_gap",
    "read_gum",
    "read_judged_entities",
    "read_judged_links",
    "read_linked",
    "read_litbank_split",
    "read_redirects",
    "read_redocred",
    "read_tne",
    "read_winobias",
    "read_wned",
    "redirected",
]
