"""Teach the linker on knowledge bases of three kinds, so that it depends on none of them: one with
counts of names, the same without them, and small tables such as users keep."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import numpy as np

from corpora import (
    read_gum,
    read_judged_links,
    read_linked,
    read_litbank_split,
    read_redocred,
    read_wned,
)
from corpora.redirects import read_redirects, redirected, redirected_link
from entity_search.analysis.analyser import look_up
from entity_search.analysis.evidence import Classifiers
from entity_search.analysis.model import Model
from entity_search.encoder.runtime import Encoder
from entity_search.english.lexicon import ARTICLES
from entity_search.files.outputs import replacing
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.linker import ENTITY_PRIOR, Linker, Lookup
from entity_search.linking.topics import Topics
from entity_search.mentions.gazetteer import gazetteer_of
from entity_search.mentions.proposals import Sources
from entity_search.ranking.ranker import Ranker
from entity_search.text.document import Document
from entity_search.training.aligned_documents import AlignedDocument, align_documents
from entity_search.training.linker import NameRows, calibrated, learn_names, linked, name_rows
from entity_search.training.search_spaces import SearchSpace

from .excerpts import about_strangers, excerpts
from .other_kbs import Uncounted, own_tables
from .private_people import private_namesakes
from .topics import learn_topics

_Kept = TypeVar("_Kept")
_N_TREES = 500
_N_NOVELS = 10
_MAX_OPENING = 200  # words of an article. Most of its links are there.
_MIN_CHARACTER_MENTIONS = 3
_PRIVATE_WEIGHT = 0.5  # they are made up, and far commoner than in real text
_ANCHOR_WEIGHT = 0.3  # editors seldom link the plain meaning of a name, so their links count less


@dataclass
class LinkTraining:
    """The corpora as one model reads them. What is slow to compute is kept in the folder `work`."""

    encoder: Encoder
    classifiers: Classifiers
    corpora: Path
    held_out_kb: Path  # it knows nothing of any text here
    work: Path

    @cached_property
    def kb(self) -> KnowledgeBase:
        return KnowledgeBase.open(self.held_out_kb)

    @cached_property
    def _redirects(self) -> dict[str, str]:
        return read_redirects(self.held_out_kb)

    def linker(self) -> Linker:
        """Its last step is not yet fitted."""
        topics = self.kept("topics", lambda: learn_topics(self._counted_texts(), self.kb))
        names = learn_names(list(self.examples(topics)), seed=0, n_trees=_N_TREES)
        return Linker(names, Ranker(ENTITY_PRIOR), topics)

    def calibrated(self, model: Model) -> Model:
        """On GUM dev, where every name is marked."""
        documents = self.read("gum-dev", lambda: self._gum("dev"))
        documents = linked(documents, model.linker, self.kb, self.encoder.types)
        return calibrated(model, (SearchSpace.of(x, model.policy) for x in documents))

    def examples(self, topics: Topics) -> Iterator[NameRows]:
        complete = [
            *self.read("gum", lambda: self._gum("train")),
            *self.read("gum-sentences", lambda: excerpts(self._gum("train"))),
        ]
        lookups = [(x, self._look_up(self.kb, x)) for x in complete]
        yield from (name_rows(x, lookup, topics) for x, lookup in lookups)
        uncounted = Uncounted(self.held_out_kb)
        yield from (name_rows(x, self._look_up(uncounted, x), topics) for x in complete[::3])
        with TemporaryDirectory() as scratch:
            for kb, documents in own_tables(lookups, Path(scratch)):
                yield from (name_rows(x, self._look_up(kb, x), topics) for x in documents)
        for x in self.read("strangers", self._strangers):
            yield name_rows(x, self._look_up(self.kb, x), topics, is_partial=True)
        yield from self._judged_examples(topics)
        yield from self._anchor_examples(topics)

    def read(self, name: str, golds: Callable[[], Iterable[Document]]) -> list[AlignedDocument]:
        """With their links under the present titles."""
        kept = self.kept(name, lambda: classified(golds(), self.encoder, self.classifiers, self.kb))
        return [
            replace(
                x,
                gold=redirected(x.gold, self._redirects),
                gold_mentions=[m and redirected_link(m, self._redirects) for m in x.gold_mentions],
            )
            for x in kept
        ]

    def kept(self, name: str, compute: Callable[[], _Kept]) -> _Kept:
        path = self.work / f"{name}.pickle"
        if not path.exists():
            with replacing(path) as new:
                new.write_bytes(pickle.dumps(compute()))
        return pickle.loads(path.read_bytes())

    def _look_up(self, kb: KnowledgeBase, document: AlignedDocument) -> Lookup:
        return look_up(kb, document.evidence, self.encoder.types)

    def _judged_examples(self, topics: Topics) -> Iterator[NameRows]:
        judged = self.read("judged-train", lambda: read_judged_links(self.corpora / "raw", "train"))
        private = self.read("private", lambda: private_namesakes(judged, self.kb))
        yield from self._partial_examples(judged, topics, 1.0, only_tagged=False)
        yield from self._partial_examples(private, topics, _PRIVATE_WEIGHT, only_tagged=False)

    def _anchor_examples(self, topics: Topics) -> Iterator[NameRows]:
        folder = self.corpora / "linked"
        documents = [
            *self.read("news", lambda: read_linked(folder, "news", "train")),
            *self.read("openings", self._openings),
            *self.read("wned", lambda: read_wned(self.corpora / "wned", "train")),
        ]
        return self._partial_examples(documents, topics, _ANCHOR_WEIGHT, only_tagged=True)

    def _partial_examples(
        self, documents: list[AlignedDocument], topics: Topics, weight: float, *, only_tagged: bool
    ) -> Iterator[NameRows]:
        for document in (with_marked_names(x, only_tagged=only_tagged) for x in documents):
            lookup = self._look_up(self.kb, document)
            yield name_rows(document, lookup, topics, is_partial=True)._replace(weight=weight)

    def _openings(self) -> Iterator[Document]:
        return map(opening, read_linked(self.corpora / "linked", "wikipedia", "train", "linker"))

    def _counted_texts(self) -> list[Document]:
        """They neither teach nor measure the trees."""
        kinds = (read_linked(self.corpora / "linked", kind, "") for kind in ("wikipedia", "news"))
        return [redirected(text, self._redirects) for texts in kinds for text in texts]

    def _gum(self, split: str) -> list[Document]:
        return read_gum(self.corpora / "gum", split, commercial=True)

    def _strangers(self) -> list[Document]:
        """People who have no link: the characters of novels, and GUM's under made-up names."""
        novels = read_litbank_split(self.corpora / "litbank", "train")[:_N_NOVELS]
        casts = list(map(only_characters, novels))
        names = read_redocred(self.corpora / "redocred", "dev")
        return [*casts, *excerpts(casts), *about_strangers(self._gum("train"), names)]


