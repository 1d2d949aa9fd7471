import errno
import io
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from entity_search.annotate import journal
from entity_search.formats.files import read_corpus

NAMES = [f"{i}.txt" for i in range(5)]


@pytest.fixture(autouse=True)
def articles(tmp_path):
    (tmp_path / "in").mkdir()
    for i, name in enumerate(NAMES):
        (tmp_path / "in" / name).write_text(f"Orla had {i} goats. She fed them.")


@pytest.fixture
def interrupt(annotate, stub):
    def interrupt(arguments):
        stub.stop_at = "3.txt"
        assert annotate(arguments).status == 130
        stub.stop_at = None
        stub.seen.clear()

    return interrupt


@pytest.mark.parametrize(
    "options", ["-o o.jsonl.gz", "-o o.html", "-o o.spacy", "-o o.txt --format resolved"]
)
def test_a_resumed_run_does_only_the_rest(annotate, stub, interrupt, options):
    output = Path(options.split()[1])
    annotate(f"in {options}")
    unbroken = output.read_bytes()
    output.unlink()
    interrupt(f"in {options}")
    assert not output.exists()
    assert "kept 3 from before" in annotate(f"in {options} --resume").err
    assert (stub.seen, output.read_bytes()) == (NAMES[3:], unbroken)
    assert sorted(os.listdir()) == [f".{output.name}.sources", "in", output.name]


def test_any_state_that_a_crash_can_leave_resumes(annotate, interrupt):
    """Each file may be cut short or lost, and after a power cut its end may be zeros."""
    unbroken, rng = annotate("in").out, random.Random(0)
    interrupt("in -o o.jsonl")
    shutil.move("o.jsonl.partial", "saved")
    for _ in range(40):
        shutil.copytree("saved", "o.jsonl.partial")
        for name in rng.sample(["data", "journal"], rng.randint(1, 2)):
            path = Path("o.jsonl.partial", name)
            data = path.read_bytes()
            path.write_bytes(data[: rng.randint(0, len(data))] + rng.choice([b"", bytes(99)]))
        if rng.random() < 0.2:
            Path("o.jsonl.partial", rng.choice(["data", "journal", "settings"])).unlink()
        assert annotate("in -o o.jsonl --resume").status == 0
        assert Path("o.jsonl").read_bytes() == unbroken
        Path("o.jsonl").unlink()


@pytest.mark.parametrize("room", [0, 700, 1500])
def test_a_full_disk_is_named_and_resumed(annotate, stub, monkeypatch, room):
    class Full(io.FileIO):
        def write(self, data):
            nonlocal room
            if room == 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            n_written = super().write(data[:room])
            room -= n_written
            return n_written

    unbroken = annotate("in").out
    monkeypatch.setattr(journal, "FileIO", Full)
    status, _, err = annotate("in -o o.jsonl")
    assert status == 1 and "(No space left on device); mend that, then run again with" in err
    room = 10**6
    assert annotate("in -o o.jsonl --resume").status == 0
    assert Path("o.jsonl").read_bytes() == unbroken


@pytest.mark.parametrize("text", ["Orla sold them.", None])
def test_work_is_redone_from_the_first_changed_document(annotate, stub, interrupt, text):
    interrupt("in -o o.jsonl")
    Path("in/1.txt").write_text(text) if text else Path("in/1.txt").unlink()
    annotate("in -o o.jsonl --resume")
    assert stub.seen == NAMES[1 if text else 2 :]
    assert Path("o.jsonl").read_bytes() == annotate("in").out


def test_faults_before_the_break_still_count(annotate, interrupt):
    Path("in/1.txt").write_text("Boom")
    interrupt("in -o o.spacy")
    status, _, err = annotate("in -o o.spacy --resume")
    assert status == 1 and "1.txt: it could not be annotated" in err


def test_unfinished_work_is_neither_lost_nor_mixed(annotate, stub, interrupt):
    interrupt("in -o o.jsonl")
    assert "add --resume to go on" in annotate("in -o o.jsonl").err
    for other in ("in --link-threshold 0.9", "in/0.txt", "in --format conll"):
        assert "give its inputs and settings" in annotate(f"{other} -o o.jsonl --resume").err
    with FileLock("o.jsonl.partial/lock"):
        assert "another run is writing" in annotate("in -o o.jsonl --resume").err
    annotate("in -o o.jsonl --resume")
    assert stub.seen == NAMES[3:]


