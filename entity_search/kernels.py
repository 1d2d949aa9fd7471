"""Notice a checkout whose Cython has not been compiled."""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path


def missing_kernels() -> str:
    """What to do about it, or "" if all is well."""
    package = Path(__file__).parent
    if any((package / "ranking" / f"_trees{suffix}").exists() for suffix in EXTENSION_SUFFIXES):
        return ""
    return (
        f"entity_search is not built for this Python in {package.parent}: run `make setup` or "
        "`pip install -e .` there, or leave that folder to use an installed copy"
    )
