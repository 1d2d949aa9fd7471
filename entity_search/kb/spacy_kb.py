"""Both ways between our knowledge bases and spaCy's."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.kb import Candidate, InMemoryLookupKB
from spacy.tokens import Span
from spacy.vocab import Vocab

from ..errors import InputError
from ..files.outputs import is_same_file, replacing
from .records import Record
from .store import KnowledgeBase, check_replaceable

_PRIOR_SCALE = 1000  # spaCy keeps an alias's probabilities; we keep counts


def _load_lookup_kb(folder: Path) -> InMemoryLookupKB:
    if not ((folder / "contents").is_file() and (folder / "strings.json").is_file()):
        raise InputError(
            f"{folder}: a folder must be one saved by spaCy's InMemoryLookupKB.to_disk, such as "
            "a pipeline's entity_linker/kb; for tables and dumps, name the files"
        )
    kb = InMemoryLookupKB(Vocab(), 1)
    try:
        kb.from_disk(folder)
    except (OSError, ValueError, AssertionError) as error:
        raise InputError(f"{folder}: spaCy cannot read it ({error}); save it again") from error
    return kb


def lookup_kb_records(source: InMemoryLookupKB | Path) -> Iterator[Record]:
    """spaCy's entities have no names, so each is named by its likeliest, longest alias."""
    kb = _load_lookup_kb(source) if isinstance(source, Path) else source
    candidates: dict[str, list[Candidate]] = {id: [] for id in kb.get_entity_strings()}
    for alias in kb.get_alias_strings():
        for candidate in kb.get_alias_candidates(alias):
            candidates[candidate.entity_].append(candidate)
    for id, found in candidates.items():
        aliases = [(c.alias_, round(_PRIOR_SCALE * c.prior_prob)) for c in found]
        name, _ = max(aliases, key=lambda a: (a[1], len(a[0]), a[0]), default=(id, 0))
        yield Record(id, name, count=round(found[0].entity_freq) if found else 0, aliases=aliases)


class SpacyKnowledgeBase(spacy.kb.KnowledgeBase):
    """One of ours, for spaCy's `entity_linker`.

    An entity's vector is the mean word vector of its name and description, or ones where the
    vocabulary has no vectors of that length. Zeros would make the linker's scores NaN.
    """

    def __init__(
        self,
        vocab: Vocab,
        entity_vector_length: int,
        path: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(vocab, entity_vector_length)
        self._kb = None if path is None else KnowledgeBase.open(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocab, self.entity_vector_length), self.__dict__

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)  # the inherited method expects Cython's tuple

    def __len__(self) -> int:
        return len(self._kb or ())

    def is_empty(self) -> bool:
        return self._kb is None

    def get_candidates(self, mention: Span) -> list[Candidate]:
        """Priors follow the alias counts; where there are none, the entities' counts."""
        matches = self._kb.lookup(mention.text) if self._kb else []
        has_counts = any(match.count for match in matches)
        weights = [match.count if has_counts else match.entry.count + 1 for match in matches]
        return [
            Candidate(
                self,
                self.vocab.strings.add(entry.id),
                entry.count,
                self.get_vector(entry.id),
                self.vocab.strings.add(alias),
                weight / sum(weights),
            )
            for (entry, alias, _), weight in zip(matches, weights, strict=True)
        ]

    def get_vector(self, entity: str) -> list[float]:
        entry = self._kb.get(entity) if self._kb else None
        if entry and self.vocab.vectors_length == self.entity_vector_length:
            words = (word.strip(".,;:()") for word in f"{entry.name} {entry.description}".split())
            if vectors := [self.vocab.get_vector(w) for w in words if self.vocab.has_vector(w)]:
                return np.mean(np.array(vectors), axis=0).tolist()
        return [1.0] * self.entity_vector_length

    def to_bytes(self, **kwargs: object) -> bytes:
        return self._kb.to_bytes() if self._kb else b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> None:
        self._kb = KnowledgeBase.from_bytes(bytes_data) if bytes_data else None

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        if self._kb and self._kb.path and is_same_file(self._kb.path, Path(path)):
            return
        check_replaceable(Path(path))
        with replacing(Path(path)) as new:
            new.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        is_empty = Path(path).is_file() and Path(path).stat().st_size == 0
        self._kb = None if is_empty else KnowledgeBase.open(path)


@spacy.registry.misc("entity_search.EmptyKB.v1")
def empty_kb() -> Callable[[Vocab, int], SpacyKnowledgeBase]:
    """For `generate_empty_kb`, so that a saved `entity_linker` loads its knowledge base as ours."""
    return SpacyKnowledgeBase
