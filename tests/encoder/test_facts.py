import numpy as np
from marked import marked_document

from entity_search.encoder.facts import COLUMN, mention_facts
from entity_search.layout.tokens import tokens_of


def strings(marked, column):
    document = marked_document(marked)
    spans = np.array([(m.start, m.end, m.head) for m in document.mentions])
    zeros = np.zeros(len(document), np.int32)
    return mention_facts(tokens_of(document), zeros, zeros, spans)[:, COLUMN[column]].tolist()


def test_heads_match_across_case_and_number():
    kiln, kilns, glass, he, his = strings("[Kiln|1] [old kilns|2] [glass|3] [he|4] [his|4]", "head")
    assert kiln == kilns != glass != he == his


def test_a_string_leaves_out_function_words():
    one, two, three = strings("[the old kiln|1], [an Old Kiln|1], [the new kiln|2]", "string")
    assert one == two != three


def test_an_acronym_matches_its_words():
    full, short, none = strings("[the World Clay Council|1] [WCC|1] [clay|2]", "acronym")
    assert full == short >= 0 > none


def test_the_words_nearest_the_anchor_come_first():
    marked = "[big old ^kiln of clay|1] [old|2] [clay|3]"
    assert strings(marked, "word_1")[0] == strings(marked, "head")[1]
    assert strings(marked, "word_3")[0] == strings(marked, "head")[2]
