"""The numbers by which a mention's profile tells its kind, determiner, role and hint.

Trained trees split on these numbers, so they never change. `coref/_types.pxd` repeats some.
"""

from ..english.lexicon import POSSESSIVE_DETERMINERS
from ..text.document import KINDS

NONE = -1  # in place of a word, a string or a mention
NAME, NOMINAL, PRONOUN = range(len(KINDS))

N_DETERMINERS = 6
BARE, DEFINITE, INDEFINITE, DEMONSTRATIVE, POSSESSED, QUANTIFIED = range(N_DETERMINERS)
DETERMINER_OF_WORD = {
    "the": DEFINITE,
    **dict.fromkeys(("a", "an", "another", "some"), INDEFINITE),
    **dict.fromkeys(("this", "that", "these", "those", "such"), DEMONSTRATIVE),
    **dict.fromkeys(POSSESSIVE_DETERMINERS, POSSESSED),
    **dict.fromkeys(("no", "any", "every", "each", "all"), QUANTIFIED),
}

N_ROLES = 12
(
    OTHER_ROLE,
    SUBJECT,
    OBJECT,
    POSSESSOR,
    OBLIQUE,
    NOUN_MODIFIER,
    PREMODIFIER,
    APPOSITIVE,
    CONJUNCT,
    PREDICATE,
    VOCATIVE,
    EXPLETIVE,
) = range(N_ROLES)
_LABELS = {  # of Universal Dependencies and of spaCy's English models
    SUBJECT: "nsubj nsubj:pass nsubjpass nsubj:outer csubj",
    OBJECT: "obj dobj iobj dative",
    POSSESSOR: "nmod:poss poss",
    OBLIQUE: "obl obl:agent pobj agent obl:unmarked npadvmod",
    NOUN_MODIFIER: "nmod nmod:unmarked",
    PREMODIFIER: "compound amod nummod",
    APPOSITIVE: "appos",
    CONJUNCT: "conj",
    PREDICATE: "root ROOT attr xcomp ccomp oprd",
    VOCATIVE: "vocative",
    EXPLETIVE: "expl",
}
ROLE_OF_LABEL = {label: role for role, labels in _LABELS.items() for label in labels.split()}

NO_HINT, SPEAKER, ADDRESSEE, NARRATOR, ALIAS, NEXT_TURN = range(6)
NOT_THE_SPEAKER = -1  # the one hint against a merge
