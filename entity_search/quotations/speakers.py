"""Describe who might say each quotation. A candidate is an entity, and its features are the
highest over its mentions near the quotation."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..mentions.codes import NAME, OBJECT, OBLIQUE, PRONOUN, SUBJECT, VOCATIVE
from ..text.arrays import Floats
from ..text.lexicon import PRONOUNS
from ..text.quotation_marks import Quoted
from .scene import Figure, Scene
from .speech import governors_outside

_I, _YOU = PRONOUNS["i"].lemma, PRONOUNS["you"].lemma
_BEFORE, _AFTER = 80, 30  # words beside a quotation in which its speaker is looked for
_TAG_GAP = 3  # words between a quotation and the phrase that plainly says it
_N_TURNS = 6  # earlier quotations whose speakers are candidates
_FADING = 0.8  # of a vote, with each quotation between
_WITHOUT_PARAGRAPHS = 0.4  # where turns can only be guessed
_MAX_READ = 200  # words of a quotation that are searched for whom it mentions
_PAUSES = frozenset("\"',.!?;:") | {"--", "\u2014", "oh", "dear", "my", ""}

_BY_MENTION = (
    "is_tag",  # the subject of the verb that the quotation hangs on
    "is_plain_tag",  # a name or a noun that speaks, right beside it: "said Orla"
    "tags_after",  # these four are nearness, in the quotation's own sentence
    "tags_before",
    "subject_after",
    "subject_before",
    "subject_in_paragraph_after",
    "subject_in_paragraph_before",
    "speaks_near",  # the subject of any verb of speech
    "subject_rank",  # nearness, counted in the subjects before
    "nearness_after",
    "nearness_before",
    "is_listener",  # "said to Orla"
    "is_person",
    "is_body",
    "is_name",
    "is_pronoun",
    "is_narrator",
    "is_singular",
)
_BY_ENTITY = (
    "spoke_last",
    "spoke_other_turn",  # the latest speaker but the last one
    "has_the_floor",  # it spoke last, in this sentence or paragraph
    "has_the_turn",  # it spoke the other turn, and a new one begins that the text gives to nobody
    "n_turns",
    "called_here",
    "called_before",
    "called_after",
    "spoken_of",
    "is_i_here",
    "is_you_here",
    "is_you_before",
    "tags_next",
    "tags_next_but_one",
    "on_this_side",  # by the tags and calls nearby, if two speakers take turns
    "on_other_side",
    "size",  # its mentions and recent turns
    "encoder",
)
_BY_QUOTATION = (
    "has_tag",
    "has_plain_tag",
    "words_since",
    "sentences_since",
    "paragraphs_since",
    "words_to_next",
    "paragraphs_to_next",
    "last_goes_on",
    "last_asks",
    "last_is_known",
    "last_has_tag",
    "goes_on",
    "opens_in_lower_case",
)
FEATURES = _BY_MENTION + _BY_ENTITY + _BY_QUOTATION
_COLUMN = {name: i for i, name in enumerate(FEATURES)}
NO_POINTER = -1.0  # what an encoder of the first generation says of speakers


class _Turn(NamedTuple):
    """What one quotation shows by itself. Entities are numbers, and 0 is none."""

    near: dict[int, list[float]]  # the features of _BY_MENTION
    tag: int  # who the text most plainly says is speaking
    called: set[int]
    spoken_of: set[int]
    first_person: set[int]
    second_person: set[int]


class Dialogue:
    """Quotations side by side: all the outermost ones, or those within one other."""

    def __init__(self, scene: Scene, quotations: Sequence[Quoted], bounds: range) -> None:
        self.scene, self.quotations, self._bounds = scene, quotations, bounds
        self._is_quoted = np.zeros(len(bounds), bool)
        for quoted in quotations:
            self._is_quoted[quoted.start - bounds.start : quoted.end - bounds.start] = True
        self._turns = [self._turn(i) for i in range(len(quotations))]
        changes = (not self._goes_on(*pair) for pair in pairwise(quotations))
        self._turn_numbers = [0, *accumulate(changes)]

    def options(self, speakers: Sequence[int]) -> tuple[list[int], Floats]:
        """The entities that may say the quotation after those of `speakers`, and a row for each."""
        i = len(speakers)
        turn, last, next, third = (self._turn_at(i + step) for step in (0, -1, 1, 2))
        recent = [speaker for speaker in speakers[-_N_TURNS:] if speaker]
        other = [0, *(speaker for speaker in recent if speaker != speakers[-1])][-1]
        found = (*turn.near, *recent, *last.called, *next.called, next.tag, third.tag)
        entities = [entity for entity in dict.fromkeys(found) if entity]
        pointed, shared = self._pointed(self.quotations[i]), self._of_quotation(speakers)
        goes_on = i > 0 and self._turn_numbers[i - 1] == self._turn_numbers[i]
        this_side, other_side = self._sides(i)
        rows = [
            [
                *turn.near.get(entity, [0.0] * len(_BY_MENTION)),
                i > 0 and entity == speakers[-1],
                entity == other,
                i > 0 and entity == speakers[-1] and goes_on,
                entity == other and not goes_on and not turn.tag,
                recent.count(entity),
                entity in turn.called,
                entity in last.called,
                entity in next.called,
                entity in turn.spoken_of,
                entity in turn.first_person,
                entity in turn.second_person,
                entity in last.second_person,
                entity == next.tag,
                entity == third.tag,
                this_side[entity],
                other_side[entity],
                math.log(min(self.scene.sizes[entity] + recent.count(entity), 60)),
                NO_POINTER if pointed is None else pointed.get(entity, 0.0),
                *shared,
            ]
            for entity in entities
        ]
        return entities, np.array(rows, np.float32).reshape(-1, len(FEATURES))

    def _sides(self, i: int) -> tuple[dict[int, float], dict[int, float]]:
        """Votes by entity. Nearer turns have more, and narration between them takes some away."""
        sides = defaultdict[int, float](float), defaultdict[int, float](float)
        quotations, numbers = self.quotations, self._turn_numbers
        for step, end in ((-1, max(i - _N_TURNS, 0)), (1, min(i + _N_TURNS, len(quotations) - 1))):
            weight = 1.0 if self.scene.paragraphs[-1] > 1 else _WITHOUT_PARAGRAPHS
            for j in range(i + step, end + step, step):
                first = min(j, j - step)
                narration = quotations[first + 1].start - quotations[first].end
                weight *= _FADING / (1 + narration / _BEFORE)
                side = (numbers[j] - numbers[i]) % 2
                sides[side][self._turns[j].tag] += weight
                for entity in self._turns[j].called:
                    sides[1 - side][entity] += weight / 2
        return sides

    def _goes_on(self, last: Quoted, quoted: Quoted) -> bool:
        """Where the text has no paragraphs, only narration between the two is a sign of it."""
        paragraphs = self.scene.paragraphs
        if paragraphs[-1] > 1:
            return paragraphs[last.end - 1] == paragraphs[quoted.start]
        return 0 < quoted.start - last.end < _AFTER and self._is_unfinished(last, quoted)

    def _is_unfinished(self, last: Quoted, quoted: Quoted) -> bool:
        between = self.scene.tokens.words[max(last.end, quoted.start - _AFTER) : quoted.start]
        return not any(word in (".", "!", "?") for word in between)

    def _turn_at(self, i: int) -> _Turn:
        is_there = 0 <= i < len(self._turns)
        return self._turns[i] if is_there else _Turn({}, 0, set(), set(), set(), set())

    def _of_quotation(self, speakers: Sequence[int]) -> list[float]:
        """The features of _BY_QUOTATION."""
        scene, i = self.scene, len(speakers)
        quoted = self.quotations[i]
        last = self.quotations[i - 1].end - 1 if i else None
        following = self.quotations[i + 1].start if i + 1 < len(self.quotations) else None

        def since(positions: Sequence[int], start: int | None, end: int | None, most: int) -> int:
            return (
                most
                if start is None or end is None
                else min(positions[end] - positions[start], most)
            )

        words = range(len(scene.tokens))
        has_paragraphs = scene.paragraphs[-1] > 1
        ending = "" if last is None else scene.word(last - 1)
        return [
            bool(self._turns[i].tag),
            any(row[_COLUMN["is_plain_tag"]] for row in self._turns[i].near.values()),
            since(words, last, quoted.start, 200),
            since(scene.sentences, last, quoted.start, 6),
            since(scene.paragraphs, last, quoted.start, 3) if has_paragraphs else -1,
            since(words, quoted.end - 1, following, 200),
            since(scene.paragraphs, quoted.end - 1, following, 3) if has_paragraphs else -1,
            ending in (",", ";", "--", "\u2014")
            and self._is_unfinished(self.quotations[i - 1], quoted),
            ending == "?",
            bool(i and speakers[-1]),
            bool(self._turn_at(i - 1).tag),
            scene.word(quoted.end - 2) == "," or scene.word(quoted.end) == ",",
            scene.tokens.words[quoted.start + 1][:1].islower(),
        ]

    def _pointed(self, quoted: Quoted) -> dict[int, float] | None:
        """By entity, the share of the quotation's words that the encoder gives it."""
        speech = self.scene.grammar.speech
        if speech is None:
            return None
        part = slice(quoted.start, min(quoted.end, quoted.start + _MAX_READ))
        anchors, shares = speech.speakers[part], speech.shares[part]
        pointed: dict[int, float] = {}
        for anchor in np.unique(
            anchors[(anchors < quoted.start) | (anchors >= quoted.end)]
        ).tolist():
            near = self.scene.within(max(anchor - 12, 0), anchor + 1)
            for figure in [figure for figure in near if figure.head == anchor][-1:]:
                share = float(shares[anchors == anchor].sum()) / len(anchors)
                pointed[figure.entity] = pointed.get(figure.entity, 0.0) + share
        return pointed

    def _turn(self, i: int) -> _Turn:
        scene, quoted = self.scene, self.quotations[i]
        near: dict[int, list[float]] = {}
        for figure, features in self._beside(i):
            near[figure.entity] = list(map(max, features, near.get(figure.entity, features)))
        tags = {
            entity: row[_COLUMN["tags_after"]]
            + row[_COLUMN["tags_before"]]
            + row[_COLUMN["is_tag"]]
            for entity, row in near.items()
        }
        tag = max(tags, key=tags.__getitem__, default=0)
        inside = scene.within(quoted.start, min(quoted.end, quoted.start + _MAX_READ))
        called = [figure for figure in inside if self._is_called(figure)]
        return _Turn(
            near,
            tag if tags.get(tag) else 0,
            {figure.entity for figure in called},
            {x.entity for x in inside if x.person == 3 and x not in called},
            {figure.entity for figure in inside if figure.pronoun == _I},
            {figure.entity for figure in inside if figure.pronoun == _YOU},
        )

    def _is_called(self, figure: Figure) -> bool:
        before, after = self.scene.word(figure.start - 1), self.scene.word(figure.end)
        is_set_off = before in _PAUSES and after in _PAUSES and figure.is_person > 0.5
        return figure.kind != PRONOUN and (figure.role == VOCATIVE or is_set_off)

    def _beside(self, i: int) -> Iterator[tuple[Figure, list[float]]]:
        """The narration's mentions around a quotation, each with the features of _BY_MENTION."""
        scene, quoted, bounds = self.scene, self.quotations[i], self._bounds
        start, end = (
            max(quoted.start - _BEFORE, bounds.start),
            min(quoted.end + _AFTER, bounds.stop),
        )
        previous = self.quotations[i - 1].end if i else 0
        following = self.quotations[i + 1].start if i + 1 < len(self.quotations) else bounds.stop
        verbs = set(governors_outside(scene, quoted))
        n_subjects = 0
        for figure in [
            *reversed(scene.within(start, quoted.start)),
            *scene.within(quoted.end, end),
        ]:
            is_after = figure.start >= quoted.end
            is_inverted = scene.is_speech_verb(figure.start - 1) and figure.start - 1 == quoted.end
            is_subject = (figure.role == SUBJECT or is_inverted) and not figure.possessive
            speaks = is_inverted or (is_subject and scene.is_speech_verb(figure.governor))
            may_speak = speaks or figure.is_person + figure.is_body > 0.3
            is_narrated = figure.head in bounds and not self._is_quoted[figure.head - bounds.start]
            if not (is_narrated and may_speak):
                continue
            edge = quoted.end - 1 if is_after else quoted.start
            distance = figure.start - quoted.end if is_after else quoted.start - figure.end
            nearness = 1 / (1 + max(distance, 0))
            is_next = previous <= figure.head < following  # no other quotation lies between
            shares_paragraph = scene.paragraphs[figure.head] == scene.paragraphs[edge]
            shares_sentence = self._is_one_sentence(quoted, figure)
            in_paragraph = is_next and shares_paragraph
            in_sentence = in_paragraph and shares_sentence
            may_tag = shares_paragraph or (shares_sentence and not is_after)
            n_subjects += is_subject and not is_after
            sides = (is_after * nearness, (not is_after) * nearness)
            yield (
                figure,
                [
                    is_subject and figure.governor in verbs and may_tag,
                    speaks and in_sentence and figure.kind != PRONOUN and distance <= _TAG_GAP,
                    *(side * (speaks and in_sentence) for side in sides),
                    *(side * (is_subject and in_sentence) for side in sides),
                    *(side * (is_subject and in_paragraph) for side in sides),
                    nearness * speaks,
                    1 / n_subjects if is_subject and not is_after else 0.0,
                    *sides,
                    in_paragraph and figure.role in (OBJECT, OBLIQUE) and not is_inverted,
                    figure.is_person,
                    figure.is_body,
                    figure.kind == NAME,
                    figure.kind == PRONOUN,
                    figure.pronoun == _I,
                    not figure.plural,
                ],
            )

    def _is_one_sentence(self, quoted: Quoted, figure: Figure) -> bool:
        """By the stops between them. The encoder often ends a sentence at a quotation's mark."""
        words = self.scene.tokens.words
        if figure.start < quoted.start:
            between = words[figure.head : quoted.start]
        else:
            between = words[quoted.end : figure.head]
            if words[quoted.end - 2] == ".":
                return False
        return not any(word in (".", "!", "?") for word in between)
