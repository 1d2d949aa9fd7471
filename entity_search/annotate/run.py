"""One run: read, annotate and write, to a stream or to a file that can be resumed."""

import os
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO, TypeVar

from ..errors import InputError
from .finished import Earlier
from .inputs import Found, Inputs
from .items import Finished, Work
from .job import Job, Result
from .journal import Journal, open_journal
from .layouts import Layout
from .ledger import Ledger, checksum
from .matching import Match, Matcher
from .pools import Pool
from .report import Report

_Item = TypeVar("_Item", Found, Match)


def to_stream(inputs: Inputs, job: Job, pool: Pool, report: Report, stream: BinaryIO) -> None:
    layout, documents = job.layout.fit(documents_of(inputs, report))
    done = results(replace(job, layout=layout), documents, pool, report)
    for data in layout.output(result.piece for _, result in done if result.piece):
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
    if overwrite and path.exists() and inputs.passes_over(path) and not _is_ours(path, inputs):
        raise InputError(
            f"{path}: this is in an input folder, and is no earlier output for that folder's "
            "documents; name another output, or move this file"
        )
    documents, settings = documents_of(inputs, report), job.settings() | inputs.fields.settings()
    run = ascii(([os.path.abspath(each) for each in inputs.paths], settings))
    with (
        open_journal(path, job.layout, run, resume=resume, overwrite=overwrite) as journal,
        tempfile.TemporaryFile() as scratch,
    ):
        earlier = Earlier(path, job.layout, settings, scratch) if journal.extends else None
        matcher = Matcher(earlier.origins if earlier else [], inputs, path.parent)
        matches = matcher.matches(documents, report.skip)
        if earlier:
            matches = earlier.merged_with(matches, matcher)
        layout, matches = job.layout.fit(matches)
        if earlier and layout.titled and not earlier.titled:
            matches = (_with_title(match, layout) for match in matches)
        _fill(journal, replace(job, layout=layout), matches, pool, report)
        if not earlier or earlier.has_changed:
            journal.finish(Ledger(settings, layout.titled))
            return
        journal.abandon()
        if not report.n_skipped:
            report.say(f"{path} is finished already; add --overwrite to make it anew")


def documents_of(inputs: Inputs, report: Report) -> Iterator[Found]:
    """Look ahead, so that nothing is written unless there is a document."""
    documents = inputs.documents(report.skip)
    first = next(documents, None)
    if first is None:
        raise InputError("there is no document to annotate, so nothing was written")
    return chain([first], documents)


def results(
    job: Job, items: Iterable[_Item], pool: Pool, report: Report
) -> Iterator[tuple[_Item, Result]]:
    flying: deque[_Item] = deque()

    def works() -> Iterator[Work]:
        for item in items:
            flying.append(item)
            yield item.work

    for result in pool(job, works()):
        item = flying.popleft()
        yield item, result
        if result.fault:
            report.skip(f"{item.work.id}: it could not be annotated ({result.fault})")
        elif isinstance(item.work, Finished):
            report.recall()
        else:
            report.advance(result.n_words)
            report.losses.update(result.losses)
            job.layout.warn_if_left_out(item.work.id, result.n_words)


def _is_ours(path: Path, inputs: Inputs) -> bool:
    """Whether it was made from some of these inputs, and is still as it was written."""
    ledger = Ledger.of(path)
    if ledger is None or ledger.checksum != checksum(path):
        return False
    sources = {origin.source for origin in ledger.origins}
    return not sources.isdisjoint(map(Matcher([], inputs, path.parent).source, inputs.files_read()))


def _with_title(match: Match, layout: Layout) -> Match:
    work = match.work
    if isinstance(work, Finished):
        work = replace(work, piece=layout.with_title(work.id, work.piece))
    return match._replace(work=work)


def _fill(journal: Journal, job: Job, matches: Iterator[Match], pool: Pool, report: Report) -> None:
    """From the first document that the journal lacks, or that has changed since."""
    for match in matches:
        entry = journal.recall((match.work, job.layout.titled), match.origin)
        if entry is None:
            matches = chain([match], matches)
            break
        if entry.failed:
            report.skip(f"{match.work.id}: it could not be annotated before the run was resumed")
        else:
            report.recall()
    journal.cut()
    for match, result in results(job, matches, pool, report):
        journal.add((match.work, job.layout.titled), match.origin, result)
