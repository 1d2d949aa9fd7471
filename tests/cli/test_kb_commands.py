import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from entity_search.cli.main import app
from entity_search.errors import InputError

ENTITIES = "id,name,type,description,count\n1,Orla Venn,person,painter,5\n2,Łucja Venn,,,500\n"
ALIASES = "alias,id,count\nVenn,1,7\nVenn,2,2\nMarsh,3,1\n"


def kb(*arguments):
    return CliRunner().invoke(app, ["kb", *arguments])


@pytest.fixture(autouse=True)
def building(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "entities.csv").write_text(ENTITIES, "utf-8")
    (tmp_path / "aliases.csv").write_text(ALIASES, "utf-8")
    return kb("build", "entities.csv", "aliases.csv", "-o", "our.kb")


def test_build_reports_its_size_and_what_it_left_out(building):
    assert building.exit_code == 0
    assert "warning: aliases.csv, line 4: no entity has the id '3'" in building.output
    assert "our.kb: 2 entities, 4 aliases" in building.output


def test_info():
    lines = [line.strip() for line in kb("info", "our.kb").stdout.splitlines()]
    assert {"entities: 2", "aliases: 4, with counts", "PERSON: 1", "aliases.csv"} <= set(lines)
    assert json.loads(kb("info", "our.kb", "--json").stdout)["types"] == {"PERSON": 1, "": 1}


def test_lookup_shows_the_likeliest_first():
    assert kb("lookup", "our.kb", "VENN", "--limit", "1").stdout.splitlines() == [
        '1  Orla Venn  PERSON  count 5  as "Venn" 7',
        "    painter",
    ]
    rows = map(json.loads, kb("lookup", "our.kb", "venn", "--json").stdout.splitlines())
    assert [(row["id"], row["alias_count"]) for row in rows] == [("1", 7), ("2", 2)]


def test_lookup_takes_an_id():
    assert "Orla Venn" in kb("lookup", "our.kb", "1").stdout


def test_lookup_fails_for_an_unknown_name():
    result = kb("lookup", "our.kb", "Marsh")
    assert result.exit_code == 1
    assert "nothing called 'Marsh'" in result.output


def test_a_table_is_not_taken_for_a_built_one():
    error = kb("info", "entities.csv").exception
    assert isinstance(error, InputError)
    assert "entity-search kb build" in str(error)


def test_a_table_from_a_pipe_and_names_to_a_pipe_that_is_not_utf8():
    def run(*arguments, **options):
        command = [sys.executable, "-m", "entity_search", "kb", *arguments]
        return subprocess.run(command, capture_output=True, check=True, **options).stdout

    run("build", "-", "-o", "piped.kb", input=ENTITIES.encode())
    windows = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert rb"\u0141ucja Venn" in run("lookup", "piped.kb", "lucja venn", env=windows)
