"""Give a text's entities names of the kinds that the texts have too few of.

Each function changes a draft, and says whether it could. `rare` has rare surnames.
"""

from collections.abc import Sequence
from itertools import permutations
from random import Random

from entity_search.english.regions import REGIONS
from entity_search.text.tokens import JOINED

from .drafts import Draft, Phrase, Word, name_words

_NUMBERINGS = ([str(n) for n in range(1, 20)], "I II III IV V VI".split(), [*"ABCDEF"])
_QUALIFIERS = {  # two of a row make two names of one
    "PLACE": ["North {}|South {}|East {}|West {}", "Upper {}|Lower {}", "Old {}|New {}"],
    "ORGANIZATION": ["{} Holdings|{} Capital|{} Foundation", "{} Europe|{} Asia|{} America"],
    "PERSON": ["{} Jr.|{} Sr.", "{} II|{} III"],
}
_PARTIES = "Borrower Buyer Client Contractor Guarantor Landlord Licensee Owner Seller Tenant"
_TERMS = {
    "PERSON": f"{_PARTIES} Author Consultant Employee Executive Participant Patient".split(),
    "ORGANIZATION": f"{_PARTIES} Company Customer Employer Lender Provider Supplier Vendor".split(),
}
_THINGS = ("OBJECT", "ABSTRACT", "EVENT")


def namesakes(draft: Draft, rare: Sequence[str], random: Random) -> bool:
    """Two entities get names that differ only in a number or a qualifier."""
    type = random.choice([*_QUALIFIERS, *_THINGS])
    named = _named(draft, type)
    if len(named) < 2:
        return False
    pair = random.sample(named, 2)
    stem = " ".join(word.text for word in max(map(draft.name_of, pair[0]), key=len))
    if type in _THINGS or (type != "PERSON" and random.random() < 0.3):
        patterns = [f"{{}} {number}" for number in random.choice(_NUMBERINGS)]
        if type in _THINGS and random.random() < 0.5:  # a part's number, or a version's
            stem, tens = stem[:3].upper(), random.randrange(1, 1000)
            patterns = [f"{{}}{tens}{digit}" for digit in range(10)]
    else:
        patterns = random.choice(_QUALIFIERS[type]).split("|")
    for phrases, pattern in zip(pair, random.sample(patterns, 2), strict=True):
        _rename(draft, phrases, pattern.format(stem))
    return True


def towns_of_one_name(draft: Draft, rare: Sequence[str], random: Random) -> bool:
    """Two places or bodies get the same name, and each is told by its region."""
    type, joint = random.choice(["PLACE", "ORGANIZATION"]), random.choice([",", "in"])
    named = [x for x in draft.entities(type) if _has_plain_names(draft, x)]
    if len(named) < 2:
        return False
    pair = random.sample(named, 2)
    name = " ".join(word.text for word in max(map(draft.name_of, pair[0]), key=len))
    for phrases, region in zip(pair, random.sample(REGIONS, 2), strict=True):
        _rename(draft, phrases, name)
        for phrase in (x for x in phrases if x in draft.phrases and draft.name_of(x)):
            words = name_words(region.split(), "PLACE")
            before = Word(joint, ",", gap=JOINED) if joint == "," else Word(joint, "IN")
            draft.extend(phrase, after=[before, *words])
            draft.phrases.append(Phrase(words[0], words[-1], words[0], region, "PLACE"))
    return True


def another_bearer(draft: Draft, rare: Sequence[str], random: Random) -> bool:
    """Someone who is named once gets the name of someone who is named only before."""
    people = [x for x in draft.entities("PERSON") if _has_plain_names(draft, x)]
    names = [[phrase for phrase in x if draft.name_of(phrase)] for x in people]
    place = draft.words.index
    pairs = [
        (one[0], two[0])
        for one, two in permutations(names, 2)
        if len(two) == 1 and place(one[-1].last) < place(two[0].first)
    ]
    if not pairs:
        return False
    first, second = random.choice(pairs)
    _rename(draft, [first, second], " ".join(word.text for word in draft.name_of(first)))
    opening = random.choice(["another", "another", "a second", "a different"])
    opening = opening.capitalize() if second.first.opens_sentence else opening
    draft.extend(second, before=[Word(text) for text in opening.split()])
    return True


