"""Rules of English give hints, and the search weighs them."""

from dataclasses import replace

import pytest
from pipelines import analyser, clusters, default_pipeline

from entity_search.coref.search import Policy
from entity_search.mentions.codes import NARRATOR
from entity_search.quotations.attributor import Attributor
from entity_search.ranking.ranker import Ranker
from entity_search.spacy_io.tokenizer import tokenize


def hints(text, kind):
    seen = analyser().evidence(tokenize("", text))
    heads = [seen.tokens.words[head] for head in seen.profiles["head"]]
    rows = enumerate(seen.profiles[["hint", "hint_kind"]].tolist())
    return [(heads[i], heads[target]) for i, (target, found) in rows if found == kind]


def chains(text, **weights):
    """Under a policy that opens an entity for each mention, but for these weights. Nothing is
    taken for speech, so the last step moves no pronoun."""
    policy = Policy(None, Ranker({"is_new": 20.0} | {k: 20.0 * v for k, v in weights.items()}), 4)
    model = replace(analyser().model, policy=policy, attributor=Attributor())
    found = replace(analyser(), model=model)(tokenize("", text))
    entities = (members for members in found.entities().values() if len(members) > 1)
    return [[found.words[mention.head] for mention in members] for members in entities]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In her review, Edith praised the song.", [["her", "Edith"]]),
        ("When he was young, Peter sailed.", [["he", "Peter"]]),
        ("Hugo sang. At his side, Mrs. Moss played the cello.", [["Hugo", "his"]]),
        ("Ann retired. At her farewell, Joan gave a speech.", [["Ann", "her"]]),
    ],
)
def test_a_pronoun_before_the_subject_needs_no_hint(text, expected):
    assert clusters(default_pipeline()(text)) == expected


def test_a_hint_counts_for_as_much_as_its_weight():
    text = "Peter Moss, known as Jack Tar, praised the song."
    assert chains(text, hinted_alias=2) == [["Peter", "Jack"]]
    assert chains(text, hinted_alias=0.5) == []


def test_a_you_is_not_its_own_speaker():
    def are_joined(**weights):
        found = chains('Ingrid said, "You lied."', is_new=-1, **weights)
        return any({"Ingrid", "You"} <= set(chain) for chain in found)

    assert are_joined() and not are_joined(opposed=-2)


@pytest.mark.parametrize(
    ("text", "n_joined"),
    [
        ("Ingrid sat. She slept.", 2),
        ("Ingrid sat. He slept.", 0),
        ("Hugo sat. She slept.", 0),
        ("Mrs. Hugo Moss sat. She slept.", 2),
        ("Mr. Moss sat. She slept.", 0),
        ("Sam sat. She slept.", 2),
        ("Thabo sat. She slept.", 2),
    ],
)
def test_a_title_or_a_common_given_name_speaks_against_the_other_pronoun(text, n_joined):
    found = chains(text, is_new=-1, other_gender=-2)
    assert sum(len(chain) for chain in found if chain[-1] in ("He", "She")) == n_joined


def test_the_i_outside_the_quotations_is_the_narrator():
    text = 'I knocked. "I am busy," he said. So my day was lost.'
    assert hints(text, NARRATOR) == [("my", "I")]


def test_the_knowledge_base_is_evidence():
    assert chains("The USSR made steel. The Soviet Union grew wheat.", link_match=10)
    assert chains("The Danube is long. The road and the river meet.", described=10) == [
        ["Danube", "river"]
    ]
