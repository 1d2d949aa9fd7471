"""An edit is well-formed, or it is not made. None stands for no change."""

from dataclasses import replace

import pytest
from marked import marked_doc, marked_document
from pipelines import default_pipeline

from entity_search import InputError
from entity_search.resolve import chunks, resolve

CREW = "[The crew|1 ORGANIZATION] met. "
POTTERS = "[The potters|1] met. "
KILN = "[The kiln|1 OBJECT] broke. "


def after(first, marked, **options):
    """What becomes of the text that follows a first sentence."""
    document, skipped = marked_document(first + marked), len(marked_document(first).text)
    text = resolve(document, **options).text
    return None if text == document.text else text[skipped:]


@pytest.mark.parametrize(
    ("first", "marked", "expected"),
    [
        (CREW, "[They|1]'re ready.", "The crew is ready."),
        (CREW, "[They|1] have sailed.", "The crew has sailed."),
        (CREW, "[They|1] don't sail.", "The crew doesn't sail."),
        (CREW, "[They|1] soon sailed.", "The crew soon sailed."),
        (CREW, "[They|1]'ll sail.", "The crew will sail."),
        (CREW, "I fed [them|1] in [their|1] hut.", "I fed the crew in the crew's hut."),
        (CREW, "[They|1] sail today.", None),
        (CREW, "[They|1] need rope.", None),
        (CREW, "[They|1] are wet and want tea.", None),
        (CREW, "[They|1] sailed and have won.", None),
        (CREW, "[They|1] hurt themselves.", None),
        (CREW, "Are [they|1] ready?", None),
        (CREW, "Two of [them|1] left.", None),
        (POTTERS, "[They|1]'ve left.", "The potters have left."),
        (POTTERS, "[They|1]'d had enough.", "The potters had had enough."),
        (KILN, "I call [it|1] kiln one.", None),
        (POTTERS, "[They|1]'d gone.", "The potters had gone."),
        (POTTERS, "[They|1]'d buy clay.", "The potters would buy clay."),
        (POTTERS, "[It|1] was late.", None),
        (POTTERS, "[He|1] sings.", None),
        (POTTERS, "I fed [them|1] all.", None),
        (KILN, "[It|1]'s old.", "The kiln is old."),
        (KILN, "[It|1]'s been mended.", "The kiln has been mended."),
        (KILN, "[It|1]'s cracked.", None),
        (KILN, "Set `[it|1]` or “[it|1]” here.", None),
        ("[Orla|1] met me. ", "[They|1] left.", None),
    ],
)
def test_the_verb_agrees(first, marked, expected):
    assert after(first, marked) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "[It|1] had been snowing.",
        "That was bad, wasn't [it|1]?",
        "Ask the [IT|1] staff.",
        "See /var/[it|1]/log.",
        "See https://example.org/a?b=1&q=[it|1].",
        "[It|1] is [a kiln|1].",
    ],
)
def test_an_it_that_stays(marked):
    document = marked_document(KILN + marked)
    assert resolve(document).text == document.text


@pytest.mark.parametrize(
    "sentence",
    [
        "It is hard to say why.",
        "It has long been clear that clay cracks.",
        "It was Orla who paid.",
        "It seems we lost.",
        "It took a week to mend.",
        "That makes it hard to work.",
        "The bill was worth it.",
        "Take it easy.",
        "When it comes to clay, ask Orla.",
    ],
)
def test_the_model_is_not_sure_of_an_empty_it(sentence):
    assert resolve(default_pipeline()(f"The kiln broke. {sentence}")).edits == ()


@pytest.mark.parametrize(
    "marked", ["[It|1] was built to last.", "I sold [it|1] to Orla.", "[It|1] seems to leak."]
)
def test_an_it_that_refers(marked):
    assert "he kiln" in after(KILN, marked)


@pytest.mark.parametrize("marked", ["[He|1] or she pays.", "Ask [him|1]/her.", "A [he|1]-goat."])
def test_half_of_something_stays(marked):
    assert after("[Tobin|1] left. ", marked) is None


