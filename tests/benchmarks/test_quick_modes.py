"""The papers' scripts run from end to end on a few documents, and resume."""

import subprocess
import sys
from pathlib import Path

from stories import story

from entity_search.formats.ace import write_ace

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def run(folder, script, *arguments):
    command = [sys.executable, BENCHMARKS / script, *arguments, "--quick", "--work", "work"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def test_ace05_says_that_its_split_is_not_the_paper_s_and_resumes(tmp_path):
    write_ace({"all": [story(seed) for seed in range(10)]}, tmp_path / "ace")
    table = run(tmp_path, "ace05.py", "ace", "--encoder")
    assert "not the paper's" in table and "77.29 / 84.18 / 80.67" in table
    next(tmp_path.glob("work/*/prepared.pickle")).write_bytes(b"")  # every result is kept
    assert run(tmp_path, "ace05.py", "ace", "--encoder") == table


def test_the_tables(tmp_path, shared):
    table = run(tmp_path, "paper_tables.py", shared / "corpora" / "gum")
    assert "| NERLC |" in table and "| Cyclic, shared |" in table


def test_the_sweeps(tmp_path, shared):
    tables = run(tmp_path, "paper_sweeps.py", shared / "corpora" / "gum", "--figure", "figure.png")
    assert "| linear | Only-Scoring |" in tables and "| agnostic-bottom |" in tables
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
