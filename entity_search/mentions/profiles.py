"""Describe each mention for the coreference search: its words, grammar and name.

A profile is one row of a structured array; `coref/_types.pxd` says what each field holds.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..coref._features import PROFILE
from ..encoder.facts import COLUMN
from ..english import lexicon
from ..layout.turns import ROLE_LABELS
from ..names.defined_terms import role_terms
from ..text.arrays import Bools, Ints
from ..text.document import Mention
from ..text.tokens import Tokens
from ._grammar import fill_grammar
from .codes import NOMINAL, NONE
from .distinctions import fill_distinctions
from .mention_names import names_of_mentions
from .name_fields import fill_names, mark_personal_names
from .name_forms import fill_forms, mark_plain_names
from .reading import Grammar, Mentions

LINK_FIELDS = ("link", "link_class", "sure_link", "describers")
_FROM_FACTS = ("start", "end", "sentence", "paragraph", "speaker", "quote", "string", "acronym")


class Described(NamedTuple):
    profiles: np.ndarray  # of dtype PROFILE; it has no category, hint or link yet
    n_strings: int
    names: Ints  # per mention: the span of the name in it, or its head alone


def describe(
    tokens: Tokens,
    grammar: Grammar,
    mentions: Mentions,
    facts: Ints,
    is_person: Bools | None,
    labels: Sequence[Mention],
) -> Described:
    """`is_person` is the encoder's opinion; without one, no rule for personal names applies.

    `labels` are those of a transcript's speakers.
    """
    profiles = np.zeros(len(mentions), PROFILE)
    for name in _FROM_FACTS:
        profiles[name] = facts[:, COLUMN[name]]
    profiles["words"] = facts[:, COLUMN["word_0"] :]
    profiles["head"] = mentions.heads

    # Numerals and names are numbered after the strings that the facts hold, and speakers last.
    unused_numbers = count(int(facts[:, COLUMN["head"] :].max(initial=0)) + 1)
    strings: defaultdict[str, int] = defaultdict(unused_numbers.__next__)
    tagged = names_of_mentions(tokens, grammar, mentions.spans, mentions.heads)
    fill_grammar(profiles, tokens, grammar, mentions.spans[:, 2], tagged, strings)
    _mark_terms(tokens, profiles)
    _mark_roles(profiles, labels)
    names = fill_names(profiles, tokens, tagged, is_person, strings)
    fill_distinctions(profiles, tokens, grammar.tagged, names, strings)
    fill_forms(profiles, tokens, names, strings)
    first_voice = next(unused_numbers)

    heads = facts[:, COLUMN["head"]]
    profiles["head_string"] = np.where(profiles["coordinated"], profiles["string"], heads)
    profiles["voice"] = _voices(tokens, profiles, labels, first_voice)
    for name in ("known", "hint", "said_by", *LINK_FIELDS):
        profiles[name] = NONE
    if is_person is not None:
        mark_personal_names(profiles, tokens, names, is_person)
    mark_plain_names(profiles)
    return Described(profiles, first_voice + len(tokens.speaker_names), names)


def _mark_terms(tokens: Tokens, profiles: np.ndarray) -> None:
    """Every contract has its Supplier: in spite of the capital, that is no name."""
    if terms := role_terms(tokens):
        for i, (start, head) in enumerate(profiles[["start", "head"]].tolist()):
            while start < head and tokens.lower[start] in ("the", '"'):
                start += 1
            if tokens.text(start, head + 1) in terms:
                profiles["kind"][i] = NOMINAL


def _mark_roles(profiles: np.ndarray, labels: Sequence[Mention]) -> None:
    """And every chat has its User."""
    if roles := {(label.start, label.end) for label in labels if label.entity in ROLE_LABELS}:
        is_marked = [span in roles for span in profiles[["start", "end"]].tolist()]
        profiles["kind"][is_marked] = NOMINAL


def _voices(
    tokens: Tokens, profiles: np.ndarray, labels: Sequence[Mention], first_voice: int
) -> np.ndarray:
    """A speaker's labels have that speaker's voice, and so has an "I" outside quotation marks."""
    is_i = profiles["pronoun"] == lexicon.PRONOUNS["i"].lemma
    has_voice = is_i & (profiles["speaker"] != NONE) & (profiles["quote"] == NONE)
    voices = np.where(has_voice, first_voice + profiles["speaker"], NONE)
    if labels:
        numbers = {name: first_voice + i for i, name in enumerate(tokens.speaker_names)}
        labelled = {(x.start, x.end): numbers.get(x.entity, NONE) for x in labels}
        spans = profiles[["start", "end"]].tolist()
        voices = np.maximum(voices, [labelled.get(span, NONE) for span in spans])
    return voices
