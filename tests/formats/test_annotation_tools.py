"""brat, WebAnno TSV, Label Studio and the clusters of coreference research."""

import json
import re
import shutil
import warnings
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from corpus_samples import SAMPLES, edited, shown
from hypothesis import given
from hypothesis import strategies as st
from marked import marked_document

from entity_search.annotate.layouts import Layout
from entity_search.errors import InputError
from entity_search.formats import label_studio
from entity_search.formats.collections import FORMATS, Collection
from entity_search.formats.files import detect, read_corpus
from entity_search.formats.losses import Losses
from entity_search.spacy_io.tokenizer import cut_words, tokenize
from entity_search.text.document import Mention, Quotation, in_order

TOOLS = SAMPLES / "tools"
ALL = [*FORMATS, "label-studio", "clusters"]
TEXT = (
    "😀 [Orla\r\nVenn|1 =Orla_Venn] fired 👩‍🎨 [[her|1 =Orla_Venn] kiln|2 OBJECT =A_%41;b*->c]."
    "\r\n\r\n\t[It|2 OBJECT] stood in anti-[Ellery|3 PLACE]\\ land. \r\n"
)


def written(folder, format, document):
    if format in FORMATS:
        collection = Collection(folder / "out", format, [], overwrite=True)
        collection.add(collection.name(document.id), document)
        collection.finish()
    else:
        layout = Layout(format)
        (folder / "out").write_bytes(b"".join(layout.output([layout.piece(document)])))
    return folder / "out"


