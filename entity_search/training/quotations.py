"""Learn which quoted stretches are speech, and who says them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.analyser import Analyser
from ..analysis.entities import group
from ..quotations import speakers, speech
from ..quotations.attributor import Attributor, dialogues
from ..quotations.scene import Scene
from ..quotations.speakers import Dialogue
from ..ranking.boosting import Boosting
from ..ranking.ranker import Ranker
from ..text.arrays import Floats, Ints
from ..text.quotation_marks import Quoted
from .aligned_documents import AlignedDocument

_RISING = (
    "is_tag is_plain_tag tags_after tags_before subject_after subject_before speaks_near "
    "subject_in_paragraph_after subject_in_paragraph_before subject_rank called_before "
    "called_after is_i_here is_you_before has_the_floor has_the_turn on_this_side encoder "
    "verb_before verb_after hangs_on_speech_verb has_party n_finite_verbs "
    "has_verb opens_sentence follows_pause is_alone"
).split()
_FALLING = (
    "called_here spoken_of is_you_here on_other_side has_plain_tag "
    "follows_article follows_naming is_mention"
).split()
_PLAIN_TAG = speakers.FEATURES.index("is_plain_tag")
# The novels have lost their paragraphs, so trees underrate turns. With guessed paragraphs, the
# sides score the same from 1 to 2; at 1, a plain exchange of two can be left without a speaker.
_TURN_TAKING = {"is_you_here": -1.0, "on_this_side": 2.0, "on_other_side": -2.0}
# They also underrate a speaker who is mentioned once, as most are in the news and few in a novel.
_PLAIN_TAGS = {"is_plain_tag": 2.0, "has_plain_tag": -1.0}
_NEAR = 80  # words: a gold mention so near a quotation shows which entity its speaker is


class LabelledScene(NamedTuple):
    scene: Scene
    speech: Ints  # per word: 1 in quoted speech, 0 outside, -1 unknown
    speakers: Sequence[str]  # per word: the gold entity that says it, or ""
    golds: dict[int, str]  # the gold entity of each mention, by its head
    votes: dict[int, Counter[str]]  # for each entity of the scene, those of its mentions

    @classmethod
    def of(
        cls, analyser: Analyser, document: AlignedDocument, speech: Ints, speakers: Sequence[str]
    ) -> "LabelledScene":
        evidence = analyser.linked(document.evidence)
        decisions = analyser.decide(evidence, analyser.survivors(evidence))
        groups = group(evidence, decisions.clusters, analyser.model.thresholds)
        heads = evidence.profiles["head"].tolist()
        golds = {h: m.entity for h, m in zip(heads, document.gold_mentions, strict=True) if m}
        votes = {
            n: Counter(golds.get(heads[i], "") for i in members)
            for n, members in enumerate(groups, 1)
        }
        scene = evidence.scene(analyser.model.tasks.types, groups)
        return cls(scene, speech, speakers, golds, votes)

    def spoken(self) -> list[Quoted]:
        """A corpus marks only the outermost quotations."""
        stretches = (x for x in speech.candidates(self.scene) if x.depth == 0)
        return [x for x in stretches if (self.speech[x.start : x.end] == 1).mean() > 0.5]

    def merits(self, quoted: Quoted, entities: list[int], rows: Floats) -> Floats | None:
        """From 0 to 1 for each. Where coreference has split the speaker, the part that the text
        plainly gives the words to is best, or else the largest."""
        speaker = self.speakers[(quoted.start + quoted.end) // 2]
        if not speaker or not entities:
            return None
        near = self.scene.within(max(quoted.start - _NEAR, 0), quoted.end + _NEAR)
        narrated = (x for x in near if self.speech[x.head] != 1)
        right = {figure.entity for figure in narrated if self.golds.get(figure.head) == speaker}
        right |= {x for x in entities if self.votes[x].most_common(1)[0][0] == speaker}
        sizes = np.array([self.votes[x][speaker] * (x in right) for x in entities], np.float32)
        tagged = sizes * rows[:, _PLAIN_TAG]
        merits = tagged if tagged.any() else sizes
        return merits / max(merits.max(), 1)


def learn_attributor(examples: Sequence[LabelledScene]) -> Attributor:
    """The speakers are learned after the right earlier speakers, and then after its own too."""
    of_speech = _fit([x for example in examples for x in _stretches(example)], speech.FEATURES, 4)
    talks = [(x, dialogue) for x in examples for dialogue in dialogues(x.scene, x.spoken())]
    tables = [table for talk in talks for table in _turns(*talk, None)]
    first = Attributor(of_speech, _fit(tables, speakers.FEATURES, 5))
    tables += [table for talk in talks for table in _turns(*talk, first)]
    of_speakers = _fit(tables, speakers.FEATURES, 5).mixed(1.0, _TURN_TAKING | _PLAIN_TAGS)
    return Attributor(of_speech, of_speakers)


def _stretches(example: LabelledScene) -> Iterator[tuple[Floats, Floats]]:
    stretches = [
        quoted
        for quoted in speech.candidates(example.scene)
        if quoted.depth == 0 and (example.speech[quoted.start : quoted.end] >= 0).all()
    ]
    is_speech = [example.speech[x.start : x.end].mean() > 0.5 for x in stretches]
    yield speech.speech_rows(example.scene, stretches), np.array(is_speech, np.float32)


def _turns(
    example: LabelledScene, dialogue: Dialogue, attributor: Attributor | None
) -> Iterator[tuple[Floats, Floats]]:
    chosen: list[int] = []
    guesses = [entity for entity, _ in attributor.choices(dialogue)] if attributor else []
    for quoted in dialogue.quotations:
        entities, rows = dialogue.options(chosen)
        merits = example.merits(quoted, entities, rows)
        if merits is not None:
            yield rows, merits
        if attributor:
            chosen.append(guesses[len(chosen)])
        else:
            chosen.append(entities[merits.argmax()] if merits is not None and merits.any() else 0)


def _fit(tables: Sequence[tuple[Floats, Floats]], names: Sequence[str], depth: int) -> Ranker:
    """Half of the rows lose the encoder's opinion, since not every encoder has one."""
    rows, labels = map(np.concatenate, zip(*tables, strict=True))
    unknown = speech.UNKNOWN if names is speech.FEATURES else speakers.NO_POINTER
    rows[np.random.default_rng(0).random(len(rows)) < 0.5, names.index("encoder")] = unknown
    directions = [(name in _RISING) - (name in _FALLING) for name in names]
    objective = {"objective": "cross_entropy", "monotone_constraints": directions}
    return Boosting(n_trees=200, depth=depth, rate=0.05, min_rows=30).fit(
        rows, labels, names, objective
    )