def classified(
    golds: Iterable[Document], encoder: Encoder, classifiers: Classifiers, kb: KnowledgeBase
) -> list[AlignedDocument]:
    """With all their evidence but the links' candidates."""
    sources = Sources(gazetteer_of(kb))
    read = align_documents(
        encoder, list(golds), given=False, sources=sources, n_threads=2, keeps_vectors=False
    )
    return [x.classified_by(classifiers) for x in read if x.gold_mentions]


def only_characters(novel: Document) -> Document:
    """A person who is named and mentioned again and again is a character."""
    sizes = Counter(mention.entity for mention in novel.mentions if mention.type == "PER")
    names = (mention for mention in novel.mentions if mention.kind == "name")
    return replace(novel, mentions=[m for m in names if sizes[m.entity] >= _MIN_CHARACTER_MENTIONS])


def opening(article: Document) -> Document:
    """Up to the end of a sentence."""
    stops = np.flatnonzero(np.array(article.words[:_MAX_OPENING]) == ".")
    end = stops[-1] + 1 if len(stops) else min(len(article), _MAX_OPENING)
    return replace(
        article,
        text=article.text[: article.ends[end - 1]],
        starts=article.starts[:end],
        ends=article.ends[:end],
        mentions=[mention for mention in article.mentions if mention.end <= end],
    )


def with_marked_names(document: AlignedDocument, *, only_tagged: bool) -> AlignedDocument:
    """A mark teaches a mention that has just its words, as a whole or in its name.

    `only_tagged` is for a text that marks nothing but links: common nouns and titles such as
    "President" must learn nothing from that.
    """
    links = {(m.start, m.end): m for m in document.gold.project(document.shown)}
    evidence, gold = document.evidence, []
    rows = evidence.profiles[["start", "end", "is_tagged"]].tolist()
    for (start, end, is_tagged), (first, last) in zip(rows, evidence.names.tolist(), strict=True):
        spans = (
            (start, end),
            (start + (evidence.tokens.lower[start] in ARTICLES), end),
            (first, last),
        )
        marks = (links[span] for span in spans if span in links)
        gold.append(next(marks, None) if is_tagged or not only_tagged else None)
    return replace(document, gold_mentions=gold)
