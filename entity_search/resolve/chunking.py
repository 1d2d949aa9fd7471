"""Resolve the parts of a document, so that each can be read alone."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral
from operator import index
from typing import TYPE_CHECKING

from ..crossdoc.named import true_names
from ..errors import InputError
from ..tagging import names_in
from ..text.document import Document, Mention
from .cuts import Cuts
from .editor import MIN_CONFIDENCE, Editor
from .edits import Replacement, Resolved, rewritten

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_CHARS = 1000


@dataclass(frozen=True, kw_only=True)
class Chunk(Resolved):
    """What stands for the original's characters from `start` to `end`."""

    start: int
    end: int


def chunks(
    doc: "Doc | Document",
    bounds: Iterable[tuple[int, int]] | None = None,
    *,
    max_chars: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    keep_quotations: bool = False,
) -> list[Chunk]:
    """A text for each (start, end) range of characters, which may overlap. Without `bounds`, the
    document is cut at paragraphs, and then at sentences, into texts of at most `max_chars`.

    In each, an entity gets its full name at its first mention. Later ones stay as they are.
    """
    if bounds is not None and max_chars is not None:
        raise InputError("chunks takes bounds or max_chars, but not both")
    if max_chars is not None and not (isinstance(max_chars, Integral) and max_chars > 0):
        raise InputError(f"max_chars must be a whole number from 1 up, not {max_chars!r}")
    chunker = _Chunker(Editor(names_in(doc), min_confidence, keep_quotations))
    if bounds is None:
        return list(chunker.cut(max_chars or MAX_CHARS))
    return [chunker.chunk(*_checked(each, len(chunker.text))) for each in bounds]


class _Chunker:
    def __init__(self, editor: Editor) -> None:
        self._editor, self.text = editor, editor.text
        phrases = editor.phrases
        self._spans = [phrases.prose.characters(m.start, m.end) for m in phrases.mentions]
        self._named = {entity for entity in phrases.entities if true_names(editor.names, entity)}

    def chunk(self, start: int, end: int, n_edits: int | None = None) -> Chunk:
        editor, spans = self._editor, self._spans
        begun = range(bisect_left(spans, (start,)), bisect_left(spans, (end,)))
        inside = [editor.phrases.mentions[i] for i in begun if spans[i][1] <= end]
        replacements = islice(_first_mentions(editor, inside, end), n_edits)
        text, edits = rewritten(self.text, (start, end), replacements)
        entities = editor.entities(m for m in inside if m.entity in self._named)
        return Chunk(text, edits, entities, start=start, end=end)

    def cut(self, max_chars: int) -> Iterator[Chunk]:
        """Names make a chunk longer. It then gives up its last sentences, or else its edits."""
        cuts = Cuts(self._editor.phrases)
        start = cuts.next_start(0)
        while start < len(self.text):
            chunk = self.chunk(start, cuts.end(start, start + max_chars))
            while len(chunk.text) > max_chars:
                fitting = chunk.end - (len(chunk.text) - max_chars)
                if end := cuts.whole_end(start, fitting) or cuts.whole_end(start, chunk.end - 1):
                    chunk = self.chunk(start, end)
                else:
                    chunk = self.chunk(start, chunk.end, len(chunk.edits) - 1)
            yield chunk
            start = cuts.next_start(chunk.end)


def _checked(bounds: tuple[int, int], length: int) -> tuple[int, int]:
    try:
        start, end = map(index, bounds)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"a chunk needs a start and an end in characters, not {bounds!r}"
        ) from error
    if not 0 <= start <= end <= length:
        raise InputError(f"the chunk ({start}, {end}) does not lie in the {length} characters")
    return start, end


def _first_mentions(editor: Editor, mentions: list[Mention], end: int) -> Iterator[Replacement]:
    """Where a mention cannot give way to the name, the entity's next one is tried."""
    named, done = set(), 0
    for mention in mentions:
        if (
            mention.entity in named
            or editor.phrases.prose.characters(mention.start, mention.end)[1] <= done
        ):
            continue
        replacement = None
        if mention.kind == "pronoun":
            replacement = editor.for_pronoun(mention)
        elif mention.kind == "name":
            replacement = editor.for_short_name(mention)
        else:
            replacement = editor.for_description(mention)
        if replacement and done <= replacement.start and replacement.end <= end:
            done = replacement.end
            named.add(mention.entity)
            yield replacement
        elif editor.names_its_entity(mention, in_full=True):
            named.add(mention.entity)
