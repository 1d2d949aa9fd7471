"""How often links are right on GUM, WNED and recent news, and how well confidences are calibrated.

    python benchmarks/linking.py CORPORA HELD_OUT_KB [--cases FILE] [--dev] [--model M] [--kb KB]

CORPORA holds gum, wned, linked and raw. The bundled knowledge base has counted the news, so that
is linked to HELD_OUT_KB, from `build_bundled_kb.py --held-out`.
The news and WNED mark only some links.

The baseline links each entity's longest known name to the entry that the name most often means.
Without coreference, every mention is an entity of its own.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import public_corpora
import typer
from markdown_table import print_table
from measures.anchors import judged_scores, links_found, links_right
from measures.cases import case_scores

from entity_search.analysis.analyser import Analyser, open_kb
from entity_search.analysis.evidence import Evidence
from entity_search.coref.search import Policy
from entity_search.kb.store import KnowledgeBase
from entity_search.metrics.labels import title_key
from entity_search.metrics.scoring import compare, summarise
from entity_search.names.spans import name_mention
from entity_search.ranking.ranker import Ranker
from entity_search.text.document import Document
from entity_search.training.prediction import model_input, predict

_BANDS = [0.0, 0.25, 0.5, 0.75, 0.9, 1.0]
_NEWS_STEP = 4  # every fourth item


def top_prior(found: Document, kb: KnowledgeBase) -> Document:
    words, mentions = found.words, []
    for members in found.entities().values():
        spans = (found.characters(name_mention(words, m)) for m in members if m.kind == "name")
        names = sorted((found.text[start:end] for start, end in spans), key=len, reverse=True)
        link = next((match.entry.id for name in names for match in kb.lookup(name, 1)), "")
        mentions += [replace(mention, link=link) for mention in members]
    return replace(found, mentions=mentions)


def without_coreference(analyser: Analyser, document: Document, evidence: Evidence) -> Document:
    always_new = Ranker({"is_new": 100.0})
    model = replace(analyser.model, policy=Policy(always_new, always_new, 1))
    profiles = evidence.profiles.copy()
    profiles["name"] = np.arange(len(profiles))  # or equal personal names would be joined
    graph = evidence.graph._replace(
        profiles=profiles, n_strings=evidence.graph.n_strings + len(profiles)
    )
    apart = replace(evidence, graph=graph)
    return replace(analyser, model=model).search(document, apart)


def calibration(
    golds: Sequence[Document], predictions: Sequence[Document], redirects: dict[str, str]
) -> Iterator[list[str]]:
    """Row labels, and then for each band: how sure the best candidates are, and how many are
    pages that their gold document links to, under any title."""

    def page(id: str) -> str:
        return title_key(redirects.get(id, id))

    outcomes = defaultdict(list)
    for gold, found in zip(golds, predictions, strict=True):
        pages = {page(mention.link) for mention in gold.mentions}
        for id, confidence in (details.candidates[0] for details in found.links.values()):
            outcomes[bisect(_BANDS[1:-1], confidence)].append((confidence, page(id) in pages))
    yield ["Entities", "Mean confidence", "Right"]
    for band in (outcomes[i] for i in range(len(_BANDS) - 1)):
        confidence, share = np.mean(band or [(0.0, False)], axis=0)
        yield [str(len(band)), f"{confidence:.1%}", f"{share:.1%}"]


def print_gum(analyser: Analyser, golds: Sequence[Document], redirects: dict[str, str]) -> None:
    documents = [model_input(gold, gold_mentions=False) for gold in golds]
    inputs = [(document, analyser.evidence(document)) for document in documents]
    whole = [analyser.search(*pair) for pair in inputs]
    rows = []
    for system, found in {
        "Top prior": [top_prior(document, analyser.kb) for document in whole],
        "Without coreference": [without_coreference(analyser, *pair) for pair in inputs],
        "entity_search": whole,
    }.items():
        summary = summarise(compare(*pair) for pair in zip(golds, found, strict=True))
        rows.append([system, *summary["titles"].values(), summary["links"]["f1"]])
    print_table(["GUM", "Title precision", "Recall", "F1", "F1 per mention"], rows)
    bands = [f"{low} to {high}" for low, high in pairwise(_BANDS)]
    print_table(["Confidence", *bands], zip(*calibration(golds, whole, redirects), strict=True))


def anchor_scores(
    analyser: Analyser, golds: Sequence[Document], redirects: dict[str, str]
) -> list[float]:
    """By the titles as the editors wrote them, and then with redirects followed on both sides."""
    found = list(predict(analyser, golds))
    followed = [[public_corpora.redirected(x, redirects) for x in side] for side in (golds, found)]
    return [
        measure(*sides)
        for sides in ((golds, found), followed)
        for measure in (links_found, links_right)
    ]


def main(
    corpora: Path,
    held_out_kb: Path,
    cases: Path | None = None,
    dev: bool = False,
    model: str = "default",
    kb: Path | None = None,
) -> None:
    analyser, redirects = Analyser.load(model, kb), public_corpora.read_redirects(held_out_kb)
    split = "dev" if dev else "test"
    print_gum(analyser, public_corpora.read_gum(corpora / "gum", split), redirects)
    articles = public_corpora.read_wned(corpora / "wned", "train" if dev else "test")
    news = public_corpora.read_linked(corpora / "linked", "news", split)
    unaware = replace(analyser, kb=open_kb(kb or held_out_kb))
    rows = [
        ["WNED", *anchor_scores(analyser, articles, redirects)],
        ["News", *anchor_scores(unaware, news[::_NEWS_STEP], redirects)],
    ]
    print_table(["Links", "Found", "Ours right", "Found, redirects followed", "Ours right"], rows)
    judged = public_corpora.read_judged_links(corpora / "raw", split)
    scores = judged_scores(judged, list(predict(analyser, judged)))
    print_table(["Links", "Precision", "Recall", "F1"], [["Doubtful names", *scores]])
    if cases:
        print_table(["Cases", "Right"], case_scores(analyser, cases).items())


if __name__ == "__main__":
    typer.run(main)
