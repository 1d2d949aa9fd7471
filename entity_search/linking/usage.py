"""How a document uses a name. All of the name's candidates share these features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..english.lexicon import EVERYDAY_TITLES, FEMININE, MASCULINE
from ..mentions.codes import BARE, PRONOUN, SUBJECT
from ..text.arrays import is_among
from .appearance import UNKNOWN
from .classes import ABSTRACT, ORGANIZATION, PERSON, PLACE, TIME
from .retrieval import Found
from .spellings import Level, Name, Named, personal_words

_N_NEAR = 100  # mentions on either side
_MAX_MENTIONS = 6


class Usage(NamedTuple):
    is_name: float
    n_mentions: float
    has_fuller_form: float
    is_person: float
    is_place: float
    is_organization: float
    is_abstract: float
    is_time: float
    part: float  # of a longer name
    title: float  # 1 for that of anyone, such as Mrs; 2 for an office
    opens_sentences: float  # so its capital says nothing
    follows_article: float
    is_bare_subject: float
    talk: float  # the share of "I" and "you" among the mentions near it
    story: float  # and of "he" and "she"
    known_people: float  # the share of the document's full personal names that have an entry
    linkable: float  # the encoder's opinion
    label: float  # the name tagger's
    is_anchor: float = 0  # never set, but the trees of stored models ask for it


class Usages:
    def __init__(self, named: Named, names: Sequence[Name], found: list[list[Found]]) -> None:
        profiles, self._linkable = named.profiles, named.linkable
        is_bare_subject = (profiles["role"] == SUBJECT) & (profiles["determiner"] == BARE)
        self._is_bare_subject = is_bare_subject.tolist()
        self._labels = profiles["label"].tolist()
        is_pronoun = profiles["kind"] == PRONOUN
        is_gendered = is_among(profiles["gender"], MASCULINE, FEMININE)
        self._n_talking = np.cumsum(is_pronoun & (profiles["person"] < 3)).tolist()
        self._n_told_of = np.cumsum(is_pronoun & is_gendered).tolist()
        are_known = [
            any(each.level < Level.INFLECTED for each in entries)
            for name, entries in zip(names, found, strict=True)
            if name.is_person and len(personal_words(name.text)) > 1
        ]
        self._known_people = (sum(are_known) + 0.5) / (len(are_known) + 1)

    def of(self, name: Name, classes: list[float]) -> Usage:
        """`classes` has the name's probability of each."""
        mentions, linkable = name.mentions, self._linkable
        title = name.parts.title
        return Usage(
            is_name=bool(name.words),
            n_mentions=min(len(mentions), _MAX_MENTIONS),
            has_fuller_form=bool(name.fuller),
            is_person=classes[PERSON],
            is_place=classes[PLACE],
            is_organization=classes[ORGANIZATION],
            is_abstract=classes[ABSTRACT],
            is_time=classes[TIME],
            part=name.setting.part,
            title=1 if title in EVERYDAY_TITLES else 2 * bool(title),
            opens_sentences=name.opens_sentences,
            follows_article=name.n_articles / len(mentions),
            is_bare_subject=any(self._is_bare_subject[i] for i in mentions),
            talk=_share_near(self._n_talking, mentions[0]),
            story=_share_near(self._n_told_of, mentions[0]),
            known_people=self._known_people,
            linkable=UNKNOWN if linkable is None else linkable[mentions].sum() / len(mentions),
            label=self._labels[mentions[0]],
        )


def _share_near(running_totals: list[int], mention: int) -> float:
    """A short text shows little, so it counts as if it had ten more mentions."""
    low, high = max(mention - _N_NEAR, 0), min(mention + _N_NEAR, len(running_totals) - 1)
    return (running_totals[high] - running_totals[low]) / (high - low + 10)
