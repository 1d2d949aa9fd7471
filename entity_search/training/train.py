"""Train a model on a corpus, from the classifiers up to the multi-task weights."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..analysis.analyser import Analyser, look_up, open_kb
from ..analysis.evidence import Classifiers
from ..analysis.model import Keeping, Model
from ..analysis.tasks import TASKS, Tasks
from ..coref.search import Policy
from ..encoder.runtime import Encoder
from ..errors import InputError
from ..formats.document import Document
from ..kb.store import KnowledgeBase
from ..linking.linker import Linker
from ..multitask import Example, Recipe, learn
from .classifiers import corpus_types, has_singletons, learn_classifiers
from .lessons import Lesson, hold_out, read_lessons
from .linker import learn_entities, learn_names, name_labels
from .searches import (
    CorefRecipe,
    frequent_words,
    learn_rankers,
    task_example,
    trust_coreference,
    weigh,
)

_log = logging.getLogger(__name__)
_MIN_LINKS = 300  # right candidates that a corpus needs to improve on the shipped linker


@dataclass(frozen=True)
class Options:
    coref: CorefRecipe = CorefRecipe()
    tasks: Recipe = Recipe()
    given_mentions: bool = False  # always so without an encoder
    n_threads: int = 1

    def __post_init__(self) -> None:
        if sorted(self.tasks.order or TASKS) != sorted(TASKS):
            raise InputError(f"the order must name each of {', '.join(TASKS)} once")


@dataclass(frozen=True)
class Groundwork:
    """All of a model but the linker and the multi-task weights, which can then be varied."""

    encoder: Encoder | None
    classifiers: Classifiers
    policy: Policy
    keeping: Keeping
    tasks: Tasks
    lessons: list[Lesson]
    held_out: list[Lesson]

    def examples(self, linker: Linker, kb: KnowledgeBase, lessons: list[Lesson]) -> list[Example]:
        return [
            task_example(
                self.tasks,
                lesson,
                self.policy(lesson.evidence.clues),
                linker.candidates(look_up(kb, lesson.evidence, self.tasks.types)),
            )
            for lesson in lessons
        ]

    def model(self, linker: Linker, examples: Sequence[Example], recipe: Recipe) -> Model:
        predictor = learn(self.tasks.space, examples, recipe, self.tasks.prior())
        return Model(
            self.encoder, self.classifiers, self.policy, linker, self.tasks, predictor, self.keeping
        )


def train(
    documents: Sequence[Document],
    dev: Sequence[Document],
    base: Model,
    kb: KnowledgeBase | None = None,
    options: Options | None = None,
) -> Model:
    """`base` gives the encoder, if any, and the linker unless the corpus has many links to `kb`."""
    options = options or Options()
    ground = lay_groundwork(documents, dev, base.encoder, options)
    linker = own_linker(ground, kb, base.linker, options.tasks.seed) if kb else base.linker
    kb = kb or open_kb(None)
    model = ground.model(linker, ground.examples(linker, kb, ground.held_out), options.tasks)
    if ground.encoder:
        model = trust_coreference(model, ground.held_out, kb)
    return model if linker is base.linker else calibrated(model, ground.held_out, [kb])


def lay_groundwork(
    documents: Sequence[Document],
    dev: Sequence[Document],
    encoder: Encoder | None,
    options: Options,
) -> Groundwork:
    if not any(document.mentions for document in documents):
        raise InputError("the corpus has no annotated mentions, so there is nothing to learn")
    given, seed = options.given_mentions or encoder is None, options.tasks.seed
    lessons, dev_lessons = (
        read_lessons(encoder, part, given=given, n_threads=options.n_threads)
        for part in (documents, dev)
    )
    if not any(mention for lesson in lessons for mention in lesson.aligned):
        raise InputError(
            "the encoder found none of the corpus's mentions; train with --gold-mentions or "
            "--finetune"
        )
    lessons, held_out = hold_out(lessons, dev_lessons, seed)
    encoder_types = encoder.types if encoder else None
    types = corpus_types(lessons + held_out) or encoder_types or [""]
    _log.info("Mention classifiers")
    classifiers, lessons = learn_classifiers(lessons, types, encoder_types)
    held_out = [lesson.classified_by(classifiers) for lesson in held_out]
    policy = learn_rankers(lessons, options.coref, seed)
    keeping = Keeping() if has_singletons(lessons) else Keeping(alone=2.0)
    if encoder:
        policy, keeping = weigh(policy, held_out, keeping)
    tasks = Tasks(types, frequent_words(held_out))
    return Groundwork(encoder, classifiers, policy, keeping, tasks, lessons, held_out)


def own_linker(ground: Groundwork, kb: KnowledgeBase, fallback: Linker, seed: int) -> Linker:
    lookups = [(x, look_up(kb, x.evidence, ground.tasks.types)) for x in ground.lessons]
    if sum(name_labels(*pair).sum() for pair in lookups) < _MIN_LINKS:
        return fallback
    _log.info("Linker")
    return replace(fallback, of_names=learn_names(lookups, seed))


def calibrated(model: Model, held_out: Sequence[Lesson], kbs: Sequence[KnowledgeBase]) -> Model:
    """Fit the last step of linking to what the searches really decide."""
    cases = []
    for lesson in held_out:
        survivors = model.policy(lesson.evidence.clues)
        for analyser in (Analyser(model, kb) for kb in kbs):
            candidates = analyser.candidates(lesson.evidence)
            decisions = analyser.decide(lesson.evidence, survivors, candidates)
            cases.append((lesson, candidates, decisions.clusters, decisions.links))
    return replace(model, linker=replace(model.linker, of_entities=learn_entities(cases)))
