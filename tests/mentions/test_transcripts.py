import pytest
from pipelines import default_pipeline

from entity_search.mentions.transcripts import read_transcript
from entity_search.text.tokenizer import tokenize

CHAT = "[09:01] Ana Ruiz: I sent it.\n[09:02] Ben: Did you sign?\n[09:04] Ana Ruiz: I did."
MAIL = "From: Ana Ruiz\nTo: Ben\n\nI did.\n\nOn 3 May 2026, Ben wrote:\n> Did you sign?"


@pytest.mark.parametrize("space", [" ", "\u00a0", "\u202f"])
@pytest.mark.parametrize(
    ("text", "speakers"), [(CHAT, ["ana ruiz", "ben", "ana ruiz"]), (MAIL, ["ana ruiz", "ben"])]
)
def test_turns_are_read_whatever_the_spaces(text, speakers, space):
    _, turns = read_transcript(tokenize("", text.replace(" ", space)))
    assert [turn.speaker for turn in turns] == speakers


@pytest.mark.parametrize("model", ["default", "accurate"])
def test_a_header_has_only_its_people_s_names(model):
    header = (
        "From: Ana Ruiz <ana@holt.example>\nTo: Ben Fox <ben@holt.example>\nSubject: Re: the sale"
    )
    doc = default_pipeline(model=model)(f"{header}\n\nI sold them.")
    assert [ent.text for ent in doc.ents] == ["Ana Ruiz", "Ben Fox"]
    assert not {"Subject", "Re"} & {mention.text for mention in doc.spans["mentions"]}
