"""Entity analysis as a multi-task problem: each mention has an antecedent, a type and a link."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..coref.search import Survivors
from ..english.lexicon import PRONOUNS
from ..linking.classes import CLASSES, class_matrix
from ..multitask import FeatureSpace, Problem
from ..multitask.problem import NO_FEATURE
from ..text.arrays import Ints, log_softmax
from ..text.document import KINDS
from ._problem import Builder
from .evidence import Evidence
from .link_evidence import LinkOptions

TASKS = COREF, TYPE, LINK = ("coref", "type", "link")
_LINK_PATTERNS = ("same", "related", "different", "only mention", "only antecedent")
_SAME, _RELATED, _DIFFERENT, _ONLY_MENTION, _ONLY_ANTECEDENT = range(5)


class Blocks(NamedTuple):
    """The ids of the features. Each block's axes are given beside it."""

    score: Ints  # task, kind
    new: Ints  # kind
    type: Ints  # type
    nil: Ints  # kind
    own_word: Ints  # word, type
    inherited: Ints  # kind, score or bias
    same_type: Ints  # kind, the antecedent's kind, type, the antecedent's type
    type_pair: Ints  # type, the antecedent's type
    type_word: Ints  # the antecedent's word, type
    word_type: Ints  # word, the antecedent's type
    link_pair: Ints  # the antecedent's kind, pattern
    by_class: Ints  # whether the two fit or which two they are, type, the entry's class or unknown


class Output(NamedTuple):
    """Per mention: a column of the survivors, a type, and 0 for NIL or one past a link option."""

    choices: Ints
    types: Ints
    links: Ints

    @classmethod
    def of(cls, output: Ints) -> "Output":
        return cls(*output.reshape(len(TASKS), -1))


class Tasks:
    """The three intra-task and the three inter-task feature blocks.

    `words` are the head words that have features of their own; any other counts as its kind.
    With `inherits`, a mention's link ranges over its possible antecedents' entries too.
    """

    def __init__(self, types: Sequence[str], words: Sequence[str], *, inherits: bool) -> None:
        self.types, self.words, self.inherits = types, words, inherits
        self._word_ids = {word: i for i, word in enumerate(words, len(KINDS))}
        space = self.space = FeatureSpace(TASKS)
        word_labels = [f"({kind})" for kind in KINDS] + list(words)
        is_same_type = np.eye(len(types), dtype=int)
        scores = [space.add(f"{task} score", [task], KINDS) for task in TASKS]
        new, type = space.add("new", [COREF], KINDS), space.add("type", [TYPE], types)
        nil = space.add("nil", [LINK], KINDS)
        own_word = space.add("type by word", [TYPE], word_labels, types)
        inherited = space.add("inherited", [LINK], KINDS, ["score", "bias"])
        self._same_type = space.add("same type", [COREF, TYPE], KINDS, KINDS, ["no", "yes"])
        self._blocks = Blocks(
            *(np.stack(scores), new, type, nil, own_word, inherited),
            same_type=self._same_type[:, :, is_same_type].copy(),
            type_pair=space.add("type pair", [COREF, TYPE], types, types),
            type_word=space.add("type by antecedent", [COREF, TYPE], word_labels, types),
            word_type=space.add("antecedent's type", [COREF, TYPE], word_labels, types),
            link_pair=space.add("link pair", [COREF, LINK], KINDS, _LINK_PATTERNS),
            by_class=self._by_class(),
        )

    def _by_class(self) -> Ints:
        self._class_fit = self.space.add("class fit", [TYPE, LINK], ["no", "yes"])
        pairs = self.space.add("type and class", [TYPE, LINK], self.types, [*CLASSES, "unknown"])
        fits = self._class_fit[class_matrix(tuple(self.types)).astype(int)]
        return np.stack([np.insert(fits, len(CLASSES), NO_FEATURE, axis=1), pairs])

    def prior(self) -> dict[str, float]:
        """Before any learning, each task follows its own classifier, a mention leans towards
        its antecedent's type and link, and its type and its entry's class lean to each other."""
        (coref, type, link), link_pair = self._blocks.score, self._blocks.link_pair
        blocks = [
            (coref, 2.0),  # its classifier has weighed types and links already
            (type, 0.5),
            (link, 0.5),
            (self._same_type[:, :, 0], -0.6),
            (link_pair[:, _SAME], 0.5),
            (link_pair[:, _DIFFERENT], -1.0),
            (link_pair[:, _ONLY_ANTECEDENT], -0.5 * self.inherits),
            (self._blocks.inherited[:, 1], -0.5),
            (self._class_fit[:1], -1.0),
        ]
        return {self.space.names[i]: weight for ids, weight in blocks for i in ids.ravel()}

    def link_options(self, evidence: Evidence, survivors: Survivors) -> LinkOptions:
        if self.inherits:
            return LinkOptions.inherited(evidence, survivors)
        return LinkOptions.own(evidence)

    def problem(self, evidence: Evidence, survivors: Survivors, options: LinkOptions) -> Problem:
        problem, kinds = Problem(self.space), evidence.profiles["kind"].tolist()
        words = list(map(self._word_ids.get, head_words(evidence), kinds))
        builder = Builder(problem.graph, self._blocks, evidence.profiles, words)
        builder.add_antecedents(log_softmax(survivors.scores), survivors.choices)
        builder.add_types(evidence.types)
        builder.add_links(options.entries, options.n_own)
        builder.add_coref_type(survivors.antecedents)
        builder.add_coref_link(survivors.antecedents, options.entries, options.bearers)
        builder.add_type_link(options.entries, options.n_own)
        return problem


def head_words(evidence: Evidence) -> list[str]:
    """Each mention's head in lower case; the forms of a pronoun are one word."""
    words = (evidence.tokens.lower[head] for head in evidence.profiles["head"].tolist())
    return [f"pronoun {PRONOUNS[word].lemma}" if word in PRONOUNS else word for word in words]
