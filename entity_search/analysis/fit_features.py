"""How well a mention fits the one that names its entity, and what else it might mean.

`namer_of` has that one for each mention, or -1, and `mentions` are those that get a row.
"""

from itertools import compress

import numpy as np

from ..english.lexicon import FEMININE, MASCULINE, NEUTER, PLURAL
from ..mentions.codes import DEFINITE, EXPLETIVE, NAME, NOMINAL, NONE, OBJECT, PRONOUN, SUBJECT
from ..text.arrays import Ints, logit
from .evidence import Evidence

_NEIGHBOURS = np.arange(-16, 9)  # mentions among which rivals are counted


def fit_features(evidence: Evidence, namer_of: Ints, mentions: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "acts_on_itself": _acts_on_itself(evidence, namer_of, mentions),
        **_of_pairs(evidence, mentions, namer_of[mentions]),
        **_of_entities(evidence, namer_of, mentions),
        **_rivals(evidence, namer_of, mentions),
    }


def _acts_on_itself(evidence: Evidence, namer_of: Ints, mentions: np.ndarray) -> np.ndarray:
    """In "it must notify the supplier" the pronoun is hardly the supplier. But the search meets it
    first, and the noun has stronger reasons to join the same entity. Nor is "its rival" ever
    what "its" means."""
    profiles = evidence.profiles
    clauses = list(zip(profiles["governor"].tolist(), namer_of.tolist(), strict=True))
    is_pronoun = profiles["kind"] == PRONOUN
    objects = set(compress(clauses, (profiles["role"] == OBJECT) & ~is_pronoun))
    is_subject = (profiles["role"] == SUBJECT) & is_pronoun
    openings = list(zip(profiles["start"].tolist(), namer_of.tolist(), strict=True))
    owned = set(compress(openings, ~is_pronoun))
    acts = is_subject[mentions] & np.array([clauses[i] in objects for i in mentions], bool)
    owns = is_pronoun[mentions] & np.array([openings[i] in owned for i in mentions], bool)
    return acts | owns


def _of_pairs(evidence: Evidence, mentions: np.ndarray, namers: Ints) -> dict[str, np.ndarray]:
    graph = evidence.graph
    ours, theirs = graph.profiles[mentions], graph.profiles[namers]
    genders = np.where(ours["kind"] == PRONOUN, ours["gender"], -1)
    words, others = ours["name_words"][:, :, None], theirs["name_words"][:, None, :]
    types, found = np.exp(evidence.types), logit(graph.confidences)
    gender_fit = (graph.genders[mentions] * graph.genders[namers]).sum(1)
    return {
        "bias": np.ones(len(mentions)),
        "is_he_or_she": (genders == MASCULINE) | (genders == FEMININE),
        "is_it": genders == NEUTER,
        "is_they": genders == PLURAL,
        "is_name": ours["kind"] == NAME,
        "is_nominal": ours["kind"] == NOMINAL,
        "is_expletive": ours["role"] == EXPLETIVE,
        "has_name": theirs["kind"] == NAME,
        "same_head": ours["head_string"] == theirs["head_string"],
        "shares_a_name_word": ((words == others) & (words >= 0)).any((1, 2)),
        "same_name": (ours["name"] == theirs["name"]) & (ours["name"] != NONE),
        "same_string": ours["string"] == theirs["string"],
        "same_link": (ours["sure_link"] == theirs["sure_link"]) & (ours["sure_link"] != NONE),
        "is_quoted": ours["quote"] != NONE,
        "is_possessive": ours["possessive"],
        "is_definite": ours["determiner"] == DEFINITE,
        "is_predicate": (ours["subject"] != NONE) | (ours["apposed"] != NONE),
        "is_i_or_you": ours["person"] < 3,
        "namer_is_someone": theirs["is_personal_name"],
        "namer_is_plural": theirs["plural"],
        "namer_determiner": theirs["determiner"],
        "namer_modifiers": (theirs["head"] - theirs["start"]).clip(max=5),
        "found": found[mentions],
        "namer_found": found[namers],
        "type_fit": np.log((types[mentions] * types[namers]).sum(1) + 0.02),
        "gender_fit": np.log(gender_fit.clip(max=1) + 0.02) * (genders >= 0),
        "number_clash": ours["plural"] != theirs["plural"],
        "distance": np.log1p(np.abs(ours["sentence"] - theirs["sentence"]).clip(max=30)),
    }


def _of_entities(evidence: Evidence, namer_of: Ints, mentions: np.ndarray) -> dict[str, np.ndarray]:
    """How far an entity's mentions share its namer's head, and each one's gender."""
    profiles, genders, namers = evidence.profiles, evidence.graph.genders, namer_of[mentions]
    is_noun, heads = profiles["kind"] != PRONOUN, profiles["head_string"]
    own = np.column_stack(
        [np.ones(len(heads)), is_noun, is_noun & (heads == heads[namer_of]), genders]
    )
    sums = own.copy()  # a namer's row stands for its entity
    np.add.at(sums, namers, own[mentions])
    sizes, n_nouns, n_like_namer = sums[namers, :3].T
    return {
        "namer_share": n_like_namer / n_nouns.clip(1),
        "gender_share": (sums[namers, 3:] * genders[mentions]).sum(1) / sizes,
    }


def _rivals(evidence: Evidence, namer_of: Ints, mentions: np.ndarray) -> dict[str, np.ndarray]:
    """The mentions nearby that have its gender and its type, but another entity."""
    graph, places = evidence.graph, mentions[:, None] + _NEIGHBOURS
    near, is_pronoun = places.clip(0, len(namer_of) - 1), graph.profiles["kind"] == PRONOUN
    sorts = graph.genders.argmax(1) + graph.genders.shape[1] * evidence.types.argmax(1)
    is_rival = (sorts[near] == sorts[mentions, None]) & (near == places)
    is_rival &= (namer_of[near] != namer_of[mentions, None]) & (graph.profiles["person"][near] == 3)
    return {
        "rival_pronouns": (is_rival & is_pronoun[near]).sum(1),
        "rival_nouns": (is_rival & ~is_pronoun[near] & (_NEIGHBOURS < 0)).sum(1),
    }
