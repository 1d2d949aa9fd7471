"""The terms that a contract or a press release defines: Holt Kilns Ltd (the "Supplier")."""

import re

from ..english.common_names import POSTS
from ..english.lexicon import LOWER_LEGAL_FORMS
from ..text.tokens import Tokens

_MAX_WORDS = 5  # of a term, and of what leads to it
_REACH = 12  # words from a name's start to its bracket
_LEAD = re.compile(
    r"(herein(after)?|hereafter|collectively|together|referred to as|called|the|,| )*"
)
_FIRMS = LOWER_LEGAL_FORMS | {"company", "corporation"}


def role_terms(tokens: Tokens) -> set[str]:
    """The terms that are no short form of the name before them, as "Holt" would be.

    Unless it is a post, a term needs words that lead to it, or a firm before it: Orla Venn ("Clay")
    names a film.
    """
    words, terms = tokens.lower, set()
    for quoted in tokens.quoted:
        has_article = tokens.words[quoted.start + 1 : quoted.start + 2] == ["the"]
        start, end = quoted.start + 1 + has_article, quoted.end - 1
        is_term = 0 < end - start <= _MAX_WORDS and tokens.words[start][:1].isupper()
        if not (is_term and quoted.is_closed and words[quoted.end : quoted.end + 1] == [")"]):
            continue
        nearby = range(quoted.start - 1, max(quoted.start - _MAX_WORDS - 2, 0), -1)
        bracket = next((i for i in nearby if words[i] == "("), None)
        if not bracket or tokens.words[start] in tokens.words[max(bracket - _REACH, 0) : bracket]:
            continue
        lead = " ".join(words[bracket + 1 : quoted.start])
        follows_a_firm = any(w.rstrip(".") in _FIRMS for w in words[max(bracket - 2, 0) : bracket])
        is_a_post = words[end - 1] in POSTS
        if _LEAD.fullmatch(lead) and (lead or has_article or follows_a_firm or is_a_post):
            terms.add(tokens.text(start, end))
    return terms
