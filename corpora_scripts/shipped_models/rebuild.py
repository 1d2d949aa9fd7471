"""The steps from the corpora to the three models. Each keeps its result, so a run can resume.

gold ─► large ─► labels on raw text ─► accurate ─► labels on raw text ─► fast
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from entity_search.analysis.folders import own_files
from entity_search.analysis.model import Model
from entity_search.encoder.files import TAGGER
from entity_search.encoder.runtime import Encoder
from entity_search.files.outputs import replacing, write_files
from entity_search.linking.linker import Linker

from .doubts import most_doubtful
from .hard_cases import excerpts, lookalikes
from .label_files import labelled, version
from .labelled import Labelled
from .labelling import as_document
from .name_training import N_WORDS, NameTraining
from .passages import Passage
from .searches import HeldBack, train_students_searches, train_teachers_searches
from .soft_labels import Taught
from .students import Student, courses, teach
from .teacher import train_teacher
from .unlabelled import Passages
from .wire_stories import wire_stories

MODELS = ("accurate", "fast", "large")  # each takes parts of the first
_TOKENIZER = "tokenizer.json"
_MIN_PASSAGES = 24  # in a trial: the confidences learn only from documents that are out of fold


@dataclass
class Rebuild:
    corpora: Path
    held_out_kb: Path
    work: Path
    accurate: Path  # that model, once it is built
    start: Path | None  # the models to go on from, or None to begin with the hub's
    n_epochs: dict[str, float]  # by student: its passes over the teacher's labels
    length: float = 1.0  # under 1, a trial: that share of the training and of the labelling
    n_taught: int | None = None  # passages that the students learn from, if not all

    def student(self, encoder: Encoder, name: str, linker: Linker | None) -> Model:
        """Train all that lies above a small encoder. It keeps a name tagger that it has."""
        if TAGGER not in encoder.files:
            encoder = self.names.with_tagger(encoder)
        folder = self.work / "models" / f"{name}-{version(encoder)}"
        if not own_files(folder):
            read = self.work / "linker" / folder.name
            sources = self.corpora, self.held_out_kb, self.held_back(), read
            model = train_students_searches(encoder, linker, *sources)
            self.names.with_label_weights(model).save(folder)
        return Model.load(folder)

    def teacher(self, encoder: Encoder) -> Model:
        return train_teachers_searches(encoder, Model.load(self.accurate), self.corpora)

    def encoder(self, name: str) -> Encoder:
        if name == "large" and self.start:
            return self.starting_encoder(name)
        folder = self.work / "encoders" / self._run_of(name)
        if not folder.exists():
            files = dict(self._trained(name).files)
            if self.start:  # a newer `tokenizers` writes this in a newer format
                files[_TOKENIZER] = self.starting_encoder(name).files[_TOKENIZER]
            with replacing(folder) as new:
                write_files(files, new)
        return Encoder({path.name: path.read_bytes() for path in folder.iterdir()})

    def starting_encoder(self, name: str) -> Encoder:
        assert self.start is not None
        return _encoder_in(self.start / name)

    @cached_property
    def names(self) -> NameTraining:
        return NameTraining(self.corpora, self.work / "names", round(self.length * N_WORDS))

    @cached_property
    def data(self) -> Labelled:
        return Labelled.read(self.corpora)

    @cached_property
    def passages(self) -> Passages:
        parts = Passages.read(self.corpora)
        return Passages(*(x[: max(_MIN_PASSAGES, round(self.length * len(x)))] for x in parts))

    def labels(self, passages: Sequence[Passage], teacher: Encoder | None = None) -> list[Taught]:
        return labelled(passages, teacher or self.encoder("large"), self.work, n_threads=2)

    def taught(self, name: str) -> list[Taught]:
        """For the fast student, the accurate one labels: it is far enough ahead, and quick."""
        teacher = _encoder_in(self.accurate) if name == "fast" else None
        passages = self.passages.taught[: self.n_taught]
        stories = wire_stories(passages, self.data.redocred, Random(0))
        return self.labels(passages, teacher) + self.labels(stories, teacher)

    @cached_property
    def doubted(self) -> list[Taught]:
        """Only a student that has been taught can have doubts."""
        if not self.start:
            return []
        return self.labels(most_doubtful(self.passages.excerpts, self.starting_encoder("fast"), 2))

    def held_back(self) -> HeldBack:
        passages = self.passages.held_back
        documents = filter(len, (passage.document() for passage in passages))
        labels = self.labels(passages)
        whole = list(map(as_document, documents, labels))
        return HeldBack(whole + excerpts(labels, Random(0)), lookalikes(labels, Random(0)))

    def _run_of(self, name: str) -> str:
        """Each round of a student has a checkpoint and a result of its own."""
        if name == "large":
            return name
        start = version(self.starting_encoder(name)) if self.start else "nothing"
        return f"{name}-from-{start}-{self.n_epochs[name]:g}x{self.n_taught or 'all'}"

    def _trained(self, name: str) -> Encoder:
        checkpoint = self.work / f"{self._run_of(name)}.pt"
        if name == "large":
            return train_teacher(self.data, checkpoint, self.length)
        if self.start:
            student = Student.of(self.starting_encoder(name))
        elif name == "accurate":
            student = Student.new(self.data, self.encoder("large"))
        else:
            student = Student.cut_from(_encoder_in(self.accurate), self.data)
        taught, n_epochs = self.taught(name), self.n_epochs[name]
        course = courses(self.data, taught, self.doubted, n_epochs, self.length)
        return teach(student, name, course, self.data, checkpoint)


def _encoder_in(folder: Path) -> Encoder:
    encoder = Model.load(folder).encoder
    assert encoder is not None
    return encoder
