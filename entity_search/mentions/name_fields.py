"""The fields of a profile that come from the proper name inside a mention."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..english import lexicon
from ..english.given_names import FEMININE_NAMES, FORMAL_NAMES, MASCULINE_NAMES
from ..names.ents import LABELS
from ..names.keys import unaccented
from ..names.parts import folded, is_post, own_words
from ..names.spans import name_span
from ..text.arrays import Bools, Ints
from ..text.tokens import Tokens
from .codes import NAME, NONE

# What a title says of its bearer, and what that rules out. A Ms or a Lady may be a Mrs or a Miss.
_MAN, _WOMAN, _MARRIED, _UNMARRIED = 1, 2, 4, 8
_BY_GENDER = {lexicon.MASCULINE: (_MAN, _WOMAN), lexicon.FEMININE: (_WOMAN, _MAN)}
_BY_TITLE = {
    "mrs": (_WOMAN | _MARRIED, _MAN | _UNMARRIED),
    "miss": (_WOMAN | _UNMARRIED, _MAN | _MARRIED),
}
_PERSON, _NORP = LABELS.index("PERSON"), LABELS.index("NORP")
_PART_LENGTHS = range(4, 65)  # of a word that can stand for a speaker's whole label


def fill_names(
    profiles: np.ndarray,
    tokens: Tokens,
    tagged: Ints,
    is_person: Bools | None,
    strings: Mapping[str, int],
) -> Ints:
    """Returns for each mention the span of its name, or of its head if it has none.

    That is the `tagged` one, or where that is NONE the run of capitals around its head.
    """
    spans = np.column_stack([profiles["head"], profiles["head"] + 1])
    profiles["name"] = profiles["name_words"] = profiles["names_speaker"] = NONE
    profiles["given_name"] = profiles["stated_gender"] = NONE
    profiles["is_tagged"] = tagged[:, 0] != NONE
    n_name_words = profiles["name_words"].shape[1]
    speakers = _Speakers(tokens.speaker_names)
    named = np.flatnonzero(profiles["kind"] == NAME)
    bounds = profiles[["start", "end", "head"]][named].tolist()
    for i, (start, end, head) in zip(named.tolist(), bounds, strict=True):
        person = is_person is not None and bool(is_person[i])
        first, last = tagged[i].tolist()
        if first == NONE:
            first, last = name_span(tokens.words, start, end, head, is_person=person)
        spans[i] = first, last
        words = [folded(unaccented(x)) for x in tokens.words[first:last] if x[:1].isalnum()]
        own = own_words(words)
        own = [word for word in own if len(word) > 1] or own  # initials count only alone
        if not own:
            continue
        profile = profiles[i]
        profile["name"] = strings[" ".join(words) + " "]  # the space tells it from a lone word
        last_words = own[-n_name_words:]
        profile["name_words"][: len(last_words)] = [strings[word] for word in last_words]
        given_name = FORMAL_NAMES.get(own[0], own[0])
        profile["given_name"] = strings[given_name]
        profile["names_speaker"] = speakers.named_by(own)
        if title := next((word for word in words if word in lexicon.TITLE_GENDERS), None):
            gender = profile["gender"] = profile["stated_gender"] = lexicon.TITLE_GENDERS[title]
            profile["traits"], profile["excludes"] = _BY_TITLE.get(title, _BY_GENDER[gender])
            profile["keeps_title"] = title in _BY_TITLE
        is_mr = profile["stated_gender"] == lexicon.MASCULINE  # "Mr Rose"
        profile["is_feminine_name"] = given_name in FEMININE_NAMES and not is_mr
        profile["is_masculine_name"] = own[0] in MASCULINE_NAMES
    return spans


def mark_personal_names(
    profiles: np.ndarray, tokens: Tokens, spans: Ints, is_person: Bools
) -> None:
    """The mentions of a name vote, so that it gets one answer. After an article it is a role, and
    so are an "Englishman" and a "Duke of Holt", in which the tagger has found no person."""
    has_name = profiles["name"] != NONE
    names = profiles["name"][has_name]
    majorities = np.bincount(names, is_person[has_name] - 0.5) > 0
    profiles["is_personal_name"][has_name] = majorities[names] & (profiles["plural"][has_name] == 0)
    for i in np.flatnonzero(profiles["is_personal_name"]).tolist():
        first, head = spans[i, 0], tokens.lower[profiles["head"][i]]
        has_article = first > 0 and tokens.lower[first - 1] in lexicon.ARTICLES
        label = profiles["label"][i]
        if has_article or label == _NORP or (is_post(head) and label != _PERSON):
            profiles["is_personal_name"][i] = False


class _Speakers:
    """Finds the first speaker whose label fits a name. Labels may be run together: "OrlaVenn"."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.by_whole: dict[str, int] = {}
        self.by_part: dict[str, int] = {}
        for i, label in enumerate(map(_squeezed, labels)):
            if label:
                self.by_whole.setdefault(label, i)
            for length in (length for length in _PART_LENGTHS if length <= len(label)):
                self.by_part.setdefault(label[:length], i)
                self.by_part.setdefault(label[-length:], i)

    def named_by(self, words: list[str]) -> int:
        found = [self.by_whole.get(_squeezed("".join(words))), *map(self.by_part.get, words)]
        return min((i for i in found if i is not None), default=NONE)


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, unaccented(name)))
