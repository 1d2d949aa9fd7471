"""The numbers in the margin of a court's transcript, a pleading or a bill."""

import re
from itertools import groupby, pairwise

from .markup import Word

_LINE = re.compile(r"(?m)^[ \t]*(?=\S)(?:(?P<number>\d{1,4})(?!\S)[ \t]*)?(?P<first>.?)")
_MIN_LINES = 6
_MIN_CONTINUING = 0.1  # the share of them that go on with a sentence, as a list's items do not


def line_numbers(text: str) -> set[int]:
    """Where each starts. They count up by one from line to line."""
    if text.count("\n") < _MIN_LINES - 1:
        return set()
    numbered = ((i, line) for i, line in enumerate(_LINE.finditer(text)) if line["number"])
    starts = set()
    for _, run in groupby(numbered, lambda each: int(each[1]["number"]) - each[0]):
        lines = [line for _, line in run]
        n_continuing = sum(line["first"].islower() for line in lines)
        if len(lines) >= _MIN_LINES and n_continuing >= _MIN_CONTINUING * len(lines):
            starts.update(line.start("number") for line in lines)
    return starts


def without_numbers(words: list[Word], starts: set[int]) -> list[Word]:
    """One line end takes a number's place, though the page may be double-spaced."""
    kept = [word for word in words[:1] if word.start_char not in starts]
    for before, word in pairwise(words):
        if word.start_char not in starts:
            kept.append(word._replace(space="\n") if before.start_char in starts else word)
    return kept
