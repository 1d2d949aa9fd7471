import json

import numpy as np
import pytest
import spacy
from marked import marked_document
from pipelines import default_pipeline, pipeline
from spacy.tokens import Span
from typer.testing import CliRunner

from entity_search import InputError
from entity_search.cli.main import app
from entity_search.layout.prose import Prose
from entity_search.resolve import resolve
from entity_search.spacy_io.tokenizer import tokenize

GUIDE = """---
author: Tobin Marsh
---
# Zürich
We met [Marie Curie](https://example.org/it/Guide). She **thanked** `her` at ~/it/notes.

```sh
echo it Warsaw
```

- Paris
- Berlin

| City | River |
|---|---|
|London|Thames|

![Rome](rome.png) <b>Oslo</b>
"""


def test_the_prose_of_a_text():
    prose = Prose(tokenize("", GUIDE, "markdown")).document
    assert prose.text.split("\n\n") == [
        "Zürich",
        "We met Marie Curie. She thanked `her` at ~/it/notes.",
        *"Paris Berlin City River London Thames Oslo".split(),
    ]
    assert [prose.words[i] for i in sorted(prose.literals)] == ["`her`", "~/it/notes"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\n\n---\nOrla left.\n---\n\nTwo.", ["One.", "Orla left.", "Two."]),
        ("\ufeff+++\r\nby = 'Holt'\r\n+++\r\nOne.", ["One."]),
        ("---\n\nOne.\n\n---\nTwo.", ["One.", "Two."]),
        ("<details><summary>Why</summary>\nOrla **left**.\n</details>", ["Why", "Orla left."]),
        ("<div>\n    <a href='x'>\n    <b>Orla</b> left\n    us.</a>\n</div>", ["Orla left\nus."]),
        ("<table><tr><td>Orla</td><td>Holt</td></tr></table>", ["Orla", "Holt"]),
        ("<div><pre>\necho it\n</pre>\n<!-- <p>\nHolt -->\nOrla</div>", ["Orla"]),
        ("<script>\nlet it = '<p>Holt</p>'\n</script>\n\nOrla", ["Orla"]),
    ],
)
def test_prose_between_rules_and_in_html_is_read(text, expected):
    assert Prose(tokenize("", text, "markdown")).document.text.split("\n\n") == expected


def test_code_addresses_and_markup_are_no_mentions():
    doc = default_pipeline(markup="markdown")(GUIDE)
    assert doc.text == GUIDE
    expected = "Zürich, We, Marie Curie, She, Paris, Berlin, London, Thames, Oslo"
    found = [mention.text for mention in doc.spans["mentions"]]
    assert [text for text in found if text not in ("City", "River")] == expected.split(", ")
    [edit] = resolve(doc, min_confidence=0).edits
    assert (edit.start, edit.end) == (GUIDE.index("She"), GUIDE.index(" **thanked"))


def test_other_span_groups_stay_on_their_text():
    nlp = default_pipeline(markup="markdown")
    doc = nlp.make_doc("[Orla](https://example.org/a) met Tobin.")
    doc.spans["theirs"] = [Span(doc, len(doc) - 2, len(doc) - 1, "X", span_id="t")]
    assert [(x.text, x.label_, x.id_) for x in nlp(doc).spans["theirs"]] == [("Tobin", "X", "t")]


def test_splitting_keeps_all_that_the_doc_has():
    nlp = default_pipeline(markup="markdown")
    words = ["[", "Orla](https://example.org/a", ")", "left", "Go"]
    doc = spacy.tokens.Doc(
        nlp.vocab,
        words,
        [False, False, True, True, False],
        tags=["(", "NNP", ")", "VBD", "VB"],
        morphs=["", "", "", "Tense=Past", ""],
        lemmas=["[", "x", ")", "leave", "go"],
        ents=["O", "B-X", "O", "O", "O"],
        sent_starts=[True, False, False, False, True],
        user_data={"id": 7},
    )
    doc.cats, doc.tensor = {"news": 1.0}, np.arange(5.0)[:, None]
    text, held = doc.text, doc[3]
    assert nlp(doc) is doc and doc.text == text and held.orth_ == "left"
    assert (doc.user_data, doc.cats) == ({"id": 7}, {"news": 1.0})
    assert doc.tensor.ravel().tolist() == [0, 1, 1, 2, 3, 4]
    assert [token.tag_ for token in doc] == ["(", "NNP", "NNP", ")", "VBD", "VB"]
    assert (doc[4].lemma_, str(doc[4].morph)) == ("leave", "Tense=Past")
    assert (doc.ents[0].text, doc.ents[0].label_) == (words[1], "X")
    assert [sentence.start for sentence in doc.sents] == [0, 5]


