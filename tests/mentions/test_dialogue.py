"""Who "I" and "you" are, given the mentions."""

import pytest
from marked import marked_document
from pipelines import clusters, default_pipeline

from entity_search.analysis.analyser import Analyser
from entity_search.layout.turns import read_transcript
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.tokens import PARAGRAPH


@pytest.mark.parametrize(
    "marked",
    [
        '"[Hugo|1], [you|1] took [my|2] coat," said [Ines|2].',
        "[Ines|1] said, “[I|1] am tired.”",
        '"[I|1] am tired," said [Ines|1].\n\n"[You|1] walk, and [I|2] ride," [Hugo|2] replied.',
        '"Stay," said [Ines|1].\n\n"No," said [Hugo|2].\n\n"[I|1] need [you|2]."\n\n"[I|2] know."',
        '"[I|1] left," [Ines|1] said. "[I|2] stayed," [Hugo|2] said.',
    ],
)
def test_quotations(marked):
    document = marked_document(marked)
    found = Analyser.load("fast")(document, given_mentions=True)
    assert [m.entity for m in found.mentions] == [m.entity for m in document.mentions]


def test_a_transcript():
    text = "INES: I sold the van.\nHUGO: You did? I liked it.\nINES: You never drove it."
    found = clusters(default_pipeline()(text))
    assert ["INES", "I", "You", "INES"] in found
    assert ["HUGO", "I", "You"] in found


def test_a_quotation_in_a_transcript_has_its_own_speaker():
    text = 'INES: I met Tobin. Tobin said, "I sold the van."\nHUGO: I know.\nINES: I wept.'
    found = clusters(default_pipeline()(text))
    assert ["INES", "I", "INES", "I"] in found
    assert ["Tobin", "Tobin", "I"] in found


@pytest.mark.parametrize(
    "line",
    ["[10:0{}] <{}> {}", "10:0{} {}: {}", "04/05/2026, 10:0{} - {}: {}", "{1} (10:0{0}): {2}"],
)
def test_a_chat_log(line):
    turns = ("ines", "I sold the van"), ("hugo", "my van?"), ("ines", "no, my own")
    text = "\n".join(line.format(i, *turn) for i, turn in enumerate(turns))
    assert ["ines", "I", "ines", "my"] in clusters(default_pipeline()(text))


MAIL = """From: Ines Roe <ines@example.org>
To: Hugo Fox <hugo@example.org>
Subject: the van

I sold the van. Did you get a note?

On Mon, 4 May 2026 at 10:02, Hugo Fox <hugo@example.org> wrote:
> My brother wants your van.
>
> Orla Venn wrote:
>> Ask me first.

Thanks to my agent, it went fast.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_mail_and_the_replies_that_it_quotes(line_end):
    found = clusters(default_pipeline()(MAIL.replace("\n", line_end)))
    assert ["Ines Roe", "I", "your", "my"] in found
    assert ["Hugo Fox", "you", "Hugo Fox", "My"] in found
    assert ["Orla Venn", "me"] in found


@pytest.mark.parametrize(
    "quoted",
    [
        "On 4 May 2026, Ines Roe <ines@example.org> wrote:\n> My van is yours.",
        "-----Original Message-----\nFrom: Roe, Ines\nSent: 4 May 2026\n\nMy van is yours.",
    ],
)
def test_a_reply_without_a_header_is_read_as_a_letter(quoted):
    found = clusters(default_pipeline()(f"Hi Ines,\n\nI thank you.\n\nBest,\nHugo\n\n{quoted}"))
    assert ["I", "Hugo", "yours"] in found
    assert ["Ines", "you", "My"] in [[*each[:2], each[-1]] for each in found]


def test_a_note_on_one_line():
    found = clusters(default_pipeline()("Hi Ines, I got your parcel. Love, Hugo"))
    assert found == [["Ines", "your"], ["I", "Hugo"]]


@pytest.mark.parametrize("time", ["  10:02 AM", " \u2014 Today at 10:02", " [10:02]"])
def test_a_chat_with_each_name_above_its_message(time):
    text = (
        f"Ines Roe{time}\nI sold it.\nHugo Fox{time}\nTell me why.\nInes Roe{time}\nMy boat sank."
    )
    found = clusters(default_pipeline()(text))
    assert ["Ines Roe", "I", "Ines Roe", "My"] in found and ["Hugo Fox", "me"] in found


def test_an_unsigned_reply_is_to_the_mail_below_it():
    text = "Did you sell?\n\nOn 4 May 2026, Ines Roe wrote:\n> My van is old."
    assert ["you", "Ines Roe", "My"] in clusters(default_pipeline()(text))


LETTER = """Dear Ms. Roe,

Thank you for your note. I gave it to our agent, Mr. Venn, who will call you.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_letter_has_its_reader_and_its_writer(line_end):
    text = f"{LETTER}\nKind regards,\n\nPriya\nHead of Sales".replace("\n", line_end)
    found = clusters(default_pipeline()(text))
    assert ["Ms. Roe", "you", "your", "you"] in found
    assert ["I", "Priya"] in [cluster[:2] for cluster in found]


def test_each_line_of_a_signature_stands_alone():
    text = "I sold it.\nThanks,\nPriya\nSales Head\nVenn Kilns\n\nPS. Call the\nKiln Shop."
    tokens, _ = read_transcript(tokenize("", text))
    openers = [
        word for word, gap in zip(tokens.words, tokens.gaps, strict=True) if gap == PARAGRAPH
    ]
    assert {"Sales", "Venn"} <= set(openers) and {"Head", "Kiln"}.isdisjoint(openers)


def test_an_unsigned_letter_is_not_from_its_reader():
    found = clusters(default_pipeline()("Hello Marta!\n\nDid you get my note? I left it there."))
    assert ["Marta", "you"] in found
    assert ["my", "I"] in found


@pytest.mark.parametrize(
    "text",
    [
        "Dear John is a film.\nI saw it.",
        "Hi all,\nI sold the van.",
        LETTER + "\nDear Hugo,\nI got yours.",
        "Subject: the van\nDate: Monday\nI sold it.",
        "Colour: red\nSize: large\nWeight: two tons",
        "Ines: I sold the van.",
        "Ines Roe wrote:\nI sold the van.",
        "From: Oslo\nI took the ferry.",
        "Lunch 12:30\nKeynote 13:30\nWe hope that you can come.",
        "I got it. Thanks, Hugo",
        "Dear John, a film of 2010, did well.",
    ],
)
def test_not_every_colon_is_a_turn(text):
    assert read_transcript(tokenize("", text))[1] == []


def test_people_who_share_a_surname_stay_apart():
    text = "Mr. Quill sat down. Mrs. Quill stood up. Mr. Quill slept. Mrs. Quill left. " * 30
    assert sorted(map(set, clusters(default_pipeline()(text))), key=str) == [
        {"Mr. Quill"},
        {"Mrs. Quill"},
    ]


def test_a_verb_s_subject_and_object_are_two_people():
    doc = default_pipeline(model="accurate")("The chief praised the writer and bought her book.")
    assert doc[1]._.entity != doc[4]._.entity
