"""Signs that a name does not mean an entry. Annotated text has few of each, so the linker starts
from a weight against them, which the trees then correct."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..english.given_names import FEMININE_NAMES, GIVEN_NAMES, NAMES_WITH_FORMS
from ..english.lexicon import KIN_TERMS, TITLES_OF_GIVEN_NAMES, TITLES_OF_WOMEN, is_legal_form
from ..kb.entries import Entry
from ..mentions.codes import NONE
from ..names.defined_terms import role_terms
from ..names.keys import name_key
from ..names.parts import folded, is_post
from .classes import PERSON, class_of, is_impersonal
from .retrieval import Found
from .spellings import Level, Name, Named, personal_words

_MAX_BEARERS = 16  # of one word, among a document's full names


class Doubt(NamedTuple):
    is_kin_term: bool  # "Mother"
    is_role_term: bool  # a post, a legal form, or a term that the text defines, such as "Supplier"
    is_any_bearer: bool  # a Richard is any Richard, and neither the Little one nor a king
    is_relative: bool  # Mrs Lincoln is not her husband, nor one of several women of that name
    is_not_given_name: bool  # Prince Harry is no Debbie Harry
    lacks_article: bool  # "Police said" is not of The Police
    is_stranger: bool  # where the text names an Orla Venn, "Venn" is no John Venn whom it does not


class Doubts:
    def __init__(self, named: Named, names: Sequence[Name], found: list[list[Found]]) -> None:
        self._role_terms = role_terms(named.tokens)
        profiles = named.profiles
        are_only_titles = (profiles["name"] == NONE) & (profiles["label"] == NONE)
        self._is_a_name = ((profiles["is_tagged"] == 1) & ~are_only_titles).tolist()
        self._bearers: dict[str, list[frozenset[str]]] = {}  # by a word of their full names
        for name, entries in zip(names, found, strict=True):
            words = personal_words(name.text)
            if len(words) > 1 and (name.is_person or any(map(_may_be_someone, entries[:1]))):
                for word in words:
                    self._bearers.setdefault(word, []).append(words)
        spelled = {name.text.replace(".", ""): name for name in names if len(name.words) > 1}
        self._family_sizes = Counter(name.words[-1] for name in spelled.values())

    def of(self, name: Name, found: Found) -> Doubt:
        entry, spelling, is_lone = found.entry, found.spelling, len(name.words) == 1
        title = name.parts.title if len(name.parts.words) == 1 and " " not in spelling else ""
        has_no_article = is_lone and name.opens_sentences and not name.n_articles
        return Doubt(
            is_kin_term=is_lone and spelling.lower() in KIN_TERMS and not entry.is_own,
            is_role_term=(name.text or name.phrase) in self._role_terms
            or ((self._is_post(name) or is_legal_form(name.text)) and not entry.is_own),
            is_any_bearer=is_lone and name.is_person and _is_any_bearer(entry, spelling),
            is_relative=title in TITLES_OF_WOMEN and self._is_relative(name, entry),
            is_not_given_name=title in TITLES_OF_GIVEN_NAMES
            and _first_word(entry) != name_key(spelling),
            lacks_article=has_no_article and entry.name == f"The {name.text}",
            is_stranger=found.level != Level.EXPANDED and self._is_stranger(name, entry),
        )

    def _is_post(self, name: Name) -> bool:
        """As "Deputy Chairman" is, which has capitals, but is no name to the tagger; or "Mr.
        President", even if the knowledge base has counted it for one holder."""
        head = folded(name.words[-1]) if name.words else ""
        return is_post(head) and not any(self._is_a_name[i] for i in name.mentions)

    def _is_relative(self, name: Name, entry: Entry) -> bool:
        return _first_word(entry) not in FEMININE_NAMES or self._family_sizes[name.words[-1]] > 1

    def _is_stranger(self, name: Name, entry: Entry) -> bool:
        words = personal_words(name.text)
        if len(words) != 1 or not (named := self._bearers.get(min(words))):
            return False
        theirs = personal_words(entry.name)
        is_named = any(theirs <= full or full <= theirs for full in named[:_MAX_BEARERS])
        return words < theirs and not is_impersonal(entry.type) and not is_named


def _may_be_someone(found: Found) -> bool:
    return class_of(found.entry.type) == PERSON or found.entry.is_own


def _first_word(entry: Entry) -> str:
    return name_key(entry.name).partition(" ")[0]


def _is_any_bearer(entry: Entry, spelling: str) -> bool:
    """A person may be known by a given name alone, as Adele is, but not by one so common that it
    has familiar forms."""
    if spelling.lower() not in GIVEN_NAMES or entry.is_own or is_impersonal(entry.type):
        return False
    return entry.name != spelling or spelling.lower() in NAMES_WITH_FORMS
