"""The thresholds that held-out documents choose."""

import pytest
from aligning import aligned, analyser

from entity_search.training import coreference


@pytest.mark.parametrize(("gain", "expected"), [(0.1, 0.0), (5.0, -1.2)])
def test_bolder_merges_must_gain_more_than_chance_gives(monkeypatch, gain, expected):
    model, costs = analyser().model, []
    monkeypatch.setattr(coreference, "_MIN_TUNING_MENTIONS", 0)
    monkeypatch.setattr(coreference, "with_merge_cost", lambda x, cost: costs.append(cost) or x)
    monkeypatch.setattr(coreference, "conll", lambda *_: 60 + gain * (costs[-1] == -1.2))
    held_out = [aligned("[Maria|1] went home. [She|1] slept.")]
    assert coreference.tune_policy(model.policy, held_out, model.thresholds)[0] == expected
