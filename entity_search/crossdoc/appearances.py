"""What one document says of an entity: all that is kept of it when a corpus is indexed."""

from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, replace

from ..english.common_names import INSTITUTION_WORDS
from ..english.lexicon import JOINTS
from ..english.regions import region_called
from ..names.display import Names
from ..names.display.names import DOUBTFUL
from ..names.display.proper import proper_name, proper_span
from ..names.parts import is_short_for, own_words
from ..text.document import PERSON_TYPES, LinkDetails, Mention
from .named import true_names
from .spellings import Spelling, spelling

PLACE_TYPES = ("PLACE", "LOC", "GPE")

_SURELY_ONE = 0.9  # what two names need that share only a part, as those of two firms may
_NO_DETAILS = LinkDetails()


@dataclass(frozen=True, slots=True)
class Appearance:
    document: str
    entity: str
    type: str
    link: str
    details: LinkDetails
    names: dict[str, int]  # each with its count
    name: str  # the best of those, or a description if there is none
    n_mentions: int
    n_quotations: int
    where: str = ""  # what tells it from its namesakes: a town's state, a ministry's country
    is_people: bool = False  # "Danes" are the same in each document, as "Kim" is not

    @property
    def is_person(self) -> bool:
        return self.type in PERSON_TYPES and not self.is_people

    def spellings(self) -> list[Spelling]:
        """The fullest first."""
        return sorted({spelling(name, self.is_person) for name in self.names}, reverse=True)


def appearances(names: Names, known_names: Container[str] = ()) -> list[Appearance]:
    """The entities that have a name, and the others that have a link. No more can be known again
    elsewhere."""
    document = names.phrases.prose.original
    n_quotations = Counter(quotation.speaker for quotation in document.quotations)
    norps = (document.characters(ent) for ent in document.ents or () if ent.label == "NORP")
    peoples = {document.text[start:end] for start, end in norps}
    found = []
    for entity, mentions in names.phrases.entities.items():
        link = commonest(mention.link for mention in mentions)
        named = true_names(names, entity, known_names)
        if not named and (not link or names.proper_names(entity)):
            continue
        label = names.label(entity)
        if not named and label.lower().startswith(("a ", "an ")):
            continue
        details = document.links.get(entity, _NO_DETAILS)
        found.append(
            Appearance(
                document.id,
                entity,
                commonest(mention.type for mention in mentions),
                link,
                replace(details, candidates=()) if link else _NO_DETAILS,
                named,
                label if label in named or not named else max(named, key=named.__getitem__),
                len(mentions),
                n_quotations[entity],
                is_people=bool(named) and peoples.issuperset(named),
            )
        )
    places = [x for x in found if x.type in PLACE_TYPES and x.names]
    main_place = max(places, key=lambda x: x.n_mentions).name if places else ""
    return [
        replace(x, where=where) if (where := _where(names, x, main_place)) else x for x in found
    ]


def _where(names: Names, appearance: Appearance, main_place: str) -> str:
    """ "Ohio" for "Fremont, Ohio". Every country has a "Supreme Court"; this is taken for that of
    the place which the document speaks of most."""
    phrases = names.phrases
    if appearance.type in PLACE_TYPES and not region_called(appearance.name):
        for mention in names.proper_names(appearance.entity).get(appearance.name, ()):
            _, end = proper_span(phrases, mention)
            if phrases.word(end) == ",":
                following = phrases.words[end + 1 : end + 4]
                regions = (region_called(" ".join(following[:n])) for n in (3, 2, 1))
                if region := next(filter(None, regions), ""):
                    return region
    elif appearance.type.startswith("ORG") and appearance.names:
        words = appearance.spellings()[0].key.replace(" ' ", "'").split()
        if INSTITUTION_WORDS.issuperset(set(words) - JOINTS):
            return main_place
    return ""


def with_names_apart(names: Names, is_apart: Callable[[Mention, str], bool]) -> Names:
    """Each proper name for which `is_apart` holds makes an entity of its own, without a link."""
    phrases, document = names.phrases, names.phrases.prose.original
    apart = {}  # the new entity, by the old one and the mention's words
    for mention in (m for m in phrases.mentions if m.kind == "name"):
        if (name := proper_name(phrases, mention)) and is_apart(mention, name):
            [original] = phrases.prose.original_mentions([mention])
            apart[mention.entity, original.start, original.end] = f"{mention.entity} {name}"
    if not apart:
        return names
    mentions = [
        replace(m, entity=entity, link="", entity_confidence=1.0)
        if (entity := apart.get((m.entity, m.start, m.end)))
        else m
        for m in document.mentions
    ]
    return Names(replace(document, mentions=mentions))


def is_doubtful(names: Names, mention: Mention, name: str) -> bool:
    """Whether a name is not surely that of its mention's entity."""
    if mention.entity_confidence >= _SURELY_ONE:
        return False
    usual = names.label(mention.entity)
    words, others = set(own_words(name.split())), set(own_words(usual.split()))
    if words == others or is_short_for(name, usual) or is_short_for(usual, name):
        return False
    return bool(words & others) or mention.entity_confidence < DOUBTFUL


def commonest(values: Iterable[str]) -> str:
    """The most frequent value that is not empty; of equals, the first in the alphabet."""
    counts = Counter(filter(None, values))
    return min(counts, key=lambda value: (-counts[value], value), default="")