def test_an_abbreviation_shares_its_sentence_s_full_stop():
    assert after("[The ^U.S.|1 PLACE] won. ", "I left [it|1].") == "I left the U.S."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Tobin MARSH|1] won. I met [him|1].", ["Tobin Marsh"]),
        ("[HOLT KILNS OF ELLERY|1 ORG] grew. I sold [it|1].", ["HOLT KILNS OF ELLERY"]),
        ("[The Real RSPB|1 ORG] grew. I left [it|1].", ["the Real RSPB"]),
        ("[County Judge Orla Venn OBE|1] won. I met [her|1].", ["Orla Venn"]),
        ("[Tobin Ray King Jr.|1] won. I met [him|1] there.", ["Tobin Ray King Jr."]),
        (
            "[[Orla|2] ^and [[her|2 possessive] son ^Tam|3]|1 plural] won. I met [them|1].",
            ["Orla's", "Orla and her son Tam"],
        ),
        ("[Mrs. Tobin Marsh|1] won. I met [her|1].", ["Mrs. Tobin Marsh"]),
        ("[^Venn et al. (2017)|1] dug. I met [them|1] there.", ["Venn et al."]),
        ("[^Venn et al.|1] dug. I read [their|1] notes.", ["Venn et al.'s"]),
        (
            "[Potter|1 nominal] held\n\n[A young potter|1] stole. I met [her|1].",
            ["the young potter"],
        ),
        ("[Guild|1 ORG] grows\n\nI joined [the Guild|1 ORG]. I left [it|1].", ["the Guild"]),
        ("[1,200 potters|1] came. I fed [them|1].", ["the 1,200 potters"]),
        ("[Old and young ^potters|1] came. I fired [their|1] jugs.", ["old and young potters'"]),
        ("[Potters|1 plural nominal] came. I fed [them|1].", ["potters"]),
        ("Tips For [Potters|1 plural]\n\nAll potters know. I asked [them|1].", ["potters"]),
        ("[One potter|1] came. I fed [her|1].", ["the potter"]),
        ("[The Potter's ^Guild|1 ORG] grew. I left [it|1].", ["the Potter's Guild"]),
        ("Holt Co., [Ltd.|1 name ORG] grew. I left [it|1].", []),
        ("[zgrab|1 name OBJECT] runs. [It|1] is quick.", ["zgrab"]),
        ("[zgrab|1 OBJECT] is [a tool|1 OBJECT]. Run [zgrab|1 OBJECT]. Try [it|1].", ["zgrab"]),
        ("[Holt Legal Aids|1 ORG] grew. [It|1]'s funded by us.", []),
        ("[Two potters|1] came. I fed [them|1].", ["the two potters"]),
        ("[Every Mayor|1] loves [his|1] town.", []),
        ("[Very few potters|1] love [their|1] town.", []),
        ("[^Potters in [their|1] first year|1 plural nominal] struggle.", []),
        ("[^Danes Lars Holm|1 plural] and [Ib Dam|2] came. [They|1] stayed.", []),
        (
            "[^Danes [Lars Holm|2] and [Ib Dam|3]|1 plural] came. I fed [them|1].",
            ["Danes Lars Holm and Ib Dam"],
        ),
        ("[^One of [the men|2]|1 nominal] lost [his|1] hat.", []),
        ('"[My sister|1] sails," he said. I met [her|1].', []),
        ("[Venn|1], [Venn|1], [Orla Venn|1]. I met [her|1].", ["Orla Venn"]),
        ("[Kent|1 PLACE], [Kent|1 PLACE], [East Kent|1 PLACE]. I left [it|1].", ["Kent"]),
        ("[Mina|1 .3], [Mina|1 .3], [Orla|1]. I met [her|1].", ["Orla"]),
    ],
)
def test_a_name_is_a_clean_noun_phrase(marked, expected):
    assert [edit.text for edit in resolve(marked_doc(marked)).edits] == expected


def test_a_doubtful_pronoun_is_left_alone():
    doc = marked_doc("[Orla|1] won. [She|1 .9] ran. [She|1 .4] hid.")
    assert resolve(doc).text == "Orla won. Orla ran. She hid."
    assert [edit.confidence for edit in resolve(doc, min_confidence=0).edits] == [0.9, 0.4]
    assert resolve(doc, min_confidence=0.95).text == doc.text


@pytest.mark.parametrize("value", [-0.1, 80, "high", None, True])
def test_a_wrong_threshold_is_named(value):
    with pytest.raises(InputError, match="min_confidence"):
        resolve(marked_doc("[Orla|1] won."), min_confidence=value)


def test_one_name_a_sentence():
    marked = "[She|1] sold [her|1 possessive] pots. In [her|1 possessive] van, [Orla|1] slept."
    expected = "Orla sold her pots. In her van, Orla slept."
    assert after("[Orla|1] won. ", marked, once_per_sentence=True) == expected


