"""Teach the linker on knowledge bases of three kinds, so that it depends on none of them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from entity_search.analysis.analyser import look_up
from entity_search.kb.annotations import annotation_source
from entity_search.kb.build import build
from entity_search.kb.records import Record
from entity_search.kb.store import KnowledgeBase
from entity_search.linking.linker import ENTITY_PRIOR, Linker, Lookup
from entity_search.ranking.ranker import Ranker
from entity_search.training.lessons import Lesson
from entity_search.training.linker import learn_names

_N_FOLDS = 4
_N_OWN_KBS = 16


def learn_linker(
    lessons: Sequence[Lesson], types: Sequence[str], base: Path, large: KnowledgeBase, scratch: Path
) -> Linker:
    """`base` is the bundled knowledge base before any annotation was added to it."""
    lookups = [(lesson, look_up(large, lesson.evidence, types)) for lesson in lessons]
    kbs = [*_bundled_folds(lessons, base, scratch), *_own_records(lookups, scratch)]
    lookups += [(x, look_up(kb, x.evidence, types)) for kb, part in kbs for x in part]
    return Linker(learn_names(lookups, seed=0), Ranker(ENTITY_PRIOR))


def _bundled_folds(
    lessons: Sequence[Lesson], base: Path, scratch: Path
) -> Iterator[tuple[KnowledgeBase, Sequence[Lesson]]]:
    """The bundled knowledge base as it would be without a fold's own annotations."""
    for fold in range(_N_FOLDS):
        others = [lesson.gold for i, lesson in enumerate(lessons) if i % _N_FOLDS != fold]
        build([base, annotation_source(others)], path := scratch / f"fold-{fold}.kb")
        yield KnowledgeBase.open(path), lessons[fold::_N_FOLDS]


def _own_records(
    lookups: Sequence[tuple[Lesson, Lookup]], scratch: Path
) -> Iterator[tuple[KnowledgeBase, Sequence[Lesson]]]:
    """Small tables such as users keep: most of what their texts are about, a few namesakes,
    and often no counts, types or descriptions."""
    for i in range(_N_OWN_KBS):
        random, part = Random(i), lookups[i::_N_OWN_KBS]
        lessons = [lesson for lesson, _ in part]
        records = {
            entry.id: Record(*entry)
            for _, lookup in part
            for entries in lookup.entries
            for entry in entries
            if random.random() < 0.03
        }
        found = {e.id: e for _, lookup in part for entries in lookup.entries for e in entries}
        for record in annotation_source(lesson.gold for lesson in lessons):
            if random.random() < 0.8:
                known = found.get(record.id)
                records[record.id] = record._replace(
                    description=known.description if known else "",
                    count=known.count if known else 1,
                    aliases=[(alias, 0) for alias, _ in record.aliases if random.random() < 0.6],
                )
        blanks = {"count": 0, "type": "", "description": ""}
        missing = {field: x for bit, (field, x) in enumerate(blanks.items()) if i >> bit & 1}
        path = scratch / f"own-{i}.kb"
        build([[record._replace(**missing) for record in records.values()]], path)  # type: ignore[arg-type]
        yield KnowledgeBase.open(path), lessons
