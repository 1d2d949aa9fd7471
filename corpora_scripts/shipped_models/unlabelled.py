"""Choose the passages that the teacher labels, and those that no student may see."""

import re
from functools import reduce
from pathlib import Path
from random import Random
from typing import NamedTuple

from entity_search.english.lexicon import PRONOUNS

from .doubts import may_be_doubtful
from .passages import Passage, linked_passages, texts_of


class Quota(NamedTuple):
    """In thousands of words."""

    taught: int
    held_back: int


QUOTAS = {
    "technical": Quota(630, 40),
    "legal": Quota(420, 40),
    "articles": Quota(490, 50),
    "messages": Quota(170, 20),
    "calls": Quota(380, 25),
    "news": Quota(600, 20),
    "linked-wikipedia": Quota(1100, 60),
    "linked-news": Quota(250, 15),
    "tne": Quota(500, 30),
    "gap": Quota(40, 0),  # the students learn its gold
    "novels": Quota(320, 45),
    "mixed": Quota(200, 25),
    "reports": Quota(100, 10),
    "guides": Quota(60, 10),
    "biomedical": Quota(60, 10),
    "speeches": Quota(40, 5),
    "chats": Quota(30, 5),
}
_EXCERPTED = ("linked-wikipedia", "linked-news", "tne", "articles", "novels", "mixed", "reports")
_SHORT_SHARE = 0.3  # of the passages also give a text of one to three sentences
_N_JOINED = 3  # passages in a held-back document: the searches must learn from long chains too
_THIRD_PERSON = {word for word, pronoun in PRONOUNS.items() if pronoun.person == 3}


class Passages(NamedTuple):
    """Any first part of each has every source."""

    taught: list[Passage]  # those that teach most come first
    held_back: list[Passage]  # no student sees any part of their texts
    excerpts: list[Passage]  # of the other texts, to be taught if a student has doubts about them

    @classmethod
    def read(cls, root: Path) -> "Passages":
        passages = cls([], [], [])
        ranked: list[tuple[float, Passage]] = []  # by the share of their source that comes before
        for source, quota in QUOTAS.items():
            random = Random(source)
            texts = list(texts_of(root, source, random))
            random.shuffle(texts)
            if source.startswith("linked-"):  # what the linker learns from must be new as well
                spare = list(linked_passages(root, source, ["train"], random))
                random.shuffle(spare)
            else:
                spare = texts
            passages.held_back.extend(_taken_out(spare, 1000 * quota.held_back))
            taught = _best([x for text in texts for x in text], 1000 * quota.taught, random)
            for rank, passage in enumerate(taught):
                short = [passage.opening(random)] if random.random() < _SHORT_SHARE else []
                ranked += ((rank / len(taught), x) for x in (passage, *short))
            if source in _EXCERPTED:
                excerpts = (x for text in texts for each in text for x in each.excerpts(random))
                passages.excerpts.extend(filter(may_be_doubtful, excerpts))
        passages.taught.extend(passage for _, passage in sorted(ranked, key=lambda x: x[0]))
        Random(0).shuffle(passages.held_back)
        Random(0).shuffle(passages.excerpts)
        return passages


def n_words(passage: Passage) -> int:
    return len(passage.text.split())


def _taken_out(texts: list[list[Passage]], n_wanted: int) -> list[Passage]:
    """Removes whole texts, and gives a few of each one's passages as one."""
    taken = []
    while texts and n_wanted > 0:
        if text := texts.pop():
            taken.append(reduce(Passage.followed_by, text[:_N_JOINED]))
            n_wanted -= n_words(taken[-1])
    return taken


def _best(passages: list[Passage], n_wanted: int, random: Random) -> list[Passage]:
    """That many words of the passages that teach most."""
    best = []
    for passage in sorted(passages, key=lambda x: -_merit(x) * random.uniform(0.5, 1)):
        if n_wanted <= 0:
            break
        best.append(passage)
        n_wanted -= n_words(passage)
    return best


def _merit(passage: Passage) -> float:
    """Pronouns and descriptions count, and more so in an opening, where they have antecedents."""
    words = re.findall(r"\w+", passage.text.lower())
    n_pronouns = sum(word in _THIRD_PERSON for word in words)
    density = (n_pronouns + 0.3 * words.count("the")) / (len(words) + 30)
    return density * (1.3 if passage.id.endswith(":0") else 1)
