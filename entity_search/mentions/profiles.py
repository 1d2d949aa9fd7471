"""Describe each mention for the coreference search: its words, grammar and name."""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from .. import lexicon
from ..coref._features import PROFILE
from ..encoder.facts import COLUMN
from ..formats.document import KINDS
from ..tokens import Bools, Ints, Tokens
from .names import name_span
from .reading import Grammar, Mentions

NAME, NOMINAL, PRONOUN = range(len(KINDS))
DETERMINERS = ("none", "definite", "indefinite", "demonstrative", "possessed", "quantified")
# Labels of Universal Dependencies and of spaCy's English models. The position is the role.
ROLES = (
    "",
    "nsubj nsubj:pass nsubjpass nsubj:outer csubj",
    "obj dobj iobj dative",
    "nmod:poss poss",
    "obl obl:agent pobj agent obl:unmarked npadvmod",
    "nmod nmod:unmarked",
    "compound amod nummod",
    "appos",
    "conj",
    "root ROOT attr xcomp ccomp oprd",
    "vocative",
    "expl",
)
SUBJECT, OBJECT, OBLIQUE, VOCATIVE = 1, 2, 4, 10
_ROLES = {label: role for role, labels in enumerate(ROLES) for label in labels.split()}
_DETERMINERS = {
    word: i
    for i, words in enumerate(
        ["", "the", "a an another some", "this that these those such", "", "no any every each all"]
    )
    for word in words.split()
} | dict.fromkeys(lexicon.POSSESSIVE_DETERMINERS, 4)
_MARITAL_TITLES = {"mrs": 3, "miss": 4}
_N_NAME_WORDS = PROFILE["name_words"].shape[0]
_NO_NAME = {"name": -1, "title": 0, "name_words": [-1] * _N_NAME_WORDS, "names_speaker": -1}


class Described(NamedTuple):
    profiles: np.ndarray  # of dtype PROFILE; `category` and `is_bound` are still 0
    n_strings: int
    names: Ints  # per mention: the span of the name in it, or its head alone


def describe(
    tokens: Tokens, grammar: Grammar, mentions: Mentions, facts: Ints, is_person: Bools | None
) -> Described:
    """`is_person` is the encoder's opinion; without one, no rule for personal names applies."""
    profiles = np.zeros(len(mentions), PROFILE)
    for name in ("start", "end", "sentence", "paragraph", "speaker", "quote", "string", "acronym"):
        profiles[name] = facts[:, COLUMN[name]]
    profiles["head"], profiles["governor"] = mentions.heads, grammar.governors[mentions.heads]
    profiles["words"] = facts[:, COLUMN["word_0"] :]
    describer = _Describer(tokens, grammar, int(facts[:, COLUMN["head"] :].max(initial=0)) + 1)
    persons = [False] * len(mentions) if is_person is None else is_person.tolist()
    columns: defaultdict[str, list] = defaultdict(list)
    for (start, end, anchor), head, person in zip(
        mentions.spans.tolist(), mentions.heads.tolist(), persons, strict=True
    ):
        for name, value in describer.fields(start, end, anchor, head, person).items():
            columns[name].append(value)
    names = np.array(columns.pop("name_span", []), np.int32).reshape(-1, 2)
    for name, values in columns.items():
        profiles[name] = values
    profiles["head_string"] = np.where(
        profiles["coordinated"], profiles["string"], facts[:, COLUMN["head"]]
    )
    is_name = profiles["name"] >= 0
    if is_person is not None and is_name.any():  # by majority, so that one name gets one answer
        ids = profiles["name"][is_name]
        votes = np.bincount(ids, is_person[is_name] - 0.5)[ids] > 0
        profiles["is_personal_name"][is_name] = votes & (profiles["plural"][is_name] == 0)
        before = (tokens.lower[i - 1] if i else "" for i in names[:, 0].tolist())
        profiles["is_personal_name"][[word in ("a", "an", "the") for word in before]] = 0  # a role
    profiles["opposed"] = -1 if is_person is None else _opposed(tokens, profiles, is_person)
    n_strings = next(describer.counter)
    is_i = profiles["pronoun"] == lexicon.PRONOUNS["i"].lemma
    has_voice = is_i & (profiles["speaker"] >= 0) & (profiles["quote"] < 0)
    profiles["voice"] = np.where(has_voice, n_strings + profiles["speaker"], -1)
    return Described(profiles, n_strings + len(tokens.speaker_names), names)


def _opposed(tokens: Tokens, profiles: np.ndarray, is_person: Bools) -> np.ndarray:
    """In "the pilot met the guide" the two differ, though not in "she worked as the guide"."""
    follows_as = [tokens.lower[start - 1] == "as" for start in profiles["start"].tolist()]
    is_definite = profiles["determiner"] == DETERMINERS.index("definite")
    is_argument = np.isin(profiles["role"], (OBJECT, OBLIQUE)) & ~np.array(follows_as, bool)
    return np.where(is_person & is_definite & is_argument, profiles["governor"], -1)


