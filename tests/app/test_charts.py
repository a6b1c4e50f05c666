import io

import numpy as np
import pandas as pd
import pytest

from logreg import read_table
from logreg.charts.chart import last_frame
from logreg.charts.confusion import matrix_chart
from logreg.charts.cost import overlay_chart
from logreg.charts.style import PALETTE, class_colour
from logreg.charts.weights import weight_bars
from logreg.core import sigmoid
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.data.plane import numeric_features
from logreg.experiment import run_experiment
from logreg.model.specification import Specification
from logreg.settings import Settings
from logreg.ui.options import BoundaryView, EvaluateView, RaceView
from logreg.ui.scenes.boundary import boundary_run, boundary_scene
from logreg.ui.scenes.evaluate import evaluate_scene
from logreg.ui.scenes.optimizers import race_scene
from logreg.ui.scenes.playground import playground_scene
from logreg.ui.scenes.regularization import regularization_scene
from logreg.workspace.pins import comparison_table, pin_of, unused_name


@pytest.mark.parametrize("data", BUILT_IN)
def test_every_chart_is_valid_plotly_with_titled_axes(data, valid_chart):
    shown = built_in(data), Settings(data=data)
    numeric = tuple(numeric_features(shown[0], ()))
    scenes = [
        playground_scene(*shown, "test"),
        boundary_scene(*shown, BoundaryView(shape="current"), numeric[:2]),
        race_scene(*shown, RaceView(solid=data == "iris")),
        regularization_scene(*shown, 0.0),
        evaluate_scene(*shown, EvaluateView()),
    ]
    for chart in (chart for scene in scenes for chart in scene.charts.values()):
        figure = valid_chart(chart)
        if "xaxis" in chart.figure.get("layout", {}):
            assert figure.layout.xaxis.title.text
            assert figure.layout.yaxis.title.text or "Weights" in chart.title


def traces(chart):
    """Those in the legend, by name, as they stand at the end of playback."""
    drawn = last_frame(chart.figure)["data"]
    return {each["name"]: each for each in drawn if each.get("name") and each.get("showlegend", 1)}


def playground(dataset=None, **settings):
    dataset = dataset or built_in("breast_cancer")
    return playground_scene(dataset, Settings(**settings), "test").charts


@pytest.mark.parametrize(
    ("settings", "mode"),
    [
        ({}, "lines"),
        ({"learning_rate": 1}, "lines"),
        ({"solver": "exact"}, "lines"),
        ({"learning_rate": 100, "iterations": 10}, "lines"),  # Every iteration is a frame.
        ({"learning_rate": 100}, "markers"),
        ({"standardize": False}, "markers"),
        ({"solver": "sgd", "learning_rate": 3, "iterations": 300}, "markers"),
    ],
)
def test_losses_are_joined_only_where_a_line_is_true(settings, mode):
    drawn = traces(playground(**settings)["cost"])
    assert (drawn["train"]["mode"], drawn["test"]["mode"]) == (mode, mode)


def test_each_dot_is_the_loss_at_its_own_iteration():
    dots = traces(playground(learning_rate=100)["cost"])["test"]
    settings = Settings(learning_rate=100, iterations=int(dots["x"][40]))
    run = run_experiment(built_in("breast_cancer"), settings)
    z, y = run.design.test.X @ run.trace.theta[:-1] + run.trace.theta[-1], run.design.test.y
    assert dots["y"][40] == pytest.approx(np.logaddexp(0, (1 - 2 * y) * z).mean())


def noisy_table(classes, rows):
    rng = np.random.default_rng(0)
    codes = np.arange(rows) % classes
    frame = pd.DataFrame(rng.normal(size=(rows, 2)) + codes[:, None] / 3, columns=["a", "b"])
    return Dataset(
        "t", frame.assign(y=[f"class {code}" for code in codes]), Specification.of("y", ("a", "b"))
    )


def test_many_classes_are_named_and_not_told_apart_by_colour(valid_chart):
    dataset, settings = noisy_table(30, 600), Settings(solver="exact")
    charts = playground(dataset, solver="exact")
    plane = boundary_scene(dataset, settings, BoundaryView("current", degree=1), ("a", "b"))
    assert list(traces(charts["sigmoid"])) == ["any class", "mistake"]
    assert list(traces(plane.charts["boundary"])) == ["test rows"]
    assert len(valid_chart(charts["confusion"]).layout.xaxis.ticktext) == 6
    labels = valid_chart(charts["weights"]).data[-1].text
    assert len(set(labels)) == 30
    assert all(", for class " in label for label in labels)
    classes = [f"class {code}" for code in range(50)]
    assert len({class_colour(classes, code) for code in range(50)}) == 50


def test_huge_scores_do_not_squeeze_the_sigmoid():
    usual, wild = (playground(learning_rate=rate)["sigmoid"] for rate in (0.01, 10))
    assert "cut off" not in usual.figure["layout"]["xaxis"]["title"]["text"]
    across = wild.figure["layout"]["xaxis"]
    assert across["range"] == [-32, 32]
    assert across["title"]["text"].endswith("cut off at ±30")
    assert min(traces(wild)["malignant"]["x"]) == -30


def test_a_bouncing_run_leaves_a_thinner_trace_than_a_smooth_one():
    smooth, bouncing = (playground(learning_rate=rate)["cost"].ghost for rate in (10, 100))
    assert bouncing["line"]["width"] < 1 < smooth["line"]["width"]


