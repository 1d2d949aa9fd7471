from ..text.arrays import Floats, Ints
from .entities import Decisions
from .evidence import Evidence

FEATURES: tuple[str, ...]

def path_rows(
    evidence: Evidence, decisions: Decisions, namer_of: Ints, mentions: Ints
) -> Floats: ...
