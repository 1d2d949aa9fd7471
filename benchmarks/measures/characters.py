"""The characters of Pride and Prejudice, in LitBank's copy of it."""

import csv
from collections import Counter
from pathlib import Path

from spacy.tokens import Doc

BOOK = "1342_pride_and_prejudice.txt"
CHARACTERS = ("Elizabeth", "Jane", "Wickham", "Mr. Collins", "Mr. Bennet", "Mrs. Bennet")
# Model-labelled: the offsets of 100 opening marks, evenly spread after the passage in LitBank.
_SPEAKERS = Path(__file__).with_name("speakers.tsv")


class Cast:
    """A character is the entity that has most occurrences of their name."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._entity_of = doc, dict[int, str]()
        for span in sorted(doc.spans["mentions"], key=len, reverse=True):
            self._entity_of.update(dict.fromkeys(range(span.start, span.end), span.id_))
        self._words = [token for token in doc if not token.is_space]

    def wholeness(self) -> list[list[object]]:
        """Every occurrence of a name counts, whether or not it was found as a mention."""
        rows: list[list[object]] = []
        for name in CHARACTERS:
            found = self._occurrences(name)
            entity = _commonest(found)
            rows.append([name, len(found), 100 * found.count(entity) / len(found), entity])
        return rows

    def speakers(self) -> list[list[object]]:
        with _SPEAKERS.open(encoding="utf-8") as file:
            sample = list(csv.DictReader(file, delimiter="\t"))
        names = {row["speaker"] for row in sample}
        characters = {name: _commonest(self._occurrences(name)) for name in names}
        said = {quote.span.start_char: quote.speaker for quote in self._doc._.quotes}
        verdicts = Counter[str]()
        for row in sample:
            speaker = said.get(int(row["offset"]))
            if speaker is None:
                verdicts["Not given"] += 1
            elif speaker.id == characters[row["speaker"]]:
                verdicts["Right"] += 1
            else:
                verdicts["Another character" if speaker.aliases else "An entity with no name"] += 1
        return [[verdict, 100 * n / len(sample)] for verdict, n in verdicts.most_common()]

    def _occurrences(self, name: str) -> list[str | None]:
        """The entity of each."""
        parts, words = name.split(), self._words
        runs = (words[i : i + len(parts)] for i, word in enumerate(words) if word.text == parts[0])
        return [self._entity_of.get(run[-1].i) for run in runs if [x.text for x in run] == parts]


def _commonest(entities: list[str | None]) -> str:
    [(entity, _)] = Counter(filter(None, entities)).most_common(1)
    return entity
