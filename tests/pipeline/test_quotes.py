import pickle

import pytest
from pipelines import default_pipeline, pipeline
from spacy.tokens import DocBin


def quotes(doc):
    return [(x.span.text, x.speaker and x.speaker.name) for x in doc._.quotes]


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’", "«»"])
def test_an_exchange(marks):
    said = ["Stay here,", "or you'll be lost.", "I know the way,", "You never did."]
    a, b, c, d = (marks[0] + words + marks[1] for words in said)
    doc = default_pipeline()(f"{a} said Maria, {b}\n\n{c} Hugo replied.\n\n{d}")
    assert quotes(doc) == [(a, "Maria"), (b, "Maria"), (c, "Hugo"), (d, "Maria")]


def test_news():
    text = 'The minister toured the port. "We will rebuild it," she told reporters.'
    [quote] = default_pipeline()(text)._.quotes
    assert quote.speaker.name == "the minister" and 0.5 < quote.confidence <= 1


def test_one_within_another():
    inner = "'I will never sell it.'"
    outer = f'"Then Hugo said, {inner} So I left,"'
    assert quotes(default_pipeline()(f"{outer} said Maria.")) == [(outer, "Maria"), (inner, "Hugo")]


def test_a_mention_may_run_out_of_a_quotation_that_holds_another():
    nlp = pipeline(given_mentions="gold")
    outer = "\"Then Hugo said, 'I will never sell it.' So I left,\""
    doc = nlp.make_doc(f"{outer} said Maria.")
    doc.spans["gold"] = [doc[-7:-1]]
    doc.spans["gold"].attrs["heads"] = [len(doc) - 2]
    assert [words for words, _ in quotes(nlp(doc))] == [outer, "'I will never sell it.'"]


def test_one_over_several_paragraphs():
    speech = '"I went down to the mill.\n\n"It was shut.\n\n"So I came home."'
    assert quotes(default_pipeline()(f"Maria said: {speech}")) == [(speech, "Maria")]


@pytest.mark.parametrize(
    "text",
    [
        'Maria read "The Mill on the Floss" twice.',
        'The so-called "experts" were wrong.',
        "Maria sold the girls' 6\" nails, and 'twas a pity.",
    ],
)
def test_what_is_not_speech(text):
    assert default_pipeline()(text)._.quotes == ()


def test_nobody_is_there_to_speak():
    [quote] = default_pipeline()('"Go away!"')._.quotes
    assert (quote.speaker, quote.confidence) == (None, 0)


def test_quotations_survive_storing_and_retokenising():
    nlp = default_pipeline()
    doc = nlp('Maria Lopez sat down. "I am tired," she said.')
    expected = [('"I am tired,"', "Maria Lopez")]
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert quotes(stored) == quotes(pickle.loads(pickle.dumps(doc))) == expected
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert quotes(doc) == expected


def test_a_speaker_whom_the_text_names_is_sure_whoever_else_is_near():
    doc = default_pipeline()(
        'Nora had written to Edith, and Edith had answered her. "It is late," Nora said. '
        'She stood up. "I shall go now," she added.'
    )
    assert doc._.quotes[0].speaker.name == "Nora"
    assert doc._.quotes[0].confidence > 0.8


def test_two_speakers_take_turns_back_from_a_tag():
    turns = ['"Is it far?"', '"Two miles."', '"Then let us start," said Tom.', '"Yes," said Ann.']
    doc = default_pipeline()("\n\n".join(["Tom and Ann came to the gate.", *turns]))
    assert [speaker for _, speaker in quotes(doc)] == ["Tom", "Ann", "Tom", "Ann"]


def test_a_long_exchange_is_settled_by_the_tags_at_its_end():
    turns = 4 * ['"Is it far to the next inn?"', '"No, you can see it from here."']
    ending = ['"Then let us start," said Tom.', '"Yes," said Ann.']
    doc = default_pipeline()("\n\n".join(["Tom and Ann came to the gate.", *turns, *ending]))
    assert [speaker for _, speaker in quotes(doc)] == 5 * ["Tom", "Ann"]


def test_any_verb_can_tag_a_quotation():
    doc = default_pipeline()('Hugo stood by the bed. "Do not take him away," quavered Maria.')
    [quote] = doc._.quotes
    assert quote.speaker.name == "Maria" and quote.confidence > 0.9


def test_in_a_short_text_one_mention_is_enough_to_take_turns():
    turns = ['Maya rose. "We are ruined."', '"Since when?" Daniel asked.', '"Since Tuesday."']
    turns += ['He sat. "You never told me."', '"I tried. You were out."']
    doc = default_pipeline()("\n\n".join(turns))
    assert [speaker for _, speaker in quotes(doc)] == ["Maya", "Daniel", "Maya", "Daniel", "Maya"]
