import math
import multiprocessing
import pickle
import sqlite3
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest

from entity_search.errors import InputError
from entity_search.kb.database import FORMAT
from entity_search.kb.records import Record, page_record
from entity_search.kb.store import KnowledgeBase, bundled_kb
from entity_search.names.keys import name_key


def ids(kb, name, **options):
    return [match.entry.id for match in kb.lookup(name, **options)]


@pytest.fixture(params=["file", "bytes"])
def kb(request, venns):
    return venns if request.param == "file" else KnowledgeBase.from_bytes(venns.to_bytes())


def test_a_name_ranks_by_its_own_counts(kb):
    assert ids(kb, "VENN") == ["orla", "ida"]
    assert ids(kb, "Venn", limit=1) == ["orla"]


def test_a_very_rare_meaning_is_not_a_usual_one_unless_it_is_the_user_s(built):
    def usual(record):
        counts = {"Orla_Venn": 500, "Ida_Venn": 6, "Tom_Venn": 2}
        kb = built([record(id)._replace(aliases=[("Venn", n)]) for id, n in counts.items()])
        assert len(kb.lookup("Venn")) == 3
        return [match.entry.id for match in kb.usual_meanings("Venn", 9)]

    assert usual(page_record) == ["Orla_Venn", "Ida_Venn"]
    assert len(usual(lambda id: Record(id, id))) == 3


def test_without_alias_counts_popularity_ranks(built):
    kb = built([Record(str(n), "Venn", count=n) for n in (2, 30, 4)])
    assert ids(kb, "Venn") == ["30", "4", "2"]


@pytest.mark.parametrize("name", ["", "Marsh", "%", "' OR 1=1 --", "\ud800", "\0"])
def test_an_unknown_name_has_no_matches(kb, name):
    assert kb.lookup(name) == []
    assert kb.get(name) is None


def test_every_name_and_id_is_found_across_many_blocks(built):
    random = Random(0)
    words = "Venn venn VENN Vénn McVenn O'Venn ß İ of (film) J. K. 7 Ellery, a_b & 東京 ...".split()
    names = {" ".join(random.choices(words, k=random.randint(1, 3))) for _ in range(1500)}
    records = [page_record(name) for name in sorted(names) if "_" not in name]
    records += [
        Record(f"own {i}", x, "", "a\tb\n", i, qid="Q1") for i, x in enumerate(sorted(names))
    ]
    records += [Record(f"namesake {i}", "Venn", url="https://example.org") for i in range(200)]
    kb, bearers = built(records), defaultdict(set)
    for record in records:
        assert kb.get(record.id) == record[:7]
        bearers[name_key(record.name)].add(record.id)
    del bearers[""]
    assert all(found <= set(ids(kb, key, limit=9999)) for key, found in bearers.items())
    keys = {name_key(name) for record in kb.records() for name, _ in record.aliases}
    asked = sorted({key[:n].strip() for key in keys for n in (3, 4, 9, 99)})
    assert [(probe.is_name, probe.begins_name) for probe in kb.probe(asked)] == [
        (key in keys, any(other.startswith(f"{key} ") for other in keys)) for key in asked
    ]


def test_the_characters_that_part_the_lines_cannot_break_them(built):
    kb = built([Record("1", "Orla\x1eVenn", description="a\x1fb", aliases=[("O\x01V", 2)])])
    [(entry, alias, count)] = kb.lookup("O V")
    assert (entry.name, entry.description, alias, count) == ("Orla Venn", "a b", "O V", 2)


def test_the_bundled_one_has_a_name_unless_a_file_has_it(venns, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert KnowledgeBase.open("bundled").path == bundled_kb()
    write("bundled", venns.to_bytes())
    assert len(KnowledgeBase.open("bundled")) == 3


def test_popularity_is_a_rank(venns, built):
    shares = [venns.popularity(count) for count in (10, 40, 90)]
    assert shares == pytest.approx([1 / 6, 3 / 6, 5 / 6], abs=0.01)
    assert math.isnan(built([Record("1", "A")]).popularity(0))


def test_pickling(kb):
    assert pickle.loads(pickle.dumps(kb)).lookup("Venn") == kb.lookup("Venn")


def test_workers_are_sent_the_path_and_not_the_contents(venns):
    assert len(pickle.dumps(venns)) < 1000 < len(venns.to_bytes())


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_during_a_query(kb):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(ids(kb, "Venn")), daemon=True)
    with kb._database._lock:  # as another thread's query would hold it
        child.start()
    assert ours.poll(30)
    assert ours.recv() == ids(kb, "Venn") == ["orla", "ida"]
    child.join()


def test_threads_share_one(kb):
    names = ["Venn", "Port Ellery"] * 100
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(kb.lookup, names)) == [kb.lookup(name) for name in names]


def test_any_file_name_opens(venns, write):
    assert len(KnowledgeBase.open(write("café #1 100%.kb", venns.to_bytes()))) == 3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-1], "truncated; build it"),
        (lambda data: data[:40], "truncated; build it"),
        (lambda data: b"", "not a built knowledge base; build it"),
        (lambda data: b"id,name\n1,A\n", "not a built knowledge base; build it"),
        (lambda data: data[:100].ljust(len(data), b"x"), "damaged .*; build it"),
        (lambda data: data.replace(b'{"n_entities"', b'?"n_entities"'), "damaged .*; build it"),
        (lambda data: data[:60] + (FORMAT + 1).to_bytes(4) + data[64:], "newer .*; upgrade"),
    ],
)
def test_a_spoilt_file_is_named_with_the_remedy(venns, write, spoil, message):
    path = write("spoilt.kb", spoil(venns.to_bytes()))
    with pytest.raises(InputError, match=rf"spoilt\.kb: .*{message}"):
        KnowledgeBase.open(path)
    with pytest.raises(InputError, match=message):
        KnowledgeBase.from_bytes(path.read_bytes())


def test_a_missing_file_is_named_and_not_created(tmp_path):
    with pytest.raises(InputError, match=r"absent\.kb: No such file.*entity-search kb build"):
        KnowledgeBase.open(tmp_path / "absent.kb")
    assert not any(tmp_path.iterdir())


def test_another_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE info (json)")
    with pytest.raises(InputError, match="not a built knowledge base"):
        KnowledgeBase.open(tmp_path / "other.db")
