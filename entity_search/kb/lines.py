"""The lines of a knowledge base: one for each name of each entity, with nothing derivable in it.

A line has the name's key, its spelling and its count. One line of each entity is its home, and goes
on with the entity's own fields. Its other lines end with the number of that one.

An entity whose name is its id with spaces, as a Wikipedia page's is, is at home under that name.
Any other has a line under its id, which is no name. So one index finds both names and ids.
"""

import re

from ..names.keys import name_key
from .entries import Entry
from .titles import page_url, title_name

# A key has none of these three, since they are white space.
NEW_LINE, NEW_FIELD, _ID_MARK = "\x1e", "\x1f", "\x1d"
N_POINTER_FIELDS = 4

# A spelling is stored as a pattern, where these codes stand for the key's word in the same place.
_CASES = {"\x01": str.capitalize, "\x02": str.lower, "\x03": str.upper}
_WORD = re.compile(r"\w+")
_CODE_OR_WORD = re.compile(r"([\x01-\x03]|\w+)")
_RESERVED = re.compile(r"[\x01-\x03\x1d-\x1f]")
_NO_URL = _ITS_NAME = "\x1d"  # in place of an address, and of a spelling


def storable(text: str) -> str:
    """The control characters that the lines use for themselves become spaces."""
    return _RESERVED.sub(" ", text)


def id_key(id: str) -> str:
    return _ID_MARK + id


def is_id_key(key: str) -> bool:
    return key.startswith(_ID_MARK)


def home_key(id: str, name: str) -> str:
    is_title = name == title_name(id) and " " not in id
    return (is_title and name_key(name)) or id_key(id)


def pointer_line(key: str, alias: str, count: int, home: int) -> str:
    return NEW_FIELD.join((key, _pattern(alias, key), _digits(count), f"{home:x}"))


def home_line(key: str, alias: str, count: int, entry: Entry) -> str:
    """The address is empty if it is the id's page in English Wikipedia."""
    url = "" if entry.url == page_url(entry.id) else entry.url or _NO_URL
    spelling = _ITS_NAME if alias == entry.name else _pattern(alias, key)
    name = _pattern(entry.name, key)
    facts = _digits(entry.count), name, url, entry.qid, entry.type, entry.description
    return NEW_FIELD.join((key, spelling, _digits(count), *facts))


def home_of(fields: list[str]) -> int:
    """Of a line that is no home."""
    return int(fields[3], 16)


def entry_of(fields: list[str]) -> Entry:
    """Of a home line."""
    key, _, _, count, pattern, url, qid, type, description = fields
    name = _spelled(pattern, key)
    id = key[1:] if is_id_key(key) else name.replace(" ", "_")
    url = "" if url == _NO_URL else url or page_url(id)
    return Entry(id, name, type, description, _number(count), url, qid)


def alias_of(fields: list[str], entry: Entry) -> tuple[str, int]:
    """A line's spelling and count."""
    key, pattern, count = fields[:3]
    return entry.name if pattern == _ITS_NAME else _spelled(pattern, key), _number(count)


def _pattern(spelling: str, key: str) -> str:
    """Empty for the commonest spelling, which is the key with a capital to each word."""
    if spelling == key.title():
        return ""
    words = iter(_WORD.findall(key))

    def coded(found: re.Match[str]) -> str:
        word = next(words, "")
        return next((code for code, cased in _CASES.items() if cased(word) == found[0]), found[0])

    return _WORD.sub(coded, spelling)


def _spelled(pattern: str, key: str) -> str:
    if not pattern:
        return key.title()
    parts = _CODE_OR_WORD.split(pattern)  # every second one is what stands between those
    for i, word in zip(range(1, len(parts), 2), _WORD.findall(key), strict=False):
        if parts[i] in _CASES:
            parts[i] = _CASES[parts[i]](word)
    return "".join(parts)


def _digits(count: int) -> str:
    return str(round(count)) if count else ""


def _number(digits: str) -> int:
    return abs(int(digits)) if digits else 0
