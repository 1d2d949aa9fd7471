"""What the commands say on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import typer

from ..layout.spacing import printable

_SECONDS_BETWEEN_LINES = 30  # of progress, in a log


def say(message: object) -> None:
    print(f"entity-search: {printable(str(message))}", file=sys.stderr)


class BadRows:
    """Reports each row that is skipped. A command that skipped any ends with the status 1."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, message: str) -> None:
        self.count += 1
        say(f"skipped {message}")

    def exit_if_any(self) -> None:
        if self.count:
            raise typer.Exit(1)


@contextmanager
def progress(*, quiet: bool = False) -> Iterator[Callable[..., None]]:
    """Yield a function that shows how far the work has come, in words and perhaps as a share.

    That is a live line on a terminal, and in a log a line now and then.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    is_live, logged = sys.stderr.isatty() and not quiet, time.monotonic()
    words = TextColumn("{task.description}", markup=False)
    bar = Progress(
        *(SpinnerColumn(), words, BarColumn(), TimeElapsedColumn()),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("Starting", total=None)

    def show(message: str, share: float | None = None) -> None:
        nonlocal logged
        if is_live:
            total = None if share is None else 1  # without one, the bar only pulses
            bar.update(task, description=message, total=total, completed=share)
        elif not quiet and time.monotonic() - logged >= _SECONDS_BETWEEN_LINES:
            logged = time.monotonic()
            print(message, file=sys.stderr, flush=True)

    with bar if is_live else nullcontext():
        yield show
