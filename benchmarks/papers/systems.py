"""The multi-task paper's table of systems, with bootstrap intervals over test documents."""

from dataclasses import replace
from itertools import permutations

from markdown_table import print_table
from measures.intervals import interval, resampled

from entity_search.analysis.tasks import TASKS
from entity_search.multitask import Recipe

from .study import Study

_CONLL = [f"exact/with_singletons/{name}" for name in ("muc", "b_cubed", "ceaf_e")]
_MEASURES = {
    "CoNLL": _CONLL,
    "Type": ["type_accuracy"],
    "Link": ["link_accuracy"],
    "NERLC": ["nerlc"],
}
_COMPARISONS = [
    ("Pipeline", "Single-task"),
    ("Joint, good start", "Pipeline"),
    ("Joint, good start", "Joint, random start"),
    ("Cyclic, unshared", "Joint, good start"),
    ("Cyclic, unshared", "Single-task"),
]


def tuned_systems(study: Study) -> dict[str, Recipe]:
    """Dev chooses the pipeline's order, which the cyclic systems take over, and their cycles."""

    def best(recipes: list[Recipe]) -> Recipe:
        return max(recipes, key=lambda recipe: study.run(recipe)["dev"])

    pipeline = best([Recipe("pipeline", order) for order in permutations(TASKS)])
    cyclic = [Recipe("cyclic", pipeline.order, n_cycles=n) for n in (2, 3, 4)]
    return {
        "Single-task": Recipe("single"),
        "Pipeline": pipeline,
        "Joint, random start": Recipe("joint", random_start=True),
        "Joint, good start": Recipe("joint"),
        "Joint, score-agnostic pruning": Recipe("joint", pruning="agnostic", alpha=0.5),
        "Joint, score-sensitive pruning": Recipe("joint", pruning="sensitive", alpha=0.6),
        "Cyclic, unshared": best(cyclic),
        "Cyclic, shared": best([replace(recipe, shared=True) for recipe in cyclic]),
    }


def print_systems(study: Study, published: dict[str, str] | None = None) -> None:
    recipes = tuned_systems(study)
    results = {name: study.run(recipe) for name, recipe in recipes.items()}
    has_links = any(m.link for document in study.splits["test"] for m in document.mentions)
    measures = list(_MEASURES)[: 4 if has_links else 2]
    scores = {
        name: [resampled(result["counts"], _MEASURES[measure]) for measure in measures]
        for name, result in results.items()
    }
    rows = [
        [name, *map(interval, scores[name]), x["ceaf_m"], x["training"], f"{x['inference']:.2f}"]
        for name, x in results.items()
    ]
    header = ["System", *measures, "Cross-document CEAFm", "Training, s", "Inference, s"]
    if published:
        header.append("Published CoNLL / type / link")
        rows = [[*row, published.get(row[0], "")] for row in rows]
    print_table(header, rows)
    differences = [
        [
            f"{a} less {b}",
            *(interval(x - y, "+") for x, y in zip(scores[a], scores[b], strict=True)),
        ]
        for a, b in _COMPARISONS
    ]
    print_table(["Paired difference", *measures], differences)
    cycles = [recipes[f"Cyclic, {kind}"].n_cycles for kind in ("unshared", "shared")]
    print(
        f"C: {results['Pipeline']['c']:g}. Order: {', '.join(recipes['Pipeline'].order)}. "
        f"Training cycles: {cycles[0]} unshared, "
        f"{cycles[1]} shared. The classifiers, rankers and linker that all systems share took "
        f"{results['Pipeline']['shared_training']:.0f} s more.\n"
    )
