"""Time `entity-search annotate` with two workers against one, start-up included.

    python benchmarks/workers.py [--documents 2000]

The corpus is the sample articles, repeated. It needs two idle cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

ARTICLES = Path(__file__).resolve().parents[1] / "examples" / "articles"


def timed_run(corpus: Path, n_workers: int) -> tuple[float, bytes]:
    output = corpus.with_name(f"{n_workers}.jsonl")
    command = [sys.executable, "-m", "entity_search", "annotate", str(corpus), "-o", str(output)]
    started = time.perf_counter()
    subprocess.run([*command, "--workers", str(n_workers), "--quiet"], check=True)
    return time.perf_counter() - started, output.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=2000)
    n_documents = parser.parse_args().documents
    texts = [path.read_text("utf-8") for path in sorted(ARTICLES.glob("*.txt"))]
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.jsonl")
        lines = (json.dumps({"text": text}) + "\n" for text in islice(cycle(texts), n_documents))
        corpus.write_text("".join(lines), "utf-8")
        (one, expected), (two, found) = timed_run(corpus, 1), timed_run(corpus, 2)
    if found != expected:
        sys.exit("the two runs gave different output")
    n_words = sum(len(json.loads(line)["words"]) for line in expected.splitlines())
    print(f"{n_documents:,} documents, {n_words:,} words; the outputs are identical\n")
    print("| Workers | Seconds | Words a second | Speed-up |\n|---|---|---|---|")
    for n_workers, seconds in (1, one), (2, two):
        print(f"| {n_workers} | {seconds:.1f} | {n_words / seconds:,.0f} | {one / seconds:.2f} |")


if __name__ == "__main__":
    main()
