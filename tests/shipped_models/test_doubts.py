from entity_search.analysis.model import Model
from shipped_models.doubts import may_be_doubtful, most_doubtful
from shipped_models.passages import Passage

PLAIN = ["Mary sold her boat.", "John was glad that he had come.", "The old man shook his head."]
DOUBTFUL = "Mary and Susan met Alice. She was glad."


def test_only_a_pronoun_with_two_people_may_be_doubtful():
    texts = [DOUBTFUL, "Mary sold her boat.", "Mary wrote to John."]
    assert [may_be_doubtful(Passage("", text)) for text in texts] == [True, False, False]


def test_the_excerpt_with_rival_antecedents_is_chosen():
    excerpts = [Passage("", text) for text in (*PLAIN, DOUBTFUL)]
    [chosen] = most_doubtful(excerpts, Model.load("fast").encoder, n_threads=1)
    assert chosen.text == DOUBTFUL
