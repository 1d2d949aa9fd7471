"""Who speaks, by the layout alone."""

import pytest

from entity_search.layout.turns import read_transcript
from entity_search.spacy_io.tokenizer import tokenize

FIRST = ("i", "me", "my")
TALK = [
    ("Ines", "Roe", "I sold the van."),
    ("Hugo", "Fox", "Tell me why."),
    ("Ines", "Roe", "My boat sank."),
    ("Hugo", "Fox", "I am sorry."),
]


def speakers(text):
    """Of each "I", "me" and "my"."""
    tokens, _ = read_transcript(tokenize("", text))
    own = [x for x, word in zip(tokens.speakers, tokens.lower, strict=True) if word in FIRST]
    return [tokens.speaker_names[x] if x >= 0 else None for x in own]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "layout",
    [
        "00:00:01.000 --> 00:00:02.000\n<v {0} {1}>{2}</v>\n",
        "[{0} {1}] 10:02:11\n{2}\n",
        "10:02:11 From {0} {1} to Everyone:\n\t{2}",
        "[10:01 AM] {0} {1}\n{2}",
        "{0} {1} 3/4 10:01 AM\n{2}",
        "{0} {1}, [04.05.2026 10:01]\n{2}",
        "[04/05/2026, 10:02:11] ~ {0} {1}: {2}",
        "[1.00s -> 2.00s] {0} {1}: {2}",
        "<v {0} {1} | Holt>{2}",
        "2026-05-04T10:02:11Z {0} {1}: {2}",
        "[00:01.120 --> 00:02.000] {0} {1}: {2}",
        "**{0} {1}:** {2}\n",
        "**{0} {1}**: {2}\n",
        "[{0} {1}]: {2}",
        ">> {0} {1}: {2}",
        "{0} {1} (they/them): {2}",
        "{0} {1}, Head of Sales: {2}",
        "{0} {1}\n{2}\n",
        "{0} {1} -- Analyst\n\n{2}\n",
    ],
)
def test_the_labels_of_a_transcript(layout, line_end):
    text = "\n".join(layout.format(*turn) for turn in TALK).replace("\n", line_end)
    assert speakers(text) == ["ines roe", "hugo fox"] * 2


def test_a_label_with_the_surname_first():
    text = "\n".join("{1}, {0}   0:03\n{2}".format(*turn) for turn in TALK)
    assert speakers(text) == ["roe, ines", "fox, hugo"] * 2


@pytest.mark.parametrize(
    "first, later", [("Ines Roe", "IR"), ("Ines Roe (Chair)", "Chair"), ("Ines Roe, Host", "Roe")]
)
def test_a_later_label_may_be_short_for_the_first(first, later):
    text = f"{first}: I sold it.\nHugo: Tell me.\n{later}: I did.\nHugo: I see.\n{later}: Me too."
    assert speakers(text) == ["ines roe", "hugo"] * 2 + ["ines roe"]


def test_a_number_is_a_speaker_in_a_chat_log():
    text = "10:01 - +44 7700 900123: I lost it.\n10:02 - Ines: Let me look."
    assert speakers(text) == ["+44 7700 900123", "ines"]


def test_a_signed_letter_may_have_lines_that_look_like_labels():
    assert speakers("Hi Ines,\nI sold it.\nBest,\nHugo\nT: 555-0100\nM: 555-0101") == ["hugo"]


def test_a_signed_letter_may_hold_a_talk():
    talk = "".join(f"{given}: {words}\n" for given, _, words in TALK)
    assert speakers(f"Hi Orla,\nHere it is.\n{talk}Best,\nBen") == ["ines", "hugo"] * 2


def test_roles_in_lower_case():
    text = "user: I lost it.\nassistant: Let me look.\nuser: My wife has it."
    assert speakers(text) == ["user", "assistant", "user"]


def test_who_speaks_only_once_has_a_turn_too():
    text = "\n".join("{} {}\n{}\n".format(*turn) for turn in [*TALK, ("Oluwa", "Ade", "I left.")])
    assert speakers(text)[-1] == "oluwa ade"


@pytest.mark.parametrize(
    "text",
    [
        "**Speed:** I like it.\n**Price:** I do not.",
        "In Oslo, Roe said: I left.\nIn Bergen, Fox said: I stayed.",
        "Key Points\nI left.\nSee Also\nMy van.\nKey Points\nI came.\nSee Also\nMy boat.",
        "".join(f"{words}\n{given} {surname}\n\n" for given, surname, words in TALK * 2),
        "Ines Roe\nHugo Fox\nOslo Office\nI was away.\n" * 2,
    ],
)
def test_what_only_looks_like_labels(text):
    assert set(speakers(text)) == {None}


@pytest.mark.parametrize(
    "closing",
    [
        "Talk soon,\nHugo Fox",
        "-Hugo Fox",
        "-- \nHugo Fox\nHolt Kilns",
        "Hugo Fox\n",
        "Sincerely,\nHugo Fox, PhD",
        "Sincerely,\nHugo Fox | Head of Sales",
        "Best,\nHugo Fox\n\n" + "This message is confidential. " * 30,
    ],
)
@pytest.mark.parametrize("greeting", ["Hi Ines,", "Good morning Ines,", "Ines,"])
def test_the_greeting_and_the_closing_of_a_mail(greeting, closing):
    document = tokenize("", f"{greeting}\n\nI sold your van.\n\n{closing}")
    body = read_transcript(document)[1][-1]
    assert (body.speaker, body.to.entity) == ("hugo fox", "ines")


@pytest.mark.parametrize(
    "text",
    [
        "Hi Ines,\nI need two more.\n- Hugo Fox\n- Orla Venn",
        "Hi Ines,\nI sold it.\nGood Luck",
        "However,\nI sold it.\nIn town,\nOld Holt",
    ],
)
def test_what_only_looks_like_a_signature(text):
    assert speakers(text) in ([None], [">"])


@pytest.mark.parametrize(
    "header",
    [
        "From: Ines Roe (Sales) <ines@example.org>\nSubject: the van\n\n",
        "From: Ines Roe | Holt <ines@example.org<mailto:ines@example.org>>\nSubject: the van\n\n",
        "From: Ines Roe <ines@example.org> On Behalf Of Sales\nSubject: the van\n\n",
        "*From:* Ines Roe\n*Subject:* the van\n\n",
        "On 4 May 2026 Ines Roe <ines@example.org>\nwrote:\n> ",
        "On 4 May 2026 Ines Roe <\nines@example.org> wrote:\n> ",
        "On Monday, May 4, 2026 at 10:02:11 AM EST, Ines Roe <ines@example.org> wrote:\n",
    ],
)
def test_a_sender_s_name_is_without_what_stands_beside_it(header):
    assert speakers(f"{header}I sold it.") == ["ines roe"]


def test_an_end_tag_is_no_part_of_the_word_before_it():
    assert tokenize("", "<v Ines>Ask Hugo.</v>").words[-4:-2] == ["Hugo", "."]