@pytest.mark.parametrize("marks", ['""', "''", "“”", "«»"])
def test_quotations_can_be_kept(marks):
    marked = f"{marks[0]}Pay [her|1],{marks[1]} I said to [her|1]."
    assert after("[Orla|1] won. ", marked).count("Orla") == 2
    assert after("[Orla|1] won. ", marked, keep_quotations=True).count("Orla") == 1


@pytest.mark.parametrize(
    ("marked", "expected"),
    [("[Its|1] fees rose.", "Hobday's fees rose."), ("[It|1]'s closed.", None)],
)
def test_a_name_takes_no_second_possessive_ending(marked, expected):
    document = marked_document("[Hobday's|1 ORGANIZATION] sold it. " + marked)
    document.mentions[0] = replace(document.mentions[0], name=(0, 2))
    assert resolve(document).text == (
        f"Hobday's sold it. {expected}" if expected else document.text
    )


@pytest.mark.parametrize(
    ("first", "marked", "expected"),
    [
        ('[Orla "Olly" Venn|1] sang. ', "[She|1] left.", 'Orla "Olly" Venn left.'),
        ("[^Orla (Olly) Venn|1] sang. ", "[She|1] left.", "Orla (Olly) Venn left."),
        ("I met [King ^Aldo I.|1] ", "[His|1] horse left.", "King Aldo I's horse left."),
        ("[Orla King|1] drew. [King|1] sang. [King|1] ran. ", "[She|1] left.", "Orla King left."),
        ("[Our Company|1 ORGANIZATION] grew. ", "I like [it|1].", "I like the Company."),
        (
            "May 2002\n[The Wool Board|1 ORGANIZATION] sued. ",
            "So [it|1] won.",
            "So the Wool Board won.",
        ),
        ("[NGOs|1 ORGANIZATION] met. ", "[Their|1] plan failed.", "NGOs' plan failed."),
        ("[Various kilns|1 OBJECT nominal] broke. ", "I mended [them|1].", "I mended the kilns."),
        ("Police hold [man|1]. ", "[He|1] ran.", "The man ran."),
        ('[The potters|2] ask "is [[my|2] son|1] well?" ', "[He|1] ran.", None),
    ],
)
def test_a_name_reads_well_in_another_place(first, marked, expected):
    assert after(first, marked) == expected


@pytest.mark.parametrize(
    ("first", "marked", "expected"),
    [
        (
            "Ana: [My order|1] is late.\nBen: Is that so?\nAna: ",
            "[It|1] is lost.",
            "My order is lost.",
        ),
        ("Ana: [My order|1] is late.\nBen: ", "[It|1] is lost.", None),
        (
            "From: Ana\nTo: Ben\n\n[My order|1] is late.\n\nOn 3 May 2026, Ben wrote:\n> ",
            "I sent [it|1].",
            None,
        ),
    ],
)
def test_my_stays_with_who_says_it(first, marked, expected):
    assert after(first, marked) == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("The Kerry Liberal", "the Kerry Liberal"), ("The potter Venn", "Venn")],
)
def test_a_description_in_capitals_is_not_cut_to_its_last_word(phrase, expected):
    document = marked_document(f"[{phrase}|1] won. I met [her|1].")
    document.mentions[0] = replace(document.mentions[0], name=(2, 3))
    assert [edit.text for edit in resolve(document).edits] == [expected]


def test_a_name_in_capitals_takes_no_clitic_after_its_ending():
    document = marked_document("[IKE'S|1 name ORGANIZATION] sold it. [It|1]'s closed.")
    document.mentions[0] = replace(document.mentions[0], name=(0, document.mentions[0].end))
    assert resolve(document).text == document.text


