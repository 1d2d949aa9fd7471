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
    arguments,
    dialogue,
    joined_names,
    profiles,
    quoted_spans,
    stated_names,
)
from entity_search.mentions.codes import NONE
from entity_search.mentions.draft import Draft


def _nothing(*_: object) -> set[object]:
    return set()


def _unchanged(first: object, *_: object) -> object:
    return first


def _unmoved(_: object, groups: list[list[int]], quotations: list[Any]) -> parties.Parties:
    return parties.Parties(groups, quotations, {})


SWITCHES: dict[str, tuple[Callable[..., object], Callable[..., object]]] = {
    "a mention for each name": (Draft.cover, _nothing),
    "wrong cuts": (Draft.drop_wrong_cuts, _nothing),
    "paired marks": (quoted_spans.with_paired_marks, _unchanged),
    "joined names": (joined_names.with_whole_names, _unchanged),
    "terms are no names": (profiles._mark_terms, _nothing),
    "speakers' hints": (dialogue.parties, _nothing),
    "stated aliases": (stated_names.stated_aliases, _nothing),
    "signers' posts": (stated_names.signers_posts, _nothing),
    "opposed subjects": (arguments.opposed_subjects, lambda *_: NONE),
    "pieces of names": (entities._pieces_of_names, _nothing),
    "mere capitals": (entities._mere_capitals, _nothing),
    "missed names": (ents._missed_names, _nothing),
    "parts of names unlinked": (retrieval._is_part, _nothing),
    "namesakes of nouns": (retrieval._is_namesake_of_a_noun, _nothing),
    "a person's entries": (Candidates._eligible, lambda _, entries, voters: entries),
    "speakers' pronouns": (parties.with_parties, _unmoved),
}


@contextmanager
def switched_off(rule: str) -> Iterator[None]:
    """Its stand-in takes its place in its class, or in each module that has imported it."""
    function, stand_in = SWITCHES[rule]
    class_name, _, name = function.__qualname__.rpartition(".")
    if class_name:
        holders = [getattr(sys.modules[function.__module__], class_name)]
    else:
        modules = (x for path, x in sys.modules.items() if path.startswith("entity_search"))
        holders = [module for module in modules if vars(module).get(name) is function]
    with ExitStack() as stack:
        for holder in holders:
            stack.enter_context(patch.object(holder, name, stand_in))
        yield
