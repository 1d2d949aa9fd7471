"""From one window's name labels to the spans of its proper names."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..encoder.name_labels import BEGINS, CONTINUES, OUTSIDE
from ..text.addresses import is_address
from ..text.arrays import Bools, Floats, Ints
from ..text.lexicon import BETWEEN_PARTIES, LEGAL_FORMS, PRONOUNS
from ..text.name_spans import inner_brackets, inner_nickname

_BEGINS, _CONTINUES = list(BEGINS.values()), list(CONTINUES.values())
_TITLE = re.compile(r"(?:Mr|Mrs|Ms|Miss|Dr)\.?")
_OPENS_A_NAME = re.compile(rf"[A-Z]\.|{_TITLE.pattern}")
_JOINTS = frozenset({"of", "the", "for", "and", ","})
_VERSUS = frozenset("vs vs. Vs Vs. versus".split())
_NEVER_LAST = _VERSUS | {*"on by in to at with from OF THE FOR AND".split(), *"-\u2013\u2014/(:"}
_LAST_OF_A_FIRM = frozenset({"Inc.", "Ltd.", "Corp."})
_OPENING_MARKS = frozenset('"\u201c')
_GOES_ON = _VERSUS | {"of", "the"}


def tagged_names(log_probabilities: Floats, segments: Ints, words: Sequence[str]) -> Ints:
    """Rows (start, end), in order. No name runs from one segment into the next.

    A word's doubt about a name's type is no doubt that it is in one, so the types are summed.
    A name neither begins nor ends with a word that joins two of its parts, and holds no address.
    """
    probabilities = np.exp(log_probabilities)
    is_inside = probabilities[:, OUTSIDE] < 0.5
    for i in np.flatnonzero(is_inside).tolist():
        is_inside[i] = not is_address(words[i])
    continues = probabilities[:, _CONTINUES].sum(1) > probabilities[:, _BEGINS].sum(1)
    continues[0] = False
    _mend_bounds(is_inside, continues, words)
    continues[1:] &= is_inside[1:] & is_inside[:-1] & (segments[1:] == segments[:-1])
    starts = np.flatnonzero(is_inside & ~continues)
    ends = np.flatnonzero(is_inside & ~np.append(continues[1:], False)) + 1
    names = []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        own = [i for i in range(start, end) if words[i] not in _JOINTS]
        while own and words[own[-1]] in _NEVER_LAST:
            own.pop()
        has_letters = any(letter.isalnum() for i in own for letter in words[i])
        if has_letters and not (len(own) == 1 and _is_no_name_alone(words, own[0])):
            names.append((own[0], own[-1] + 1))
    return np.array(names, np.int32).reshape(-1, 2)


def _mend_bounds(is_inside: Bools, continues: Bools, words: Sequence[str]) -> None:
    """Change the labels. The full stop of an initial or a Mrs ends no name; that of "Inc." does."""
    for i in np.flatnonzero(is_inside[:-1] & ~continues[:-1]).tolist():
        continues[i + 1] |= bool(_OPENS_A_NAME.fullmatch(words[i]))
    for i in np.flatnonzero(is_inside[:-1] & continues[:-1]).tolist():
        continues[i + 1] |= words[i] in _GOES_ON
        if words[i] in _LAST_OF_A_FIRM and words[i + 1].istitle():
            continues[i + 1] &= _is_legal_form(words[i + 1])
    for i in np.flatnonzero(~is_inside[:-1] & is_inside[1:]).tolist():
        if words[i + 1] == "-" and words[i].isalnum():  # "4-H"
            is_inside[i], continues[i], continues[i + 1] = True, False, True
    for joint in list(_joints(is_inside, continues, words)):
        if is_inside[joint.start - 1] and is_inside[joint.stop]:
            is_inside[joint] = continues[joint] = continues[joint.stop] = True


def _joints(is_inside: Bools, continues: Bools, words: Sequence[str]) -> Iterator[range]:
    """What makes one name of two: Holt v. Marsh, Orla "Olly" Venn, Holt Kilns (UK) Limited."""
    for i in range(1, len(words) - 1):
        if words[i] in BETWEEN_PARTIES:
            yield range(i, i + 1)
        elif words[i] in _OPENING_MARKS:
            if nickname := inner_nickname(words, i - 1, min(i + 4, len(words))):
                yield nickname
    for part in inner_brackets(words, 0, len(words)):
        is_firm = any(map(_is_legal_form, words[part.stop : part.stop + 2]))
        if is_firm or (is_inside[part.stop - 1] and continues[part.stop]):
            yield part


def _is_legal_form(word: str) -> bool:
    return word.rstrip(".") in LEGAL_FORMS


def _is_no_name_alone(words: Sequence[str], i: int) -> bool:
    """The first word of "Mr and Mrs Venn", or a pronoun. "US" and "the us" are no pronouns."""
    if _TITLE.fullmatch(words[i]):
        return True
    follows_article = i > 0 and words[i - 1].lower() == "the"
    return words[i].lower() in PRONOUNS and not words[i].isupper() and not follows_article
