"""Give an encoder its name tagger, and a model the weights of its labels."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from corpora import read_redocred
from entity_search.analysis.analyser import Analyser, open_kb
from entity_search.analysis.ents import LabelWeights
from entity_search.analysis.model import Model
from entity_search.encoder.files import LABEL_WEIGHTS, TAGGER
from entity_search.encoder.runtime import Encoder
from entity_search.files.outputs import replacing
from entity_search.text.document import Document

from .name_lessons import fingerprint, shard_lessons
from .name_network import tagger_graph, train_tagger
from .name_teacher import labelled_shards
from .name_weights import fit_label_weights, labelled_cases, to_file

_log = logging.getLogger(__name__)
N_WORDS = 3_000_000  # as for the shipped taggers; whole shards are labelled
_MIN_WORDS = 30_000  # so that some are left for the tagger
_N_EPOCHS = 2
_N_HELD_BACK = 2  # shards that the tagger does not see: the labels' weights learn from them
_N_BY_PEOPLE = 120  # and from as many documents of Re-DocRED dev


@dataclass
class NameTraining:
    corpora: Path
    work: Path  # labels, states and taggers are kept here
    n_words: int = N_WORDS

    @cached_property
    def _shards(self) -> list[list[Document]]:
        n_words = max(self.n_words, _MIN_WORDS)
        return list(labelled_shards(self.corpora, self.work / "labels", n_words))

    def with_tagger(self, encoder: Encoder) -> Encoder:
        """Its labels are not weighed yet."""
        folder, shards = self.work / fingerprint(encoder), self._shards[_N_HELD_BACK:]
        path = folder / f"{len(shards)}-shards-{_N_EPOCHS}-epochs.onnx"
        if not path.exists():
            lessons = [x for shard in shards for x in shard_lessons(encoder, shard, folder)]
            _log.info("Training a name tagger on %d words", sum(len(x.places) for x in lessons))
            with replacing(path) as new:
                new.write_bytes(tagger_graph(train_tagger(lessons, _N_EPOCHS), lessons[0]))
        files = {TAGGER: path.read_bytes(), LABEL_WEIGHTS: to_file(LabelWeights(1, 0, {}))}
        return Encoder({**encoder.files, **files})

    def with_label_weights(self, model: Model) -> Model:
        """They weigh the results of its searches, so they are learned last."""
        assert model.encoder is not None
        golds = [passage for shard in self._shards[:_N_HELD_BACK] for passage in shard]
        golds += read_redocred(self.corpora / "redocred", "dev")[:_N_BY_PEOPLE]
        weights = fit_label_weights(*labelled_cases(Analyser(model, open_kb(None)), golds))
        files = {**model.encoder.files, LABEL_WEIGHTS: to_file(weights)}
        return replace(model, encoder=Encoder(files))
