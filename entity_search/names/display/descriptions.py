"""A short noun phrase for a mention that has no proper name: "the old tailor"."""

from collections import Counter

from ...english.lexicon import CONJUNCTIONS, DETERMINERS, EVERYDAY_TITLES, PRONOUNS
from ...english.phrase_words import AMOUNTS, INDEFINITES, NATIONALITY, QUANTIFIERS
from ...text.document import PERSON_TYPES, Mention
from ..parts import folded
from .phrases import Phrases, head_of

_MAX_WORDS = 7  # of a phrase that is kept whole
_DETERMINING_TAGS = frozenset({"DT", "PRP$", "POS", "CD"})


def by_merit(phrases: Phrases, mentions: list[Mention]) -> list[Mention]:
    """The surest with the commonest head first; but a headline's "man" gives way to "a man", and
    a term in quotation marks to the same without."""
    mentions = [m for m in mentions if head_of(m) not in phrases.addresses]
    if len(mentions) < 2:
        return mentions
    heads = {m: phrases.lower[head_of(m)] for m in mentions}
    counts = Counter(heads.values())
    determined = {head for m, head in heads.items() if phrases.lower[m.start] in DETERMINERS}

    def demerit(mention: Mention) -> tuple[bool, int, bool, float]:
        lacks_article = heads[mention] in determined and _is_bare(phrases, mention)
        has_marks = not phrases.is_plain(mention.start, head_of(mention))
        return lacks_article, -counts[heads[mention]], has_marks, -mention.entity_confidence

    return sorted(heads, key=demerit)


def is_coordination(phrases: Phrases, mention: Mention) -> bool:
    """As "Orla and Tobin" is, and neither "men of Kent and Essex" nor a firm's "Holt & Marsh"."""
    if not (mention.plural or mention.entity in phrases.plurals):
        return False
    own = range(*mention.name) if mention.name and mention.type not in PERSON_TYPES else range(0)
    head, span = head_of(mention), range(mention.start, mention.end)
    joint = next((i for i in span if phrases.lower[i] in CONJUNCTIONS and i not in own), None)
    if joint is None or joint < head:
        return joint is not None and mention.kind == "name"
    has_first_part = any(m.head == head and m.end <= joint for m in phrases.starting[mention.start])
    return has_first_part or not any(map(phrases.opens_postmodifier, range(head, joint)))


def description(phrases: Phrases, mention: Mention) -> str | None:
    """A nominal up to its head: "the old tailor" of "an old tailor from Kent, who left".

    None for a clause, a quantified phrase, and what is too long and cannot be cut.
    """
    start, head, whole_end = mention.start, head_of(mention), phrases.bare_end(mention)
    first = start + (start < head and phrases.tag(start) == "RB")  # "very few"
    if mention.clausal or not QUANTIFIERS.isdisjoint((phrases.lower[first], phrases.lower[head])):
        return None
    if is_coordination(phrases, mention):
        return _whole(phrases, mention)
    if phrases.lower[head] in AMOUNTS or not phrases.tag(head).startswith("NN"):
        is_partitive = head + 2 < whole_end and phrases.word(head + 1) == "of"
        is_simple = not any(map(phrases.opens_postmodifier, range(head + 2, whole_end)))
        return _whole(phrases, mention) if is_partitive and is_simple else None
    noun = _compound(phrases, mention)
    has_clause = any(map(phrases.opens_postmodifier, range(start, head)))
    if has_clause or not phrases.is_plain(start, head) or not _is_short(phrases, start, noun.stop):
        is_common = not phrases.tag(head).startswith("NNP")
        return f"the {phrases.text(noun.start, noun.stop)}" if is_common else None
    ends_in_code = phrases.words[start : noun.stop].count("`") % 2  # "the class `Kiln`"
    if ends_in_code and phrases.word(noun.stop) != "`":
        return None
    words = _copied(phrases, mention, noun.stop + ends_in_code)
    return f"the {words}" if words.islower() and _needs_article(phrases, mention) else words


