import pytest
from pipelines import clusters, default_pipeline

from entity_search.layout.turns import read_transcript
from entity_search.spacy_io.tokenizer import tokenize

CHAT = "[09:01] Ana Ruiz: I sent it.\n[09:02] Ben: Did you sign?\n[09:04] Ana Ruiz: I did."
MAIL = "From: Ana Ruiz\nTo: Ben\n\nI did.\n\nOn 3 May 2026, Ben wrote:\n> Did you sign?"


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u202f"])
@pytest.mark.parametrize(
    ("text", "speakers"), [(CHAT, ["ana ruiz", "ben", "ana ruiz"]), (MAIL, ["ana ruiz", "ben"])]
)
def test_turns_are_read_whatever_the_spaces(text, speakers, space):
    _, turns = read_transcript(tokenize("", text.replace(" ", space)))
    assert [turn.speaker for turn in turns] == speakers


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_a_header_has_only_its_people_s_names(model):
    header = (
        "From: Ana Ruiz <ana@holt.example>\nTo: Ben Fox <ben@holt.example>\nSubject: Re: the sale"
    )
    doc = default_pipeline(model=model)(f"{header}\n\nI sold them.")
    assert [ent.text for ent in doc.ents] == ["Ana Ruiz", "Ben Fox"]
    assert not {"Subject", "Re"} & {mention.text for mention in doc.spans["mentions"]}


@pytest.mark.parametrize(
    ("labels", "speakers"),
    [
        (["INES ROE, HOST", "BEN FOX", "ROE", "FOX"], ["ines roe", "ben fox"] * 2),
        (["LADY ROE", "ROE", "LADY ROE"], ["lady roe", "roe", "lady roe"]),
        (["INES ROE", "BEN ROE", "FOX", "ROE"], ["ines roe", "ben roe", "fox", "roe"]),
    ],
)
def test_a_surname_stands_for_the_one_fuller_label(labels, speakers):
    _, turns = read_transcript(tokenize("", "".join(f"{x}: I agree.\n" for x in labels)))
    assert [turn.speaker for turn in turns] == speakers


def test_a_turn_s_time_is_no_mention():
    text = "Ana Ruiz  10:02 AM\nCan we meet at 10:30\nBen Fox  10:03 AM\nI think so."
    doc = default_pipeline()(text)
    assert not any("AM" in span.text for span in doc.spans["mentions"])


def test_a_speaker_s_he_is_someone_else():
    text = "[10:02] Ana: Can we meet?\n[10:03] Ben: I think he is off today.\n[10:05] Ana: I see."
    assert ["Ben", "I"] in clusters(default_pipeline()(text))


def test_a_short_weekday_is_a_time():
    doc = default_pipeline("default")(
        "Yes.\n\nOn Tue, Feb 4 at 10:12, Ana Ruiz wrote:\n> Did you sign?"
    )
    assert [ent.text for ent in doc.ents if ent.label_ not in ("DATE", "TIME")] == ["Ana Ruiz"]


def test_a_role_is_no_name():
    chat = "User: my laptop is dead.\nPriya: Can you charge it?\nUser: I did."
    doc = default_pipeline()(chat)
    assert [ent.text for ent in doc.ents] == ["Priya"]
    assert ["User", "my", "you", "User", "I"] in clusters(doc)


def test_a_header_s_lines_for_machines_have_no_mentions():
    header = (
        "From: Ana Ruiz\nTo: Ben\nMime-Version: 1.0\nContent-Type: text/plain; charset=us-ascii"
    )
    doc = default_pipeline()(f"{header}\n\nI sold them.")
    assert [span.text for span in doc.spans["mentions"]] == ["Ana Ruiz", "Ben", "I", "them"]


@pytest.mark.parametrize("labels", [("Q:", "A:"), ("Q.", "A.")])
def test_a_letter_is_no_name(labels):
    text = "{0} Did you see Priya?\n{1} I did.\n{0} Why?\n{1} To talk.".format(*labels)
    doc = default_pipeline()(text)
    assert [ent.text for ent in doc.ents] == ["Priya"]
    assert any({"you", "I"} <= set(cluster) for cluster in clusters(doc))


@pytest.mark.parametrize(
    ("labels", "speakers"),
    [
        (
            ["ACT II", "MRS. ROE", "HUGO", "MRS. ROE", "MAID", "HUGO"],
            "mrs. roe,hugo,mrs. roe,maid,hugo",
        ),
        (["Q", "A", "Q", "A"], "q.,a.,q.,a."),
        (["A", "B", "A", "B"], ""),
        (["II", "III", "II", "III"], ""),
        (["MR. Roe came", "DR. Fox left"] * 2, ""),
        (["PAYMENT", "TERM", "NOTICES"], ""),
    ],
)
def test_a_label_may_end_in_a_full_stop(labels, speakers):
    _, turns = read_transcript(tokenize("", "".join(f"{x}. We agree.\n\n" for x in labels)))
    assert ",".join(turn.speaker for turn in turns) == speakers


@pytest.mark.parametrize("model", ["fast", "accurate"])
@pytest.mark.parametrize(
    ("labels", "n_writers"),
    [
        ("Monday Tuesday Wednesday Thursday", 1),
        ("Background Findings Plan Verdict", 1),
        ("Myth Fact Myth Fact", 1),
        ("<toaster> <kettle> <toaster> <kettle>", 2),
        ("Mum Dad Mum Dad", 2),
        ("Question Answer Question Answer", 2),
        ("SPEAKER_00 SPEAKER_01 SPEAKER_00 SPEAKER_01", 2),
    ],
)
def test_headings_are_no_speakers(labels, n_writers, model):
    lines = "I lost the keys.", "I was tired.", "I looked everywhere.", "I found them."
    text = "\n".join(map("{}: {}".format, labels.split(), lines)).replace(">:", ">")
    assert sum("I" in each for each in clusters(default_pipeline(model=model)(text))) == n_writers
