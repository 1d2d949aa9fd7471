"""An encoder's graphs in ONNX Runtime: of words, of names, of mentions and of pairs of mentions."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..english.lexicon import GENDERS
from ..errors import InputError
from ..files.storage import Files
from ..names.ents import LABELS, N_PLACES
from ..text.arrays import Floats, Ints, ints
from ..text.tokens import PARAGRAPH, SPACE, Tokens
from .facts import COLUMN
from .files import GRAPH_NAMES, PIECES, TAGGER, WEIGHTS
from .large import graphs_folder
from .windows import MAX_PIECES, BytePairWindower, Window, Windower

MENTION_WIDTH = 256  # of a mention's vector, before those of its spelling
_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_BLOCK = 160  # mentions whose antecedents are scored in one call
_N_RECENT = 320  # earlier mentions that a block sees, besides those found by their head
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class WordScores(NamedTuple):
    """For the n words of one window. A pointer is a row of log-probabilities for each word."""

    states: Any
    lexical: Any  # of the word alone, for comparing strings
    sentence: Any
    anchor: Any
    tag: Any
    dep: Any
    governor: Any  # a pointer
    first: Any  # a pointer from an anchor to the first word of its mention
    last: Any
    # Encoders of the first generation lack the rest.
    name: Any = None  # log-probabilities of NAME_LABELS
    speech: Any = None  # the logit that the word is in a quotation of someone's speech
    speaker: Any = None  # a pointer to the anchor of who says it, or to itself for nobody here


class MentionScores(NamedTuple):
    """A row for each mention."""

    vectors: Any
    types: Any  # log-probabilities
    genders: Any
    linkable: Any = None  # the logit that Wikipedia has a page for it; not in the first generation


class Encoder:
    """A call holds one window and one thread, so no result depends on what else is running."""

    def __init__(self, files: Files, label: str = "the model") -> None:
        self.files, self._label = files, label
        self._remedy = "reinstall the model, copy it again or retrain it"
        self.settings = settings = json.loads(files["encoder.json"])
        self.tags: list[str] = settings["tags"]
        self.deps: list[str] = settings["deps"]
        self.types: list[str] = settings["types"]
        self.is_large = WEIGHTS in files
        self.n_antecedents: int = settings["n_antecedents"]
        self.seen = frozenset(settings["seen"])  # Tokens.fingerprint of each training text
        labels = self.tags + self.deps + self.types
        if not all(isinstance(x, str) for x in labels) or self.n_antecedents not in range(1, 100):
            raise ValueError("the encoder's settings")

    def __reduce__(self) -> tuple[type, tuple[Files]]:
        return type(self), (self.files,)

    @cached_property
    def tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_str(self.files["tokenizer.json"].decode())

    @cached_property
    def windows(self) -> Windower:
        """Whatever loads late is loaded and tried here, before any thread needs it."""
        with self._blamed():
            kind = BytePairWindower if self.is_large else Windower
            windower = kind(self.tokenizer, self.settings.get("window", MAX_PIECES))
            self._try(windower)
        return windower

    def graph(self, name: str) -> bytes:
        """Of a small encoder. ONNX reads two files, end to end, as one graph."""
        table = self.files.get(PIECES, b"") if name == "words" else b""
        return self.files[f"{name}.onnx"] + table

    @cached_property
    def _sessions(self) -> dict[str, Any]:
        tagger = {"names": new_session(self.files[TAGGER])} if TAGGER in self.files else {}
        if not self.is_large:
            return tagger | {name: new_session(self.graph(name)) for name in GRAPH_NAMES}
        import onnxruntime

        has_gpu = _CUDA in onnxruntime.get_available_providers()
        folder = graphs_folder(self.files, for_gpu=has_gpu)
        self._remedy = f"delete {folder}, which is then made again, or {self._remedy}"
        return tagger | {  # the graphs of mentions and pairs are too small to gain by a GPU
            name: new_session(str(folder / f"{name}.onnx"), on_gpu=has_gpu and name == "words")
            for name in GRAPH_NAMES
        }

    def _try(self, windower: Windower) -> None:
        """Do the graphs give what the settings promise?"""
        [window] = windower(Tokens(["a", "b"], ints([PARAGRAPH, SPACE]), ints([-1, -1]), []))
        words = self.words(window)
        mentions = self.mentions(words, np.array([[0, 1, 0], [1, 2, 1]]))
        antecedents, _ = self.antecedents(mentions.vectors, np.zeros((2, len(COLUMN)), int), 1)
        found = [words.tag, words.dep, mentions.types, mentions.genders, antecedents]
        promised = [*map(len, (self.tags, self.deps, self.types, GENDERS)), self.n_antecedents]
        if TAGGER in self.files:
            found += self.names(words, window)
            promised += [N_PLACES, len(LABELS)]
        if [array.shape for array in found] != [(2, size) for size in promised]:
            raise ValueError("its graphs do not fit its settings")

    def _outputs(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        with self._blamed():
            outputs = self._run(graph, **inputs)
            if not all(math.isfinite(output.sum()) for output in outputs):
                raise ValueError("it computes what is not a number")
        return outputs

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:  # tokenizers and ONNX Runtime raise nothing more particular
            raise InputError(
                f"{self._label}: its encoder is damaged ({str(error)[:200]}); {self._remedy}"
            ) from error

    def _run(self, graph: str, **inputs: np.ndarray) -> list[np.ndarray]:
        feed = {k: v.astype(np.int64) if v.dtype.kind == "i" else v for k, v in inputs.items()}
        return self._sessions[graph].run(None, feed)

    def words(self, window: Window) -> WordScores:
        names = "pieces", "shapes", "firsts", "lasts"
        return WordScores(
            *self._outputs("words", **{name: getattr(window, name) for name in names})
        )

    def names(self, words: WordScores, window: Window) -> list[Floats]:
        """For each word, log-probabilities of its place in a name or amount, and of the label."""
        shapes = window.shapes[window.firsts]
        return self._outputs("names", states=words.states, lexical=words.lexical, shapes=shapes)

    def mentions(self, words: WordScores, spans: Ints) -> MentionScores:
        """`spans` has rows (start, end, anchor)."""
        padded = spans if len(spans) else np.array([[0, 1, 0]])
        outputs = self._outputs(
            "mentions", states=words.states, lexical=words.lexical, spans=padded
        )
        return MentionScores(*(output[: len(spans)] for output in outputs))

    def antecedents(self, vectors: Floats, facts: Ints, n_threads: int) -> tuple[Ints, Floats]:
        """Each mention's likeliest antecedents (-1 for none) and their logits, both (n, k)."""
        shape = len(facts), self.n_antecedents
        if len(facts) < 2:
            return np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
        latest: dict[int, int] = {}
        previous = []
        for i, head in enumerate(facts[:, COLUMN["head"]].tolist()):
            previous.append(latest.get(head, i))
            latest[head] = i
        same_head = np.array(previous, int)

        def score(start: int) -> tuple[Ints, Floats]:
            rows = np.arange(start, min(start + _BLOCK, len(facts)))
            recent = np.arange(max(0, start - _N_RECENT), rows[-1] + 1)
            seen = np.unique(np.concatenate([same_head[rows], same_head[same_head[rows]], recent]))
            positions = np.searchsorted(seen, rows)
            seen = seen.take(np.arange(max(len(seen), self.n_antecedents)), mode="clip")  # padded
            own = vectors[seen].astype(np.float32, copy=False)
            best, logits, _ = self._outputs("pairs", vectors=own, facts=facts[seen], rows=positions)
            return np.where(best < positions[:, None], seen[best], -1).astype(np.int32), logits

        best, logits = zip(*in_threads(score, range(0, len(facts), _BLOCK), n_threads), strict=True)
        return np.concatenate(best), np.concatenate(logits)


def new_session(graph: bytes | str, *, on_gpu: bool = False) -> Any:
    """For a graph or its path, on one thread."""
    import onnxruntime  # encoder/__init__.py has turned its telemetry off

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it would keep a plan for every window length
    providers = [_CUDA, _CPU] if on_gpu else [_CPU]
    return onnxruntime.InferenceSession(graph, options, providers=providers)


def in_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], n_threads: int
) -> Iterator[_Result]:
    """An ordered map. No thread outlives it, so a later fork is safe."""
    if n_threads == 1:
        yield from map(function, items)
        return
    items = iter(items)
    with ThreadPoolExecutor(n_threads) as pool:
        while batch := list(islice(items, 16 * n_threads)):
            yield from pool.map(function, batch)
