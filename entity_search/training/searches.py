"""Train all that lies above the classifiers."""

from dataclasses import replace

from ..analysis.model import Model
from ..kb.store import KnowledgeBase
from ..linking.linker import Linker
from .base_models import Classified, Options, kept_base_models, train_base_models
from .confidence import with_confidences
from .linker import calibrated, with_linker, with_own_linker
from .search_spaces import SearchSpace


def train_searches(
    classified: Classified,
    linker: Linker,
    kb: KnowledgeBase,
    options: Options,
    *,
    teaches_links: bool = False,
    coreference_of: Model | None = None,
) -> Model:
    """The linker, Prune-and-Score, the multi-task weights and the confidences, in that order.

    With `teaches_links`, a corpus that has links enough to `kb` replaces `linker`. One without
    chains keeps the `coreference_of` a model.
    """
    own_linker = linker
    if teaches_links:
        seed, typed = options.tasks.seed, not options.is_single_task
        classified, own_linker = with_own_linker(classified, linker, kb, seed, typed=typed)
    elif coreference_of is None:
        classified = with_linker(classified, linker, kb)

    if coreference_of is None:
        base = train_base_models(classified, own_linker, options)
        model = with_confidences(base.model(options), base.stacked + base.held_out)
    else:
        base = kept_base_models(classified, own_linker, coreference_of)
        model = replace(base.model(options), calibrator=coreference_of.calibrator)

    if own_linker is linker:
        return model
    return calibrated(model, [SearchSpace.of(x, model.policy) for x in classified.corpus.held_out])
