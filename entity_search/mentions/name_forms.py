"""The fields of a profile that say whether its name may be a short or a long form of another."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..english.lexicon import is_legal_form
from ..names.ents import LABELS, NAMES
from ..names.keys import name_key
from ..names.parts import own_words, parse_name
from ..text.arrays import Ints, is_among
from ..text.tokens import Tokens
from .codes import DEFINITE, NONE

_MAX_COUNT = 8
_NORP, *_PLACES = map(LABELS.index, ("NORP", "GPE", "LOC"))


class _Form(NamedTuple):
    """`coref/_types.pxd` says what each holds."""

    core: int
    initials: int
    n_core_words: int
    whole: int
    is_firm: bool
    is_bracketed: bool
    n_uses: int
    n_bearers: int


def fill_forms(
    profiles: np.ndarray, tokens: Tokens, names: Ints, strings: Mapping[str, int]
) -> None:
    """`names` has the span of each mention's name. `strings` numbers any string."""
    profiles["core"] = profiles["initials"] = profiles["whole"] = NONE
    named = np.flatnonzero(profiles["name"] != NONE).tolist()
    if not named:
        return
    spans = dict(zip(named, names[named].tolist(), strict=True))
    cores = {i: _core(tokens.text(*span)) for i, span in spans.items()}
    wholes = _wholes(spans)
    n_uses = Counter(core for i, (core, _) in cores.items() if i not in wholes)
    n_bearers = Counter(word for core in n_uses for word in set(core))
    forms = []
    for i, (first, last) in spans.items():
        core, has_legal_form = cores[i]
        before = [x for x in tokens.lower[max(first - 3, 0) : first] if x not in ('"', "the")]
        form = _Form(
            core=strings["".join(core)],
            initials=strings["".join(word[0] for word in core)] if core[1:] else NONE,
            n_core_words=len(core),
            whole=wholes.get(i, NONE),
            is_firm=has_legal_form or any(map(is_legal_form, tokens.words[last : last + 2])),
            is_bracketed=before[-1:] == ["("],
            n_uses=min(n_uses[core], _MAX_COUNT),
            n_bearers=min(*map(n_bearers.__getitem__, core), _MAX_COUNT),
        )
        forms.append(form)
    profiles[list(_Form._fields)][named] = forms


def mark_plain_names(profiles: np.ndarray) -> None:
    """Those that stand for just what they name: no "southern Spain", "Spanish" or "a Ford"."""
    label = profiles["label"]
    is_part = (profiles["is_narrowed"] == 1) & is_among(label, *_PLACES)
    is_one = (profiles["determiner"] <= DEFINITE) & (profiles["coordinated"] == 0) & ~is_part
    is_named = (profiles["core"] != NONE) & (0 <= label) & (label < len(NAMES)) & (label != _NORP)
    profiles["is_plain_name"] = is_one & is_named & (profiles["is_personal_name"] == 0)


@lru_cache(maxsize=1 << 13)
def _core(name: str) -> tuple[tuple[str, ...], bool]:
    """A name's own words, and whether a legal form follows them."""
    parts = parse_name(name, is_person=False)
    words = name_key(parts.text).split() or [name]
    return tuple(own_words(words) or words), bool(parts.ending)


def _wholes(spans: dict[int, list[int]]) -> dict[int, int]:
    """For each mention whose name lies within a longer one, the mention of that."""
    wholes, outer, bounds = {}, NONE, [0, 0]
    for i in sorted(spans, key=lambda i: (spans[i][0], -spans[i][1])):
        if spans[i][1] > bounds[1]:
            outer, bounds = i, spans[i]
        elif spans[i] != bounds:
            wholes[i] = outer
    return wholes
