"""Everything that is known of a document before the searches decide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..coref.search import MentionGraph
from ..encoder.runtime import Encoder
from ..layout.turns import Turn, layout_words
from ..linking.linker import NO_CANDIDATES, Candidates
from ..mentions.classifiers import Classifier, vector_features, word_features
from ..mentions.codes import NAME, PRONOUN
from ..mentions.dialogue import parties
from ..mentions.hints import with_hints
from ..mentions.joined_names import with_whole_names
from ..mentions.known import mark_known
from ..mentions.profiles import describe
from ..mentions.proposals import Sources
from ..mentions.reading import Grammar, Mentions
from ..mentions.span_finder import SpanFinder
from ..mentions.stated_names import stated_aliases
from ..quotations.scene import Scene
from ..text.arrays import Bools, Floats, Ints, copy_of, log_softmax
from ..text.document import BODY_TYPES, PERSON_TYPES, Document, Mention
from ..text.tokens import Tokens
from .reading import Pairs, Reading, read_documents, score_pairs

_MIN_WANTED = 0.05


@dataclass(frozen=True)
class Evidence:
    tokens: Tokens
    grammar: Grammar
    turns: list[Turn]
    mentions: Mentions  # as the encoder scored them
    graph: MentionGraph  # what the coreference search reads
    types: Floats  # per mention: log-probabilities of the types
    names: Ints  # per mention: the span of its name
    is_given: bool  # the mentions came with the document
    known: dict[int, Mention]  # by mention: the entity, type and link that the user gave it
    is_hidden: Bools  # per mention: not reported, being code or outside the scheme
    is_term: Bools | None = None  # per mention: a span finder gives it to `doc.ents` whole
    candidates: Candidates = NO_CANDIDATES  # until `link_evidence.with_candidates` has run

    @property
    def profiles(self) -> np.ndarray:
        return self.graph.profiles

    def scene(self, types: Sequence[str], entities: list[list[int]]) -> Scene:
        """`types` are the labels of `self.types`, and `entities` has the members of each."""
        numbers = np.zeros(len(self.mentions), np.int32)
        for number, members in enumerate(entities, 1):
            numbers[members] = number
        shares = np.exp(self.types)
        people, bodies = (
            shares[:, [type in x for type in types]].sum(1) for x in (PERSON_TYPES, BODY_TYPES)
        )
        return Scene(self.tokens, self.grammar, self.profiles, numbers, people, bodies)

    def word_features(self) -> Iterator[list[str]]:
        return word_features(self.tokens, self.grammar, self.profiles)

    def vector_features(self) -> np.ndarray:
        return vector_features(self.mentions.vectors, self.mentions.confidences, self.profiles)


def gather_evidence(
    encoder: Encoder | None,
    documents: Sequence[Document],
    *,
    given: bool,
    sources: Sources | None = None,
    n_threads: int = 1,
    keeps_vectors: bool = True,
) -> list[Evidence]:
    """What the encoder, or else each document's parse, shows. `Classifiers` then add to it.

    The mentions' vectors are the largest part, and only some classifiers read them.
    """
    readings = read_documents(encoder, documents, given, sources or Sources(), n_threads)
    pairs = [score_pairs(encoder, reading, n_threads) for reading in readings]
    readings = [
        x._replace(mentions=x.mentions.to_keep(with_vectors=keeps_vectors)) for x in readings
    ]
    return list(map(_evidence_of, readings, pairs))


def _evidence_of(reading: Reading, pairs: Pairs) -> Evidence:
    document, given, known, turns, labels, tokens, grammar, mentions = reading
    facts, antecedents, logits, is_person = pairs
    profiles, n_strings, names = describe(tokens, grammar, mentions, facts, is_person, labels)
    marked: dict[int, Mention] = {}
    if known:
        marked, n_strings = mark_known(document, known, profiles, n_strings)
    no_prose = document.literals.union(layout_words(document) if turns and not given else ())
    is_hidden = np.array([head in no_prose for head in mentions.heads.tolist()], bool)
    is_hidden[list(marked)] = False
    if is_person is not None and not given:
        antecedents = with_whole_names(antecedents, grammar, mentions, profiles["kind"], is_person)
    graph = MentionGraph(
        profiles,
        n_strings,
        mentions.confidences,
        np.exp(mentions.types),
        np.exp(mentions.genders),
        antecedents,
        logits,
        np.arange(len(mentions), dtype=np.int32),
    )
    if is_person is not None:
        hints = [*parties(tokens, profiles, turns), *stated_aliases(tokens, profiles, names)]
        graph = with_hints(graph, hints) if hints else graph
    return Evidence(
        tokens, grammar, turns, mentions, graph, mentions.types, names, given, marked, is_hidden
    )


@dataclass(frozen=True)
class Classifiers:
    """What a corpus teaches about single mentions."""

    by_words: Classifier | None = None  # the type, without an encoder; the trees' semantic class
    by_vectors: Classifier | None = None  # the type, where the corpus's are not the encoder's
    wanted: Classifier | None = None  # whether the corpus marks such a mention
    finder: SpanFinder | None = None  # where the corpus's spans are not the encoder's

    @property
    def read_vectors(self) -> bool:
        return bool(self.by_vectors or self.wanted)

    def __call__(self, evidence: Evidence, *, keeps_names: bool = False) -> Evidence:
        """The evidence with the model's own types, semantic classes and confidences.

        With `keeps_names`, a name is as sure as the encoder is, though the corpus marks none such.
        """
        classes = evidence.types
        if self.by_words:
            classes = self.by_words.of_strings(evidence.word_features())
        types = evidence.types if evidence.types.shape[1] else classes
        profiles, confidences = copy_of(evidence.profiles), evidence.mentions.confidences
        profiles["category"] = classes.argmax(1)
        if self.by_vectors:
            types = self.by_vectors.of_rows(evidence.vector_features())
        if self.wanted and not evidence.is_given:
            confidences = np.exp(self.wanted.of_rows(evidence.vector_features())[:, 1])
            confidences[list(evidence.known)] = 1
            if keeps_names:
                as_found = evidence.mentions.confidences * (profiles["kind"] == NAME)
                confidences = np.maximum(confidences, as_found)
            profiles["is_skipped"] = confidences < _MIN_WANTED
        graph = evidence.graph._replace(profiles=profiles, confidences=confidences)
        evidence = replace(evidence, graph=graph, types=types)
        return _in_scheme(self.finder, evidence) if self.finder else evidence


def _in_scheme(finder: SpanFinder, evidence: Evidence) -> Evidence:
    """Of the mentions that the finder did not find, only pronouns can be reported."""
    classes, scheme = evidence.mentions.classes, finder.scheme
    assert classes is not None
    is_found, best = classes.any(1), classes.argmax(1)
    is_pronoun = evidence.profiles["kind"] == PRONOUN
    evidence = replace(
        evidence,
        types=log_softmax(classes) if scheme.is_typed else evidence.types,
        is_hidden=evidence.is_hidden | ~(is_found | is_pronoun),
        is_term=is_found & finder.is_term[best] & ~is_pronoun,
    )
    if scheme.has_chains or not scheme.is_typed:
        return evidence
    # The searches have not learned these types, so they are told to keep them apart.
    is_found = is_found & ~np.isin(np.arange(len(best)), list(evidence.known))
    profiles = copy_of(evidence.profiles)
    profiles["known"]["found_type"][is_found] = best[is_found]
    return replace(evidence, graph=evidence.graph._replace(profiles=profiles))
