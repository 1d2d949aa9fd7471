"""The measures of whole entities, on answers whose faults are known."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from aligning import aligned
from marked import marked_document

GOLD = "[Ann|1] met [Eva|2]. [Ann|1] left."


@pytest.fixture
def wholeness(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module("measures.wholeness")


def test_a_wrong_join_is_counted_and_spoils_the_names_after_it(wholeness):
    document, wrong = aligned(GOLD), marked_document(GOLD.replace("|2", "|1"))
    right, joined = (
        wholeness.entity_counts(document, x, is_partial=False) for x in (document.gold, wrong)
    )
    assert (right["wrong joins"].n_gold, joined["wrong joins"].n_gold) == (0, 1)
    assert (right["all right"].recall_credit, joined["all right"].recall_credit) == (3, 1)


def test_a_partial_corpus_does_not_judge_what_it_leaves_unmarked(wholeness):
    document = aligned(GOLD)
    [ann, _, again] = document.gold_mentions
    gold = replace(document.gold, mentions=[ann, again])
    partial = replace(document, gold=gold, gold_mentions=[ann, None, again])
    counts = wholeness.entity_counts(
        partial, marked_document(GOLD.replace("|2", "|1")), is_partial=True
    )
    assert counts["head/without_singletons/muc"].f1 == 100


def test_a_link_is_split_where_two_named_entities_have_it(wholeness):
    found = marked_document("[Ann|1 =A] met [Eva|2 =E]. [Ann|3 =A] left [Kent|4 PLACE =K].")
    assert wholeness.split_links(found) == {"A": 2, "E": 1}


@pytest.mark.parametrize(
    ("entities", "n_joins", "n_splits"), [("1121", 0, 0), ("1111", 1, 0), ("1123", 0, 1)]
)
def test_judged_names_show_wrong_joins_and_splits(wholeness, entities, n_joins, n_splits):
    gold = marked_document("[Holt Kilns|a] or [Holt|a] sued [Marsh|b]. Holt won.")
    found = marked_document(
        "[Holt Kilns|{}] or [Holt|{}] sued [Marsh|{}]. [Holt|{}] won.".format(*entities)
    )
    found.mentions = [replace(m, name=(m.start, m.end)) for m in found.mentions]
    faults = wholeness.judged_faults(gold, found)
    assert (faults["entities"], faults["wrong joins"], faults["splits"]) == (2, n_joins, n_splits)
