"""Whether entities are whole and apart, on corpora that mark all mentions or only some."""

from collections import Counter
from dataclasses import replace

from public_corpora import entities_of_names

from entity_search.metrics.counts import Counts, Tally
from entity_search.metrics.labels import same_link
from entity_search.metrics.scoring import compare
from entity_search.text.document import Document, Mention
from entity_search.training.aligned_documents import AlignedDocument

Pairs = list[tuple[Mention, Mention]]  # each of ours with its gold one, in order


def entity_counts(document: AlignedDocument, found: Document, *, is_partial: bool) -> Counts:
    """In a partial corpus, only those of our mentions count that stand for a gold one."""
    spans = map(tuple, document.evidence.mentions.spans[:, :2].tolist())
    golds = dict(zip(spans, document.gold_mentions, strict=True))
    pairs = [(m, gold) for m in found.mentions if (gold := golds.get((m.start, m.end)))]
    if is_partial:
        ours = [replace(gold, entity=m.entity) for m, gold in pairs]
        theirs = document.gold.project(document.shown)
        counts = compare(*(replace(document.shown, mentions=x) for x in (theirs, ours)))
    else:
        counts = compare(document.gold, found)
        counts["all right"] = _all_right(pairs)
    counts["wrong joins"] = Tally(n_gold=_n_wrong_joins(pairs))
    return counts


def _n_wrong_joins(pairs: Pairs) -> int:
    """Each further gold entity that is named in one of ours makes one."""
    named = {(m.entity, gold.entity) for m, gold in pairs if m.kind == "name"}
    return len(named) - len({ours for ours, _ in named})


def _all_right(pairs: Pairs) -> Tally:
    """Of names: the type, the link and the entity, which is right if it has an earlier mention
    just where gold's has, and the last of those is of the gold entity."""
    latest: dict[str, str] = {}  # the gold entity of the last mention, by our entity
    seen, outcomes = set(), []
    for m, gold in pairs:
        if m.kind == "name":
            expected = gold.entity if gold.entity in seen else None
            is_right = latest.get(m.entity) == expected and m.type == gold.type
            outcomes.append(is_right and same_link(gold, m))
        latest[m.entity] = gold.entity
        seen.add(gold.entity)
    return Tally.of(sum(outcomes), len(outcomes), len(outcomes))


def judged_faults(gold: Document, found: Document) -> Counter[str]:
    """Among the judged names that stand by themselves: each further judged entity in one of ours is
    a wrong join, and each further one of ours for a judged entity is a split."""
    named = {m.name: m.entity for m in reversed(found.mentions) if m.name and not _is_part(m)}
    whole = [x for x in named if not any(y != x and y[0] <= x[0] < x[1] <= y[1] for y in named)]
    judged = entities_of_names(gold.project(found), found.words, whole)
    pairs = {(named[name], entity) for name, entity in zip(whole, judged, strict=True) if entity}
    n_ours, n_judged = len({ours for ours, _ in pairs}), len({entity for _, entity in pairs})
    faults = {"wrong joins": len(pairs) - n_ours, "splits": len(pairs) - n_judged}
    return Counter(faults | {"entities": n_judged})


def _is_part(name: Mention) -> bool:
    """It may be "southern Spain", which was judged by its name alone."""
    return name.type == "PLACE" and name.name is not None and name.start < name.name[0]


def split_links(found: Document) -> dict[str, int]:
    """For each linked person and organisation, how many named entities have that link."""
    kept = (m for m in found.mentions if m.link and m.type in ("PERSON", "ORGANIZATION"))
    named = {(m.link, m.entity) for m in kept if m.kind == "name"}
    return Counter(link for link, _ in named)
