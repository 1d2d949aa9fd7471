"""The greedy search, and the replay of antecedent links into clusters."""

from libcpp.vector cimport vector

from ..ranking._trees cimport Evaluator
from ._state cimport NEW, State
from ._types cimport Features

cdef float REQUIRED_MARGIN = 20  # by which a MERGE that a name requires beats NEW
cdef float HOPELESS = 7  # a MERGE this far behind the best action is not reported


cdef void keep_best(vector[int]& kept, const float* scores, int n, int width) noexcept nogil:
    """The positions of the `width` best scores, best first; of equals, the earlier."""
    cdef int i, k
    kept.clear()
    for i in range(n):
        if <int>kept.size() < width:
            kept.push_back(i)
        elif scores[i] <= scores[kept.back()]:
            continue
        k = <int>kept.size() - 1
        while k > 0 and scores[kept[k - 1]] < scores[i]:
            kept[k] = kept[k - 1]
            k -= 1
        kept[k] = i


def prune_and_score(
    State state,
    Evaluator pruner,
    Evaluator scorer,
    int[:, ::1] antecedents,
    float[:, ::1] scores,
    int[::1] choices,
):
    """Run `state` to its end. The outputs have a row for each mention.

    Column 0 is NEW, whether or not it survived; the other b are the surviving MERGEs, and
    are left untouched where there are fewer. `choices` gets the column of the action taken.
    """
    cdef int b = <int>antecedents.shape[1] - 1, i, k, n_actions, action, column, best, taken
    cdef vector[int] survivors
    cdef vector[float] ranks, values
    cdef vector[Features] rows
    with nogil:
        while state.mention >= 0:
            i = state.mention
            state.expand()
            n_actions = <int>state.actions.size()
            antecedents[i, 0], scores[i, 0], choices[i] = i, 0, 0
            taken = state.required()
            if taken != NEW and n_actions > 1:
                antecedents[i, 1], scores[i, 1] = state.best_member(taken), REQUIRED_MARGIN
                choices[i] = 1
                state.apply(taken)
                continue
            ranks.resize(n_actions)
            pruner.score(<float*>state.rows.data(), n_actions, ranks.data())
            keep_best(survivors, ranks.data(), n_actions, b)
            rows.clear()
            for k in survivors:
                rows.push_back(state.rows[k])
            rows.push_back(state.rows.back())
            values.resize(rows.size())
            scorer.score(<float*>rows.data(), <int>rows.size(), values.data())
            best, column = 0, 0
            for k in range(<int>survivors.size()):
                if values[k] > values[best]:
                    best = k
            taken = state.actions[survivors[best]]
            for k in range(<int>survivors.size()):
                action = state.actions[survivors[k]]
                if action != NEW and values[k] > values[best] - HOPELESS:
                    column += 1
                    antecedents[i, column] = state.best_member(action)
                    scores[i, column] = values[k] - values.back()
                    if k == best:
                        choices[i] = column
            state.apply(taken)


def follow(State state, const int[::1] antecedents, int[::1] clusters):
    """Join each mention to its antecedent's cluster, unless their names say otherwise."""
    cdef int i, action
    with nogil:
        while state.mention >= 0:
            i, action = state.mention, state.required()
            if action == NEW and antecedents[i] >= 0:
                action = state.cluster_of[antecedents[i]]
                if action != NEW and (state.forbids(action) or state.is_stranger(antecedents[i])):
                    action = NEW
            state.apply(action)
            clusters[i] = state.cluster_of[i]