def read(path):
    """The documents, and what the warning says."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        documents = list(read_corpus([path]))
    return documents, " ".join(str(warning.message) for warning in caught)


def annotation(document):
    entities = document.entities().values()
    return sorted(sorted((document.characters(m), m.type, m.link) for m in x) for x in entities)


@pytest.mark.parametrize("format", ALL)
def test_a_round_trip_keeps_text_spans_types_chains_and_links(tmp_path, format):
    document = marked_document(TEXT)
    document.sentence_starts = [0, document.words.index("It")]
    [back], warning = read(written(tmp_path, format, document))
    assert (back.id, back.text, warning) == ("a", document.text, "")
    assert annotation(back) == annotation(document)


@st.composite
def documents(draw):
    pieces = st.sampled_from([*"ab😀 \n\r\t\\_|*[].#\u2028\xa0", "\r\n", "\n\n", "->", "\\n"])
    text = "a" + "".join(draw(st.lists(pieces, max_size=25)))
    document = cut_words(tokenize("a", text), draw(st.lists(st.integers(0, len(text)))))
    word = st.integers(0, len(document) - 1)
    bounds = {(min(x), max(x) + 1) for x in draw(st.lists(st.tuples(word, word), max_size=6))}
    labels = st.sampled_from("123"), st.sampled_from(["", "A", "B_2"])
    links = st.sampled_from(["", "Q1", "a b", "_", "*", "x[1]", "%20:|"])
    mentions = (Mention(*span, *map(draw, labels), draw(links)) for span in sorted(bounds))
    return replace(document, mentions=in_order(mentions))


@pytest.mark.parametrize("format", ALL)
@given(document=documents())
def test_any_document_makes_the_round_trip(tmp_path_factory, format, document):
    [back], _ = read(written(tmp_path_factory.mktemp("trip"), format, document))
    assert (back.text, annotation(back)) == (document.text, annotation(document))


def test_what_a_format_cannot_hold_is_counted(tmp_path):
    document = marked_document('[Orla|1] said "no".')
    document.quotations, document.meta = [Quotation(2, 5, "1")], {"a": 1, "b": 2}
    with pytest.warns(match=r"brat has no place for: quotations \(1\), fields of meta \(2\)"):
        written(tmp_path, "brat", document)


def test_brat_is_read_with_equivalences_relations_and_normalisations():
    [document], warning = read(TOOLS / "potter.txt")
    assert shown(document, "entity", "type", "link") == [
        ("Orla Venn", "1", "PERSON", "Orla_Venn"),
        ("Orla", "2", "PERSON", ""),
        ("a potter", "1", "PERSON", ""),
        ("left and right hand", "3", "PART", ""),
        ("her", "1", "PERSON", ""),
        ("kiln", "4", "TOOL", ""),
    ]
    for count in ("type Owns (1)", "attributes (1)", "notes (1)", "cover them (1)"):
        assert count in warning


def test_brat_is_written_as_its_documentation_says(tmp_path):
    folder = written(tmp_path, "brat", marked_document(TEXT))
    rows = (folder / "a.ann").read_text("utf-8").splitlines()
    assert rows[0] == "T1\tPERSON 2 6;8 12\tOrla Venn"
    assert "N1\tReference T1 KB:Orla_Venn\tOrla_Venn" in rows
    assert rows[-2:] == ["*\tCoreference T1 T3", "*\tCoreference T2 T4"]
    assert "[entities]\nOBJECT\nPERSON\nPLACE\n" in (folder / "annotation.conf").read_text("utf-8")


@pytest.mark.parametrize("offsets", ["5 9", "6 10", "4 8", "7 11"])
def test_offsets_may_count_utf_16_a_line_end_once_or_a_byte_order_mark(tmp_path, offsets):
    (tmp_path / "a.txt").write_bytes("\ufeff😀,\r\n(Orla)".encode())
    (tmp_path / "a.ann").write_text(f"T1\tPerson {offsets}\tOrla\n")
    assert shown(read(tmp_path)[0][0]) == [("Orla",)]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("potter.ann", "54 57", "44 47", "line 4: characters 44 to 47 are 'sed', not 'her'"),
        ("potter.ann", "T5\tTool", "T4\tTool", "line 5: T4 is also on line 4"),
        ("potter.ann", "T5\tTool", "T5 Tool", "line 5: not a row of brat"),
        ("kiln.tsv", "TSV 3.3", "TSV 2", "we read WebAnno TSV 3"),
        ("kiln.tsv", "41-45\tpots", "41-45\tpans", "are 'pots', not 'pans'"),
        ("kiln.tsv", "pots\t_\t_\t", "pots\t", "line 20: it has 4 columns"),
        ("kiln.tsv", "*->1-2", "*", "line 17: .* no place in a chain"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, name, old, new, cause):
    shutil.copy(TOOLS / "potter.txt", tmp_path)
    with pytest.raises(InputError, match=cause):
        read(edited(tmp_path, f"tools/{name}", old, new))


@pytest.mark.parametrize("text", ["** Orla\nVenn fired her kiln", "😀 Orla Venn fired her kiln"])
def test_a_good_span_is_not_blamed_for_its_line_end_or_its_way_of_counting(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (tmp_path / "a.ann").write_text("T1\tPerson 3 12\tOrla Venn\nT2\tPerson 13 16\ther\n")
    with pytest.raises(InputError, match="line 2: characters 13 to 16 are 'fir', not 'her'"):
        read(tmp_path)


def test_webanno_is_read_with_stacks_escapes_sub_tokens_and_chains():
    [document], warning = read(TOOLS / "kiln.tsv")
    assert document.text == "😀 Orla Venn\nfired a\\b.\n Her anti-Ellery pots sold."
    assert document.sentence_starts == [0, 5]
    assert shown(document, "entity", "type", "link", "kind") == [
        ("Orla Venn", "1", "PER", "Orla_Venn", "name"),
        ("Orla", "2", "GIVEN|NAME", "", ""),
        ("Her", "1", "", "", "pronoun"),
        ("Ellery", "3", "LOC", "", ""),
    ]
    assert warning == "not read: spans of the layer POS (1)"


def test_what_is_not_read_of_webanno_is_told_in_the_order_of_its_columns(tmp_path):
    lines = ["#FORMAT=WebAnno TSV 3.3", "#T_SP=webanno.custom.Thing|type|a|b|c|d|e|f", "#Text=Orla"]
    (tmp_path / "a.tsv").write_text("\n".join([*lines, "1-1\t0-4\tOrla" + "\tx" * 7]))
    assert re.findall(r"values of (\w)", read(tmp_path)[1]) == list("abcdef")


def test_webanno_is_written_in_utf_16_units(tmp_path):
    document = marked_document("😀 [Orla|1 =A_b] saw [herself|1]")
    chain, relation = (
        (written(tmp_path, format, document) / "a.tsv").read_text("utf-8")
        for format in ("webanno", "webanno-relations")
    )
    assert (
        "referenceType\n\n\n#Sentence.id=1\n#Text=😀 Orla saw herself\n1-1\t0-2\t😀\t_\t" in chain
    )
    assert "\n1-2\t3-7\tOrla\tA\\_b[1]\tPERSON[1]\t*->1-1\tnam[1]\t\n" in chain
    assert "\n1-2\t3-7\tOrla\tA\\_b[1]\tPERSON[1]\tcoref\t1-4[2_1]\t\n" in relation


def test_webanno_has_real_sentences_with_no_white_space_at_their_edges(tmp_path):
    document = marked_document("\n [Orla|1] left. [She|1] ran.\n\nRain fell. \n")
    folder = written(tmp_path, "webanno", document)
    texts = re.findall("#Text=(.*)", (folder / "a.tsv").read_text())
    assert texts == ["Orla left.", "She ran.", "Rain fell."]
    assert read(folder)[0][0].text == document.text


def test_the_columns_of_a_chain_are_found_by_their_names(tmp_path):
    lines = (TOOLS / "kiln.tsv").read_text("utf-8").split("\n")
    swapped = (re.sub(r"\t(\S+)\t(\S*->\d-\d)\t", r"\t\2\t\1\t", line) for line in lines)
    text = re.sub(r"(referenceType)\|(referenceRelation)", r"\2|\1", "\n".join(swapped))
    assert "referenceRelation|referenceType" in text
    (tmp_path / "kiln.tsv").write_text(text, "utf-8")
    assert read(tmp_path) == read(TOOLS / "kiln.tsv")


@pytest.mark.parametrize(
    ("name", "chains"),
    [
        ("Simple", [["This", "is", "a"]]),
        ("MultiToken", [["This is", "a test"]]),
        ("Stacked", [["This", "is", "a"]] * 2),
        ("Subtoken", [["hi", "es"]]),
    ],
)
def test_the_real_inception_files_have_their_chains(shared, name, chains):
    [document], _ = read(shared / "tool-samples" / "inception" / f"test{name}Chain.tsv")
    entities = document.entities().values()
    assert [[document.text[slice(*document.characters(m))] for m in x] for x in entities] == chains


@pytest.mark.parametrize("format", [*ALL, "jsonl", "spacy"])
@pytest.mark.filterwarnings("ignore:the format")
def test_every_real_file_survives_a_round_trip(shared, tmp_path, format):
    documents, _ = read(shared / "tool-samples")
    assert len(documents) == 20 + 4 + 3
    for number, document in enumerate(documents):
        (tmp_path / str(number)).mkdir()
        [back], _ = read(written(tmp_path / str(number), format, document))
        assert (back.text, annotation(back)) == (document.text, annotation(document)), document.id


@pytest.mark.parametrize(
    ("note", "link"), [("link: Orla_(potter)", "Orla_(potter)"), ("Link:", "")]
)
def test_a_note_in_brat_corrects_the_link_of_its_entity(tmp_path, note, link):
    folder = written(tmp_path, "brat", marked_document("[Orla|1 =A] saw [her|1 =A] [son|2 =B]"))
    with (folder / "a.ann").open("a") as file:
        file.write(f"#1\tAnnotatorNotes T2\t{note}\n#2\tAnnotatorNotes T3\tis he?\n")
    [document], warning = read(folder)
    assert [mention.link for mention in document.mentions] == [link, link, "B"]
    assert warning == "not read: notes (1)"


def test_the_real_brat_files_have_the_spans_that_their_lines_count(shared):
    folder = shared / "tool-samples" / "brat"
    documents, warning = read(folder)
    rows = [x for path in sorted(folder.glob("*.ann")) for x in path.read_text().splitlines()]
    texts = [text for document in documents for (text,) in shown(document)]
    assert len(documents) == 20
    assert sorted(texts) == sorted(row.split("\t")[2] for row in rows if row[0] == "T")
    assert f"attributes ({sum(row[0] == 'A' for row in rows)})" in warning


def test_the_real_webanno_files_agree_with_their_lines_and_with_gum(shared):
    for path in sorted((shared / "tool-samples" / "webanno").iterdir()):
        [document], warning = read(path)
        [gold], _ = read(shared / "corpora" / "gum" / "dep" / f"{path.stem}.conllu")
        assert len(document) == len(re.findall(r"(?m)^\d+-\d+\t", path.read_text("utf-8")))
        sizes = [sorted(map(len, x.entities().values())) for x in (document, gold)]
        assert sizes[0] == sizes[1]
        assert {m.link for m in document.mentions} == {m.link for m in gold.mentions}
        assert "relations of the type bridge" in warning


def task(*results, **more):
    return {"id": 7, "data": {"body": "😀 Orla sold her kiln", "year": 1999}, **more} | (
        {"annotations": [{"result": list(results)}]} if results else {}
    )


def region(id, start, end, text):
    value = {"start": start, "end": end, "text": text, "labels": ["Person"]}
    return {"id": id, "type": "labels", "value": value}


def exported(tmp_path, *tasks):
    (tmp_path / "a.json").write_text(json.dumps(tasks))
    return tmp_path / "a.json"


def test_an_export_gives_what_people_annotated_and_never_a_prediction(tmp_path):
    guess = [{"result": [region("x", 7, 11, "sold")]}]
    same = {"type": "relation", "from_id": "b", "to_id": "a"}
    done = task(region("a", 3, 7, "Orla"), region("b", 13, 16, "her"), same, predictions=guess)
    done["annotations"].append({"was_cancelled": True, "result": []})
    [document], warning = read(exported(tmp_path, done, task(predictions=guess)))
    assert (document.id, document.meta) == ("7", {"year": 1999})
    assert shown(document, "entity") == [("Orla", "1"), ("her", "1")]
    assert "tasks that nobody has annotated (1)" in warning


def test_an_export_of_the_real_label_studio():
    """From corpora_scripts/try_label_studio.py, which changes the type of "Paris" in a browser."""
    kiln, ferry, choir = read_corpus([SAMPLES.parent / "exports" / "label-studio.json"])
    assert (kiln.id, ferry.id, choir.id) == ("1-kiln.txt", "2-ferry.txt", "3-choir.txt")
    assert kiln.text == "🏺 Orla Venn fired her kiln.\r\n\r\nShe sold the pots in Paris."
    assert shown(kiln, "type", "link")[-1] == ("Paris", "OBJECT", "Paris")
    chain = [text for text, entity in shown(kiln, "entity") if entity == "1"]
    assert chain == ["Orla Venn", "her", "She"]


def test_only_our_own_text_area_is_a_link(tmp_path):
    def area(name, text):
        value = {"start": 2, "end": 6, "text": [text]}
        return {"id": "a", "type": "textarea", "from_name": name, "value": value}

    results = region("a", 2, 6, "Orla"), area("link", "Orla_Venn"), area("comment", "not sure")
    [document], warning = read(exported(tmp_path, task(*results)))
    assert shown(document, "link", "other_links") == [("Orla", "Orla_Venn", ())]
    assert 'text areas not named "link" (1)' in warning


@pytest.mark.parametrize(("n_tasks", "indent"), [(1, None), (1, 2), (2, None)])
def test_tasks_need_not_be_in_a_list(tmp_path, n_tasks, indent):
    long = task(region("a", 2, 6, "Orla"))
    long["data"]["body"] += " and left" * 2000
    (tmp_path / "a.json").write_text((json.dumps(long, indent=indent) + "\n") * n_tasks)
    assert [shown(document) for document in read(tmp_path)[0]] == [[("Orla",)]] * n_tasks


@pytest.mark.parametrize(
    "row",
    [
        {"id": 1, "text": "Marie Curie left Warsaw.", "data": {"lang": "en"}},
        {"id": 1, "body": "Marie Curie left Warsaw.", "data": {"lang": "en"}},
        {"text": "Marie Curie left Warsaw.", "annotations": [], "predictions": []},
        {"text": "Marie Curie left Warsaw.", "meta": {"data": {"lang": "en"}}},
    ],
)
def test_rows_of_ones_own_are_no_tasks(tmp_path, row):
    assert detect(exported(tmp_path, row)) is None


@pytest.mark.parametrize("n_words", [1, 5000])
def test_json_min_is_refused_with_the_right_advice(tmp_path, n_words):
    row = {"text": "Orla " * n_words, "id": 1, "type": [], "annotator": 1, "annotation_id": 4}
    with pytest.raises(InputError, match='JSON-MIN.* as "JSON"'):
        read(exported(tmp_path, row))


def test_exports_may_be_joined_but_not_cut_short(tmp_path):
    path = exported(tmp_path, task(region("a", 2, 6, "Orla")))
    text = path.read_text()
    path.write_text(f"{text}\n{text}")
    assert len(read(path)[0]) == 2
    for n_lost in 1, 20:
        path.write_text(text[:-n_lost])
        with pytest.raises(InputError, match="a.json.*(not closed|not valid JSON)"):
            read(path)


def test_a_bad_task_costs_only_itself(tmp_path):
    path = exported(tmp_path, task(region("a", 9, 99, "x")), task(region("a", 2, 6, "Orla")))
    faults = []
    assert len(list(read_corpus([path], on_bad_row=faults.append))) == 1
    assert faults == [f"{path}, task 1: characters 9 to 99 lie outside the text"]


def test_the_labelling_configuration_has_every_control_that_the_tasks_name():
    view = ElementTree.fromstring(label_studio.configuration(["PERSON", "R&D"]))
    [prediction] = json.loads(label_studio.dumps_task(marked_document(TEXT), Losses()))[
        "predictions"
    ]
    named = {(x["from_name"], x["type"]) for x in prediction["result"] if "from_name" in x}
    assert named == {(x.get("name"), x.tag.lower()) for x in view if x.get("toName") == "text"}
    assert [label.get("value") for label in view.iter("Label")] == ["PERSON", "R&D"]


SENTENCES = [["Orla", "Venn", "left", "."], ["She", "ran", "."]]


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"sentences": SENTENCES, "clusters": [[[0, 1], [4, 4]]]}, "Orla Venn left. She ran."),
        (
            {"sentences": SENTENCES, "clusters": [], "predicted_clusters": [[[0, 1], [4, 4]]]},
            "Orla Venn left. She ran.",
        ),
        (
            {
                "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
                "mention_clusters": [[[0, 0, 2], [2, 0, 1]]],
            },
            "Orla Venn left.\n\nShe ran.",
        ),
    ],
    ids=["e2e", "predicted", "PreCo"],
)
def test_clusters_of_coreference_research(tmp_path, record, text):
    (tmp_path / "a.jsonlines").write_text(json.dumps({"doc_key": "nw/1", **record}))
    [document], _ = read(tmp_path)
    assert (document.id, document.text, document.sentence_starts) == ("nw/1", text, [0, 4])
    assert shown(document, "entity") == [("Orla Venn", "1"), ("She", "1")]


def test_a_cluster_outside_the_words_is_a_fault(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"sentences": SENTENCES, "clusters": [[[6, 7]]]}))
    with pytest.raises(InputError, match=r"line 1: the span \[6, 7\] lies outside"):
        read(tmp_path)
