"""The teacher's entities, as the searches learn from them."""

import pytest
from aligning import aligned

from shipped_models.mended_labels import joined_by_links, parted


def grouping(document):
    entities = [mention.entity for mention in document.gold_mentions]
    return [entities.index(entity) for entity in entities]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Britain|1] voted. [The United Kingdom|2] has [its|2] laws.", [0, 0, 0]),
        ("[Britain|1] voted. [The United Kingdom|2 ORG] has [its|2] laws.", [0, 0, 0]),
        ("[France|1] is warm, and so is [southern France|2].", [0, 1]),
    ],
)
def test_names_with_one_sure_link_are_joined_with_their_chains(marked, expected):
    assert grouping(joined_by_links(aligned(marked))) == expected


def test_a_linked_name_that_the_teacher_has_not_marked_is_joined_too():
    document = aligned("[NASA|1 ORG] sent a probe, which [NASA|1 ORG] engineers had built.")
    document.gold_mentions[1] = None
    assert grouping(joined_by_links(document)) == [0, 0]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Tom|1] rang. [I|1] waited, and [he|1] thanked [me|1].", [0, 1, 0, 1]),
        ('[Tom|1] rang. "[I|1] am late," [he|1] said.', [0, 0, 0]),
        ("Use [^Python 2|1] or [^Python 3|1], but not [^Python 2|1].", [0, 1, 0]),
        ("[^Python 3|1] is new, and [it|1] is fast.", [0, 0]),
    ],
)
def test_what_cannot_be_one_entity_is_parted(marked, expected):
    assert grouping(parted(aligned(marked))) == expected
