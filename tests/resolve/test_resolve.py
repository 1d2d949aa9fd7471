from dataclasses import replace

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from marked import marked_doc, marked_document

from entity_search.resolve import Edit, chunks, resolve
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Mention

FAULTS_OF_OTHERS = [
    (
        "[Orla|1] packed [[her|1 possessive] bag|2]. [The porter|3] helped [her|1].",
        "Orla packed Orla's bag. The porter helped Orla.",
    ),
    ("[We|1] sold [[our|1] van|2].", "We sold our van."),
    (
        "[Tobin|1] has [a sister|2]. [[His|1] sister|2] sails.",
        "Tobin has a sister. Tobin's sister sails.",
    ),
    (
        "[^Orla Venn (born [Orla Pike|1]; [a potter|1])|1] retired. [She|1] moved.",
        "Orla Venn (born Orla Pike; a potter) retired. Orla Venn moved.",
    ),
    ("[The tailor|1] left. [I|2] saw [him|1].", "The tailor left. I saw the tailor."),
    ("[[Orla's|1] van|2] broke. [She|1] walked.", "Orla's van broke. Orla walked."),
    ("[Orla|1] hurt [herself|1].", "Orla hurt herself."),
    ("[Zoë|1]  said [she|1]'d pay 🙂.", "Zoë  said Zoë would pay 🙂."),
]


@pytest.mark.parametrize(("marked", "expected"), FAULTS_OF_OTHERS)
def test_a_docs_resolved_text(marked, expected):
    assert marked_doc(marked)._.resolved_text == expected


@pytest.mark.parametrize(("marked", "expected"), FAULTS_OF_OTHERS)
def test_a_corpus_with_bare_clusters_resolves_alike(marked, expected):
    document = marked_document(marked)
    document.mentions = [Mention(m.start, m.end, m.entity) for m in document.mentions]
    assert resolve(document).text == expected


def test_a_bare_her_takes_its_case_from_the_next_word():
    document = marked_document("[Orla|1] got [her|1] hat. I let [her|1] out and fed [her|1]")
    document.mentions = [Mention(m.start, m.end, m.entity) for m in document.mentions]
    assert resolve(document).text == "Orla got Orla's hat. I let Orla out and fed Orla"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        # Possessives
        ("[The sailors|1] lost [their|1] oars.", ["the sailors'"]),
        ("[The children|1] lost [their|1] oars.", ["the children's"]),
        ("[James|1] lost [his|1] oar.", ["James's"]),
        ("[Orla|1] said that the oar was [hers|1].", ["Orla's"]),
        ("[Orla|1] didn’t find [her|1 possessive] oar.", ["Orla’s"]),
        ("[The sailors'|1] boat sank. [They|1] swam.", ["The sailors"]),
        # Capitals
        ("I met [the tailor|1]. [He|1] left.", ["The tailor"]),
        ("[Sailors|1 nominal] came. I fed [them|1].", ["sailors"]),
        ("[Young sailors|1] came. I fed [them|1].", ["young sailors"]),
        ("[French sailors|1] came. I fed [them|1].", ["French sailors"]),
        ("[[Kent|2] sailors|1] came. I fed [them|1].", ["Kent sailors"]),
        ("[eBay|1 name ORGANIZATION] grew. [It|1] hired.", ["eBay"]),
        ("[The United States|1 PLACE] grew, as did [its|1] debt.", ["the United States'"]),
        ("I saw [The Hague|1 PLACE] and liked [it|1].", ["The Hague"]),
        ("[Orla|1] won. ALL HAIL [HER|1]!", ["ORLA"]),
        ("[ORLA|1] WINS\n\n[Orla|1] won and [she|1] left.", ["Orla"]),
        # Short names
        ("[An old ^tailor from Kent, who sang,|1] left. [He|1] ran.", ["The old tailor"]),
        ("[The potter Orla Venn|1] left. [She|1] ran.", ["Orla Venn"]),
        ("[Orla\r\nVenn|1] left. [She|1] ran.", ["Orla Venn"]),
        ("[The (very) old tailor|1] left. [He|1] ran.", ["The tailor"]),
        ('[The "new" co-pilot|1] left. [He|1] ran.', ["The co-pilot"]),
        ("[The ^mother-in-law|1] left. [She|1] ran.", ["The mother-in-law"]),
        ("[The ^appendix 2|1] is long. [It|1] is dull.", ["The appendix 2"]),
        ("[^One of [the men|2]|1 nominal] left and [he|1] ran.", ["one of the men"]),
        ("I bought [^one of [those|2]|1 nominal] and sold [it|1].", []),
        ("[The ^Bank of England|1 ORGANIZATION] said [it|1] would.", ["the Bank of England"]),
        ("[She|1] left. Later [a potter|1], [Orla|1], came back.", ["Orla"]),
        ("[Lizzy|1], [Orla Venn|1], [Venn|1] or [Venn|1]: [she|1] came.", ["Orla Venn"]),
        # Names are copied, never built from others
        ("[Tobin|1] and [[his|1] sister|2] sail. [She|2] steers.", ["Tobin's", "The sister"]),
        ("[[My|1] sister|2] sails and [she|2] steers.", ["my sister"]),
        ('"[[My|1] sister|2] left," said [Orla|1]. [She|2] had.', []),
        ("[I|1] was [a child|1]. [[My|1] sister|2] left, and [she|2] wrote.", ["my sister"]),
        ("[[^Orla|1] and [Tobin|2]|3] lost [their|3] oars.", ["Orla and Tobin's"]),
        ("[^Orla, Mina and Tobin|3] rowed. [They|3] fished.", ["Orla, Mina and Tobin"]),
        ("[Mr. and Mrs. Venn|3] rowed. [They|3] fished.", ["Mr. and Mrs. Venn"]),
        (
            "[[^Orla (a potter)|1] and [a ^man from Kent|2]|3] met. [They|3] ate.",
            [],
        ),
        (
            "[Orla|1] came. [[^She|1] and [Tobin|2]|3] ate. [They|3] left.",
            ["Orla"],
        ),
        ("[The ^men of Kent and Essex|1] came. [They|1] ate.", ["The men"]),
        ("[The men|1] came. [^They both|1] ate. Get ['em|1]!", ["The men", "the men"]),
        # Nothing to say
        ("[She|1] packed [her|1 possessive] bag.", []),
        ("[Every sailor|1] packed [his|1] bag.", []),
        ("[Nobody|1 nominal] packed [their|1] bag.", []),
        ("[The boat ^capsized|1]. [It|1] was sad.", []),
        ("[[His|1] brother|1] left.", []),
        ("[Orla|1] said, '[I|1] know [you|1] and [this|1].'", []),
    ],
)
def test_replacements(marked, expected):
    assert [edit.text for edit in resolve(marked_doc(marked)).edits] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Orla|1] left. [The potter|1] ran.", "Orla left. Orla ran."),
        ("[Orla|1] left in [the potter's|1] van.", "Orla left in Orla's van."),
        ("[Mina|2] met [Tobin|1]. [[His|1] sister|2] ran.", "Mina met Tobin. Mina ran."),
        ("[Paris|1] grew. I like [the ^capital of France|1].", "Paris grew. I like Paris."),
        ("[Orla|1], [the potter|1], left.", None),
        ("[The potter|1], [Orla|1], left.", None),
        ("[Orla|1] is now [the mayor|1].", None),
        ("[The mayor|1] is [Orla|1].", None),
        ("[Orla|1] left. [The ^potter who sang|1] ran.", None),
        ("[A potter|1] left. [The woman|1] ran.", None),
    ],
)
def test_nominals(marked, expected):
    doc = marked_doc(marked)
    assert resolve(doc, nominals=True).text == (expected or doc.text)


