"""Resolve a whole document."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..tagging import names_in
from ..text.document import Document
from .editor import MIN_CONFIDENCE, Editor
from .edits import Edit, Replacement, Resolved, rewritten

if TYPE_CHECKING:
    from spacy.tokens import Doc


def resolve(
    doc: "Doc | Document",
    *,
    nominals: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
    once_per_sentence: bool = False,
    keep_quotations: bool = False,
) -> Resolved:
    """Replace third-person pronouns by a short name for their entity, where that is well-formed.

    With `nominals`, definite descriptions of an entity that has a proper name give way too.
    """
    editor = Editor(names_in(doc), min_confidence, keep_quotations)
    text, edits = rewrite(editor, nominals, once_per_sentence)
    return Resolved(text, edits, editor.entities(editor.phrases.mentions))


def rewrite(
    editor: Editor, nominals: bool = False, once: bool = False
) -> tuple[str, tuple[Edit, ...]]:
    return rewritten(editor.text, (0, len(editor.text)), _replacements(editor, nominals, once))


def _replacements(editor: Editor, nominals: bool, once: bool) -> Iterator[Replacement]:
    phrases = editor.phrases
    named = set()  # of an entity and a sentence
    if once:
        naming = filter(editor.names_its_entity, phrases.mentions)
        named = {(mention.entity, phrases.sentence_of(mention.start)) for mention in naming}
    for mention in phrases.mentions:
        if mention.kind == "pronoun":
            replacement = editor.for_pronoun(mention)
        else:
            replacement = editor.for_description(mention) if nominals else None
        if (
            replacement
            and (place := (mention.entity, phrases.sentence_of(mention.start))) not in named
        ):
            if once:
                named.add(place)
            yield replacement
