"""Labelled passages as people also write them. Their labels carry over."""

import calendar
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

from entity_search.english.lexicon import ARTICLES, FUNCTION_WORDS, is_legal_form
from entity_search.names.ents import NAMES
from entity_search.spacy_io.tokenizer import tokenize
from entity_search.text.document import Document, Ent
from entity_search.text.tokens import plain

from .paired_names import paired_places

_LOWER_SHARE, _HEADLINE_SHARE, _SENTENCE_SHARE = 0.1, 0.3, 0.15  # of the passages
_DEGREE_SHARE, _SHORT_DAY_SHARE = 0.08, 0.2  # of full names, and of weekdays
_PAIRED_SHARE = 0.02  # of places
_DEGREES = "M.D. M.D. MD Ph.D. PhD MBA M.A. J.D. RN CPA Esq. OBE".split()
_TYPED_SHARE, _EXCLAIMED_SHARE, _MISTYPED_SHARE = 0.4, 0.3, 0.15  # of sentences, those, and words
_TYPED_CASES: list[Callable[[str], str]] = [str, str, str.lower]
_CRIED_CASES: list[Callable[[str], str]] = [str, str, str.title, str.upper]
_CRIES = "lol lmao omg haha hahaha wtf smh tbh imo pls thx btw idk ugh wow yay :) xD".split()
_MAX_SENTENCE = 25  # words
_BRACKETED = "UK US USA Europe Asia India Canada Ireland Australia Holdings International".split()


def with_variants(passage: Document, random: Random) -> Iterator[Document]:
    """Itself, and perhaps itself in lower case, one of its sentences, and one as a headline."""
    yield passage
    words = passage.words
    if random.random() < _LOWER_SHARE:
        yield _part(passage, range(len(passage)), [word.lower() for word in words])
    inside = _inside(passage)
    sentences = [sentence for sentence in _sentences(passage) if len(sentence) <= _MAX_SENTENCE]
    if sentences and random.random() < _SENTENCE_SHARE:
        yield _part(passage, random.choice(sentences), words)
    if sentences and random.random() < _HEADLINE_SHARE:
        sentence = random.choice(sentences)[:-1]
        if kept := [i for i in sentence if i in inside or words[i].lower() not in ARTICLES]:
            style = random.choice([_in_title_case, _in_title_case, str.upper, str.lower])
            yield _part(passage, kept, list(map(style, words)))


def typed_forms(passage: Document, random: Random) -> Iterator[Document]:
    """Some of its sentences as people type a post. Edited text would teach that any odd word is a
    name, and that every name has its capitals and a title its quotation marks."""
    inside = _inside(passage)
    for sentence in _sentences(passage):
        if len(sentence) > _MAX_SENTENCE or random.random() >= _TYPED_SHARE:
            continue
        style = random.choice(_TYPED_CASES)
        words = [style(_mistyped(word, random)) for word in passage.words]
        dropped = random.choice([(), ('"', "."), ('"', ".", ",", ":", ";")])
        part = _part(
            passage, [i for i in sentence if i in inside or plain(words[i]) not in dropped], words
        )
        if len(part) and random.random() < _EXCLAIMED_SHARE:
            cry = random.choice(_CRIED_CASES)(random.choice(_CRIES))
            part = _with_text(part, *random.choice([(0, f"{cry} "), (len(part), f" {cry}")]))
        if len(part):
            yield part


def _mistyped(word: str, random: Random) -> str:
    if not word.isalpha() or len(word) < 3 or random.random() >= _MISTYPED_SHARE:
        return word
    i = random.randrange(1, len(word) - 1)
    left, letter, right = word[:i], word[i], word[i + 1 :]
    slips = left + right, left + 3 * letter + right, left + right[0] + letter + right[1:]
    return random.choice([*slips, word.upper(), word.title(), word.lower()])


