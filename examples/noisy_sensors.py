"""The multi-task search on a task that has nothing to do with entities.

Each hour, one unreliable sensor reports the weather and another the traffic. Weather persists
from hour to hour and rain brings jams, so each task can correct the other.
"""

import numpy as np

from entity_search.multitask import Example, FeatureSpace, Predictor, Problem, Recipe, learn

WEATHER, TRAFFIC = ["dry", "rain"], ["free", "jam"]
SPACE = FeatureSpace(["weather", "traffic"])
SENSOR = {task: SPACE.add(f"{task} sensor", [task]) for task in SPACE.tasks}
PERSISTS = SPACE.add("next hour", ["weather"], WEATHER, WEATHER)
CAUSES = SPACE.add("same hour", ["weather", "traffic"], WEATHER, TRAFFIC)


def day(random: np.random.Generator) -> Example:
    weather = (random.integers(2) + (random.random(24) < 0.1).cumsum()) % 2
    traffic = weather ^ (random.random(24) < 0.05)
    problem, variables, wrong = Problem(SPACE), {}, []
    for task, truth in zip(SPACE.tasks, (weather, traffic), strict=True):
        is_right = truth[:, None] == [0, 1]
        readings = is_right + random.normal(0, 0.9, (24, 2))
        start, values = readings.argmax(1), readings.reshape(-1, 1)
        variables[task] = problem.add_variables(task, 2, start, SENSOR[task], values)
        wrong.append(~is_right)
    hours = variables["weather"]
    problem.add_factors(hours[:-1], hours[1:], problem.add_table(PERSISTS))
    problem.add_factors(hours, variables["traffic"], problem.add_table(CAUSES))
    return Example(problem, np.ravel(wrong))


def days(n: int, seed: int) -> list[Example]:
    random = np.random.default_rng(seed)
    return [day(random) for _ in range(n)]


def accuracy(predictor: Predictor, examples: list[Example]) -> float:
    return 1 - float(np.mean([e.n_errors(predictor(e.problem)) / 48 for e in examples]))


if __name__ == "__main__":
    for architecture in ("single", "pipeline", "joint", "cyclic"):
        learned = learn(SPACE, days(40, seed=0), Recipe(architecture, c=0.001))
        print(f"{architecture:<9}{accuracy(learned, days(200, seed=1)):.1%}")
