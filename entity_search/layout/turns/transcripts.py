"""Read who speaks in a transcript, a chat log, a play, a mail or a letter."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from ...english.lexicon import PRONOUNS
from ...text.document import Document, Mention
from ...text.tokens import Tokens
from ..tokens import tokens_of
from .letters import letter_turns
from .mail import header_words, mail_turns
from .openings import is_logged, turn_openings
from .turn import ROLE_LABELS, Turn, by_full_names, labels_of

_OTHER_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")  # as in text pasted from a page
_MAX_ADDRESS = 40  # words
_MIN_TURNS = 1.5  # of the mean speaker, in all but a very short text
_MIN_SHARE = 0.25
_NUMBERED = re.compile(r"speaker\W?_?\d+|[a-z]\d*\.?")  # or lettered


def read_transcript(document: Document, *, with_labels: bool = True) -> tuple[Tokens, list[Turn]]:
    """The document's tokens, and its turns if it has any.

    Speakers that the document already has are kept, and then no turns are looked for.
    """
    tokens = tokens_of(document)
    if document.speakers:
        return tokens, []
    if not document.text.isascii():
        document = replace(document, text=_OTHER_SPACES.sub(" ", document.text))
    turns = mail_turns(document) or _letter_or_labelled_turns(document, tokens, with_labels)
    if not turns:
        return tokens, []
    turns = by_full_names(turns)
    paragraph_starts = [turn.label.start for turn in turns if turn.label]
    for signature in filter(None, (turn.signature for turn in turns)):
        paragraph_starts += _lines_below(document, signature)
    return tokens_of(replace(document, turns=[x[:3] for x in turns]), paragraph_starts), turns


def are_speakers(labels: list[Mention], shares: list[float]) -> bool:
    """`shares` has how likely each label is a person or a body. Most speakers must seem so, and
    all of them where few come back. A role, a numbered speaker and a chat log's always do."""
    by_speaker = defaultdict(list)
    for label, share in zip(labels, shares, strict=True):
        by_speaker[label.entity].append(1.0 if label.type else share)
    are_parties = [
        fmean(own) > _MIN_SHARE or name in ROLE_LABELS or bool(_NUMBERED.fullmatch(name))
        for name, own in by_speaker.items()
    ]
    return fmean(are_parties) > 0.5 if _take_turns(labels) else all(are_parties)


def _lines_below(document: Document, signature: Mention) -> Iterator[int]:
    """The first word of each line of the writer's post and address, up to a blank line."""
    for i in range(signature.end, min(signature.end + _MAX_ADDRESS, len(document))):
        n_line_ends = document.text.count("\n", document.ends[i - 1], document.starts[i])
        if n_line_ends:
            yield i
        if n_line_ends > 1:
            return


def layout_words(document: Document) -> Iterator[int]:
    """In a text that has turns: the layout of a mail's header, and all of a label but its name."""
    yield from header_words(document)
    for found in turn_openings(document.text):
        yield from range(*document.words_at(found.start(), found.start("name")))
        yield from range(*document.words_at(found.end("name"), found.end()))


def _letter_or_labelled_turns(document: Document, tokens: Tokens, with_labels: bool) -> list[Turn]:
    """A letter that is greeted and signed may hold a talk, but also lines such as "Phone:"."""
    letter = letter_turns(document)
    labelled = _labelled_turns(document, tokens) if with_labels else []
    if any(turn.label and turn.to for turn in letter) and not _take_turns(labels_of(labelled)):
        return letter
    return labelled or letter


def _take_turns(labels: list[Mention]) -> bool:
    return bool(labels) and len(labels) >= _MIN_TURNS * len({label.entity for label in labels})


def _labelled_turns(document: Document, tokens: Tokens) -> list[Turn]:
    labels = _labels(document, tokens)
    ends = [label.start for label in labels[1:]] + [len(document)]
    return [Turn(x.end, end, x.entity, x) for x, end in zip(labels, ends, strict=False)]


def _labels(document: Document, tokens: Tokens) -> list[Mention]:
    """A transcript has two speakers or more, who fill most of the text and say "I" or "you"."""
    openings = turn_openings(document.text)
    full_names = {x["alias"]: x["name"] for x in openings if x.groupdict().get("alias")}
    labels = []
    for found in openings:
        start, end = document.words_at(*found.span("name"))
        if start < end < len(document):
            name, type = tokens.text(start, end), "PERSON" if is_logged(found) else ""
            labels.append(Mention(start, end, full_names.get(name, name).lower(), type))
    n_speakers = len({label.entity for label in labels})
    if n_speakers < 2 or labels[0].start > max(len(document) / 2, 50):
        return []
    takes_turns = _take_turns(labels) or len(document) < 60 * len(labels) < 360
    talks = any(word in PRONOUNS and PRONOUNS[word].person in (1, 2) for word in tokens.lower)
    return labels if takes_turns and talks and len(document) < 500 * len(labels) else []
