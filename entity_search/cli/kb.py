"""`entity-search kb build`, `wikipedia`, `info` and `lookup`."""

import io
import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..kb.store import Info, KnowledgeBase, Match
from ..layout.spacing import printable
from .command import Command
from .messages import BadRows, progress, say
from .options import Encoding

kb = typer.Typer(help="Build and inspect knowledge bases.", no_args_is_help=True)

Built = Annotated[Path, typer.Argument(metavar="KB", help="A built knowledge base.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@kb.callback()
def _tolerate_any_name() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows is not UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")


@kb.command(cls=Command)
def build(
    sources: Annotated[
        list[Path],
        typer.Argument(
            help="Entity and alias tables (CSV, TSV, JSON Lines), Wikipedia and Wikidata dumps, "
            "folders of spaCy's InMemoryLookupKB, or built knowledge bases."
        ),
    ],
    output: Output,
    n_process: Annotated[
        int | None, typer.Option(min=1, help="Workers for dumps.", show_default="one a core, to 8")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Merge sources into one knowledge base.

    A bad row is named and left out, and the exit status is then 1.
    """
    from ..kb.build import build

    n_process = n_process or min(os.cpu_count() or 1, 8)  # one reader cannot feed more
    bad_rows = BadRows()
    with progress() as show:
        built = build(sources, output, n_process=n_process, progress=show, on_bad_row=bad_rows)
    _report(output, built)
    bad_rows.exit_if_any()


@kb.command(cls=Command)
def wikipedia(
    output: Output,
    contact: Annotated[
        str, typer.Option(help="Your e-mail or web address, which Wikimedia asks of downloads.")
    ] = "",
    wiki: Annotated[str, typer.Option(help="Another Wikipedia, such as simplewiki.")] = "enwiki",
    top: Annotated[int | None, typer.Option(min=1, help="Keep the most popular articles.")] = None,
    links: Annotated[
        bool, typer.Option(help="Count links for popularity. They are most of the download.")
    ] = True,
    source: Annotated[
        str | None,
        typer.Option("--from", help="A mirror's address, or a folder.", show_default="Wikimedia"),
    ] = None,
) -> None:
    """Download Wikipedia's tables of titles, redirects and descriptions, and build from them.

    Run it again to resume. The downloads stay in a folder beside the output.
    """
    from ..kb.downloads import WIKIMEDIA
    from ..kb.wikipedia import build_wikipedia, download_folder

    with progress() as show:
        built = build_wikipedia(
            output,
            wiki=wiki,
            source=source or WIKIMEDIA,
            contact=contact,
            top=top,
            links=links,
            progress=show,
        )
    _report(output, built)
    if download_folder(output).is_dir():
        print(f"{download_folder(output)} has the downloads, and can be deleted", file=sys.stderr)


@kb.command(cls=Command)
def info(path: Built, as_json: AsJson = False) -> None:
    """Show a knowledge base's size, types and sources."""
    found = KnowledgeBase.open(path).info
    if as_json:
        print(json.dumps(found._asdict()))
        return
    print(f"entities: {found.n_entities:,}")
    print(f"aliases: {found.n_aliases:,}, {'with' if found.has_alias_counts else 'without'} counts")
    types = [f"{type or '(none)'}: {n:,}" for type, n in found.types.items()]
    print("types:", *map(printable, types), sep="\n  ")
    print("sources:", *map(printable, found.sources), sep="\n  ")


@kb.command(cls=Command)
def lookup(
    path: Built,
    name: Annotated[str, typer.Argument(help="A name or an id.")],
    limit: Annotated[int, typer.Option(min=1, help="The most entities to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show the entities that have a name, the likeliest first. Exits with 1 if there are none."""
    base = KnowledgeBase.open(path)
    matches = base.lookup(name, limit)
    if not matches and (entry := base.get(name)):
        matches = [Match(entry, entry.name, 0)]
    if not matches:
        say(f"{path} has nothing called {name!r}")
        raise typer.Exit(1)
    for entry, alias, count in matches:
        if as_json:
            print(json.dumps({**entry._asdict(), "alias": alias, "alias_count": count}))
        else:
            facts = (entry.id, entry.name, entry.type, f"count {entry.count:,}", entry.qid)
            print(printable("  ".join([*filter(None, facts), f'as "{alias}" {count:,}'])))
            for detail in filter(None, (entry.description, entry.url)):
                print(f"    {printable(detail)}")


def _report(output: Path, built: Info) -> None:
    print(f"{output}: {built.n_entities:,} entities, {built.n_aliases:,} aliases", file=sys.stderr)
