"""Footnote marks, bullets and broken words, as in text that is copied from Wikipedia or a PDF."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipelines import default_pipeline

from entity_search.layout.prose import Prose
from entity_search.layout.tokens import tokens_of
from entity_search.resolve import resolve
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document, Mention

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
    [
        ("See [1] and [2].", ""),
        ("[1] Venn", ""),
        ("a[1]b", ""),
        ("his own[sic] and rows[name]", ""),
        ("5 km² or 10³", ""),
        ("an A* and 2*3", ""),
        ("See Fig.3 Left, or backup.1 now", ""),
        ("Use `a[1]` now", "markdown"),
    ],
)
def test_other_brackets_are(text, markup):
    assert Prose(tokenize("", text, markup)).document.text == text


@pytest.mark.parametrize(
    "mark", ["[a]", "[b][7]", "[when?]", "[by whom?]", "[better source needed]", "®", "™"]
)
def test_nor_are_lettered_notes_queries_and_trade_marks(mark):
    prose = Prose(tokenize("", f"GE{mark} left Boston.{mark} It grew.")).document
    assert prose.words == ["GE", "left", "Boston", ".", "It", "grew", "."]


@pytest.mark.parametrize("mark", ["*", "**", "12", "3,4", "3\u20135"])
def test_nor_are_stars_and_the_numbers_of_references(mark):
    prose = Prose(tokenize("", f"GE left Boston.{mark} It grew.")).document
    assert prose.words == ["GE", "left", "Boston", ".", "It", "grew", "."]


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


def test_a_raised_mark_is_no_part_of_a_name_and_outlives_an_edit():
    doc = default_pipeline()("Marie Curie¹ left Warsaw.² Pierre Curie† missed her.³")
    assert [entity.name for entity in doc._.entities] == ["Marie Curie", "Warsaw", "Pierre Curie"]
    assert resolve(doc, min_confidence=0.5).text.endswith("missed Marie Curie.³")


@pytest.mark.parametrize(("mark", "is_unbroken"), [("", True), ("²", False), (",[2]", False)])
def test_words_with_a_mark_between_them_cannot_be_replaced_as_one(mark, is_unbroken):
    prose = Prose(tokenize("", f"the old{mark} firm"))
    assert prose.is_unbroken(0, len(prose.document)) == is_unbroken


@pytest.mark.parametrize("markup", ["", "markdown"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In Glas-\ngow, en-\r\ngi\u00ad\nneers", "In Glasgow, engineers"),
        ("a tea-room, a tea-\nroom, a bath-\nmat", None),
        ("a teapot, a tea-\npot, a bath-\nmat", "a teapot, a teapot, a bathmat"),
        ("pre-\nand post-war Rolls-\nRoyce, 3-\nfold", None),
    ],
)
def test_a_broken_word_is_read_whole(text, expected, markup):
    assert Prose(tokenize("", text, markup)).document.text == (expected or text)


def test_a_broken_name_is_linked_and_resolved():
    text = "Ma-\nrie Curie left War-\nsaw in 1891. She wept."
    doc = default_pipeline()(text)
    assert [e.kb_id for e in doc._.entities if e.kb_id] == ["Marie_Curie", "Warsaw"]
    assert [ent.text for ent in doc.ents][:2] == ["Ma-\nrie Curie", "War-\nsaw"]
    assert doc._.resolved_text == text.replace("She", "Marie Curie")


def test_a_ligature_is_read_as_its_letters():
    assert tokens_of(tokenize("", "O\ufb03cer So\ufb01a")).words == ["Officer", "Sofia"]


@given(
    st.lists(
        st.sampled_from([*"a.'s\") \n*`", "[1]", "U.S.", "[citation needed]", "²", "ab-\n", "cd"])
    ),
    st.booleans(),
)
def test_each_word_of_the_prose_is_where_it_says(parts, is_markdown):
    text = "".join(parts)
    prose = Prose(tokenize("", text, "markdown" * is_markdown))
    assert [*prose.firsts] == sorted(prose.firsts) and [*prose.ends] == sorted(prose.ends)
    for i, word in enumerate(prose.document.words):
        own = text[slice(*prose.characters(i, i + 1))]
        assert word and re.sub(r"[-\s]", "", own) == re.sub(r"[-\s]", "", word)


@pytest.mark.parametrize("bullet", ["\u2022", "\uf0b7", "-", "2)", "12.", "b)"])
def test_a_bullet_without_a_space_is_no_part_of_a_name(bullet):
    text = "Notes\n@Marie Curie left Warsaw\n@She missed the city".replace("@", bullet)
    doc = default_pipeline()(text)
    assert ("Marie Curie", "Marie_Curie") in {(e.name, e.kb_id) for e in doc._.entities}
    assert doc._.resolved_text == text.replace("She", "Marie Curie")


@pytest.mark.parametrize(
    "text", ["Run\n-v or -X", "Paris -Berlin", "Holt\u2022Venn", "\u2022 Venn"]
)
def test_other_dashes_and_bullets_are_read(text):
    assert Prose(tokenize("", text)).document.text == text


@pytest.mark.parametrize(
    "row", ["{},4471,{}", "{}\t4471\t{}", "{};4471;{}", "{}|4471|{}", '"{}","4471","{}"']
)
def test_the_fields_of_a_row_are_apart(row):
    text = row.format("Odile Marchetti", "Lisbon") + "\n" + row.format("Hugo Brandt", "Porto")
    doc = default_pipeline()(text)
    assert [(ent.text, ent._.entity.type) for ent in doc.ents if ent.text != "4471"] == [
        ("Odile Marchetti", "PERSON"),
        ("Lisbon", "PLACE"),
        ("Hugo Brandt", "PERSON"),
        ("Porto", "PLACE"),
    ]
    assert [token.text for token in doc if not token.is_space] == tokenize("", text).words


def test_numbers_code_and_addresses_keep_their_tokens():
    text = "Orla paid 1,200 for f(x,1) at https://a.org/Map,3;b and R&amp;D."
    assert len(default_pipeline()(text)) == len(default_pipeline().make_doc(text))


TESTIMONY = [
    "Q.  Whom did you work for?",
    "A.  For Mr. Venn, at Holt",
    "Kilns, until he sold the",
    "firm.",
    "Q.  Did you like him?",
    "A.  I did.",
]


@pytest.mark.parametrize("layout", ["{:2}   {}", "{}\n{}", "0:{:02}\n{}"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_the_numbers_and_times_of_lines_are_not_read(layout, line_end):
    text = line_end.join(layout.format(*numbered) for numbered in enumerate(TESTIMONY, 7))
    assert Prose(tokenize("", text)).document.text == "\n".join(TESTIMONY)


@pytest.mark.parametrize(
    "lines",
    [
        [f"{number} Holt Rovers" for number in range(1, 9)],
        [f"{year} iPhone sales went up" for year in range(2015, 2022)],
        [f"{number} eBay" for number in range(1, 9)],
        [f"{hour}:00\nA talk" for hour in range(9, 17)],
        [f"{number} eggs" for number in (2, 3, 1, 6, 2, 4, 5)],
    ],
)
def test_the_numbers_of_a_list_are(lines):
    assert Prose(tokenize("", "\n".join(lines))).document.text == "\n".join(lines)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("opening", "cue"),
    [
        ("", "7\n00:00:01,000 --> 00:00:03,500\n{}\n\n"),
        ("WEBVTT\n\n", "00:01.000 --> 00:03.500 align:start\n{}</v>\n\n"),
    ],
)
def test_a_sentence_goes_on_from_one_subtitle_to_the_next(opening, cue, line_end):
    text = opening + cue.format("I met Orla") + cue.format("Venn in Oslo.")
    doc = default_pipeline()(text.replace("\n", line_end))
    assert [entity.name for entity in doc._.entities][1:] == ["Orla Venn", "Oslo"]
    assert [ent.label_ for ent in doc.ents] == ["PERSON", "GPE"]


def test_html_escapes_are_read_as_their_letters():
    def seen(text):
        doc = default_pipeline()(text)
        entities = [(e.kb_id, [html.unescape(m.text) for m in e.mentions]) for e in doc._.entities]
        return entities, [html.unescape(quote.span.text) for quote in doc._.quotes]

    text = 'Orla\'s boss left Johnson & Johnson. "I am at AT&T in Zürich," he said.'
    assert seen(html.escape(text).replace("ü", "&uuml;")) == seen(text)


@pytest.mark.parametrize("markup", ["", "markdown"])
def test_an_escaped_space_is_a_space(markup):
    text = "&nbsp;Marie&nbsp;Curie won.&#160;She left.\n\n&nbsp;\n\nThe end"
    prose = Prose(tokenize("", text, markup)).document
    assert prose.words == "Marie Curie won . She left . The end".split()
    doc = default_pipeline(markup=markup or None)(text)
    assert doc._.resolved_text == text.replace("She", "Marie Curie")


@pytest.mark.parametrize("mark", ["[3,4]", "[3\u20135]", "[^3]"])
def test_a_mark_may_be_of_several_notes_or_of_markdown(mark):
    assert Prose(tokenize("", f"Ask Orla.{mark} Now.")).document.text == "Ask Orla. Now."


def test_what_only_looks_like_an_escape_stays():
    assert tokens_of(tokenize("", "Q&As; R&notes;")).words == ["Q&As", ";", "R&notes", ";"]