def rare_forms(passage: Document, random: Random) -> Iterator[Document]:
    """Its lists without their commas, its firms with a place in brackets, as "Holt (UK) Ltd", and
    a few of its places with an "and" in their names."""
    words, ents = passage.words, passage.ents or []
    commas = {
        a.end
        for a, b, c in zip(ents, ents[1:], ents[2:], strict=False)
        if a.label == b.label == c.label in NAMES and c.start - b.end <= 2 and b.start == a.end + 1
        if words[a.end] == ","
    }
    forms = [x.end - 1 for x in ents if x.label == "ORG" and is_legal_form(words[x.end - 1])]
    places = [x.start for x in ents if x.label == "GPE" and x.end == x.start + 1]
    inside = _inside(passage)
    for sentence in _sentences(passage):
        if listed := [i for i in sentence if i in commas]:
            joints = [
                i for i in range(listed[0], listed[-1] + 5) if i in sentence and i not in inside
            ]
            kept = [i for i in sentence if i not in joints or words[i] not in (",", "and")]
            yield _part(passage, kept, words)
        for i in (i for i in forms if i in sentence and words[i - 1].istitle() and i - 1 in inside):
            yield _respelled(passage, sentence, i, f"({random.choice(_BRACKETED)}) {words[i]}")
        for i in (i for i in places if i in sentence and random.random() < _PAIRED_SHARE):
            yield _respelled(passage, sentence, i, random.choice(paired_places()))


def short_forms(passage: Document, random: Random) -> Iterator[Document]:
    """A few of its sentences with a degree after a person's name, or with "Tue" for "Tuesday"."""
    words = passage.words
    for sentence in (x for x in _sentences(passage) if len(x) <= 2 * _MAX_SENTENCE):
        for start, end, label in (x for x in passage.ents or () if x.start in sentence):
            draw, is_full_name = random.random(), label == "PERSON" and end > start + 1
            if label == "DATE" and words[start] in calendar.day_name and draw < _SHORT_DAY_SHARE:
                yield _respelled(passage, sentence, start, words[start][:3])
            elif is_full_name and words[end].isalpha() and draw < _DEGREE_SHARE:
                degree = f", {random.choice(_DEGREES)},"
                yield _with_text(_part(passage, sentence, words), end - sentence.start, degree)


def _with_text(sentence: Document, i: int, text: str) -> Document:
    """Before word i, and the space that it has."""
    at = sentence.ends[i - 1] if i else 0
    new = tokenize(sentence.id, sentence.text[:at] + text + sentence.text[at:])
    new.ents = []
    for ent in sentence.ents or ():
        start, end = (x + len(text) * (ent.start >= i) for x in sentence.characters(ent))
        new.ents.append(Ent(*new.words_at(start, end), ent.label))
    return new


def _respelled(passage: Document, sentence: range, i: int, text: str) -> Document:
    """The sentence, with this text for the passage's word i."""
    document = _part(passage, sentence, [*passage.words[:i], text, *passage.words[i + 1 :]])
    new = tokenize(document.id, document.text)
    new.ents = [Ent(*new.words_at(*document.characters(x)), x.label) for x in document.ents or ()]
    return new


def _inside(passage: Document) -> set[int]:
    return {i for ent in passage.ents or () for i in range(ent.start, ent.end)}


def _sentences(passage: Document) -> list[range]:
    inside = _inside(passage)
    stops = [
        i for i, word in enumerate(passage.words) if word in (".", "?", "!") and i not in inside
    ]
    bounds = zip([-1, *stops], stops, strict=False)
    return [range(before + 1, stop + 1) for before, stop in bounds if stop - before > 2]


def _in_title_case(word: str) -> str:
    return word if word in FUNCTION_WORDS else word[0].upper() + word[1:]


def _part(passage: Document, kept: Sequence[int], words: list[str]) -> Document:
    """Some of its words, in another spelling. No name is cut."""
    places = {old: new for new, old in enumerate(kept)}
    gaps = [passage.text[passage.ends[i - 1] : passage.starts[i]] for i in range(len(passage))]
    # A word that follows a dropped mark takes over its space.
    spaces = [gaps[i] or ("" if i - 1 in places else gaps[i - 1]) for i in kept]
    ents = [
        Ent(places[start], places[end - 1] + 1, label)
        for start, end, label in passage.ents or ()
        if start in places
    ]
    return replace(Document.from_words(passage.id, [words[i] for i in kept], spaces), ents=ents)
