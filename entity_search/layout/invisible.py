"""Characters that a reader does not see, such as a zero-width space or a soft hyphen."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from ..text.document import Document
from ..text.tokens import INVISIBLE

# A soft hyphen shows where it breaks a word at the end of a line.
_MARK = re.compile(rf"[{INVISIBLE}](?!(?<=[^\W\d_]\u00ad)[ \t]*\r?\n[ \t]*[a-z]{{2}})")
SPACE_ESCAPE = re.compile(r"&(?:nbsp|#160|#[xX][aA]0);")


class Visible:
    """A text without those marks, and the way between its offsets and the original's."""

    def __init__(self, original: str) -> None:
        if "&" in original:  # all of an escaped space but one character counts as marks
            original = SPACE_ESCAPE.sub(lambda found: " ".ljust(len(found[0]), "\u200b"), original)
        self._marks = [] if original.isascii() else [x.start() for x in _MARK.finditer(original)]
        self._gaps = [mark - n_before for n_before, mark in enumerate(self._marks)]
        self.has_marks = bool(self._marks)
        self.text = _MARK.sub("", original) if self._marks else original

    def original(self, offset: int) -> int:
        """Where the character at this offset is."""
        return offset + bisect_right(self._gaps, offset)

    def document(self, original: Document) -> Document:
        """It has as many words as the original, so a word of nothing but marks is empty."""
        if not self._marks:
            return original
        starts, ends = (
            [offset - bisect_left(self._marks, offset) for offset in offsets]
            for offsets in (original.starts, original.ends)
        )
        return replace(original, text=self.text, starts=starts, ends=ends)
