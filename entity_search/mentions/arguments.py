"""Find the subject that each object is unlikely to be. If it were, it would be reflexive."""

import numpy as np

from ..text.arrays import Bools, Ints, is_among
from ..text.tokens import Tokens
from .codes import DEFINITE, NONE, OBJECT, OBLIQUE, PRONOUN, SUBJECT
from .reading import Grammar

_MAX_VERBS = 3  # between an object's own and the one that has the subject


def opposed_subjects(
    tokens: Tokens, grammar: Grammar, profiles: np.ndarray, is_person: Bools
) -> Ints:
    """For each mention that subject's, or NONE.

    The two differ in "the pilot met the guide" and in "she smiled and thanked her", though not in
    "she worked as the guide" or "she took it with her".
    """
    roles, verbs = profiles["role"], profiles["governor"].tolist()
    # The outermost mention comes first, and so is written last.
    subjects = {verbs[i]: i for i in np.flatnonzero(roles == SUBJECT)[::-1].tolist()}
    with_object = {verbs[i] for i in np.flatnonzero(roles == OBJECT).tolist()}

    def shares_subject(verb: int) -> bool:
        """In "she asked him to help her", the helper is the object."""
        dep, higher = grammar.deps[verb], grammar.governors[verb]
        return dep == "conj" or (dep == "xcomp" and higher not in with_object)

    opposed = np.full(len(profiles), NONE, np.int32)
    is_described = is_person & (profiles["determiner"] == DEFINITE)
    for i in np.flatnonzero(is_described & is_among(roles, OBJECT, OBLIQUE)).tolist():
        if tokens.lower[profiles["start"][i] - 1] != "as":
            opposed[i] = subjects.get(verbs[i], NONE)
    is_pronoun = (profiles["kind"] == PRONOUN) & (profiles["person"] == 3)
    for i in np.flatnonzero(is_pronoun & (roles == OBJECT) & (profiles["reflexive"] == 0)).tolist():
        verb = verbs[i]
        for _ in range(_MAX_VERBS):
            if verb not in subjects and shares_subject(verb):
                verb = int(grammar.governors[verb])
        opposed[i] = subjects.get(verb, NONE)
    return opposed
