"""How names are compared."""

import re
import unicodedata
from functools import lru_cache

_FOLDS = str.maketrans(
    {
        **dict.fromkeys(map(chr, range(0x300, 0x370)), ""),  # accents, once decomposed
        **dict.fromkeys("\u02bb\u02bf\u02be\u00ad\u200b\u200e\u200f\ufeff", ""),
        **dict.fromkeys(map(chr, range(0xD800, 0xE000)), " "),  # SQLite takes no surrogates
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\u201c\u201d\u201e", " "),
        **dict.fromkeys("\u2018\u2019\u02bc", "'"),
        **dict(zip("øłđðıħ", "olddih", strict=True)),
        **{"æ": "ae", "œ": "oe", "þ": "th"},
    }
)
_INNER_PERIOD = re.compile(r"(?<=[a-z])\.(?=[a-z]\b)")  # Ph.D.
_PIECE = re.compile(r'[^\W_]+|[^\s_.,"-]')
_BETWEEN_INITIALS = re.compile(r"(?<=\b[a-z])(?<!' [a-z]) (?=[a-z]\b(?! '))")
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")


@lru_cache(maxsize=1 << 14)
def name_key(text: str) -> str:
    """What spellings of one name share: "J. K. Röwling" and "jk rowling" have one key."""
    text = unaccented(text).replace("&", " and ")
    if "." in text:
        text = _INNER_PERIOD.sub("", text)
    pieces = _PIECE.findall(text)
    key = " ".join(pieces)
    return _BETWEEN_INITIALS.sub("", key) if 1 in map(len, pieces) else key


def unaccented(text: str) -> str:
    """In lower case."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_FOLDS)
    return text.lower()


def without_qualifier(name: str) -> str:
    """Give "Mercury" for "Mercury (planet)"."""
    return _QUALIFIER.sub("", name) if name.endswith(")") else name


def abbreviates(short: str, full: str) -> bool:
    """ "DoD" for "Department of Defense": its letters stand in that order, from the first on."""
    letters = iter(full.lower())
    is_in_order = all(letter in letters for letter in short.lower().replace(".", ""))
    return is_in_order and sum(map(str.isupper, short)) > 1 and short[0] == full[0]
