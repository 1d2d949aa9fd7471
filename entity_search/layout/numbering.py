"""What numbers a text's lines: the margin of a deposition or a bill, and the times of subtitles."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean

from .markup import Word

Characters = tuple[int, int]

# A PDF gives each number a line of its own.
_LINE = re.compile(
    r"(?m)^[ \t]*(?=\S)(?:(?P<number>\d{1,3})(?!\S)(?:\s+(?=[^\s\d]))?)?(?P<words>.*)"
)
_TIME_ABOVE = re.compile(r"(?m)^(?P<number>\d\d?:\d\d(?::\d\d)?)\r?\n(?P<words>.+)")  # a video's
_MIN_LINES = 6
_MIN_CONTINUING = 0.1  # the share of them that go on with a sentence, as a list's items do not
_MIN_WORDS, _MAX_WORDS = 4, 25  # in the mean line: a list's are shorter, and paragraphs longer
_CLOCK = r"(?:\d+:)?\d\d:\d\d[.,]\d{3}"
# In SubRip and WebVTT: a cue's name and times, the end of a voice, and the first line.
_OF_SUBTITLES = re.compile(
    rf"(?m)(?:(?:\A|(?<=\n\n)|(?<=\n\r\n))\S{{1,80}}\r?\n)?^{_CLOCK} --> {_CLOCK}.*"
    r"|</v>|\AWEBVTT.*"
)


def numbering(text: str) -> list[Characters]:
    """In order."""
    if " --> " in text and (marks := list(_OF_SUBTITLES.finditer(text))):
        return [mark.span() for mark in marks]
    if text.count("\n") < _MIN_LINES - 1:
        return []
    runs = filter(_break_sentences, [list(_TIME_ABOVE.finditer(text)), *_counting_lines(text)])
    return sorted(line.span("number") for run in runs for line in run)


def _counting_lines(text: str) -> Iterator[list[re.Match[str]]]:
    """The runs whose numbers go up by one from line to line."""
    numbered = ((i, line) for i, line in enumerate(_LINE.finditer(text)) if line["number"])
    for _, run in groupby(numbered, lambda each: int(each[1]["number"]) - each[0]):
        yield [line for _, line in run]


def _break_sentences(lines: list[re.Match[str]]) -> bool:
    if len(lines) < _MIN_LINES:
        return False
    words = [line["words"].split() for line in lines]
    go_on = fmean("".join(each[:1]).islower() for each in words) >= _MIN_CONTINUING
    return go_on and _MIN_WORDS <= fmean(map(len, words)) <= _MAX_WORDS


def without_numbering(words: list[Word], unread: list[Characters]) -> list[Word]:
    """One line end takes its place, since a sentence may go on after it."""
    starts, kept, follows_it = [start for start, _ in unread], [], False
    for word in words:
        place = bisect_right(starts, word.start_char) - 1
        is_unread = place >= 0 and word.start_char < unread[place][1]
        if not is_unread:
            kept.append(word._replace(space="\n") if follows_it else word)
        follows_it = is_unread
    return kept
