"""A run into a folder that has files for each document, which people correct in place."""

from collections.abc import Iterator
from pathlib import Path

from ..files.lines import stop
from ..files.outputs import naming
from ..formats.collections import Collection
from ..formats.files import read_corpus
from ..formats.jsonl import jsonl_documents
from .inputs import Inputs
from .items import Work
from .job import Job
from .ledger import Ledger, Origin, checksum, ledger_path
from .matching import Match, Matcher
from .pools import Pool
from .report import Report
from .run import documents_of, results


def written_in(folder: Path, ending: str) -> list[Path]:
    """The files of annotation that earlier runs wrote there."""
    ledger = Ledger.of(folder) if folder.is_dir() else None
    return [folder / (origin.name + ending) for origin in ledger.origins] if ledger else []


def to_folder(
    inputs: Inputs, job: Job, pool: Pool, report: Report, collection: Collection, *, resume: bool
) -> None:
    """The job's pieces are JSON Lines."""
    folder, documents = collection.folder, documents_of(inputs, report)
    settings = job.settings() | inputs.fields.settings() | {"format": collection.format}
    ledger = Ledger.of(folder) if folder.is_dir() else None
    if resume and ledger:
        ledger.check(settings, folder)
    origins = ledger.origins if resume and ledger else []
    latest = {origin.name: origin for origin in origins}.values()
    earlier = [origin for origin in latest if collection.has(origin.name)]
    matches = Matcher(earlier, inputs, folder).matches(documents, report.skip)
    remaining = _remaining(matches, earlier, collection, report, resume=resume)
    is_begun = ledger is not None and ledger.settings == settings
    for (_, origin, i), result in results(job, remaining, pool, report):
        for document in jsonl_documents([result.piece.decode()], origin.id, origin.name, stop):
            collection.add(origin.name, document, replace=i is not None)
            origin = origin._replace(checksum=checksum(collection.annotation(origin.name)))
            path = ledger_path(folder)
            with naming(path), path.open("a" if is_begun else "w", encoding="utf-8") as file:
                file.write(origin.line() if is_begun else Ledger(settings).line() + origin.line())
            is_begun = True
    collection.finish()


def _remaining(
    matches: Iterator[Match],
    earlier: list[Origin],
    collection: Collection,
    report: Report,
    *,
    resume: bool,
) -> Iterator[Match]:
    """The documents to be written, each with its name."""
    taken = {origin.name.lower() for origin in earlier}
    for work, origin, i in matches:
        while not origin.name or (i is None and origin.name.lower() in taken):
            origin = origin._replace(name=collection.name(work.id))
        path = collection.annotation(origin.name)
        if not (resume and path.exists()):
            yield Match(work, origin, i)
        elif _holds(path, work) if i is None else origin.text == earlier[i].text:
            report.recall()
        elif checksum(path) == origin.checksum:
            yield Match(work, origin, i)
        else:
            report.skip(
                f"{work.id}: {path} is of another text, and may have been corrected; "
                "move it away to have the new text annotated"
            )


def _holds(path: Path, work: Work) -> bool:
    """For files that the ledger does not know, such as those that `convert` wrote."""
    return [document.text.split() for document in read_corpus([path])] == [work.text.split()]
