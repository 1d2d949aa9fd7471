"""One run: read, annotate and write, to a stream or to a file that can be resumed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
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
    pieces = (result.piece for _, result in _results(job, works, pool, report) if result.piece)
    for data in job.layout.output(pieces):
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
    """Look ahead, so that nothing is written unless there is a document."""

    def read() -> Iterator[Work]:
        for item in inputs:
            if isinstance(item, Skipped):
                report.skip(item.reason)
            else:
                yield item

    works = read()
    first = next(works, None)
    if first is None:
        raise InputError("there is no document to annotate, so nothing was written")
    layout, works = job.layout.fit(chain([first], works))
    return replace(job, layout=layout), works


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
