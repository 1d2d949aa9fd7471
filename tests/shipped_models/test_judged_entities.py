"""What the searches learn from judged names, and from the teacher beside them."""

from dataclasses import replace

from aligning import aligned

from entity_search.coref.oracle import walk
from shipped_models.judged_entities import with_judged_entities, without_plain_names


def test_judged_names_overrule_the_encoder_and_alone_teach():
    document = aligned("[Holt Bank|1] said [it|1] had sued [Marsh Bank|2]. [Marsh Bank|2] paid.")
    holt, _, marsh, _ = document.gold.mentions
    marked = replace(document.gold, mentions=[holt, replace(marsh, entity=holt.entity)])
    judged = with_judged_entities(replace(document, gold=marked))
    assert len({mention.entity for mention in judged.gold_mentions}) == 1
    assert judged.teaching == {0, 2, 3}
    assert len(list(walk(judged.gold_graph(), lambda step: 0))) == 2  # the first has no choice


def test_the_teacher_keeps_people_parts_of_places_and_pronouns():
    marked = "[Orla Venn|1] left [Siemens|2] for [southern Spain|3], where [she|1] lives."
    assert without_plain_names(aligned(marked)).teaching == {0, 2, 3}
