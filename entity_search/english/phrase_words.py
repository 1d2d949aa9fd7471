"""The words that tell whether a phrase can be copied, and whether a name fits in its place."""

import re

from .lexicon import word_set

# "The" takes their place, once the thing has been spoken of.
INDEFINITES = word_set("a an some several various multiple numerous certain many most such another")
# "Every sailor packed his bag" does not mean that he packed every sailor's.
QUANTIFIERS = word_set(
    "no every each any either neither what which who whoever whatever none nobody nothing anybody "
    "anyone anything everybody everyone everything somebody someone something few"
)
OTHERNESS = word_set("another other second different separate")  # than the one before
FLOATING_QUANTIFIERS = word_set("all both each")  # "they both left"
# Nouns that say nothing without their complement: "a handful of sailors".
AMOUNTS = word_set(
    "one ones half lot lots couple number part rest majority percent % kind kinds sort type types "
    "others handful bunch plenty multitude dozen dozens hundreds thousands millions billions"
)
NATIONALITY = re.compile(r".+(ian|[cemp]an|ish|ese|[lnq]i)|french|dutch|greek|swiss|welsh|czech")

COPULAS = word_set(
    "is are was were be been being am 's 're 'm become becomes became remain remains remained "
    "as named called elected appointed"
)
PERFECTS = word_set("has have had")
CLITICS = {"'re": "are", "'ve": "have", "'ll": "will"}  # "'s" and "'d" have two meanings each
SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does"}

WEATHER = re.compile(r"(rain|snow|hail|drizzl|thunder)(s|es|ed|ing)?")  # what an empty "it" does

STYLES = word_set(  # "Her Majesty"
    "majesty majesties highness highnesses royal excellency excellencies eminence holiness grace "
    "honour honor lordship ladyship worship"
)
# By its last word, what opens an idiom with a possessive in it: "on its own", "did her best".
IDIOM_OPENERS = {
    "own": ("on", "of"),
    **dict.fromkeys(("kind", "sort", "type"), ("of",)),
    **dict.fromkeys(("entirety", "turn"), ("in",)),
    **dict.fromkeys(("best", "utmost"), ("do", "does", "did", "done", "doing")),
}
