import pytest
from marked import marked_doc, marked_document

from entity_search import InputError
from entity_search.resolve import NamedEntity, chunks

OPENING = "[Orla Venn|1 =Vx] joined [the World Clay Council|2 ORG].\n\n"


def second_chunk(marked):
    doc = marked_doc(OPENING + marked)
    cut = doc.text.index("\n\n") + 2
    first, second = chunks(doc, [(0, cut), (cut, len(doc.text))])
    assert first.text == doc.text[:cut]
    return second


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[She|1] left [it|2]. [She|1] ran.", "Orla Venn left the World Clay Council. She ran."),
        ("[Venn|1] left, and [Venn|1] ran.", "Orla Venn left, and Venn ran."),
        ("[Dr. Venn's|1] pots sold. [She|1] ran.", "Dr. Orla Venn's pots sold. She ran."),
        ("[The council|2] met. [It|2] voted.", "The World Clay Council met. It voted."),
        ("I left [the WCC|2 ORG].", "I left the World Clay Council."),
        ("I left, and [WCC|2 ORG] met.", "I left, and the World Clay Council met."),
        ("[Orla Venn|1] left. [She|1] ran.", "Orla Venn left. She ran."),
        ("[She|1 .2] left. [She|1] ran.", "She left. Orla Venn ran."),
        ("[She|1 .85] left.", "Orla Venn left."),
        ("[Venn|1 .85] left.", "Venn left."),
        ("[The potter|1 .85] left.", "The potter left."),
        ("[The potter|1 .95] left.", "Orla Venn left."),
        ("[The potter|1], [Orla Venn|1], left.", "The potter, Orla Venn, left."),
        ("[A kiln|3] broke. I sold [it|3].", "A kiln broke. I sold it."),
    ],
)
def test_an_entity_is_named_in_full_once(marked, expected):
    assert second_chunk(marked).text == expected


@pytest.mark.parametrize(
    ("first", "marked"),
    [
        ("[Holt OCR|3 ORG]", "Any [OCR|3 ORG] tool will do."),
        ("[The Wool ^Board|3 ORG]", "We met [the Board|3 ORG] members."),
        ("[The Wool ^Board|3 ORG]", "We met [the regional Board|3 ORG]."),
        ("[The Wool ^Board|3 ORG] and [the Milk ^Board|4 ORG]", "We met [the Board|3 ORG]."),
        ("[The Holt ^Mill|3 PLACE]", "We saw [the old mill|3 PLACE]."),
        ("[The ^Term of Office|3 TIME]", "We end [the Term|3 TIME nominal] of Office."),
        ("[The Lease|3 OBJECT]", "We signed [this lease|3 OBJECT]."),
        ("[Agent|3]", "We paid [the Agent's|3 nominal] fee."),
        ("[Tam Marsh|3]", "We met Ida [Marsh|3]."),
        ("[Tam Marsh|3]", "We met your [Tam|3]."),
        ("[Green Senators|3 plural]", "We met [Senators|3 plural]."),
        ("[^Marsh et al.|3]", "We met [Marsh|3]."),
    ],
)
def test_only_a_whole_mention_gives_way_and_only_to_more(first, marked):
    doc = marked_doc(f"We know {first}.\n\n{marked}")
    [chunk] = chunks(doc, [(doc.text.index("\n"), len(doc.text))])
    assert chunk.edits == ()


def test_a_chunk_has_its_entities_and_offsets():
    chunk = second_chunk("So [she|1] left [someone|3 nominal] and [it|2 .1].")
    assert chunk.entities == (NamedEntity("1", "Orla Venn", "PERSON", "Vx"),)
    [edit] = chunk.edits
    assert (edit.start, edit.new_start, edit.new_end) == (45, 3, 12)


def test_chunks_may_overlap_and_cut_a_mention():
    doc = marked_doc("[Orla|1] won. [She|1] ran. [She|1] hid.")
    found = chunks(doc, [(10, 27), (19, 27), (11, 27), (5, 5)])
    texts = ["Orla ran. She hid.", "Orla hid.", "he ran. Orla hid.", ""]
    assert [chunk.text for chunk in found] == texts


@pytest.mark.parametrize("bounds", [(0, 99), (3, 2), (-1, 2), (0.5, 2), "Orla", 3])
def test_wrong_bounds_are_named(bounds):
    with pytest.raises(InputError, match="chunk"):
        chunks(marked_doc("[Orla|1] won."), [bounds])


def test_only_named_entities_are_a_chunks():
    chunk = second_chunk(
        "[We|3] hold [the foregoing|4 ABSTRACT] at [all times|5 TIME] and on [Friday|6 TIME], "
        "said [the potter|1] to [the Committee|7 name ORG] in [Kent|8 PLACE]."
    )
    assert [entity.name for entity in chunk.entities] == ["Orla Venn", "Kent"]


@pytest.mark.parametrize(
    ("max_chars", "expected"),
    [
        (99, ["Orla Venn won. She ran.\n\nShe hid. Rain fell."]),
        (36, ["Orla Venn won. She ran.", "Orla Venn hid. Rain fell."]),
        (20, ["Orla Venn won.", "Orla Venn ran.", "Orla Venn hid.", "Rain fell."]),
        (10, ["Orla Venn", "won.", "She ran.", "She hid.", "Rain fell."]),
    ],
)
def test_its_own_chunks_end_at_paragraphs_and_then_at_sentences(max_chars, expected):
    doc = marked_doc(" [Orla Venn|1] won. [She|1] ran.\n\n[She|1] hid. Rain fell.\n")
    assert [chunk.text for chunk in chunks(doc, max_chars=max_chars)] == expected


@pytest.mark.parametrize("markup", ["", "markdown"])
def test_its_own_chunks_fit_and_leave_nothing_out(markup):
    document = marked_document(
        "# Kilns\r\n\r\n[Orla Venn|1] won. **[She|1] ran.** [She|1] hid\n\n"
        "```\nfire()\n\ncool()\n```\n- [She|1] left.\n- Unpronounceable!",
        markup=markup,
    )
    for max_chars in range(1, len(document.text) + 30):
        found = chunks(document, max_chars=max_chars)
        originals = [document.text[chunk.start : chunk.end] for chunk in found]
        assert "".join("".join(originals).split()) == "".join(document.text.split())
        for text in originals + [chunk.text for chunk in found]:
            assert 0 < len(text.strip()) == len(text) <= max_chars
    assert chunks(marked_document(" \n", markup=markup)) == []


@pytest.mark.parametrize(("bounds", "max_chars"), [(None, 0), (None, 1.5), ([(0, 4)], 9)])
def test_a_wrong_length_is_named(bounds, max_chars):
    with pytest.raises(InputError, match="max_chars"):
        chunks(marked_doc("[Orla|1] won."), bounds, max_chars=max_chars)


def test_an_edit_is_as_doubtful_as_the_fuller_name_that_it_copies():
    doc = marked_doc("[Orla Venn|1 .7] won. [Venn|1] sang. [Venn|1] left.")
    last = [(doc.text.rindex("Venn"), len(doc.text))]
    [edit] = chunks(doc, last, min_confidence=0.4)[0].edits
    assert (edit.text, edit.confidence) == ("Orla Venn", 0.7)
    assert not chunks(doc, last)[0].edits
