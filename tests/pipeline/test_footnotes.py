"""Text with footnote marks, as it is copied from Wikipedia."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipelines import default_pipeline

from entity_search.text.document import Document, Mention
from entity_search.text.prose import Prose
from entity_search.text.tokenizer import tokenize

NOTED = (
    "Marie Curie[1] was born in Warsaw.[2][3] She moved to Paris,[citation needed] where Pierre "
    "Curie met her.[4] Curie's[note 5] notes are in the U.S.[6] today."
)
CLEAN = re.sub(r"\[.*?\]", "", NOTED)


@pytest.mark.parametrize("markup", ["", "markdown"])
def test_the_marks_are_not_read(markup):
    prose = Prose(tokenize("", NOTED, markup)).document
    assert (prose.text, prose.words) == (CLEAN, tokenize("", CLEAN).words)


@pytest.mark.parametrize(
    ("text", "markup"),
    [("See [1] and [2].", ""), ("[1] Venn", ""), ("a[1]b", ""), ("Use `a[1]` now", "markdown")],
)
def test_other_brackets_are(text, markup):
    assert Prose(tokenize("", text, markup)).document.text == text


def test_a_mark_that_is_a_mention_is_read():
    words, spaces = "Venn [ 1 ] dug . [ 2 ]".split(), ["", "", "", "", " ", "", "", "", ""]
    document = Document.from_words("", words, spaces, mentions=[Mention(2, 3, "1")])
    assert Prose(document).document.text == "Venn[1] dug."


def test_the_marks_change_no_result_and_no_token():
    def entities(doc):
        return [(e.name, e.type, e.kb_id, len(e.mentions)) for e in doc._.entities]

    nlp = default_pipeline()
    noted, clean = nlp(NOTED), nlp(CLEAN)
    assert entities(noted) == entities(clean)
    assert len(noted) == len(nlp.make_doc(NOTED))
    assert "met Marie Curie.[4] " in noted._.resolved_text
    assert re.sub(r"\[.*?\]", "", noted._.resolved_text) == clean._.resolved_text


@given(
    st.lists(st.sampled_from([*"a.'s\") \n*`", "[1]", "U.S.", "[citation needed]"])), st.booleans()
)
def test_each_word_of_the_prose_is_where_it_says(parts, is_markdown):
    text = "".join(parts)
    prose = Prose(tokenize("", text, "markdown" * is_markdown))
    assert prose.firsts == sorted(prose.firsts) and prose.ends == sorted(prose.ends)
    for i, word in enumerate(prose.document.words):
        assert text[slice(*prose.characters(i, i + 1))].split() == word.split() != []