class _Describer:
    """Takes mentions in order."""

    def __init__(self, tokens: Tokens, grammar: Grammar, n_strings: int) -> None:
        self.words, self.lower = tokens.words, tokens.lower
        self.tags, self.deps, self.governors = (
            grammar.tags,
            grammar.deps,
            grammar.governors.tolist(),
        )
        self.is_start = np.diff(grammar.sentences, prepend=-1).astype(bool).tolist()
        self.counter = count(n_strings)
        self.ids: defaultdict[str, int] = defaultdict(self.counter.__next__)
        self.speakers = [_squeezed(name) for name in tokens.speaker_names]
        self.open_ends: list[int] = []
        self.subjects: dict[int, int] = {}
        self.has_copula, self.has_conjunct = set(), set()
        for i, (dep, governor) in enumerate(zip(self.deps, self.governors, strict=True)):
            if _ROLES.get(dep) == SUBJECT:
                self.subjects[governor] = i
            elif dep == "cop":
                self.has_copula.add(governor)
            elif dep == "conj":
                self.has_conjunct.add((governor, i))

    def fields(self, start: int, end: int, anchor: int, head: int, is_person: bool) -> dict:
        word, tag, dep = self.lower[head], self.tags[head], self.deps[head]
        inside = range(head + 1, min(end, head + 30))
        coordinated = (
            anchor != head
            and self.tags[anchor] == "CC"
            or any((head, i) in self.has_conjunct for i in inside)
        )
        kind = self._kind(head, end, coordinated)
        pronoun = lexicon.PRONOUNS.get(word) if kind == PRONOUN else None
        self.open_ends = [other for other in self.open_ends if other >= end] + [end]
        plural = tag in ("NNS", "NNPS") or coordinated
        if pronoun:
            plural = word in lexicon.PLURAL_PRONOUNS
        predicate = (
            head if head in self.has_copula else self.governors[head] if dep == "attr" else -1
        )
        numerals = (
            self.lower[i] for i in range(start, min(end, start + 30)) if self.tags[i] == "CD"
        )
        numeral = next(numerals, None)
        fields = {
            "kind": kind,
            "pronoun": pronoun.lemma if pronoun else 0,
            "person": pronoun.person if pronoun and pronoun.person else 3,
            "gender": pronoun.gender if pronoun else lexicon.NOUN_GENDERS.get(word, -1),
            "plural": plural,
            "possessive": self._is_possessive(end, head, kind),
            "reflexive": kind == PRONOUN and word.endswith(("self", "selves")),
            "coordinated": coordinated,
            "determiner": _DETERMINERS.get(self.lower[start], 0) if start < head else 0,
            "role": _ROLES.get(dep, 0),
            "depth": min(len(self.open_ends) - 1, 4),
            "subject": self.subjects.get(predicate, -1),
            "apposed": self.governors[head] if dep == "appos" else -1,
            "numeral": self.ids[numeral] if numeral else -1,
            "name_span": (head, head + 1),
            **_NO_NAME,
        }
        if kind == NAME:
            fields.update(self._name(start, end, head, is_person))
        return fields

    def _kind(self, head: int, end: int, coordinated: bool) -> int:
        word, tag = self.words[head], self.tags[head]
        if coordinated:
            return NOMINAL
        if tag in ("NNP", "NNPS"):
            return NAME
        if head + 1 < end and self.tags[head + 1] == "NNP" and self.governors[head + 1] == head:
            return NAME  # "editor Orla Venn"
        if tag in ("PRP", "PRP$", "WP", "WP$", "WDT") or self.lower[head] in lexicon.PRONOUNS:
            return PRONOUN
        is_capitalised = word.istitle() and not self.is_start[head]
        return NAME if is_capitalised and tag in ("NN", "NNS") else NOMINAL

    def _is_possessive(self, end: int, head: int, kind: int) -> bool:
        word = self.lower[head]
        if kind != PRONOUN:
            return self.tags[end - 1] == "POS"
        if word in ("her", "his"):
            return self.tags[head] == "PRP$" or word == "his"
        return word in lexicon.POSSESSIVE_DETERMINERS or word in lexicon.POSSESSIVE_PRONOUNS

    def _name(self, start: int, end: int, head: int, is_person: bool) -> dict:
        first, last = name_span(self.words, start, end, head, is_person=is_person)
        words = [word.rstrip(".") for word in self.lower[first:last] if word[:1].isalnum()]
        titles = [word for word in words if word in lexicon.TITLE_GENDERS]
        own = [w for w in words if w not in lexicon.TITLES and w not in lexicon.FUNCTION_WORDS]
        own = [word for word in own if len(word) > 1] or own
        whole = _squeezed("".join(own))
        named = (i for i, label in enumerate(self.speakers) if _names_speaker(whole, own, label))
        fields = {
            "name_span": (first, last),
            "name": self.ids[" ".join(words) + " "] if own else -1,
            "name_words": [*(self.ids[w] for w in own[-_N_NAME_WORDS:]), *[-1] * 4][:_N_NAME_WORDS],
            "names_speaker": next(named, -1),
        }
        if titles and own:
            gender = lexicon.TITLE_GENDERS[titles[0]]
            fields.update(gender=gender, title=_MARITAL_TITLES.get(titles[0], gender + 1))
        return fields


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _names_speaker(whole: str, words: list[str], label: str) -> bool:
    """Labels are often run together, as in "OrlaVenn"."""
    return whole == label != "" or any(
        len(word) > 3 and (label.startswith(word) or label.endswith(word)) for word in words
    )
