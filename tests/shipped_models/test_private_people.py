"""Made-up examples of private people who share a name with an entry."""

from dataclasses import replace

from aligning import aligned
from corpus_samples import shown
from pipelines import table_kb

from entity_search.kb.store import KnowledgeBase
from shipped_models.private_people import private_namesakes


def test_a_colleague_gets_a_known_full_name_and_a_given_name_alone(tmp_path):
    rows = "1,Orla Reed,Orla Reed,PERSON,,9", "2,Ravi Holt,Ravi,PERSON,,0", "3,Ravi Fox,,PERSON,,0"
    kb = KnowledgeBase.open(table_kb(tmp_path, *rows))
    text = aligned("Please ask [John|3] today. [Orla Venn|1] and [Paul Reed|2] are away.")
    copies = list(private_namesakes([replace(text, gold=replace(text.gold, id="mixed/a"))], kb))
    assert {name for copy in copies for name, link in shown(copy, "link") if not link} == {
        "Orla Reed",
        "Ravi",
    }
    assert any(copy.text.startswith("Please ask Ravi today.") for copy in copies)
