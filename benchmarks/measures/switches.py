"""The package's hand-written overrides and hints, each with a stand-in that does nothing."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from entity_search.analysis import entities, ents, parties
from entity_search.linking import retrieval
from entity_search.linking.linker import Candidates
from entity_search.mentions import (
    dialogue,
    joined_names,
    profiles,
    stated_names,
)
from entity_search.mentions._draft import Draft
from entity_search.mentions.proposals import Proposer


def _nothing(*_: object) -> set[object]:
    return set()


def _unchanged(first: object, *_: object) -> object:
    return first


def _unmoved(_: object, groups: list[list[int]], quotations: list[Any]) -> parties.Parties:
    return parties.Parties(groups, quotations, {})


SWITCHES: dict[str, tuple[Callable[..., object], Callable[..., object]]] = {
    "a mention for each name": (Draft.cover, _nothing),
    "known names": (Proposer._known, lambda _, window, tags, segments: tags.names[:0]),
    "wrong cuts": (Draft.drop_wrong_cuts, _nothing),
    "paired marks": (Draft.pair_marks, _nothing),
    "joined names": (joined_names.with_whole_names, _unchanged),
    "terms are no names": (profiles._mark_terms, _nothing),
    "speakers' hints": (dialogue.parties, _nothing),
    "stated aliases": (stated_names.stated_aliases, _nothing),
    "pieces of names": (entities._pieces_of_names, _nothing),
    "said once": (entities._said_once, _unchanged),
    "mere capitals": (entities._mere_capitals, _nothing),
    "missed names": (ents._missed_names, _nothing),
    "parts of names unlinked": (retrieval._is_part, _nothing),
    "a person's entries": (Candidates._eligible, lambda _, entries, voters: entries),
    "speakers' pronouns": (parties.with_parties, _unmoved),
}


@contextmanager
def switched_off(rule: str) -> Iterator[None]:
    """Its stand-in, or a subclass that has that, takes its place in each module."""
    function, stand_in = SWITCHES[rule]
    name, _, method = function.__qualname__.partition(".")
    original = vars(sys.modules[function.__module__])[name]
    new = type(name, (original,), {method: stand_in}) if method else stand_in
    with ExitStack() as stack:
        for path, module in list(sys.modules.items()):
            if path.startswith("entity_search") and vars(module).get(name) is original:
                stack.enter_context(patch.object(module, name, new))
        yield
