"""Run a job in this process, in several, or on a Dask cluster, keeping the input's order."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from multiprocessing.connection import Connection, wait

from ..errors import InputError
from .items import Work
from .job import Job, Result

Pool = Callable[[Job, Iterable[Work]], Iterator[Result]]  # in the order of the works

_BATCH_LENGTH = 2000  # characters; short documents travel together
_BATCH_SIZE = 16
_AHEAD = 16  # batches in flight for each worker, so that a long document idles no other
_AGAIN = "with -o, --resume goes on from here"

logger = logging.getLogger(__name__)


def open_pool(n_workers: int, scheduler: str | None) -> AbstractContextManager[Pool]:
    if scheduler is not None:
        return _cluster(scheduler)
    if n_workers > 1:
        return _processes(n_workers)
    return nullcontext(lambda job, works: (job.run([work])[0] for work in works))


@contextmanager
def _processes(n_workers: int) -> Iterator[Pool]:
    context = multiprocessing.get_context("spawn")
    lifeline, holder = context.Pipe(duplex=False)
    with ProcessPoolExecutor(n_workers, context, _attach, (lifeline,)) as executor:
        try:
            yield partial(_in_order, executor, lambda: n_workers)
        except BrokenExecutor as error:
            raise InputError(
                f"a worker died, perhaps for want of memory: try fewer --workers; {_AGAIN}"
            ) from error
        finally:
            holder.close()


def _attach(lifeline: Connection) -> None:
    """End this worker as soon as its parent lets go, whether it is done, stopped or killed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'entity_search[dask]'") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there ({error})") from error
    with client:
        if not client.nthreads():
            logger.warning("%s has no workers yet; waiting for one", address)
        try:
            # Dask gives the batches of a lost worker to another.
            executor = client.get_executor(pure=False)
            yield partial(_in_order, executor, lambda: max(len(client.nthreads()), 1))
        except KilledWorker as error:
            raise InputError(
                f"{address}: one batch ended several workers, perhaps for want of memory; {_AGAIN}"
            ) from error
        except ImportError as error:
            raise InputError(
                f"{address}: install entity_search on every worker ({error})"
            ) from error
        except Exception as error:  # what a closed client raises differs between releases
            is_lost = isinstance(error, CancelledError | CommClosedError)
            if client.status == "running" and not is_lost:
                raise
            # Closing the client stops its attempts to reconnect, which it logs with a traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            raise InputError(f"{address}: the scheduler was lost; {_AGAIN}") from error


def _in_order(
    executor: Executor, count_workers: Callable[[], int], job: Job, works: Iterable[Work]
) -> Iterator[Result]:
    flying: deque[Future[list[Result]]] = deque()
    limit = 0
    for number, batch in enumerate(_batches(works)):
        if number % _AHEAD == 0:  # a cluster may grow
            limit = _AHEAD * count_workers()
        flying.append(executor.submit(job.run, batch))
        while flying and (len(flying) >= limit or flying[0].done()):
            yield from flying.popleft().result()
    for future in flying:
        yield from future.result()


def _batches(works: Iterable[Work]) -> Iterator[list[Work]]:
    batch: list[Work] = []
    for work in works:
        batch.append(work)
        if len(batch) == _BATCH_SIZE or sum(len(each.text) for each in batch) >= _BATCH_LENGTH:
            yield batch
            batch = []
    if batch:
        yield batch
