"""Who and what a short article is about."""

from pathlib import Path

import spacy

nlp = spacy.blank("en")
nlp.add_pipe("entity_search")
doc = nlp((Path(__file__).parent / "articles" / "curie.txt").read_text("utf-8"))

print(doc.text)
for entity in doc._.entities:
    if len(entity.mentions) > 1 or entity.kb_id:
        print(f"{entity.main.text} ({entity.type}) {entity.url}")
        print("   ", " | ".join(mention.text for mention in entity.mentions))
