"""Decide which appearances are one entity. The order of the documents makes no difference."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..kb.names import name_key
from ..lexicon import TITLES
from .appearances import Appearance

_PERSONS = ("PERSON", "PER")
_AROUND = re.compile(r"^the | '( s)?$")
_LEGAL_FORM = re.compile(r" (inc|incorporated|ltd|limited|llc|plc|corp|corporation|gmbh)$")


class _Key(NamedTuple):
    """What the appearances of one entity share: a link, or else a type and a name."""

    link: str = ""
    type: str = ""
    name: str = ""
    alone: int | None = None  # the position of an appearance that joins no other


def join(appearances: Sequence[Appearance], *, adopt: bool = True) -> list[int]:
    """A number for each appearance, the same for those of one entity.

    1. Appearances with the same link are one entity.
    2. So are unlinked ones with the same type and the same fullest name.
    3. If just one linked entity of that type bears that name, they join it (unless not `adopt`).
    4. A one-word name ("Venn", "NHS") joins the only fuller-named entity that is also called so.
       If there are several, a person's name is too weak to join anything.
    """
    names = [{_name(name, a.type) for name in a.names} - {""} for a in appearances]
    keys = [_key(a, own, i) for i, (a, own) in enumerate(zip(appearances, names, strict=True))]
    linked: dict[_Key, set[_Key]] = {}
    for appearance, key, own in zip(appearances, keys, names, strict=True):
        for name in own if key.link and adopt else ():
            linked.setdefault(_Key("", appearance.type, name), set()).add(key)
    bearers = {name: set(entities) for name, entities in linked.items()}
    for i, key in enumerate(keys):
        if key.name and not _is_short(key.name, key.type):
            keys[i] = min(linked[key]) if len(linked.get(key, ())) == 1 else key
            for name in names[i]:
                bearers.setdefault(key._replace(name=name), set()).add(keys[i])
    for i, key in enumerate(keys):
        if key in bearers and _is_short(key.name, key.type):
            if len(bearers[key]) == 1:
                keys[i] = min(bearers[key])
            elif key.type in _PERSONS:
                keys[i] = _Key(alone=i)
    numbers: dict[_Key, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _key(appearance: Appearance, names: set[str], position: int) -> _Key:
    if appearance.link:
        return _Key(appearance.link)
    if not names:
        return _Key(alone=position)
    type = appearance.type
    fullest = max(names, key=lambda n: (not _is_short(n, type), n.count(" "), len(n), n))
    return _Key("", type, fullest)


def _name(text: str, type: str) -> str:
    """A title counts only beside a lone name, where it tells Mr Venn from Mrs Venn."""
    name = _AROUND.sub("", name_key(text))
    if type not in _PERSONS:
        return _LEGAL_FORM.sub("", name)
    return name if _is_short(name, type) else _untitled(name)


def _untitled(name: str) -> str:
    first, _, rest = name.partition(" ")
    return _untitled(rest) if first in TITLES and rest else name


def _is_short(name: str, type: str) -> bool:
    return " " not in (_untitled(name) if type in _PERSONS else name).replace(" ' ", "'")
