"""Bullets with no space after them, as in notes and in text copied from slides: "•Orla Venn".

spaCy makes one token of "•Orla", which hides the name and spoils whatever is named by the phrase.
"""

import re

from .document import Document
from .markup import Word

_BULLET = "[\u2022\u2023\u2043\u2219\uf0a7\uf0b7]"  # the last two are those of Word's fonts
_GLUED = re.compile(rf"(?<!\S){_BULLET}(?=[^\W\d_])|^[ \t]*-(?=[A-Z][a-z])", re.MULTILINE)


def glued_bullets(document: Document) -> set[int]:
    """The character of each bullet that is part of a word."""
    places = (found.end() - 1 for found in _GLUED.finditer(document.text))
    return {i for i in places if document.words_at(i, i + 1) == document.words_at(i + 1, i + 2)}


def without_bullets(words: list[Word], bullets: set[int]) -> list[Word]:
    """A blank line takes a bullet's place."""
    return [
        word._replace(start_char=word.start_char + 1, space="\n\n")
        if word.start_char in bullets and not word.is_literal
        else word
        for word in words
    ]
