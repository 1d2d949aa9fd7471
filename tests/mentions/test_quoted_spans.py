from types import SimpleNamespace

import numpy as np
import pytest
from marked import marked_document
from pipelines import default_pipeline

from entity_search.layout.tokens import tokens_of
from entity_search.mentions._draft import Draft
from entity_search.mentions.proposals import paired_marks


def mended(marked, n_kept=0, heads=None):
    document = marked_document(marked)
    tokens = tokens_of(document)
    first, last = np.full((2, len(tokens), len(tokens)), -9, np.float32)
    anchor = np.full(len(tokens), -9, np.float32)
    heads = heads or [m.head for m in document.mentions]
    for m, head in zip(document.mentions, heads, strict=True):
        first[head, m.start] = last[head, m.end - 1] = anchor[head] = 0
    kept = np.array([(m.start, m.end) for m in document.mentions[:n_kept]], np.int32)
    draft = Draft(SimpleNamespace(first=first, last=last, anchor=anchor), kept.reshape(-1, 2))
    draft.detect(np.zeros((0, 2), np.int32), tokens.paragraphs)
    draft.pair_marks(paired_marks(tokens).tolist())
    return [tokens.text(*x[:2]) for x in sorted(draft.arrays()[0].tolist())]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('We saw [the "old kiln|1]" there.', ['the "old kiln"']),
        ('We saw [the "old kiln|1]," and left.', ['the "old kiln,"']),
        ('We saw "[old" kilns|1] there.', ['"old" kilns']),
        ('We saw "[the ^kiln."|1]', ["the kiln"]),
        ('["The kiln|1] broke," I said.', ["The kiln"]),
        ("We read [^Venn (2019|1]) again.", ["Venn (2019)"]),
        ("We left [(the kiln|1] broke) at noon.", ["the kiln"]),
        ('We saw [the "kiln|1] of old" there.', ['the "kiln']),
        ('["[Orla|1] ^Venn|2] left," I said.', ["Orla", "Orla Venn"]),
    ],
)
def test_a_span_has_both_marks_or_neither(marked, expected):
    assert mended(marked) == expected


def test_no_span_is_mended_into_another():
    assert mended('["[Orla Venn|1]|2] left," I said.', heads=[2, 1]) == ['"Orla Venn', "Orla Venn"]


def test_a_given_span_stays():
    assert mended('We saw [the "kiln|1]" there.', n_kept=1) == ['the "kiln']


def test_the_pipeline_s_mentions_have_their_marks():
    doc = default_pipeline()('They dined at the "Three Crowns," and spoke of this "new beginning."')
    assert {span.text.count('"') for span in doc.spans["mentions"]} == {0, 2}
