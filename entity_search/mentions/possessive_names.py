"""Tell a name that ends in a possessive of its own, such as Sotheby's, from a person's."""

from collections.abc import Sequence

from ..encoder.windows import Window
from ..text.tokens import Tokens

ENDING = "'s"
_NEAR = 300  # words on either side in which the bare name would show a bearer
_MAX_CONJUNCT = 4  # words
_PREPOSITIONS = ("IN", "TO")
_AFTER_A_PHRASE = frozenset("VBZ VBP MD WDT . , : -RRB-".split())


def keeps_its_ending(tokens: Tokens, window: Window, tags: Sequence[str], ending: int) -> bool:
    """Somewhere in the window it owns nothing, and nowhere near is it without the ending.

    `ending` is the place of that in the window.
    """
    at = window.start + ending
    stem, lower = tokens.words[at - 1], tokens.lower
    near = range(max(at - _NEAR, 0), min(at + _NEAR, len(tokens)))
    afters = [i + 1 for i in near if tokens.words[i] == stem]
    if any(lower[i : i + 1] != [ENDING] for i in afters):
        return False
    return any(
        _owns_nothing(tags, i - window.start) for i in afters if window.start < i < window.end
    )


def _owns_nothing(tags: Sequence[str], ending: int) -> bool:
    """As in "sold at Sotheby's", but not in "Ann's here" or "Ann's and Tom's children"."""
    following = tags[ending + 1] if ending + 1 < len(tags) else "."
    if following == "VBD":  # the ending cannot be a verb too, however it is tagged
        return True
    if tags[ending] != "POS":
        return False
    if following == "CC":
        conjunct = range(ending + 2, min(ending + 2 + _MAX_CONJUNCT, len(tags)))
        return all(_owns_nothing(tags, i) for i in conjunct if tags[i] == "POS")
    if following in _PREPOSITIONS:  # "at Sotheby's in May", but not "Ann's in the garden"
        return ending > 1 and tags[ending - 2] in _PREPOSITIONS
    return following in _AFTER_A_PHRASE
