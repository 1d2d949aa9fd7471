"""Which mentions stand where a name could."""

from ..english.lexicon import ARTICLES, DETERMINERS, POSSESSIVE_DETERMINERS, PRONOUNS, TITLES
from ..english.phrase_words import (
    COPULAS,
    FLOATING_QUANTIFIERS,
    IDIOM_OPENERS,
    PERFECTS,
    STYLES,
    WEATHER,
)
from ..names.display import DisplayName
from ..names.display.phrases import Phrases, head_of
from ..names.display.proper import is_person, proper_span
from ..names.parts import folded, last_title, own_words
from ..text.document import Mention

_REPLACED = frozenset(
    word for word, pronoun in PRONOUNS.items() if pronoun.person == 3 and "sel" not in word
)
_DEFINITE = (DETERMINERS | POSSESSIVE_DETERMINERS) - {"a", "an"}
_APPOSITION_MARKS = frozenset([*',:(-"\u2013\u2014', "--"])
_JOINERS = frozenset("-/\\@_.=#&+")  # within a compound, a file name or an identifier
_CITING = frozenset("`\"'\u2018\u2019\u201c\u201d")


def is_replaceable_pronoun(phrases: Phrases, mention: Mention) -> bool:
    """A pronoun alone, or with a word that a name can take too: "he himself", "they both"."""
    i, rest = mention.start, phrases.lower[mention.start + 1 : mention.end]
    word, before, after = phrases.lower[i], phrases.word(i - 1), phrases.word(i + 1)
    if word not in _REPLACED or not all(x in FLOATING_QUANTIFIERS or "sel" in x for x in rest):
        return False
    if phrases.words[i] == "IT" or before in ARTICLES:
        return False  # "IT staff", "a he"
    if after in FLOATING_QUANTIFIERS and word != "they":
        return False  # "them all"
    if after in ("who", "whom") and word != "it":
        return False
    tests = _is_in_an_idiom, _is_part_of_a_word, _is_cited, _is_either, _is_tag, _is_the_weather
    return not any(test(phrases, i) for test in tests)


def _is_in_an_idiom(phrases: Phrases, i: int) -> bool:
    """As in "the two of them", "Her Majesty", "the first of its kind" and "made her way home"."""
    before, noun, after = (phrases.word(i + step) for step in (-1, 1, 2))
    if phrases.lower[i] not in POSSESSIVE_DETERMINERS:
        return before == "of" and phrases.tag(i - 2) == "CD" and phrases.word(i - 3) == "the"
    if noun in STYLES and phrases.words[i + 1].istitle():
        return True
    return before in IDIOM_OPENERS.get(noun, ()) or (noun == "way" and after != "of")


def _is_the_weather(phrases: Phrases, i: int) -> bool:
    """The model knows other empty pronouns, but can be sure that "the kiln was snowing"."""
    verb = i + 1
    while _is_filler(phrases, verb) or phrases.word(verb) in COPULAS:
        verb += 1
    return phrases.lower[i] == "it" and bool(WEATHER.fullmatch(phrases.word(verb)))


def _is_cited(phrases: Phrases, i: int) -> bool:
    """Alone between two marks, it is the word itself that is meant."""
    text, start, end = phrases.document.text, phrases.document.starts[i], phrases.document.ends[i]
    return text[start - 1 : start] in _CITING and text[end : end + 1] in _CITING


def _is_part_of_a_word(phrases: Phrases, i: int) -> bool:
    """As in "she-wolf", "his/her", "(s)he" and "it.txt"."""
    text, start, end = phrases.document.text, phrases.document.starts[i], phrases.document.ends[i]
    left, right = text[max(start - 2, 0) : start].rjust(2), text[end : end + 2].ljust(2)
    return (
        (left[1] in _JOINERS | {")"} and left[0].isalnum())
        or (right[0] in _JOINERS and right[1].isalnum())
        or right[0].isalnum()
    )


def _is_either(phrases: Phrases, i: int) -> bool:
    """One half of "he or she"."""
    is_half = (
        phrases.word(i + step) in ("or", "/") and phrases.word(i + 2 * step) in _REPLACED
        for step in (-1, 1)
    )
    return any(is_half)


def _is_tag(phrases: Phrases, i: int) -> bool:
    """The pronoun of ", isn't it?" and ", did he not?"."""
    first = i - 2 - (phrases.word(i - 1) == "n't")
    last = i + 1 + (phrases.word(i + 1) == "not")
    return phrases.word(first) == "," and phrases.word(last) == "?"


