"""Derive further names, and put counts on one scale: summaries that mention a name."""

from collections import Counter
from collections.abc import Iterator

from entity_search.kb.names import name_key, short_names, without_qualifier
from entity_search.kb.records import Record, page_record

from .phrases import find_phrases
from .subjects import MOST_READ, Subject, Subjects


def add_short_forms(subjects: Subjects) -> None:
    """The names less "The", and American institutions as Americans call them."""
    for subject in subjects.values():
        title = without_qualifier(subject.title)
        names = [title.removeprefix("The ")]
        if subject.type == "ORGANIZATION" and "United States" in title:
            bare = title.removeprefix("United States ").removesuffix(" of the United States")
            names += [bare, f"US {bare}"] if bare != title else []
        subject.describe(aliases=names)


def add_acronyms(subjects: Subjects) -> None:
    """Give "NHS" to the National Health Service, unless something else is already called so."""
    taken = {name_key(name) for subject in subjects.values() for name in _names(subject)}
    for subject in subjects.values():
        if subject.type == "ORGANIZATION" and subject.count >= MOST_READ:
            name = subject.title.removeprefix("United States ").removeprefix("The ")
            acronym = "".join(word[0] for word in name.split() if word[0].isupper())
            if len(acronym) >= 3 and name_key(acronym) not in taken:
                subject.describe(aliases=[acronym])


def records(subjects: Subjects) -> Iterator[Record]:
    """A name's mentions go to the article of that title, or else to its only bearer."""
    bearers = Counter(name for subject in subjects.values() for name in _names(subject))
    summaries = [subject.summary for subject in subjects.values()]
    mentions: Counter[str] = Counter()
    for found in find_phrases(summaries, {name.lower() for name in bearers}):
        mentions.update(found)
        mentions.subtract(name for name in found if name.lower() in found)
    for subject in subjects.values():
        counts = {
            name: mentions[name] if name == subject.title or bearers[name] == 1 else 0
            for name in _names(subject)
        }
        yield page_record(subject.title)._replace(
            type=subject.type,
            description=subject.description,
            count=subject.count + max(counts.values()),
            aliases=list(counts.items()),
        )


def _names(subject: Subject) -> list[str]:
    names = [subject.title, *short_names(subject.title, subject.type), *subject.aliases]
    return list(dict.fromkeys(names))
