"""A trained model, and the folder that stores it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..coref.search import Policy
from ..encoder.runtime import Encoder
from ..encoder.shipped import read_model_file
from ..errors import InputError
from ..files import storage
from ..files.outputs import replace_in_folder
from ..linking.linker import Linker
from ..linking.topics import Topics
from ..mentions.classifiers import Classifier
from ..mentions.span_finder import SpanFinder
from ..multitask.architectures import Predictor, Recipe, Stage
from ..multitask.pruning import Pruner
from ..quotations.attributor import Attributor
from ..ranking.ranker import Ranker
from .checks import check_classifiers, check_labels, check_searches, check_tagger
from .confidence import Calibrator
from .entities import MentionThresholds
from .evidence import Classifiers
from .folders import (
    ENCODER,
    MANIFEST,
    MODEL_WEIGHTS,
    check_destination,
    file_names,
    model_folder,
    own_files,
)
from .tasks import Tasks
from .upgrades import ATTRIBUTOR, FORMAT, read_parts, upgrade


@dataclass(frozen=True)
class Model:
    encoder: Encoder | None
    classifiers: Classifiers
    policy: Policy
    linker: Linker
    tasks: Tasks
    predictor: Predictor
    thresholds: MentionThresholds
    calibrator: Calibrator = Calibrator()
    attributor: Attributor = Attributor()

    def __reduce__(self) -> tuple[Callable, tuple]:
        return Model.from_files, (self.to_files(), "the pickled model")

    @classmethod
    def load(cls, name: str | Path) -> "Model":
        folder = model_folder(name)
        return cls._read(lambda file: read_model_file(folder / file), str(folder))

    @classmethod
    def from_files(cls, files: storage.Files, label: str) -> "Model":
        return cls._read(files.__getitem__, label)

    def save(self, folder: Path) -> None:
        """An earlier model there is replaced once this one is written. Other files stay."""
        check_destination(folder)
        replace_in_folder(folder, self.to_files(), own_files(folder))

    def to_files(self) -> storage.Files:
        predictor = self.predictor
        parts = {
            **{
                name: getattr(self.classifiers, name)
                for name in ("by_words", "by_vectors", "wanted", "finder")
            },
            "pruner": self.policy.pruner,
            "scorer": self.policy.scorer,
            "name_linker": self.linker.of_names,
            "entity_linker": self.linker.of_entities,
            "topics": self.linker.topics,
            "confidence": self.calibrator.ranker,
            **{x: getattr(self.attributor, f"of_{x}") for x in ATTRIBUTOR},
            "action_pruner": predictor.pruner.ranker if predictor.pruner else None,
        }
        arrays = {
            f"{name}.{key}": array
            for name, part in parts.items()
            if part is not None
            for key, array in part.to_arrays().items()
        }
        arrays["stages.names"] = np.array(self.tasks.space.names)
        arrays["stages.weights"] = np.array([stage.weights for stage in predictor.stages])
        files = {MODEL_WEIGHTS: storage.pack_arrays(arrays)}
        if self.encoder:
            files.update({ENCODER + name: data for name, data in self.encoder.files.items()})
        manifest = {
            "format": FORMAT,
            "types": list(self.tasks.types),
            "words": list(self.tasks.words),
            "inherits": self.tasks.inherits,
            "b": self.policy.b,
            "recipe": asdict(predictor.recipe),
            "stages": [stage.tasks for stage in predictor.stages],
            "alpha": predictor.pruner.alpha if predictor.pruner else None,
            "keeping": asdict(self.thresholds),
            "sha256": {name: storage.digest(data) for name, data in sorted(files.items())},
        }
        return {**files, MANIFEST: storage.to_json(manifest)}

    @classmethod
    def _read(cls, read: Callable[[str], bytes], label: str) -> "Model":
        remedy = "reinstall the model, copy it again or retrain it"
        try:
            manifest = json.loads(read(MANIFEST))
            storage.check_format(manifest.get("format"), FORMAT, f"{label}/{MANIFEST}")
            files = {name: read(name) for name in file_names(manifest)}
            for name, data in files.items():
                if name.endswith(".json"):  # git may have rewritten its line ends
                    data = files[name] = data.replace(b"\r\n", b"\n")
                if storage.digest(data) != manifest["sha256"][name]:
                    raise InputError(f"{label}/{name}: the file is truncated or changed; {remedy}")
            model = cls._assemble(manifest, files, label)
            model._check()
            return model
        except InputError:
            raise
        except Exception as error:  # NumPy, zipfile and JSON each have their own
            raise InputError(f"{label}/{MANIFEST}: damaged ({error!r}); {remedy}") from error

    @classmethod
    def _assemble(cls, manifest: dict[str, Any], files: storage.Files, label: str) -> "Model":
        parts = read_parts(files.pop(MODEL_WEIGHTS))
        encoder_files = {name.removeprefix(ENCODER): data for name, data in files.items()}
        upgrade(manifest, parts, encoder_files)

        def ranker(name: str) -> Ranker:
            return Ranker.from_arrays(parts[name])

        def optional(kind: Any, name: str) -> Any:
            return kind.from_arrays(parts[name]) if name in parts else None

        tasks = Tasks(manifest["types"], manifest["words"], inherits=bool(manifest["inherits"]))
        stages = _stages(manifest["stages"], parts["stages"], tasks)
        recipe = Recipe(**{**manifest["recipe"], "order": tuple(manifest["recipe"]["order"])})
        action_pruner = optional(Ranker, "action_pruner")
        topics = optional(Topics, "topics") or Topics()
        return cls(
            Encoder(encoder_files, label) if encoder_files else None,
            Classifiers(
                optional(Classifier, "by_words"),
                optional(Classifier, "by_vectors"),
                optional(Classifier, "wanted"),
                optional(SpanFinder, "finder"),
            ),
            Policy(optional(Ranker, "pruner"), ranker("scorer"), manifest["b"]),
            Linker(ranker("name_linker"), ranker("entity_linker"), topics),
            tasks,
            Predictor(recipe, stages, action_pruner and Pruner(action_pruner, manifest["alpha"])),
            MentionThresholds(**manifest["keeping"]),
            Calibrator(optional(Ranker, "confidence") or Calibrator.ranker),
            Attributor(*map(ranker, ATTRIBUTOR)),
        )

    def _check(self) -> None:
        """Raises ValueError, or KeyError for a feature that we do not have."""
        check_labels(self.tasks, self.thresholds)
        check_classifiers(self.classifiers, self.tasks.types, self.encoder)
        check_tagger(self.encoder)
        check_searches(self.policy, self.predictor, self.tasks)
        for part in self.policy, self.linker, self.attributor:
            part.evaluators  # noqa: B018 - these find each ranker's features by name
        self.calibrator.evaluator  # noqa: B018


def _stages(stages: list[list[str]], arrays: Mapping[str, Any], tasks: Tasks) -> tuple[Stage, ...]:
    """Weights find their features by name; a feature that the model predates has weight 0."""
    index = {name: i for i, name in enumerate(tasks.space.names)}
    names = arrays["names"].tolist()
    if [name for name in names if name.startswith("type|")] != [f"type|{x}" for x in tasks.types]:
        raise ValueError("its types are not those of its weights, in their order")
    if arrays["weights"].shape != (len(stages), len(names)):
        raise ValueError("its stages are not those of its weights")
    weights = np.zeros((len(stages), len(index)))
    weights[:, [index[name] for name in names]] = arrays["weights"]
    return tuple(map(Stage, map(tuple, stages), weights))
