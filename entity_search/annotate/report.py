"""Count what a run has done and skipped, and put that into words."""

import time
from collections.abc import Callable

from ..formats.losses import Losses
from .inputs import Inputs


class Report:
    def __init__(
        self, inputs: Inputs, say: Callable[[str], None], show: Callable[..., None] | None
    ) -> None:
        """After each document, `show` is given a line, and the share of the files that is done."""
        self.n_done = self.n_recalled = self.n_skipped = self._n_words = 0
        self.losses = Losses()  # of the output
        self._inputs, self.say, self._show = inputs, say, show
        self._n_files = inputs.count_files() if show else 0
        self._started = time.monotonic()

    def skip(self, reason: str) -> None:
        self.n_skipped += 1
        self.say(f"skipped {reason}")

    def recall(self) -> None:
        self.n_recalled += 1
        self._show_progress()

    def advance(self, n_words: int) -> None:
        self.n_done += 1
        self._n_words += n_words
        self._show_progress()

    def last_line(self) -> str:
        return f"{self._counts()} in {time.monotonic() - self._started:,.0f} s"

    def _counts(self) -> str:
        return (
            f"Annotated {self.n_done:,} document{'s' * (self.n_done != 1)}"
            + f" ({self._n_words:,} words)"
            + f", kept {self.n_recalled:,} from before" * bool(self.n_recalled)
            + f", skipped {self.n_skipped:,}" * bool(self.n_skipped)
        )

    def _show_progress(self) -> None:
        if self._show:
            number, n_files = self._inputs.n_opened, self._n_files
            share = (number - 1) / n_files if n_files > 1 else None
            self._show(f"{self._counts()}; reading file {number:,} of {n_files:,}", share)
