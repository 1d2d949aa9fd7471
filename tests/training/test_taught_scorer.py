"""A scorer that learns from a model's labels."""

from aligning import aligned

from entity_search.training.coreference import CorefRecipe, learn_rankers


def test_it_does_not_learn_from_its_teacher_to_part_names_with_one_link():
    parted = aligned("[Britain|1] voted in May. [The United Kingdom|2] left the talks.")

    def chosen(is_taught):
        policy = learn_rankers(60 * [parted], CorefRecipe(is_taught=is_taught), seed=0)
        return policy(parted.evidence.graph).chosen().tolist()

    assert chosen(False) == [0, 1]
    assert chosen(True) == [0, 0]
