"""The shipped model, in real processes."""

import json
import os
import runpy
import signal
import subprocess
import sys
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest

from entity_search.annotate import job, pools
from entity_search.annotate.items import Text
from entity_search.text.tokens import plain

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and pipes")

# Padding makes each row a batch of its own at no cost to the model.
LINES = [
    json.dumps({"id": i, "text": f"Orla had {i} goats. She fed them.".ljust(2000)}).encode() + b"\n"
    for i in range(16)
]


@pytest.fixture
def serial(annotate):
    out = annotate("-", stdin=b"".join(LINES)).out
    assert [json.loads(line)["id"] for line in out.splitlines()] == [str(i) for i in range(16)]
    return out


def feed(process, lines):
    process.stdin.write(b"".join(lines))
    process.stdin.flush()


def test_files_as_people_save_them_give_the_same_entities(annotate):
    text = (
        '"I met René in Paris," said Zoë Venn. "He didn\'t like the café."\n\n'
        "René's sister lives in São Paulo, and she writes to him.\n"
    )
    curly = text.replace("'", "’").replace('"I', "“I").replace('"H', "“H").replace('"', "”")
    wrapped = "\n\n".join(textwrap.fill(paragraph, 18) for paragraph in text.split("\n\n"))
    files = [
        text.encode(),
        text.encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode("utf-16"),
        curly.encode("cp1252"),
        wrapped.replace("\n", "\r\n").encode(),
        text.replace(" ", "\u00a0").encode(),
        unicodedata.normalize("NFD", text).encode(),
    ]
    for i, data in enumerate(files):
        Path(f"{i}.txt").write_bytes(data)

    def entities(record):
        def words(mention):
            return plain(record["text"][mention["start"] : mention["end"]]).split()

        return [(e["type"], e["kb_id"], [*map(words, e["mentions"])]) for e in record["entities"]]

    clean, *others = (entities(json.loads(line)) for line in annotate(".").out.splitlines())
    assert ("PLACE", "Paris", [["Paris"]]) in clean
    assert others == [clean] * 6


@pytest.mark.parametrize("option", ["--model", "--kb"])
def test_a_wrong_model_or_kb_is_named_and_leaves_nothing(annotate, option):
    status, _, err = annotate(f"- -o o.jsonl {option} nowhere", stdin=b"Orla left.")
    assert (status, os.listdir(), err.count("\n")) == (1, [], 1) and "nowhere" in err


def test_the_link_threshold_reaches_the_linker(annotate):
    def links(option):
        record = json.loads(annotate(f"- {option}", stdin=b"She flew from Paris to Tokyo.").out)
        return {entity["kb_id"] for entity in record["entities"]} - {""}

    assert links("") >= {"Paris", "Tokyo"} and links("--link-threshold 1") == set()


def test_the_python_example_writes_what_the_command_does(annotate, monkeypatch):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Marie Curie packed her bag.")
    monkeypatch.setattr(sys, "argv", ["annotate_folder.py", "in", "out"])
    runpy.run_path(str(ROOT / "examples" / "annotate_folder.py"), run_name="__main__")
    resolved = b"Marie Curie packed Marie Curie's bag."
    assert Path("out/a.txt").read_bytes() == annotate("in --format resolved").out == resolved
    assert Path("out/page.html").read_text("utf-8") == annotate("in --format html").out.decode()


def test_a_pool_reads_only_so_far_ahead(stub):
    numbers = count()
    works = (Text(str(i), " " * 2000) for i in numbers)
    task = job.Job(job.AnalyserSpec.of("fast", None, job.Settings()), job.Layout("jsonl"))
    with ThreadPoolExecutor(2) as executor:
        results = islice(pools._in_order(executor, lambda: 2, task, works), 100)
        assert [json.loads(result.piece)["id"] for result in results] == [
            str(i) for i in range(100)
        ]
    assert next(numbers) <= 132


@posix_only
def test_workers_die_with_a_killed_run_and_it_resumes(annotate, start, wait_for, serial):
    process = start("entity_search annotate - -o o.jsonl --workers 2")
    journal, more = Path("o.jsonl.partial/journal"), count()
    feed(process, LINES[:8])

    def has_written():
        feed(process, [b'{"id": "extra %d", "text": "%s"}\n' % (next(more), b" " * 2000)])
        return journal.exists() and journal.stat().st_size > 100

    wait_for(has_written)
    process.kill()
    process.stderr.read()  # this ends only when no worker is left to hold the pipe open
    outcome = annotate("- -o o.jsonl --resume --workers 2", stdin=b"".join(LINES))
    assert outcome.status == 0 and "from before" in outcome.err
    assert Path("o.jsonl").read_bytes() == serial


@posix_only
def test_results_stream_and_a_closed_pipe_ends_quietly(start):
    process = start("entity_search annotate -", stdout=subprocess.PIPE)
    feed(process, LINES[:1])
    assert json.loads(process.stdout.readline())["id"] == "0"
    process.stdout.close()
    feed(process, LINES[1:])
    assert process.stderr.read() == b""


@posix_only
def test_a_cluster_that_loses_a_worker_gives_the_serial_output(start, wait_for, serial):
    distributed = pytest.importorskip("distributed")

    def count_loads():
        from entity_search.annotate.job import _load

        info = _load.cache_info()
        return info.misses if info.currsize else 0

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}
    with (
        distributed.LocalCluster(
            n_workers=0, scheduler_kwargs={"dashboard": False}, **loopback
        ) as c,
        distributed.Client(c, set_as_default=False) as client,
    ):
        command = (
            f"distributed.cli.dask_worker {c.scheduler_address} --host 127.0.0.1 --nthreads 2 "
            "--no-nanny --no-dashboard --dashboard-address 127.0.0.1:0 --local-directory . --name"
        )
        victim, _ = (
            start(f"{command} {n}", stderr=subprocess.DEVNULL) for n in ("victim", "other")
        )
        client.wait_for_workers(2, timeout=300)
        address = c.scheduler.aliases["victim"]
        run = start(f"entity_search annotate - -o o.jsonl --scheduler {c.scheduler_address}")
        feed(run, LINES[:8])
        wait_for(lambda: all(client.run(count_loads).values()))
        wait_for(lambda: not any(client.processing().values()))
        victim.send_signal(signal.SIGSTOP)  # so that it dies with work in hand
        feed(run, LINES[8:])
        wait_for(lambda: client.processing()[address])
        victim.kill()
        _, err = run.communicate(timeout=300)
        assert run.returncode == 0, err.decode()
        assert list(client.run(count_loads).values()) == [1]
    assert Path("o.jsonl").read_bytes() == serial


def test_a_lost_scheduler_gets_no_traceback(start, wait_for, tmp_path):
    distributed = pytest.importorskip("distributed")
    scheduler = start(
        "distributed.cli.dask_scheduler --host 127.0.0.1 --port 0 --scheduler-file s.json "
        "--no-dashboard --dashboard-address 127.0.0.1:0",
        stderr=subprocess.DEVNULL,
    )
    with distributed.Client(scheduler_file=f"{tmp_path}/s.json", set_as_default=False) as client:
        run = start(f"entity_search annotate - --scheduler {client.scheduler.address}")
        feed(run, LINES[:1])
        wait_for(lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
    scheduler.kill()
    err = run.communicate(timeout=300)[1].decode()
    assert run.returncode == 1 and "the scheduler was lost" in err and "Traceback" not in err
