"""Linking to a small table that the linker has never seen."""

import pytest
from pipelines import ARTICLES, default_pipeline, links, pipeline, table_kb

ROWS = [
    "p1,Inés Roubaix,Roubaix,PERSON,cellist,3",
    "p2,Hugo Roubaix,Roubaix,PERSON,banker,900",
    "p3,Tom Baker,Baker,PERSON,sculptor,50",
    "g1,Lake Orrin,,PLACE,,",
    "g2,Veldoria,,PLACE,country,",
    "o1,Harbour Pilots Union,,ORGANIZATION,,",
    "o2,Tamsin Reach,,ORGANIZATION,shipping company,5",
    "p4,Tamsin Reach,,PERSON,poet,5",
]


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    return pipeline(kb=table_kb(tmp_path_factory.mktemp("kb"), *ROWS))


@pytest.mark.parametrize(
    ("text", "mention", "id"),
    [
        ("We met Ines Roubaix today.", "Ines Roubaix", "p1"),
        ("We met Dr. Inés Roubaix today.", "Dr. Inés Roubaix", "p1"),
        ("We sailed across LAKE ORRIN today.", "LAKE ORRIN", "g1"),
        ("We walked along Lake Orrin's shore.", "Lake Orrin's", "g1"),
        ("She joined the Harbour Pilots Union.", "the Harbour Pilots Union", "o1"),
        ("The Harbour Pilots Union met. Later the HPU voted.", "the HPU", "o1"),
        ("Inés Roubaix played first. Then Roubaix bowed.", "Roubaix", "p1"),
        ("The poet Tamsin Reach said that she would read.", "she", "p4"),
        ("Tamsin Reach is a shipping company. It owns ten ships.", "It", "o2"),
    ],
)
def test_a_name_survives_its_variations(nlp, text, mention, id):
    assert links(nlp(text)).get(mention) == id


def test_a_title_that_is_half_a_common_noun_is_found_before_what_follows_it():
    doc = default_pipeline("accurate")("They admire the Ming dynasty of that century.")
    candidates = {entity.mentions[0].text: entity.candidates for entity in doc._.entities}
    assert candidates["the Ming dynasty of that century"][0][0] == "Ming_dynasty"


def test_a_demonym_leads_to_its_country(nlp):
    [people, *_] = nlp("The Veldorians voted today.")._.entities
    assert people.candidates[0][0] == "g2"


@pytest.mark.parametrize("text", ["We paid the baker.", "Marie Curie left Warsaw."])
def test_nothing_is_guessed_or_taken_from_the_bundled_kb(nlp, text):
    assert nlp(text)._.entities and links(nlp(text)) == {}


def test_runners_up_share_the_probability(nlp):
    [entity] = nlp("Roubaix smiled.")._.entities
    ids, confidences = zip(*entity.candidates, strict=True)
    assert ids == ("p2", "p1")
    assert confidences[0] > confidences[1] and sum(confidences) < 1


def test_raising_the_threshold_only_removes_links():
    def linked(threshold):
        doc = default_pipeline(link_threshold=threshold)(ARTICLES[0])
        mentions = doc.spans["mentions"]
        found = {(m.start, m.end, m.kb_id_) for m in mentions if m.kb_id_}
        return [(m.start, m.end, m.id_, m.label_) for m in mentions], found

    (rest, low), (same, middle), (again, high) = map(linked, (0.0, 0.9, 0.99))
    assert rest == same == again and low > middle > high


@pytest.mark.parametrize(
    "text", ["Clara Roubaix sang first. Then Roubaix bowed.", "Mrs. Veldoria said that she slept."]
)
def test_a_person_is_not_linked_to_a_namesake(tmp_path, text):
    doc = pipeline(kb=table_kb(tmp_path, *ROWS), link_threshold=0.0)(text)
    assert doc._.entities[0].type == "PERSON" and links(doc) == {}


def test_a_mrs_may_mean_a_woman_of_that_name_but_not_her_husband(tmp_path):
    rows = "w,Ingrid Quorn,Quorn,PERSON,judge,5", "m,Hugo Quorn,Quorn,PERSON,banker,900"
    nlp = pipeline(kb=table_kb(tmp_path, *rows))
    doc = nlp("Mrs Quorn spoke first.")
    assert [id for id, _ in doc._.entities[0].candidates] == ["w"]
    family = nlp("Mrs Quorn spoke first. Miss Quorn sang.")
    assert not any(entity.candidates for entity in family._.entities)


@pytest.mark.parametrize(
    ("words", "expected"), [("high-pressure unit", []), ("union's pilots", ["o1"])]
)
def test_an_acronym_means_the_common_words_that_define_it(tmp_path, words, expected):
    nlp = pipeline(kb=table_kb(tmp_path, "o1,Harbour Pilots Union,HPU,ORGANIZATION,,"))
    doc = nlp(f"We saw the {words} (HPU) today. The HPU is old.")
    assert sorted({id for entity in doc._.entities for id, _ in entity.candidates}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sir Quorn spoke first.", ["given"]),
        ("Veldorans played first.", []),
        ("Tamsin grew fast.", ["firm"]),
        ("The Veldorans played first.", ["band"]),
    ],
)
def test_a_title_or_a_missing_article_rules_entries_out(tmp_path, text, expected):
    rows = (
        "given,Quorn Adler,Quorn,PERSON,judge,5",
        "last,Hugo Quorn,Quorn,PERSON,banker,900",
        "band,The Veldorans,,,,9",
        "firm,The Tamsin Company,Tamsin,,,9",
    )
    doc = pipeline(kb=table_kb(tmp_path, *rows))(text)
    assert [id for id, share in doc._.entities[0].candidates if share > 0.03] == expected


@pytest.mark.parametrize("name", ["David", "Richard", "Peter", "Jessica"])
def test_a_given_name_alone_means_nobody_famous(name):
    [person, *_] = default_pipeline()(f"{name} made some good points about the draft.")._.entities
    assert (person.name, person.type, person.kb_id) == (name, "PERSON", "")


def test_a_post_with_capitals_has_no_link():
    assert links(default_pipeline()("Quenby Marsh became Deputy Chairman.")) == {}


def test_what_a_family_calls_someone_has_no_link():
    doc = default_pipeline()("Mother said that Father would pay the bill.")
    assert [mention.kb_id_ for mention in doc.spans["mentions"]] == ["", "", ""]


def test_an_office_is_not_linked_to_one_who_held_it():
    assert links(default_pipeline("accurate")("We wrote to Mr. Chief Justice last week.")) == {}


def test_a_state_after_a_town_is_that_state():
    doc = default_pipeline()("The mill in Yakima, Washington closed.")
    assert links(doc)["Washington"] == "Washington_(state)"


def test_a_given_name_may_be_a_star_s_or_an_own_record_s(tmp_path):
    text = "Adele released an album in May."
    assert links(default_pipeline("accurate")(text))["Adele"] == "Adele"
    own = pipeline(kb=table_kb(tmp_path, "p1,Richard Holt,Richard,PERSON,,"))
    assert links(own("Richard made some good points.")) == {"Richard": "p1"}
