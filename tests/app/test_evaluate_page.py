import numpy as np
import pandas as pd
import pytest


def suggestion(visit, effect, **query):
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    y = np.where(effect * x + rng.logistic(size=600) > 1.5, "yes", "no")
    table = pd.DataFrame({"x": x, "bought": y}).to_csv(index=False).encode()
    return visit("evaluate", table, **query).stages[0]["scene"]["messages"][-1]["text"]


@pytest.mark.parametrize(
    ("query", "answer"), [({}, "no"), ({"miss_cost": 100}, "yes"), ({"aim": "f1"}, "yes")]
)
def test_a_threshold_that_only_imitates_a_fixed_answer_says_so(visit, query, answer):
    assert f"Always answering “{answer}” does about as well" in suggestion(visit, 0, **query)


def test_a_useful_threshold_is_set_beside_the_usual_one(visit):
    text = suggestion(visit, 3, miss_cost=10)
    assert text.endswith(" at 0.5.") and "Always" not in text


def test_typed_costs_give_the_total(visit):
    """The reference run misses 1 row and raises 3 false alarms."""
    stage = visit("evaluate", miss_cost=2500, false_alarm_cost=0.5).stages[0]
    assert "total cost" in str(stage) and "'2,502'" in str(stage)