@pytest.mark.parametrize(
    ("phrase", "head", "name", "expected"),
    [
        ("Vitamin K", 0, (1, 2), "Vitamin K"),
        ("Human collagen IV", 1, (2, 3), "collagen IV"),
        ("The letter from Q", 1, (3, 4), "Q"),
        ("Sonata No. 2", 0, (0, 2), "Sonata No. 2"),
        ("Listing 6-9", 0, (0, 1), "Listing 6-9"),
        ("Annex B", 0, (0, 1), "Annex B"),
        ("Doctor No", 1, (0, 2), "Doctor No"),
        ("Kenya's Ministry of Health", 2, (2, 5), "the Ministry of Health"),
        ("Clay and Glaze Commission", 3, (0, 4), "Clay and Glaze Commission"),
        ("Potters' Council", 2, (0, 3), "Potters' Council"),
        ("Venn's Institute", 2, (0, 3), "Venn's Institute"),
        ("Halden's Kilnmaster", 2, (2, 3), "Kilnmaster"),
        ("The University of Kent, Medway", 1, (1, 6), "the University of Kent, Medway"),
        ("Old Kilns: A History", 1, (0, 5), "Old Kilns: A History"),
        ('Pots "R" Plenty', 0, (0, 5), 'Pots "R" Plenty'),
    ],
)
def test_a_name_has_the_words_that_it_needs(phrase, head, name, expected):
    document = marked_document(f"[{phrase}|1 name OBJECT]. I liked [it|1].")
    document.mentions[0] = replace(document.mentions[0], head=head, name=name)
    assert [edit.text for edit in resolve(document).edits] == [expected]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("We trust in [fortune|1 PERSON]. We curse [fortune|1 PERSON]. ", "Fortune smiles."),
        ("Vote elects [mayor|1 PERSON]. ", "The mayor smiles."),
    ],
)
def test_a_noun_that_the_text_keeps_bare_gets_no_article(first, expected):
    assert after(first, "[She|1] smiles.") == expected


def test_half_a_pair_of_brackets_is_no_name():
    document = marked_document("[Holt (UK|1 name ORG] grew. I left [it|1].")
    document.mentions[0] = replace(document.mentions[0], name=(0, 3))
    assert resolve(document).edits == ()


@pytest.mark.parametrize(("confidence", "expected"), [(".9", "Tam's boat"), (".3", "the boat")])
def test_an_entity_s_name_has_its_sure_owner_but_an_edit_has_not(confidence, expected):
    resolved = resolve(marked_doc(f"[Tam|2] lost [[his|2 {confidence}] boat|1]. [It|1] sank."))
    assert (resolved.entities[1].name, resolved.edits[-1].text) == (expected, "The boat")


def test_a_round_number_is_no_name():
    document = marked_document("[Several hundred|1] came. I fed [them|1].")
    document.mentions[0] = replace(document.mentions[0], plural=True)
    assert resolve(document).edits == ()


def test_a_firm_with_two_names_is_one():
    document = marked_document("[Venn & Daughter|1 name ORGANIZATION] won. [They|1] have grown.")
    document.mentions[0] = replace(document.mentions[0], head=0, name=(0, 3))
    assert [edit.text for edit in resolve(document).edits] == ["Venn & Daughter has"]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("On [Salt Glaze|1 name]\n\nUse [salt glaze|1]. Mix [salt glaze|1]. ", "salt glaze"),
        ("We use [Salt Glaze|1 name]. Mix [the glaze|1]. Pour [the glaze|1]. ", "Salt Glaze"),
        ("[Median pay|1 ABSTRACT] rose above the median rent. ", "median pay"),
        ("[Indian clay|1] is red. ", "Indian clay"),
    ],
)
def test_capitals_follow_the_running_text(first, expected):
    assert after(first, "I like [it|1].") == f"I like {expected}."


def test_nobody_is_both_i_and_she():
    assert after("[Orla|1] won. ", "[I|1] knocked, and [she|1] hid.") is None
    assert after("[Orla|1] won. ", '"[I|1] ran," [she|1] said.') == '"I ran," Orla said.'


def test_a_name_is_not_said_twice_in_a_row():
    assert after("[Tobin|1] left. ", "I told [him|1] [he|1] won.") == "I told Tobin he won."


@pytest.mark.parametrize(
    ("first", "expected"),
    [("I met [^potters at Holt|1]. ", "the potters"), ("I admire [potters|1]. ", "potters")],
)
def test_a_bare_plural_that_loses_what_narrowed_it_takes_the(first, expected):
    assert after(first, "I like [them|1] a lot.") == f"I like {expected} a lot."


def test_a_word_for_an_amount_keeps_what_it_counts():
    first = "I met [a ^handful of potters|1 plural]. "
    assert after(first, "I paid [them|1] well.") == "I paid the handful of potters well."


def test_a_title_keeps_its_capital_where_it_is_no_name():
    first = "[[Mr|2 nominal] ^and [Mrs Venn|3]|1 plural nominal] left. "
    assert after(first, "I met [them|1] there.") == "I met Mr and Mrs Venn there."


