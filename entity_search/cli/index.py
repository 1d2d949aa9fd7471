"""`entity-search index`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..errors import InputError
from .corpus_io import writing
from .messages import BadRows, say
from .options import AceLinks, Encoding, Output, Overwrite


def index(
    annotated: Annotated[list[Path], typer.Argument(help="Annotated files, folders or -.")],
    output: Output = None,
    known: Annotated[
        Path | None, Option(help="A table whose rows keep their ids and take in their names.")
    ] = None,
    type: Annotated[
        list[str] | None, Option(help="Only entities of this type. It may be given again.")
    ] = None,
    min_count: Annotated[int, Option(min=0, help="Only entities with this many mentions.")] = 0,
    mentions: Annotated[Path | None, Option(help="Also write a row for each mention.")] = None,
    pairs: Annotated[
        Path | None, Option(help="Also write the pairs of entities that share a sentence.")
    ] = None,
    quotes: Annotated[Path | None, Option(help="Also write a row for each quotation.")] = None,
    ace_links: AceLinks = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """List the entities of an annotated corpus, joined across its documents.

    A table is CSV, or by its ending TSV, JSON or JSON Lines.
    """
    from ..crossdoc.index import Index, PairRow
    from ..crossdoc.occurrences import MentionRow, QuotationRow
    from ..crossdoc.rows import COLUMNS
    from ..crossdoc.spreadsheets import table_writer
    from ..formats.files import read_corpus

    given = {"mentions": mentions, "pairs": pairs, "quotations": quotes}
    others = {table: path for table, path in given.items() if path}
    paths = {"entities": output or Path("-"), **others}
    if len({path.resolve() for path in paths.values()}) < len(paths):
        raise InputError("two tables would go to one place; give each a file of its own")
    writers = {table: table_writer(path) for table, path in paths.items()}
    headers = {
        "mentions": MentionRow._fields,
        "pairs": PairRow._fields,
        "quotations": QuotationRow._fields,
    }
    bad_rows, types = BadRows(), {name.upper() for name in type or ()}
    with ExitStack() as stack:
        files = {
            table: stack.enter_context(writing(path, overwrite, annotated, ace_links, known))
            for table, path in paths.items()
        }
        found = stack.enter_context(closing(Index(others, known or ())))
        for document in read_corpus(annotated, ace_links=ace_links, on_bad_row=bad_rows):
            found.add(document)
        entities = found.entities(types, min_count)
        for missing in sorted(types - {row.type for row in entities}):
            say(f"warning: no entity in the table has the type {missing}")
        extra = list(dict.fromkeys(column for row in entities for column in row.extra or ()))
        rows = ([*row[:-1], *map((row.extra or {}).get, extra)] for row in entities)
        writers["entities"]([*COLUMNS, *extra], rows, files["entities"])
        for table in others:
            writers[table](headers[table], getattr(found, table)(), files[table])
    bad_rows.exit_if_any()
