"""How the Boundary and Optimizers pages open."""

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from logreg.data.toys import toy
from logreg.settings import Settings


def controls(page):
    return {control["name"]: control["value"] for control in page.stages[0]["controls"]}


def axis_titles(page):
    layout = page.stages[0]["scene"]["charts"][0]["figure"]["layout"]
    return [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")]


def table(*columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"smokes": rng.integers(0, 2, 80), "bought": rng.choice(["y", "n"], 80)})
    frame[list(columns)] = rng.normal(size=(80, len(columns)))
    return frame[["smokes", *columns, "bought"]].to_csv(index=False).encode()


def test_the_boundary_opens_on_columns_that_vary(visit):
    both, one = table("age", "dose"), table("age")
    assert axis_titles(visit("boundary", both, shape="current")) == ["age", "dose"]
    assert controls(visit("boundary", one, shape="current"))["up"] == "-1"
    assert axis_titles(visit("boundary", both, shape="current", across=2)) == ["dose", "age"]
    assert axis_titles(visit("boundary", both, shape="current", up=0)) == ["age", "smokes"]


@pytest.mark.parametrize(
    ("query", "degree"),
    [({}, "3"), ({"shape": "current"}, "1"), ({"shape": "current", "degree": 3}, "3")],
)
def test_the_current_data_starts_with_a_straight_line(visit, query, degree):
    assert controls(visit("boundary", **query))["degree"] == degree


@pytest.mark.parametrize(
    ("query", "rate"),
    [
        ({}, "0.2"),
        ({"learning_rate": 0.03}, "0.03"),
        ({"learning_rate": 0.03, "race_learning_rate": 0.2}, "0.2"),
        ({"race_learning_rate": 0.01}, "0.01"),
        ({"hide": "learning_rate"}, None),
    ],
)
def test_the_races_rate(visit, query, rate):
    assert controls(visit("optimizers", **query)).get("race_learning_rate") == rate


def test_racers_out_of_view_are_named(visit):
    for rate, named in ((0.2, False), (0.5, True)):
        scene = visit("optimizers", race_learning_rate=rate).stages[0]["scene"]
        assert ("Partly out of view: Adam." in scene["charts"][0]["note"]) is named


def test_the_race_opens_at_the_experiments_lambda_and_no_slider_changes_the_experiment(visit):
    shown = controls(visit("optimizers", lam=10, batch_size=8))
    assert (shown["race_lam"], shown["race_batch_size"]) == ("10", "8")
    assert not shown.keys() & vars(Settings()).keys()
    assert controls(visit("optimizers", lam=10, race_lam=1))["race_lam"] == "1"


def test_regularization_offers_l1_after_adam_was_chosen(visit):
    stage = visit("regularization", solver="adam", path_l1_ratio=1).stages[0]
    assert [label for _, label in stage["controls"][1]["options"]] == ["L2", "Elastic net", "L1"]
    (message,) = stage["scene"]["messages"]
    assert "under L1" in message["title"]
    adopted = visit("regularization", **message["actions"][0]["changes"]).stages[0]["scene"]
    assert (adopted["messages"][0]["tone"], adopted["messages"][0]["title"]) == (
        "good",
        message["title"],
    )


def test_the_eraser_spares_the_last_training_point_of_a_colour():
    def erase_every_point():
        import streamlit as st

        from logreg.data import toys
        from logreg.ui.sections.toy_points import edit_points
        from logreg.ui.state import change
        from logreg.ui.visitors import Visitor

        st.session_state.visitor = Visitor()
        change(size=20, tool="erase")
        for x, y, _ in toys.toy("moons", 20, 0.3).frame.to_numpy():
            edit_points("boundary", x, y)

    app = AppTest.from_function(erase_every_point, default_timeout=60).run()
    assert not app.exception
    erased = tuple(map(int, app.session_state["visitor"].workspace.texts["erased"].split(",")))
    assert sorted(toy("moons", 20, 0.3, (), erased).frame["colour"]) == ["blue", "orange"]