def test_a_heading_or_an_address_does_not_cost_a_name_its_article():
    bare = "[Kiln ^Network|1 ORGANIZATION name]\n\n"
    first = f"{bare}{bare}[The Kiln ^Network|1 ORGANIZATION name] is new. "
    assert after(first, "I joined [it|1] today.") == "I joined the Kiln Network today."


@pytest.mark.parametrize(
    ("phrase", "name", "expected"),
    [
        ("The Duke of Holt", (1, 4), "the Duke of Holt"),
        ("The Minister for the Arts", (1, 5), "the Minister for the Arts"),
        ("President de Vries", (0, 3), "de Vries"),
        ("\u2022Orla Venn", (0, 2), "Orla Venn"),
    ],
)
def test_a_name_opens_with_no_joint_or_mark(phrase, name, expected):
    document = marked_document(f"[{phrase}|1 name]. I liked [him|1].")
    document.mentions[0] = replace(document.mentions[0], head=1, name=name)
    assert [edit.text for edit in resolve(document).edits] == [expected]


def test_a_personal_name_goes_before_an_office_that_is_as_common():
    document = marked_document("[The Bishop of Holt|1 name], [Tam Venn|1 name], sang. [He|1] left.")
    document.mentions[0] = replace(document.mentions[0], head=1, name=(1, 4))
    assert [edit.text for edit in resolve(document).edits] == ["Tam Venn"]


@pytest.mark.parametrize(
    ("full", "short", "type", "expected"),
    [
        ("Piet van Holt", "Van Holt", "PERSON", "Piet van Holt"),
        ("Tamsa Mary Holt", "Mary Holt", "PERSON", "Mary Holt"),
        ("The Wool ^Board", "The ^Board", "ORGANIZATION", "the Wool Board"),
        ("The Swiss ^Alps", "The ^Alps", "PLACE", "the Alps"),
        ("FC ^Ellery", "Ellery", "ORGANIZATION", "Ellery"),
    ],
)
def test_a_usual_short_name_is_spelled_out(full, short, type, expected):
    first = f"[{full}|1 {type}] won. " + f"[{short}|1 {type}] lost. " * 2
    pronoun = "him" if type == "PERSON" else "it"
    assert after(first, f"I saw [{pronoun}|1] there.") == f"I saw {expected} there."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("None of [their|1] kind is left.", None),
        ("All made [their|1] way out.", None),
        ("All did [their|1] best.", None),
        ("I met [Their|1] Excellencies.", None),
        ("I met the two of [them|1] there.", None),
        ("I met two of [them|1] there.", "I met two of the potters there."),
        ("I like [their|1] grace.", "I like the potters' grace."),
        ("I like [their|1] way of firing.", "I like the potters' way of firing."),
        ("I broke [their|1] best jug.", "I broke the potters' best jug."),
    ],
)
def test_a_pronoun_in_an_idiom_stays(marked, expected):
    assert after(POTTERS, marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("I came at 5 p.m. [It|1] was cold.", "I came at 5 p.m. The kiln was cold."),
        ("In the U.S. [it|1] was cold.", "In the U.S. the kiln was cold."),
        ("One fact \u2014 [It|1] was cold.", "One fact \u2014 The kiln was cold."),
        ("We praise [Its|1] heat.", "We praise the kiln's heat."),
    ],
)
def test_a_capital_that_opens_a_clause_is_kept(marked, expected):
    assert after(KILN, marked) == expected


@pytest.mark.parametrize("name", ["Orla Venn?A", "Orla Venn(our", "Orla&sp;Venn"])
def test_words_that_have_run_together_are_no_name(name):
    assert after(f"[{name}|1 name] won. ", "I met [her|1].") is None


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("We met [the ^Kiln Workers Union|1 ORGANIZATION].", "We wrote to the Kiln Workers Union."),
        ("We met [^Kiln Workers United|1 ORGANIZATION].", "We wrote to Kiln Workers United."),
        ("[^KWU|1 ORGANIZATION] ([^Kiln Workers Union|1 ORGANIZATION]).", "We wrote to KWU."),
        ("We met [the mill's ^Kiln Workers Union|1 ORGANIZATION].", "We wrote to KWU."),
    ],
)
def test_a_name_is_spelled_out_only_if_the_text_shows_its_article(first, expected):
    document = marked_document(f"{first}\n\nWe wrote to [^KWU|1 ORGANIZATION].")
    start = document.text.rindex("We")
    [chunk] = chunks(document, [(start, len(document.text))])
    assert chunk.text == expected