def test_a_parse_from_an_earlier_component_survives():
    nlp = default_pipeline(markup="markdown")
    words = ["[", "Orla](https://example.org/a", ")", "left"]
    doc = spacy.tokens.Doc(
        nlp.vocab,
        words,
        [False, False, True, False],
        heads=[1, 3, 1, 3],
        deps=["punct", "nsubj", "punct", "ROOT"],
    )
    [mention] = nlp(doc).spans["mentions"]
    assert (mention.text, mention.root.dep_, mention.root.head.text) == ("Orla", "nsubj", "left")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[The **new** kiln|1] broke. I sold _[it|1]_.", "I sold _the new kiln_."),
        ("⟦[Holt|1 ORG]⟧(h.org) grew. I sold ⟦[it|1]⟧(i.org).", "I sold [Holt](i.org)."),
        ("[The `fire` command|1] ran. I like [it|1].", "I like the `fire` command."),
        ("[The kiln|1] broke. Run `mend [it|1]`.", "Run `mend it`."),
    ],
)
def test_a_name_brings_no_half_of_any_markup(marked, expected):
    assert resolve(marked_document(marked, markup="markdown")).text.endswith(expected)


def test_the_commands_go_by_the_ending_the_text_or_the_flag(tmp_path):
    def mentions(*arguments):
        result = CliRunner().invoke(app, ["annotate", *map(str, arguments), "-q"])
        return [m["text"] for e in json.loads(result.stdout)["entities"] for m in e["mentions"]]

    for name in ("a.md", "a.txt"):
        (tmp_path / name).write_text("Orla left.\n\n    I met Marie Curie.\n")
    (tmp_path / "b.txt").write_text("Orla left.\n\n```\nI met Marie Curie.\n```\n")
    assert mentions(tmp_path / "a.md") == mentions(tmp_path / "a.txt", "--markup", "markdown")
    assert mentions(tmp_path / "a.md") == mentions(tmp_path / "b.txt") == ["Orla"]
    assert "Marie Curie" in mentions(tmp_path / "a.txt")
    assert "Marie Curie" in mentions(tmp_path / "a.md", "--markup", "plain")


def test_an_unknown_markup_is_refused():
    with pytest.raises(InputError, match="markup must be markdown"):
        pipeline(markup="html")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See [Oslo](https://example.org).", "markdown"),
        ("Run:\r\n```sh\r\nls\r\n```", "markdown"),
        ('See [Oslo](towns/oslo.md "Oslo").', "markdown"),
        ("1. Run:\n   ```c++\n   it++;\n   ```", "markdown"),
        ("It is **cold**.", "markdown"),
        ("# Oslo\nIt is cold.\n## Bergen", "markdown"),
        ("    Orla left.\n\nSee [Oslo](https://example.org).", ""),
        ("From: Orla <orla@example.org>\nTo: Ben\n\nIt is **cold**.", ""),
        ("10:02 <orla> it is **cold**", ""),
        ("**Omitted** and **omitted**.\n \n    The Seller shall pay.", ""),
        ("Pay [***] of 2**3 and 4**5, as in (a)[1](b).\n#1 and #2", ""),
    ],
)
def test_a_text_s_own_signs_say_whether_it_is_markdown(text, expected):
    assert default_pipeline()(text).spans["mentions"].attrs["markup"] == expected


def test_the_user_may_say_that_it_is_plain():
    def names(nlp):
        return [ent.text for ent in nlp(GUIDE).ents]

    assert "Warsaw" not in names(default_pipeline())
    assert "Warsaw" in names(default_pipeline(markup="plain"))


def test_a_known_mention_may_lie_in_what_looks_like_code():
    nlp = default_pipeline()
    doc = nlp.make_doc(GUIDE)
    doc.spans["known"] = [doc.char_span(GUIDE.index("Warsaw"), GUIDE.index("Warsaw") + 6, "PLACE")]
    assert "Warsaw" in [span.text for span in nlp(doc).spans["mentions"]]
