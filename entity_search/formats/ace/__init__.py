"""The ACE 2005 corpus: its documents, its Wikipedia links and split lists."""

from .reading import read_ace, read_ace_corpus
from .writing import write_ace

__all__ = ["read_ace", "read_ace_corpus", "write_ace"]