def would_repeat(phrases: Phrases, pronoun: Mention, name: DisplayName) -> bool:
    """The text must not read "the potter is a potter", "lawyers in lawyers' first years" or
    "told Orla Orla had won"."""
    if name.source.start <= pronoun.start and pronoun.end <= name.source.end and not name.proper:
        return True
    if pronoun.possessive:
        return False
    if any(m.entity == pronoun.entity for m in phrases.starting.get(pronoun.start - 1, ())):
        return True
    words = name.words.lower().split()
    return any(phrases.lower[head_of(m)] in words for m in _predicates(phrases, pronoun))


def takes_no_possessive(name: DisplayName) -> bool:
    """ "One of the sailors'" would be read as one of their things."""
    return not name.proper and " of " in name.words


def is_in_another_voice(phrases: Phrases, mention: Mention, name: DisplayName) -> bool:
    """ "My sister" is someone else's in another quotation or turn."""
    words = (word for word in name.words.lower().split() if word in PRONOUNS)
    if name.proper or not any(PRONOUNS[word].person in (1, 2) for word in words):
        return False
    voices = phrases.tokens.quotes, phrases.tokens.speakers
    return any(voice[mention.start] != voice[name.source.start] for voice in voices)


def is_replaceable_description(phrases: Phrases, mention: Mention, name: DisplayName) -> bool:
    """A definite nominal that the name can stand for without the loss of a clause."""
    start, head, end = mention.start, head_of(mention), phrases.bare_end(mention)
    inner = [m for i in range(start, end) for m in phrases.starting.get(i, ()) if m != mention]
    is_owned = any(m.start == start and m.possessive and m.end < end for m in inner)
    complement = phrases.lower[head + 1 : end]
    # "The old mill" beside "the Holt Mill" may well be another one.
    own, modifiers = set(name.words.lower().split()), {*phrases.lower[start:head]} - DETERMINERS
    is_told_apart = phrases.lower[head] in own and not own >= modifiers
    return (
        (is_owned or phrases.lower[start] in _DEFINITE)
        and (not complement or (complement[0] == "of" and len(complement) <= 4))
        and phrases.is_plain(start, end)
        and all(m.entity != mention.entity for m in inner)
        and not (mention.clausal or is_told_apart or phrases.is_modifier(mention.end))
    )


def short_name_span(phrases: Phrases, mention: Mention) -> tuple[int, int] | None:
    """What the full name replaces: a thing's name with its article, a person's without its title.

    None where the name is a modifier, has one, or is part of a longer name.
    """
    start, end = proper_span(phrases, mention)
    if is_person(phrases, mention):
        start += last_title(phrases.words[start:end]) + 1
        start += phrases.words[start] == "."
        follows_title = folded(phrases.word(start - 1)) in TITLES
        is_inside = phrases.tag(start - 1).startswith(("NNP", "PRP$")) and not follows_title
    else:
        start -= start > mention.start and phrases.word(start - 1) == "the"
        is_inside = start > mention.start or phrases.tag(start - 1)[:2] in ("NN", "JJ", "DT")
    goes_on = phrases.is_modifier(end) or phrases.tag(end) == "CD"
    return None if goes_on or (is_inside and not phrases.opens_sentence(start)) else (start, end)


def adds_something(phrases: Phrases, mention: Mention, name: DisplayName) -> bool:
    """The name has words that the mention lacks, and none of those stands beside it already."""
    start, end = mention.start, mention.end
    own = phrases.text(start, phrases.bare_end(mention))
    new = set(own_words(name.words.split())) - set(own_words(own.split()))
    beside = [*phrases.words[max(start - 2, 0) : start], *phrases.words[end : end + 2]]
    return bool(new) and new.isdisjoint(map(folded, beside))


def says_what_it_is(phrases: Phrases, mention: Mention, ends: set[tuple[str, int]]) -> bool:
    """Appositives and predicates stay, or the text would read "Orla is Orla".

    `ends` has the entity and the end of every mention.
    """
    before = mention.start
    while _is_filler(phrases, before - 1):
        before -= 1
    if (mention.entity, before) in ends or phrases.word(before - 1) in COPULAS:
        return not mention.possessive
    return any(m.kind == "name" for m in _predicates(phrases, mention))


def _predicates(phrases: Phrases, mention: Mention) -> list[Mention]:
    """The mentions of its entity that follow it in apposition, or after a copula."""
    after = mention.end
    while _is_filler(phrases, after) or phrases.word(after) in COPULAS:
        after += 1
    return [m for m in phrases.starting.get(after, ()) if m.entity == mention.entity]


def _is_filler(phrases: Phrases, i: int) -> bool:
    word = phrases.word(i)
    return phrases.tag(i) in ("RB", "MD") or word in PERFECTS or word in _APPOSITION_MARKS
