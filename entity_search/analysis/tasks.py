"""Entity analysis as a multi-task problem: each mention has an antecedent, a type and a link."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..coref.search import Survivors
from ..formats.document import KINDS
from ..lexicon import PRONOUNS
from ..linking.features import CLASSES, are_related, class_of
from ..linking.linker import N_CANDIDATES, Candidate, Candidates
from ..mentions.classifiers import log_softmax
from ..mentions.profiles import PRONOUN
from ..multitask import FeatureSpace, Problem
from ..tokens import Ints, ints
from .evidence import Evidence

TASKS = COREF, TYPE, LINK = ("coref", "type", "link")
_LINK_PATTERNS = ("same", "related", "different", "only mention", "only antecedent")
_SAME, _RELATED, _DIFFERENT, _ONLY_MENTION, _ONLY_ANTECEDENT = range(5)
_FLOOR = -12.0  # of a log-probability


class Output(NamedTuple):
    """Per mention: a column of the survivors, a type, and 0 for NIL or one past a candidate."""

    choices: Ints
    types: Ints
    links: Ints

    @classmethod
    def of(cls, output: Ints) -> "Output":
        return cls(*output.reshape(len(TASKS), -1))


class Tasks:
    """The three intra-task and the three inter-task feature blocks.

    `words` are the head words that have features of their own; any other counts as its kind.
    """

    def __init__(self, types: Sequence[str], words: Sequence[str]) -> None:
        self.types, self.words = types, words
        self._word_ids = {word: i for i, word in enumerate(words, len(KINDS))}
        space = self.space = FeatureSpace(TASKS)
        word_labels = [f"({kind})" for kind in KINDS] + list(words)
        self._score = {task: space.add(f"{task} score", [task], KINDS) for task in TASKS}
        self._new = space.add("new", [COREF], KINDS)
        self._type = space.add("type", [TYPE], types)
        self._nil = space.add("nil", [LINK], KINDS)
        self._same_type = space.add("same type", [COREF, TYPE], KINDS, KINDS, ["no", "yes"])
        self._type_pair = space.add("type pair", [COREF, TYPE], types, types)
        self._type_word = space.add("type by antecedent", [COREF, TYPE], word_labels, types)
        self._word_type = space.add("antecedent's type", [COREF, TYPE], word_labels, types)
        self._link_pair = space.add("link pair", [COREF, LINK], KINDS, _LINK_PATTERNS)
        self._class_fit = space.add("class fit", [TYPE, LINK], ["no", "yes"])
        self._type_class = space.add("type and class", [TYPE, LINK], types, [*CLASSES, "unknown"])

    def prior(self) -> dict[str, float]:
        """Before any learning, each task follows its own classifier, and a mention leans
        towards its antecedent's type and link."""
        blocks = [
            *((ids, 0.5) for ids in self._score.values()),
            (self._same_type[:, :, 0], -0.6),
            (self._link_pair[:, _SAME], 0.5),
            (self._link_pair[:, _DIFFERENT], -1.0),
        ]
        return {self.space.names[i]: weight for ids, weight in blocks for i in ids.ravel()}

    def problem(self, evidence: Evidence, survivors: Survivors, candidates: Candidates) -> Problem:
        problem, kinds = Problem(self.space), evidence.profiles["kind"]
        exists = survivors.antecedents >= 0
        antecedents = self._add_choices(
            problem, COREF, kinds, log_softmax(survivors.scores), exists, survivors.choices
        )
        ids = np.stack(np.broadcast_arrays(self._score[TYPE][kinds, None], self._type), -1)
        values = np.stack(np.broadcast_arrays(evidence.types.clip(_FLOOR), 1), -1)
        sizes = np.full(len(kinds), len(self.types))
        types = problem.add_variables(
            TYPE, sizes, evidence.types.argmax(1), ids.reshape(-1, 2), values.reshape(-1, 2)
        )
        shares = np.zeros((len(kinds), N_CANDIDATES + 1))
        for i, entries in enumerate(candidates.entries):
            shares[i, 1 : len(entries) + 1] = [entry.probability for entry in entries]
        shares[:, 0] = 1 - shares.sum(1)
        scores = np.log(shares.clip(1e-9))
        links = self._add_choices(problem, LINK, kinds, scores, shares > 0, shares.argmax(1))

        mention, column = np.nonzero(exists[:, 1:])
        edges = _Edges(mention, survivors.antecedents[mention, column + 1], column + 1)
        self._add_coref_type(problem, evidence, edges, antecedents, types)
        self._add_coref_link(problem, kinds, candidates, edges, antecedents, links)
        self._add_type_link(problem, candidates, types, links)
        return problem

    def _add_choices(
        self,
        problem: Problem,
        task: str,
        kinds: Ints,
        scores: np.ndarray,
        exists: np.ndarray,
        start: np.ndarray,
    ) -> Ints:
        """Variables whose first value, NEW or NIL, has a feature of its own."""
        rows, columns = np.nonzero(exists)
        first = self._new if task == COREF else self._nil
        ids = np.column_stack([self._score[task][kinds[rows]], first[kinds[rows]]])
        values = np.column_stack([scores[exists].clip(_FLOOR), columns == 0])
        return problem.add_variables(task, exists.sum(1), start, ids, values)

    def _add_coref_type(
        self, problem: Problem, evidence: Evidence, edges: "_Edges", antecedents: Ints, types: Ints
    ) -> None:
        """On the edge to the chosen antecedent: both types, and each with the other's word."""
        kinds, n_types = evidence.profiles["kind"], len(self.types)
        words = ints(
            self._word_ids.get(word, kind)
            for word, kind in zip(head_words(evidence), kinds.tolist(), strict=True)
        )
        ours, theirs = types[edges.mention], types[edges.antecedent]
        gate = antecedents[edges.mention], edges.column
        same = problem.add_table(self._same_type[:, :, np.eye(n_types, dtype=int)])
        same += (kinds[edges.mention] * len(KINDS) + kinds[edges.antecedent]) * n_types**2
        problem.add_factors(ours, theirs, same, *gate)
        problem.add_factors(ours, theirs, problem.add_table(self._type_pair), *gate)
        for variables, ids, others in (
            (ours, self._type_word, edges.antecedent),
            (theirs, self._word_type, edges.mention),
        ):
            problem.add_factors(
                variables, -1, problem.add_table(ids) + words[others] * n_types, *gate
            )

    def _add_coref_link(
        self,
        problem: Problem,
        kinds: Ints,
        candidates: Candidates,
        edges: "_Edges",
        antecedents: Ints,
        links: Ints,
    ) -> None:
        """On the same edge: the same entry, related entries, or which side is NIL."""
        entries = candidates.entries
        has_any = np.array([bool(found) for found in entries], bool)
        is_phrase = kinds != PRONOUN
        mention, antecedent, _ = edges
        matters = (
            (has_any[mention] | has_any[antecedent]) & is_phrase[mention] & is_phrase[antecedent]
        )
        mention, antecedent, column = (values[matters] for values in edges)
        tables: dict[tuple[int, int, int], int] = {}
        firsts = []
        for i, j in zip(mention.tolist(), antecedent.tolist(), strict=True):
            key = id(entries[i]), id(entries[j]), int(kinds[j])  # mentions of one name share a list
            if key not in tables:
                ids = np.append(self._link_pair[kinds[j]], -1)
                tables[key] = problem.add_table(ids[_link_patterns(entries[i], entries[j])])
            firsts.append(tables[key])
        problem.add_factors(links[mention], links[antecedent], firsts, antecedents[mention], column)

    def _add_type_link(
        self, problem: Problem, candidates: Candidates, types: Ints, links: Ints
    ) -> None:
        """For each mention: its type with its entry's class."""
        own = ints(map(class_of, self.types))[:, None]
        tables: dict[tuple[int, ...], int] = {}
        mentions, firsts, sizes = [], [], []
        for i, entries in enumerate(candidates.entries):
            if entries:
                classes = tuple(class_of(candidate.entry.type) for candidate in entries)
                if classes not in tables:
                    fits = np.where(
                        np.array(classes) < 0, -1, self._class_fit[(own == classes) * 1]
                    )
                    both = np.stack([fits, self._type_class[:, classes]])
                    tables[classes] = problem.add_table(np.insert(both, 0, -1, axis=2))
                mentions.append(i)
                firsts.append(tables[classes])
                sizes.append(len(self.types) * (len(entries) + 1))
        for offsets in (ints(firsts), ints(firsts) + ints(sizes)):
            problem.add_factors(types[mentions], links[mentions], offsets)


class _Edges(NamedTuple):
    """The surviving MERGEs."""

    mention: np.ndarray
    antecedent: np.ndarray
    column: np.ndarray


def head_words(evidence: Evidence) -> list[str]:
    """Each mention's head in lower case; the forms of a pronoun are one word."""
    words = (evidence.tokens.lower[head] for head in evidence.profiles["head"].tolist())
    return [f"pronoun {PRONOUNS[word].lemma}" if word in PRONOUNS else word for word in words]


def _link_patterns(ours: Sequence[Candidate], theirs: Sequence[Candidate]) -> np.ndarray:
    """A pattern for each pair of values; -1 where both are NIL."""
    patterns = np.full((len(ours) + 1, len(theirs) + 1), -1)
    patterns[1:, 0], patterns[0, 1:] = _ONLY_MENTION, _ONLY_ANTECEDENT
    for row, (one, _) in enumerate(ours, 1):
        for column, (two, _) in enumerate(theirs, 1):
            related = _RELATED if are_related(one, two) else _DIFFERENT
            patterns[row, column] = _SAME if one.id == two.id else related
    return patterns
