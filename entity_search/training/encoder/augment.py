"""Vary an example, so that the encoder leans on no name, gender, speaker or layout."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from ...english.given_names import FEMININE_NAMES, MASCULINE_NAMES
from ...english.lexicon import FEMININE, FUNCTION_WORDS, MASCULINE, PRONOUNS, TITLES
from ...layout.tokens import laid_out
from ...text.arrays import Ints
from ...text.document import Mention
from ...text.tokens import PARAGRAPH, SPACE, Tokens
from .examples import EncoderExample

_PAIRS = [
    pair.split("/")
    for pair in (
        "he/she himself/herself him/her his/hers mr/mrs mr./mrs. sir/madam man/woman men/women "
        "boy/girl boys/girls father/mother son/daughter sons/daughters brother/sister dad/mom "
        "brothers/sisters husband/wife uncle/aunt nephew/niece king/queen prince/princess "
        "lord/lady gentleman/lady gentlemen/ladies grandfather/grandmother grandpa/grandma "
        "boyfriend/girlfriend actor/actress male/female papa/mamma master/mistress guy/girl "
        "widower/widow emperor/empress duke/duchess chairman/chairwoman grandson/granddaughter"
    ).split()
]
_SWAPS = {**{b: a for a, b in _PAIRS}, **{a: b for a, b in _PAIRS}, "ms.": "mr.", "ms": "mr"}
_TITLE_SWAPS = {"Miss": "Mr."}
_FAR_MORE = 4  # times as often
_LISTED = {
    name.capitalize(): gender
    for gender, names in ((MASCULINE, MASCULINE_NAMES), (FEMININE, FEMININE_NAMES))
    for name in names
}
_AFTER_OBJECT = FUNCTION_WORDS | {"up", "out", "off", "into", "about", "when", "if", "so", "again"}


class Augmenter:
    """Learns more given names, and their genders, from the training examples."""

    def __init__(self, examples: Sequence[EncoderExample]) -> None:
        counts = Counter(word for example in examples for word in example.tokens.words)
        self.genders = {
            name: gender
            for name, gender in _given_names(examples)
            if counts[name] >= _FAR_MORE * counts[name.lower()] and name.lower() not in TITLES
        }
        self.names = [[n for n, g in self.genders.items() if g == gender] for gender in (0, 1)]
        self._unswappable = _LISTED.keys() - self.genders.keys()  # they are common words too

    def __call__(self, example: EncoderExample, random: Random) -> EncoderExample:
        words, gaps, speakers = example.tokens.words, example.tokens.gaps, example.tokens.speakers
        if random.random() < 0.5:
            # Or a "she" would be taught for a Mark, and names would seem to say nothing of gender.
            other_gender = random.random() < 0.6 and self._unswappable.isdisjoint(words)
            words = self._swap(example, random, other_gender=other_gender)
            people = {m.entity for m in example.mentions if m.type == "PERSON"}
            is_linked = {k: v for k, v in example.is_linked.items() if not (v and k in people)}
            example = replace(example, is_linked=is_linked)
        if random.random() < 0.3:
            words = _other_quotation_marks(words, example.tokens, random)
        if random.random() < 0.04:
            words = _shout_a_name(words, example.mentions, random)
        if example.quoted and (gaps[1:] < PARAGRAPH).all() and random.random() < 0.6:
            gaps = _paragraph_for_each_turn(example)
        if random.random() < 0.65:
            speakers = np.full_like(speakers, -1)
        if random.random() < 0.1:
            gaps = np.minimum(gaps, SPACE)
            gaps[0] = PARAGRAPH
        transcript = random.random() < 0.07
        if transcript:
            words = [word.lower() for word in words]
        example = replace(example, tokens=laid_out(words, gaps, speakers))
        if transcript and random.random() < 0.5:
            keep = np.array([word not in (",", ".", "?", "!", '"') for word in words])
            return example.select(keep) if keep.any() else example
        return example

    def _swap(self, example: EncoderExample, random: Random, *, other_gender: bool) -> list[str]:
        words = example.tokens.words
        in_other_type = np.zeros(len(words), bool)
        for mention in example.mentions:  # inner mentions come later, and win
            in_other_type[mention.start : mention.end] = mention.type not in ("", "PERSON")
        renamed: dict[str, str] = {}
        for word, barred in zip(words, in_other_type, strict=True):
            if word in self.genders and not barred and word not in renamed:
                # One name in twenty ignores gender, since real names do not always show it.
                gender = self.genders[word] ^ other_gender ^ (random.random() < 0.05)
                renamed[word] = random.choice(self.names[gender] or [word])
        if other_gender:
            words = [_other_gender(example, i) for i in range(len(words))]
        return [renamed.get(word, word) for word in words]


def _given_names(examples: Sequence[EncoderExample]) -> Iterator[tuple[str, int]]:
    """The first words of people's names, with the gender that each mostly has. In much text, even
    a John is now and then labelled "she"."""
    votes = {name: [1 - gender, gender] for name, gender in _LISTED.items()}
    for example in examples:
        genders = example.genders()
        for mention in example.mentions:
            words = example.tokens.words[mention.start : mention.end]
            gender = genders.get(mention.entity, -1)
            if gender in (MASCULINE, FEMININE) and len(words) == 2:
                if all(word.istitle() and word.isalpha() for word in words):
                    votes.setdefault(words[0], [0, 0])[gender] += 1
    for name, counts in sorted(votes.items()):
        if max(counts) >= _FAR_MORE * min(counts):
            yield name, counts.index(max(counts))


def _other_quotation_marks(words: list[str], tokens: Tokens, random: Random) -> list[str]:
    """Single marks, as in British books; or, seldom, guillemets."""
    opening, closing = ("\u00ab", "\u00bb") if random.random() < 0.1 else ("'", "'")
    return [
        (opening if quote >= 0 and quote != before else closing) if word == '"' else word
        for word, quote, before in zip(words, tokens.quotes, [-1, *tokens.quotes], strict=False)
    ]


def _shout_a_name(words: list[str], mentions: list[Mention], random: Random) -> list[str]:
    """One name in capitals, as in a headline or a contract."""
    names = [m for m in mentions if all(word.istitle() for word in words[m.start : m.end])]
    if not names:
        return words
    name = random.choice(names)
    return [word.upper() if name.start <= i < name.end else word for i, word in enumerate(words)]


def _paragraph_for_each_turn(example: EncoderExample) -> Ints:
    """For a corpus that has lost its paragraphs: a new speaker's sentence opens one."""
    gaps = example.tokens.gaps.copy()
    if example.quoted is None or example.is_sentence_start is None:
        return gaps
    sentence_start, last_speaker = 0, ""
    for i, speaker in enumerate(example.quoted):
        if example.is_sentence_start[i]:
            sentence_start = i
        if speaker and speaker != last_speaker:
            gaps[sentence_start], last_speaker = PARAGRAPH, speaker
    return gaps


def _other_gender(example: EncoderExample, i: int) -> str:
    word, lower = example.tokens.words[i], example.tokens.lower[i]
    swapped = _SWAPS.get(lower)
    if swapped is None:
        return _TITLE_SWAPS.get(word, word)
    if lower in ("her", "his"):
        following = "".join(example.tokens.lower[i + 1 : i + 2])
        guess = following[:1].isalnum() and not (
            following in _AFTER_OBJECT or following in PRONOUNS
        )
        if example.tags[i] == "PRP$" if example.tags[i] else guess:
            swapped = "his" if lower == "her" else "her"
    return swapped.capitalize() if word[0].isupper() else swapped
