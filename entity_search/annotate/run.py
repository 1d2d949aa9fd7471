"""One run: read, annotate and write, to a stream or to a file that can be resumed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from .inputs import Inputs
from .items import Skipped, Work
from .job import Job, Result
from .journal import Journal, open_journal
from .pools import Pool
from .progress import Report


def to_stream(inputs: Inputs, job: Job, pool: Pool, report: Report, stream: BinaryIO) -> None:
    job, works = _plan(inputs, job, report)
    layout = job.layout
    pieces = (result.piece for _, result in _results(job, works, pool, report) if result.piece)
    whole = chain([layout.opening()], pieces) if layout.concatenates else [layout.merge(pieces)]
    for data in whole:
        stream.write(data)
        stream.flush()


def to_file(
    inputs: Inputs,
    job: Job,
    pool: Pool,
    report: Report,
    path: Path,
    *,
    resume: bool,
    overwrite: bool,
) -> None:
    job, works = _plan(inputs, job, report)
    paths = [os.path.abspath(each) for each in inputs.paths]
    settings = ascii((paths, inputs.fields, job))
    with open_journal(path, job.layout, settings, resume=resume, overwrite=overwrite) as journal:
        if journal is None:
            report.note(f"{path} is finished already; add --overwrite to make it anew")
            return
        for work, result in _results(job, _remaining(works, journal, report), pool, report):
            journal.add(work, result)
        journal.finish()


def _plan(inputs: Inputs, job: Job, report: Report) -> tuple[Job, Iterator[Work]]:
    """Look ahead: there must be a document, and resolved texts need titles if there are two."""

    def read() -> Iterator[Work]:
        for item in inputs:
            if isinstance(item, Skipped):
                report.skip(item.reason)
            else:
                yield item

    works = read()
    ahead = list(islice(works, 2 if job.layout.format == "resolved" else 1))
    if not ahead:
        raise InputError("there is no document to annotate, so nothing was written")
    return replace(job, layout=replace(job.layout, titled=len(ahead) > 1)), chain(ahead, works)


def _remaining(works: Iterator[Work], journal: Journal, report: Report) -> Iterator[Work]:
    """From the first document that the journal lacks, or that has changed since."""
    for work in works:
        entry = journal.recall(work)
        if entry is None:
            return chain([work], works)
        if entry.failed:
            report.skip(f"{work.id}: it could not be annotated before the run was resumed")
        else:
            report.recall()
    return works


def _results(
    job: Job, works: Iterable[Work], pool: Pool, report: Report
) -> Iterator[tuple[Work, Result]]:
    for work, result in pool(job, works):
        yield work, result
        if result.fault:
            report.skip(f"{work.id}: it could not be annotated ({result.fault})")
        else:
            report.advance(result.n_words)