def _whole(phrases: Phrases, mention: Mention) -> str | None:
    """Unless it is long, or has a pronoun, as "one of those" does, or a mark other than a comma."""
    start, end = mention.start, phrases.bare_end(mention)
    for i in range(start, end):
        is_pronoun = phrases.tag(i) == "PRP" or (phrases.tag(i) == "DT" and i == end - 1)
        if is_pronoun or not (phrases.is_plain(i, i + 1) or phrases.words[i] == ","):
            return None
    return _copied(phrases, mention, end) if _is_short(phrases, start, end) else None


def _compound(phrases: Phrases, mention: Mention) -> range:
    """The head with what hyphens join to it, and its number: "mother-in-law", "table 2"."""
    start, end = head_of(mention), head_of(mention) + 1
    while start - 1 > mention.start and phrases.words[start - 1] == "-" and not phrases.gap(start):
        start -= 2
    while end + 1 < mention.end and phrases.words[end] == "-" and not phrases.gap(end):
        end += 2
    return range(start, end + (end + 1 == mention.end and phrases.tag(end) == "CD"))


def _is_short(phrases: Phrases, start: int, end: int) -> bool:
    paragraphs = phrases.tokens.paragraphs
    return end - start <= _MAX_WORDS and paragraphs[start] == paragraphs[end - 1]


def _is_bare(phrases: Phrases, mention: Mention) -> bool:
    """A singular without a determiner."""
    before = map(phrases.tag, range(mention.start, head_of(mention)))
    return not mention.plural and _DETERMINING_TAGS.isdisjoint(before)


def _needs_article(phrases: Phrases, mention: Mention) -> bool:
    """Cut short, "analysts at Holt" are "the analysts". A headline's "mayor" needs one too, but
    not a noun that is bare again and again, as "nature" may be."""
    head, uses = head_of(mention), phrases.entities[mention.entity]
    if mention.plural:
        is_narrowed = head + 1 < mention.end and phrases.opens_postmodifier(head + 1)
        return is_narrowed and mention.start == head and len(uses) > 1
    if mention.entity not in phrases.people or not _is_bare(phrases, mention):
        return False
    return sum(phrases.lower[head_of(m)] == phrases.lower[head] for m in uses) == 1


def _copied(phrases: Phrases, mention: Mention, end: int) -> str:
    """The first words of a mention, without the capitals that they owe to their place."""
    parts = [_first_word(phrases, mention)]
    for i in range(mention.start + 1, end):
        word = phrases.text(i, i + 1)
        is_raised = i == head_of(mention) and word.istitle() and phrases.is_rather_lower_case(i)
        parts.append(" " * bool(phrases.gap(i)) + (word.lower() if is_raised else word))
    return "".join(parts)


def _first_word(phrases: Phrases, mention: Mention) -> str:
    i, head = mention.start, head_of(mention)
    word, lower, tag = phrases.text(i, i + 1), phrases.lower[i], phrases.tag(i)
    is_mentioned_again = len(phrases.entities[mention.entity]) > 1
    if is_mentioned_again and i < head and (definite := _made_definite(phrases, mention)):
        return definite
    if not word.istitle() or (i == head and phrases.is_rather_lower_case(i)):
        return lower if word.istitle() or lower in DETERMINERS else word
    if tag in ("DT", "PRP$"):
        return lower
    is_proper = (
        not phrases.opens_sentence(i)
        or phrases.spellings[word] > phrases.spellings[lower]
        or (i < head and tag.startswith("NNP"))
        or (i < head and NATIONALITY.fullmatch(lower) and not phrases.spellings[lower])
        or any(m.kind == "name" for m in phrases.starting[i])
        or folded(word) in EVERYDAY_TITLES
    )
    return word if is_proper else lower


def _made_definite(phrases: Phrases, mention: Mention) -> str:
    """What takes the place of "a", "two" or "his", or "" if the first word may stay.

    Elsewhere "his" might be someone else's, and a name in its place would be a second guess.
    """
    i, word = mention.start, phrases.lower[mention.start]
    if phrases.word(i + 1) in ("a", "an", "few", "lot") or not phrases.gap(i + 1):
        return ""
    if word in INDEFINITES or (word == "one" and not mention.plural):
        return "the other" if word == "another" else "the"
    if word in PRONOUNS and PRONOUNS[word].person == 3 and phrases.word(i + 1) != "own":
        return "the"
    return f"the {word}" if phrases.tag(i) == "CD" and mention.plural else ""
