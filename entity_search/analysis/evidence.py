"""Everything that is known of a document before the searches decide."""

from dataclasses import dataclass, replace

import numpy as np

from ..coref.search import Clues
from ..encoder.facts import mention_facts
from ..encoder.runtime import Encoder
from ..errors import InputError
from ..formats.document import PERSON_TYPES, Document, Mention, in_order
from ..mentions.cataphora import bind_forwards
from ..mentions.classifiers import Classifier, vector_features, word_features
from ..mentions.dialogue import bind
from ..mentions.profiles import describe
from ..mentions.reading import Grammar, Mentions, read_parse, read_with_encoder
from ..mentions.transcripts import read_transcript
from ..tokens import Floats, Ints, Tokens

_MIN_WANTED = 0.05


@dataclass(frozen=True)
class Observation:
    """What the encoder or the parse shows. No corpus's own classifier has been applied."""

    tokens: Tokens
    grammar: Grammar
    mentions: Mentions
    clues: Clues
    names: Ints  # per mention: the span of its name
    bound: Ints  # per mention: the mention that dialogue or cataphora binds it to, or -1
    is_given: bool

    @property
    def profiles(self) -> np.ndarray:
        return self.clues.profiles

    def word_features(self) -> list[list[str]]:
        return word_features(self.tokens, self.grammar, self.profiles)

    def vector_features(self) -> np.ndarray:
        return vector_features(self.mentions.vectors, self.mentions.confidences, self.profiles)


@dataclass(frozen=True)
class Evidence(Observation):
    types: Floats  # log-probabilities of the model's types


def observe(
    encoder: Encoder | None, document: Document, *, given: bool, n_threads: int = 1
) -> Observation:
    """With `given`, the document's mentions are taken as they are, in order."""
    labels: list[Mention] = []
    if encoder is None:
        if not given:
            raise InputError(
                "this model has no encoder, so it cannot find mentions: set given_mentions, "
                "or pass --gold-mentions"
            )
        tokens = document.tokens()
        grammar, mentions = read_parse(document, in_order(document.mentions))
    else:
        tokens, labels = read_transcript(document)
        spans = in_order(document.mentions) if given else labels
        grammar, mentions = read_with_encoder(
            encoder, tokens, spans, find=not given, n_threads=n_threads
        )
    facts = mention_facts(tokens, grammar.sentences, grammar.governors, mentions.spans)
    antecedents = np.zeros((len(mentions), 0), np.int32), np.zeros((len(mentions), 0), np.float32)
    is_person = None
    if encoder is not None:
        antecedents = encoder.antecedents(mentions.vectors, facts, n_threads)
        is_person = np.isin(encoder.types, PERSON_TYPES)[mentions.types.argmax(1)]
    profiles, n_strings, names = describe(tokens, grammar, mentions, facts, is_person)
    bound = np.full(len(mentions), -1, np.int32)
    if is_person is not None:
        forwards = bind_forwards(tokens, grammar, profiles, is_person, mentions.genders)
        bound = np.maximum(bind(tokens, profiles, labels), forwards)
    profiles["is_bound"] = bound >= 0
    agreement = np.exp(mentions.types), np.exp(mentions.genders)
    clues = Clues(profiles, n_strings, mentions.confidences, *agreement, *antecedents)
    return Observation(tokens, grammar, mentions, clues, names, bound, given)


@dataclass(frozen=True)
class Classifiers:
    """What a corpus teaches about single mentions."""

    by_words: Classifier  # the type; the trees' semantic class
    by_vectors: Classifier | None = None  # the type, where the corpus's are not the encoder's
    wanted: Classifier | None = None  # whether the corpus marks such a mention

    def __call__(self, seen: Observation) -> Evidence:
        by_words = self.by_words.of_strings(seen.word_features())
        types = seen.mentions.types if seen.mentions.types.shape[1] else by_words
        profiles, confidences = seen.profiles.copy(), seen.mentions.confidences
        profiles["category"] = by_words.argmax(1)
        if self.by_vectors:
            types = self.by_vectors.of_rows(seen.vector_features())
        if self.wanted and not seen.is_given:
            confidences = np.exp(self.wanted.of_rows(seen.vector_features())[:, 1])
            profiles["is_bound"] |= confidences < _MIN_WANTED
        clues = seen.clues._replace(profiles=profiles, confidences=confidences)
        return Evidence(**vars(replace(seen, clues=clues)), types=types)