def test_edits_have_offsets_into_both_texts():
    doc = marked_doc("🙂 [Orla|1] took [her|1 possessive] bag. [She|1] ran.")
    assert resolve(doc).edits == (
        Edit(12, 15, "Orla's", "1", 12, 18),
        Edit(21, 24, "Orla", "1", 24, 28),
    )


def test_a_doc_without_our_record_is_refused():
    with pytest.raises(ValueError, match="has not run on it"):
        resolve(spacy.blank("en")("She left. "))


def test_names_that_refer_to_each_other_end():
    doc = marked_doc("[[His|2] wife|1] met [[her|1 possessive] husband|2].")
    assert len(resolve(doc).edits) == 2


WORDS = "Orla Venn the a sailors her his they it and , ( ) 's of - . \" one \n * ` 'd".split(" ")


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), st.booleans(), st.data())
def test_any_clusters_leave_the_other_characters_intact(words, nominals, data):
    document = tokenize("a", " ".join(["She", *words]))
    for _ in range(8):
        start = data.draw(st.integers(0, len(document) - 1))
        end = data.draw(st.integers(start + 1, len(document)))
        mention = Mention(start, end, data.draw(st.sampled_from("12")))
        head = data.draw(st.none() | st.integers(start, end - 1))
        document.mentions.append(replace(mention, head=head, plural=data.draw(st.booleans())))
    document.markup = data.draw(st.sampled_from(["", "markdown"]))
    cut = data.draw(st.integers(0, len(document.text)))
    parts = chunks(document, [(0, cut), (cut, len(document.text))])
    assert undone(resolve(document, nominals=nominals), document) == document.text
    assert "".join(undone(part, document) for part in parts) == document.text


def undone(resolved, document):
    text = resolved.text
    for edit in reversed(resolved.edits):
        assert text[edit.new_start : edit.new_end] == edit.text
        text = text[: edit.new_start] + document.text[edit.start : edit.end] + text[edit.new_end :]
    return text