def test_many_mistakes_leave_the_curve_for_a_strip_a_class():
    charts = playground(noisy_table(2, 2000), solver="exact", positive=("class 1",))
    drawn = traces(charts["sigmoid"])
    assert drawn["class 0"]["y"].max() < 0
    assert drawn["class 1"]["y"].min() > 1
    few = traces(playground()["sigmoid"])["benign"]
    np.testing.assert_allclose(few["y"], sigmoid(few["x"]))


@pytest.mark.parametrize(
    ("counts", "note"),
    [
        ([[5, 0], [0, 5]], "Every row is classified correctly."),
        ([[5, 2], [1, 5]], "Commonest mistake: 2 “a” called “b”."),
        ([[5, 2], [2, 5]], "2 mistakes each way."),
        ([[5, 2, 0], [1, 5, 2], [0, 0, 5]], "2 kinds of mistake tie for commonest, at 2 each."),
    ],
)
def test_no_mistake_is_called_the_commonest_in_a_tie(counts, note):
    assert last_frame(matrix_chart("t", np.array([counts]), "abc"[: len(counts)]).note) == note


def test_a_cut_down_matrix_holds_the_commonest_mistake():
    counts = np.eye(10, dtype=int) + np.tri(10, k=-1, dtype=int) * (np.arange(10) < 3)
    counts[8, 9] = 2
    chart = matrix_chart("t", counts[None], "abcdefghij", most=4)
    assert {"i", "j"} < set(chart.figure["layout"]["xaxis"]["ticktext"])


@pytest.mark.parametrize("data", ["breast_cancer", "challenger", "iris"])
def test_no_path_over_lambda_is_cut_off(data):
    for chart in regularization_scene(built_in(data), Settings(data=data), 0.0).charts.values():
        axis = chart.figure["layout"]["yaxis"]
        low, high = 10 ** np.array(axis["range"]) if "type" in axis else axis["range"]
        for trace in traces(chart).values():
            assert low <= np.nanmin(trace["y"]) <= np.nanmax(trace["y"]) <= high


def test_lambda_zero_is_not_marked_as_the_smallest_on_the_axis():
    dataset = built_in("breast_cancer")
    zero, two = (regularization_scene(dataset, Settings(lam=lam), 0.0) for lam in (0.0, 2.0))
    assert traces(two.charts["loss"])["your lambda"]["x"].tolist() == [2, 2]
    assert "your lambda" not in traces(zero.charts["loss"])
    assert "Your lambda, 0, lies off the log axes" in zero.messages[0].text


def test_pinned_runs_read_as_the_playground_does(valid_chart):
    runs = [run_experiment(built_in("breast_cancer"), Settings(solver=s)) for s in ("gd", "exact")]
    pins = [pin_of(name, run) for name, run in zip("ab", runs, strict=True)]
    table = comparison_table(pins)
    assert all(name[0].isupper() for name in table)
    assert table.loc[0, ["Cost", "Log loss", "Accuracy"]].tolist() == ["0.0972", "0.127", "96.5%"]
    figure = valid_chart(
        overlay_chart([(p.name, np.array(p.steps), np.array(p.costs)) for p in pins * 4])
    )
    looks = {(trace.line.color, trace.line.dash) for trace in figure.data if trace.name}
    assert len(looks) == 8
    assert not {colour for colour, _ in looks} & set(PALETTE[:2])
    assert figure.layout.xaxis.type == "log"
    assert unused_name("a", ["a", "a (2)"]) == "a (3)"


def test_a_boundary_on_a_sample_keeps_lambdas_strength_per_row():
    dataset, settings = noisy_table(2, 50_000), Settings(solver="exact", lam=1000.0)
    shown = dataset, settings, BoundaryView("current", degree=1), ("a", "b")
    assert "sample of 5,000 rows" in boundary_scene(*shown).messages[0].text
    whole = run_experiment(dataset, settings).trace.theta[:-1]
    sampled = boundary_run(*shown)[1].trace.theta[:-1]
    assert np.linalg.norm(sampled) == pytest.approx(np.linalg.norm(whole), rel=0.15)


def test_the_strongest_weight_is_the_longest_bar_even_if_negative():
    weights = np.array([[[-3.0, 1, 2], [0.5, -2.5, 2.5]]])
    chart = weight_bars(weights, ["x", "y"], ["a", "b", "c"], "weight")
    assert last_frame(chart.note) == "The strongest, “x”, counts against “a”."


def test_long_class_names_keep_their_start_unless_they_share_it():
    names = ["Billing question", "Technical (app)", "Technical (web)"]
    chart = matrix_chart("", np.eye(3, dtype=int)[None], names)
    shown = chart.figure["layout"]["yaxis"]["ticktext"]
    assert shown == ["Billing qu…", "Techn…(app)", "Techn…(web)"]


def test_the_sigmoid_numbers_rows_as_their_spreadsheet_does():
    cells = "".join(f"{x}.5,{'ab'[x % 2]}\n" for x in range(30))
    frame = read_table(io.StringIO(f"x,y\n{cells}"))
    dataset = Dataset("own", frame, Specification.of("y", ["x"]), split="none")
    chart = playground_scene(dataset, Settings(), "train").charts["sigmoid"]
    numbers = [row for trace in chart.figure["data"] for row in trace.get("customdata", ())]
    assert sorted(numbers) == list(range(2, 32))  # The header is row 1.
