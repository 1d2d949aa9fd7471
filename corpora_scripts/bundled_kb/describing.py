"""A page's type, and a description that is fit to show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from entity_search.english.lexicon import FUNCTION_WORDS
from entity_search.kb.sources.type_rules import (
    definition,
    description_type,
    head_noun,
    lead_type,
    noun_type,
    title_type,
)
from entity_search.names.keys import without_qualifier

from .pages import Page

# By the start of a section of the vital articles, as two sources name them: those whose members
# all have one type, and those whose members usually have it when nothing else is known.
_SURE_TYPES = {
    "PERSON": (
        *("People/", "Politicians", "Artists", "Entertainers", "Writers", "Philosophers"),
        *("Scientists", "Sports figures", "Religious figures", "Military personnel"),
    ),
    "PLACE": ("Geography/Cities", "Geography/Countries", "Cities", "Countries"),
    "ANIMAL": ("Biological and health sciences/Animals", "Animals"),
    "PLANT": ("Biological and health sciences/Plants", "Plants"),
}
_USUAL_TYPES = {
    "PLACE": ("Geography/Physical", "Physical geography"),
    "ABSTRACT": ("Mathematics", "Philosophy", "Physics", "Social studies", "Basics"),
}
_MIN_BEARERS, _MIN_AGREEMENT = 4, 0.9  # for a word of titles to show a type
_LOOSE_SPACE = re.compile(r" (?=[,.;:)%]|'s\b|' )|(?<=[($]) ")
_QUOTED = re.compile(r'" ([^"]*) "')
_CLAUSE = re.compile(
    r",| (?=(?:and|who|which|that|whose|where|with|best|known|located|situated|based|from|for|by"
    r"|in|on|at|during|since|as|to|written|directed|produced|starring|released)\b)"
)
_PREDICATE = re.compile(r"(?:[a-z]+ed|held|born|known) (?:at|in|on|by|out|to|as|for) ")
_GAP = re.compile(r" (?:of|about|around|some)(?: and\b| of\b| ?,|$)")  # where a template stood
_MIN_CUT = 240  # characters of a lead
_SLACK = 8  # letters by which a description may run over, to end with its phrase
_RELATIVE = re.compile(r" (?:that|which|who|whose|whom|where|when)\b")
_LOOSE_ENDS = FUNCTION_WORDS | frozenset(
    "also best born built held known lying made written".split()
)


def description_of(page: Page, n_letters: int) -> str:
    """What its lead says that it is, up to the end of a phrase; or else its short description."""
    lead = _lead(page)
    defined, n_whole = definition(lead), n_letters
    if _PREDICATE.match(defined):
        defined = ""
    if gap := _GAP.search(defined):
        n_whole = min(n_letters, gap.start() - _SLACK)
    elif len(page.lead) > _MIN_CUT and lead.endswith(defined):  # its source has cut it off
        n_whole = min(n_letters, len(defined) - _SLACK)
    text = _shortened(defined, max(n_whole, 0)) or _shortened(page.description, n_letters)
    return text[:1].upper() + text[1:]


def type_of(page: Page) -> str:
    def by_section(types: dict[str, tuple[str, ...]]) -> str:
        return next(
            (type for type, starts in types.items() if page.category.startswith(starts)), ""
        )

    lead = _lead(page)
    type = (
        (page.category and by_section(_SURE_TYPES))
        or (page.type and noun_type(page.type))
        or (lead and lead_type(lead))
        or (page.description and description_type(page.description))
        or title_type(page.title)
        or (page.category and by_section(_USUAL_TYPES))
    )
    is_listed_band = type == "PERSON" and page.category and _is_band(definition(lead))
    return "ORGANIZATION" if is_listed_band else type


class TitleTypes:
    """Guess a type from the words of a title: nearly every "Maria ..." and "..., Ohio" has one."""

    def __init__(self, typed: Iterable[tuple[str, str]]) -> None:
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for title, type in typed:
            for clue in _clues(title):
                counts[clue][type] += 1
        self._types = {}
        for clue, types in counts.items():
            if (total := types.total()) >= _MIN_BEARERS:
                [(type, count)] = types.most_common(1)
                self._types[clue] = type if count >= _MIN_AGREEMENT * total else ""

    def __call__(self, title: str) -> str:
        """The last clue that is known decides: "George Street" is no person."""
        return next((self._types[clue] for clue in _clues(title) if clue in self._types), "")


def _clues(title: str) -> Iterator[str]:
    bare = without_qualifier(title)
    words = bare.split()
    if bare != title:
        yield f"({title.rpartition(' ')[2].strip('()')})"
    elif ", " in title:
        yield f", {title.rpartition(', ')[2]}"
    elif len(words) > 1:
        if "of" in words:
            yield f"{words[words.index('of') - 1]} of"
            return
        yield f"last {words[-1]}"
        if len(words) <= 3 and words[-1][0].isupper():
            yield f"first {words[0]}"


def _lead(page: Page) -> str:
    """One source has spaces around its punctuation."""
    return _LOOSE_SPACE.sub("", _QUOTED.sub(r'"\1"', page.lead)) if page.lead else ""


def _shortened(text: str, n_letters: int) -> str:
    if len(text) >= n_letters:
        clauses = _CLAUSE.finditer(text, 0, n_letters + _SLACK)
        text = text[: max((clause.start() for clause in clauses), default=0)]
        words = _RELATIVE.split(text, maxsplit=1)[0].split()  # half a clause reads badly
        while words and _hangs(words[-1].rstrip(",")):
            words.pop()
        text = " ".join(words).rstrip(",:")
    is_whole = text.count('"') % 2 == 0 and text.count("(") == text.count(")")
    return text if is_whole else ""


def _hangs(word: str) -> bool:
    """It needs the words that were cut off after it: "developed", "officially", "best known"."""
    return word in _LOOSE_ENDS or (word.islower() and word.endswith(("ed", "ally", "tly", "rly")))


def _is_band(phrase: str) -> bool:
    """Lists of people have these among their musicians."""
    return head_noun(phrase) in ("band", "duo", "trio", "girl group", "pop group")
