"""The terms that a contract defines: Holt Kilns Ltd (the "Supplier"), or "Fee" means the price."""

import re

from ..english.common_names import POSTS
from ..english.lexicon import LOWER_LEGAL_FORMS
from ..text.tokens import Quoted, Tokens

_MAX_WORDS = 5  # of a term, and of what leads to it
_REACH = 12  # words from a name's start to its bracket
_LEAD = re.compile(
    r"(herein(after)?|hereafter|collectively|together|referred to as|called|the|,| )*"
)
_MEANS = re.compile(r"(shall |will )?(means?|refers? to|ha(s|ve) the meaning)\b")
_MIN_DEFINED = 3  # by those words: an article also says what the name "Ohio" means
_FIRMS = LOWER_LEGAL_FORMS | {"company", "corporation"}


def role_terms(tokens: Tokens) -> set[str]:
    """The terms that are no short form of the name beside them, as "Holt" would be."""
    roles, defined = set(), set()
    for quoted in tokens.quoted:
        has_article = tokens.words[quoted.start + 1 : quoted.start + 2] == ["the"]
        start, end = quoted.start + 1 + has_article, quoted.end - 1
        is_term = 0 < end - start <= _MAX_WORDS and tokens.words[start][:1].isupper()
        if not (is_term and quoted.is_closed):
            continue
        if _is_role(tokens, quoted, start):
            roles.add(tokens.text(start, end))
        elif _is_defined(tokens, quoted):
            defined.add(tokens.text(start, end))
    return roles | defined if len(defined) >= _MIN_DEFINED else roles


def _is_defined(tokens: Tokens, quoted: Quoted) -> bool:
    """An acronym stays a name, as does the opening of the name that it means."""
    first, after = tokens.words[quoted.start + 1], tokens.words[quoted.end : quoted.end + _REACH]
    return bool(_MEANS.match(" ".join(after))) and first.istitle() and first not in after


def _is_role(tokens: Tokens, quoted: Quoted, start: int) -> bool:
    """In brackets, with its own words from `start` on. Unless it is a post, it needs words that
    lead to it, or a firm before it: Orla Venn ("Clay") names a film."""
    words = tokens.lower
    if words[quoted.end : quoted.end + 1] != [")"]:
        return False
    nearby = range(quoted.start - 1, max(quoted.start - _MAX_WORDS - 2, 0), -1)
    bracket = next((i for i in nearby if words[i] == "("), None)
    if not bracket or tokens.words[start] in tokens.words[max(bracket - _REACH, 0) : bracket]:
        return False
    lead, has_article = " ".join(words[bracket + 1 : quoted.start]), start > quoted.start + 1
    follows_a_firm = any(w.rstrip(".") in _FIRMS for w in words[max(bracket - 2, 0) : bracket])
    is_a_post = words[quoted.end - 2] in POSTS
    return bool(_LEAD.fullmatch(lead) and (lead or has_article or follows_a_firm or is_a_post))