def test_an_old_output_stays_until_the_new_one_is_whole(annotate, interrupt):
    Path("o.jsonl").write_text("old")
    interrupt("in -o o.jsonl --overwrite")
    assert Path("o.jsonl").read_text() == "old"
    annotate("in -o o.jsonl --resume")
    assert Path("o.jsonl").read_bytes() == annotate("in").out


def test_a_folder_of_the_users_is_left_alone(annotate, stub):
    shutil.copytree("in", "o.jsonl.partial")
    assert "in the way" in annotate("in -o o.jsonl --overwrite").err
    assert sorted(os.listdir("o.jsonl.partial")) == NAMES


@pytest.mark.parametrize(
    "options",
    [
        *(f"-o o.{ending}" for ending in ("jsonl.gz", "html", "conllu", "conll", "spacy")),
        *(
            "-o o.txt --format resolved",
            "-o o.jsonl --format resolved",
            "-o o.txt --format summary",
            "-o o.jsonl --format chunks",
            "-o o.json --format label-studio",
        ),
    ],
)
def test_a_finished_output_gets_the_new_documents(annotate, stub, options):
    output = Path(options.split()[1])
    annotate(f"in {options}")
    assert "finished already; add" in annotate(f"in {options} --resume").err
    Path("in/2a.txt").write_text("Orla came back.")
    stub.seen.clear()
    assert annotate(f"in {options} --resume").status == 0
    assert stub.seen == ["2a.txt"]
    extended = output.read_bytes()
    annotate(f"in {options} --overwrite")
    assert extended == output.read_bytes()
    assert set(os.listdir()) - {"o.config.xml"} == {f".{output.name}.sources", "in", output.name}


def test_adding_redoes_what_changed_and_keeps_what_has_gone(annotate, stub):
    annotate("in -o o.jsonl")
    Path("o.jsonl").write_text(Path("o.jsonl").read_text().replace('"kind"', '"note": 1, "kind"'))
    Path("in/0.txt").unlink()
    Path("in/1.txt").write_text("Orla sold them.")
    Path("in/9.txt").write_text("Orla came back.")
    stub.stop_at = "9.txt"
    assert annotate("in -o o.jsonl --resume").status == 130
    stub.stop_at = None
    annotate("in -o o.jsonl --resume")
    assert stub.seen == [*NAMES, "1.txt", "9.txt"]
    written = [json.loads(line) for line in Path("o.jsonl").read_text().splitlines()]
    assert [row["id"] for row in written] == [*NAMES[1:], "9.txt", "0.txt"]
    assert written[0]["text"] == "Orla sold them."
    assert written[1]["entities"][0]["mentions"][0]["note"] == 1


@pytest.mark.parametrize("name", ["o.jsonl", "o.spacy"])
@pytest.mark.parametrize("n_renames", range(1, 5))
def test_an_output_and_its_ledger_arrive_together(annotate, monkeypatch, name, n_renames):
    annotate(f"in -o {name}")
    Path("in/9.txt").write_text("Orla came back.")
    rename, numbers = os.replace, iter(range(99))

    def stop_once(*paths):
        if next(numbers) == n_renames:
            raise KeyboardInterrupt
        rename(*paths)

    monkeypatch.setattr(os, "replace", stop_once)
    annotate(f"in -o {name} --resume")
    numbers = iter(range(9, 99))
    assert annotate(f"in -o {name} --resume").status == 0
    assert [document.id for document in read_corpus([Path(name)])] == [*NAMES, "9.txt"]
    assert "finished already" in annotate(f"in -o {name} --resume").err


def test_a_refused_run_does_not_stand_in_the_way_of_the_next(annotate):
    annotate("in -o o.jsonl")
    assert "nowhere" in annotate("in -o o.jsonl --overwrite --kb nowhere").err
    assert "finished already" in annotate("in -o o.jsonl --resume").err