def partnership(draft: Draft, rare: Sequence[str], random: Random) -> bool:
    """A firm is named for two people, or a place for its two parts."""
    wholes = [x for x in _named(draft, "ORGANIZATION", "PLACE") if not _has_article(draft, x)]
    with_a_pronoun = [x for x in wholes if any(y.anchor.tag.startswith("PRP") for y in x)]
    if not wholes:
        return False
    phrases = random.choice(with_a_pronoun or wholes)
    joint = "and" if phrases[0].type == "PLACE" else random.choice(["and", "&"])
    _rename(draft, phrases, f" {joint} ".join(random.sample(rare, 2)))
    return True


def defined_term(draft: Draft, rare: Sequence[str], random: Random) -> bool:
    """As in a contract, a party is given a role in brackets, and goes by that from then on."""
    parties = [
        phrases
        for phrases in _named(draft, *_TERMS)
        if draft.name_of(phrases[0])
        and any(map(draft.name_of, phrases[1:]))
        and _has_plain_names(draft, phrases)
    ]
    if not parties:
        return False
    first, *later = random.choice(parties)
    term, article = random.choice(_TERMS[first.type]), random.choice([[], ["the"]])
    for phrase in (x for x in later if x in draft.phrases and draft.name_of(x)):
        draft.replace(phrase, draft.name_of(phrase), [Word(term, "NN")])
        if article:
            draft.extend(phrase, before=[Word("The" if phrase.first.opens_sentence else "the")])
    lead = [Word(text) for text in (*random.choice([[], [], ["hereinafter"]]), *article, '"')]
    lead[0].gap = JOINED
    role, closing = Word(term, "NN", gap=JOINED), [Word(text, gap=JOINED) for text in '")']
    end = draft.words.index(first.last) + 1
    draft.words[end:end] = [Word("("), *lead, role, *closing]
    draft.phrases.append(Phrase(role, role, role, first.entity, first.type))
    return True


def lower_case_product(draft: Draft, rare: Sequence[str], random: Random) -> bool:
    """A longer name is mostly a work's, and one with an article would read as a common noun."""
    things = [
        phrases
        for phrases in _named(draft, "OBJECT", "ABSTRACT")
        if not _has_article(draft, phrases) and all(len(draft.name_of(x)) < 2 for x in phrases)
    ]
    if not things:
        return False
    _rename(draft, random.choice(things), random.choice(rare).lower())
    return True


def _named(draft: Draft, *types: str) -> list[list[Phrase]]:
    """The entities that have a name and another mention. One that is given a second name, as in
    brackets, would get the new name twice."""
    return [
        phrases
        for phrases in draft.entities(*types)
        if len(phrases) > 1
        and any(map(draft.name_of, phrases))
        and not any(x.anchor.dep == "appos" and draft.name_of(x) for x in phrases)
    ]


def _has_plain_names(draft: Draft, phrases: Sequence[Phrase]) -> bool:
    """It has a name, and no mention has more words than its name."""
    named = [(name, draft.words_of(x)) for x in phrases if (name := draft.name_of(x))]
    return bool(named) and all(name == words for name, words in named)


def _has_article(draft: Draft, phrases: Sequence[Phrase]) -> bool:
    return any(draft.name_of(x) and draft.dependents(x.anchor, "det") for x in phrases)


def _rename(draft: Draft, phrases: Sequence[Phrase], name: str) -> None:
    for phrase in phrases:
        if phrase in draft.phrases and (old := draft.name_of(phrase)):
            draft.replace(phrase, old, name_words(name.split(), phrases[0].type))
