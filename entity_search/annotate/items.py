"""What a run is given to do."""

from dataclasses import dataclass, field
from typing import Any

from ..text.document import Document

MAX_LENGTH = 10_000_000  # characters a document


@dataclass(frozen=True)
class Text:
    """A document that a worker has yet to cut into words."""

    id: str
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    markup: str = ""


@dataclass(frozen=True)
class Finished:
    """A document that an earlier output holds."""

    id: str
    piece: bytes
    text: str = ""  # is not read back


Work = Text | Document | Finished
