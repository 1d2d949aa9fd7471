"""Speed beside spaCy's smallest English pipeline, and the time to the first result."""

import subprocess
import sys
import time
from collections.abc import Sequence

import spacy

YARDSTICK = "en_core_web_sm"
_N_PARTS = 3
_START = """
import sys, time, spacy
started = time.perf_counter()
nlp = spacy.blank("en")
for model in sys.argv[1:]:
    nlp.add_pipe("entity_search", config={"model": model})
nlp("Marie Curie left Warsaw. She missed the city.")
print(time.perf_counter() - started)
"""


def tokens_per_second(models: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    """Per CPU second of `nlp.pipe`, tokeniser included. The pipelines take turns on the texts."""
    pipelines = {YARDSTICK: spacy.load(YARDSTICK)}
    for model in models:
        pipelines[model] = spacy.blank("en")
        pipelines[model].add_pipe("entity_search", config={"model": model})
    for nlp in pipelines.values():
        nlp("This loads what is loaded late.")
    seconds, n_tokens = dict.fromkeys(pipelines, 0.0), dict.fromkeys(pipelines, 0)
    for part in range(_N_PARTS):
        for name, nlp in pipelines.items():
            started = time.process_time()
            n_tokens[name] += sum(map(len, nlp.pipe(texts[part::_N_PARTS])))
            seconds[name] += time.process_time() - started
    return {name: n_tokens[name] / seconds[name] for name in pipelines}


def start_seconds(model: str) -> float:
    """What the component adds to a blank pipeline's first result: the best of three processes."""

    def best(*models: str) -> float:
        command = [sys.executable, "-c", _START, *models]
        return min(float(subprocess.check_output(command)) for _ in range(3))

    return best(model) - best()
