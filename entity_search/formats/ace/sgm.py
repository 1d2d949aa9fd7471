"""The text of a `.sgm` file. It is not XML: tags may span lines or stay unclosed."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

Span = tuple[int, int]

_TAG = re.compile(r"<(/?)([A-Za-z?!][\w-]*)[^<>]*>")
_REFERENCE = re.compile("&(amp|lt|gt);", re.IGNORECASE)
_CHARACTERS = {"amp": "&", "lt": "<", "gt": ">"}
_NOT_TEXT = re.compile(r"[\s\x00-\x1f\ufffe\uffff\ud800-\udfff]+")
_SPEAKERS = ("SPEAKER", "POSTER")
_TURNS = ("TURN", "POST")
_LABELS = ("DOCID", "DOCNO", "DOCTYPE", "DATETIME", "ENDTIME", "POSTDATE", *_SPEAKERS)


def unescape(text: str) -> str:
    """Some of the corpus is in capitals, references and all."""
    return _REFERENCE.sub(lambda match: _CHARACTERS[match[1].lower()], text)


def same_text(counted: str, quoted: str) -> bool:
    """Annotators' copies differ in white space, and in how often `&` was escaped."""
    ours, theirs = (unescape(unescape(_NOT_TEXT.sub("", text))) for text in (counted, quoted))
    return ours == theirs


class Source:
    """The characters that ACE's offsets count: all but the tags."""

    def __init__(self, markup: str) -> None:
        markup = markup.replace("\r\n", "\n")
        self.text = _TAG.sub("", markup)
        self.labels: list[Span] = []
        self.turns: list[tuple[int, str]] = []  # where the speaker changes, and to whom
        opened: dict[str, int] = {}
        n_removed = 0
        for tag in _TAG.finditer(markup):
            at, name = tag.start() - n_removed, tag[2].upper().replace("_", "")  # as in DATE_TIME
            n_removed += len(tag[0])
            if name in _TURNS:
                self.turns.append((at, ""))
            elif not tag[1]:
                opened[name] = at
            elif name in opened and name in _LABELS:
                start = opened.pop(name)
                self.labels.append((start, at))
                if name in _SPEAKERS:
                    self.turns.append((at, " ".join(unescape(self.text[start:at]).split())))

    def clean(self, mentions: Sequence[Span]) -> tuple[str, Callable[[int], int]]:
        """Decode `&amp;`, and drop the header fields and speaker labels that hold no mention.

        Returns that text, and what moves ACE's offsets to it.
        """
        edits = [
            (start, end, "")
            for start, end in self.labels
            if not any(first < end and start < last for first, last in mentions)
        ]
        edits += [(m.start(), m.end(), unescape(m[0])) for m in _REFERENCE.finditer(self.text)]
        parts, ends, shifts = [], [0], [0]  # where each edit ends, and how far the rest moves
        for start, end, replacement in sorted(edits):
            if start >= ends[-1]:
                parts += [self.text[ends[-1] : start], replacement]
                ends.append(end)
                shifts.append(shifts[-1] + len(replacement) - (end - start))
        text = "".join(parts) + self.text[ends[-1] :]
        n_leading = len(text) - len(text.lstrip())
        return text.strip(), lambda at: at + shifts[bisect_right(ends, at) - 1] - n_leading
