"""Splits, scores and charts under counts, groups and time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from logreg.analysis.evaluation import Evaluation, evaluate, validate
from logreg.analysis.folds import folds
from logreg.analysis.replay import Replay
from logreg.analysis.rivals import contest
from logreg.charts import evaluation as evaluation_charts
from logreg.charts.confusion import confusion_chart
from logreg.charts.distribution import balance_chart, feature_chart
from logreg.charts.sigmoid import sigmoid_chart
from logreg.charts.teaching import row_loss_chart
from logreg.core import sigmoid
from logreg.data.dataset import Dataset
from logreg.data.design import design_of
from logreg.data.plane import plane_of
from logreg.experiment import run_experiment, run_on_plane
from logreg.model.defaults import resolve
from logreg.settings import Settings

EXACT = Settings(solver="exact")
WHOLE = replace(EXACT, test_share=0.0)


def dataset_from(frame, private=False, **roles):
    return Dataset("table", frame, resolve(frame, "y", **roles).specification, private=private)


def counted(scale=1, classes=2):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        [(x / 2, site, y) for x in range(6) for site in "ab" for y in range(classes)],
        columns=["x", "site", "y"],
    )
    return frame.assign(n=scale * rng.poisson(np.where(frame.y == 1, 3 + 9 * frame.x, 14)))


def both(classes=2):
    frame = counted(classes=classes)
    expanded = frame.loc[frame.index.repeat(frame.n)].drop(columns="n").reset_index(drop=True)
    return dataset_from(frame, count="n"), dataset_from(expanded)


def people(rng, size=80, visits=6):
    who = np.arange(size).repeat(visits)
    x = rng.normal(size=size)[who] + 0.2 * rng.normal(size=len(who))
    z = x + 2 * rng.normal(size=size)[who]
    return pd.DataFrame({"id": who, "x": x, "y": (rng.random(len(who)) < sigmoid(z)) * 1})


def drawn(figure):
    """A figure's numbers in order, less the row numbers that it shows on hover."""
    if isinstance(figure, dict):
        return drawn([value for key, value in figure.items() if key != "customdata"])
    if isinstance(figure, list | tuple):
        return np.concatenate([[], *map(drawn, figure)])
    if hasattr(figure, "__dict__"):
        return drawn(vars(figure))
    values = np.asarray(figure)
    return values.ravel().astype(float) if values.dtype.kind in "iuf" else np.array([])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("solver", ["exact", "gd", "sgd", "adam"])
def test_counts_train_as_the_expanded_table_does(solver, classes):
    settings = replace(WHOLE, solver=solver, iterations=20, learning_rate=0.1, lam=3.0)
    short, long = (run_experiment(each, settings).trace for each in both(classes))
    np.testing.assert_allclose(short.theta, long.theta, atol=1e-7)
    assert short.costs[-1] == pytest.approx(long.costs[-1])


@pytest.mark.parametrize("classes", [2, 3])
def test_counts_score_and_draw_as_the_expanded_table_does(classes):
    def shown(dataset):
        run = run_experiment(dataset, replace(WHOLE, solver="gd", iterations=30))
        evaluation, replay = evaluate(run), Replay.of(run, run.design.train)
        scores, target = evaluation.scores(0.4), run.design.target
        charts = [
            evaluation_charts.roc_chart(evaluation, scores),
            evaluation_charts.precision_recall_chart(evaluation, scores),
            evaluation_charts.calibration_chart(evaluation, 0.4),
            evaluation_charts.probabilities_chart(evaluation, 0.4),
            confusion_chart(replay, None),
            sigmoid_chart(replay),
            row_loss_chart(replay),
            balance_chart(target),
            *(feature_chart(dataset, name, target) for name in dataset.features),
        ]
        flat = run_on_plane(plane_of(dataset, WHOLE.recipe, ("x",), 2), WHOLE).trace.theta
        notes = [repr(chart.note).replace("case", "row") for chart in charts]
        return notes, drawn([scores, evaluation.summary(), replay.loss, flat, charts])

    (short_notes, short), (long_notes, long) = map(shown, both(classes))
    assert short_notes == long_notes
    assert len(short) > 1000
    np.testing.assert_allclose(short, long, atol=1e-7)


@pytest.mark.parametrize("scale", [1, 3_000_000, 10**10])
def test_splits_and_folds_divide_cases(scale):
    frame = counted(scale)
    dataset = dataset_from(frame, count="n")
    design = design_of(dataset, EXACT.recipe)

    def by_row(part):
        return np.bincount(dataset.cases.source[part.rows], part.weights, len(frame))

    assert (by_row(design.train) + by_row(design.test)).tolist() == frame.n.tolist()
    assert design.test.size == pytest.approx(0.2 * frame.n.sum(), rel=0.01)
    left_out = [by_row(fold.test) for fold in folds(dataset, EXACT.recipe)]
    assert sum(left_out).tolist() == by_row(design.train).tolist()
    assert np.ptp(np.sum(left_out, axis=1)) < 0.05 * np.sum(left_out[0])
    quick = replace(EXACT, solver="sgd", iterations=2, batch_size=512)
    assert run_experiment(dataset, quick).trace.costs[-1] < np.log(2)


def test_a_group_stays_on_one_side_of_every_split():
    frame = people(np.random.default_rng(0))
    dataset = dataset_from(frame)
    design, every = design_of(dataset, EXACT.recipe), list(folds(dataset, EXACT.recipe, 300))
    assert design.test.size == pytest.approx(0.2 * len(frame), abs=6)
    for split in (design, *every):
        assert not set(frame.id[split.train.rows]) & set(frame.id[split.test.rows])
    assert sum(fold.test.size for fold in every) == 300


def test_time_tests_on_the_latest_and_folds_run_forwards():
    frame = people(np.random.default_rng(0)).drop(columns="id")
    frame["day"] = pd.date_range("2024-01-01", periods=60).repeat(8)[::-1]
    dataset = dataset_from(frame, private=True)
    design, every = design_of(dataset, EXACT.recipe), list(folds(dataset, EXACT.recipe))
    assert (design.test.rows.tolist(), len(every)) == (list(range(96)), 5)
    for split in (design, *every):
        assert frame.day[split.train.rows].max() < frame.day[split.test.rows].min()
    assert evaluate(run_experiment(dataset, WHOLE)).rows.tolist() == list(range(96))


def test_an_own_small_table_is_scored_on_every_row_by_folds():
    frame = people(np.random.default_rng(0), 190, 1).drop(columns="id")
    own, areas, single = dataset_from(frame, private=True), [], []
    for seed in range(8):
        settings = replace(EXACT, seed=seed)
        areas.append(evaluate(run_experiment(own, settings)).ranking.auc.value)
        single.append(evaluate(run_experiment(dataset_from(frame), settings)).ranking.auc.value)
    assert np.ptp(areas) < np.ptp(single) / 4
    held = validate(own, EXACT)
    assert sorted(held.rows) == list(range(190))
    assert held.summary() == pytest.approx(
        {
            "auc": metrics.roc_auc_score(held.y, held.p),
            "log_loss": metrics.log_loss(held.y, held.p),
            "brier": metrics.brier_score_loss(held.y, held.p),
            "accuracy": metrics.accuracy_score(held.y, held.p > 0.5),
        }
    )


def test_the_rivals_see_cases():
    short, long = (contest(each, WHOLE).auc.mean(axis=1) for each in both())
    np.testing.assert_allclose(short, long, atol=0.04)


def test_intervals_cover_95_percent_with_groups_and_not_without():
    def scores(frame, groups):
        y, z = frame.y.to_numpy(), frame.x.to_numpy()
        return Evaluation(("a", "b"), "test", y, z, np.ones(2) / 2, 1, None, groups).scores(0.5)

    rng = np.random.default_rng(0)
    truth, covered = scores(people(rng, 200_000, 1), None), []
    for frame in (people(rng) for _ in range(300)):
        pair = scores(frame, frame.id.to_numpy()), scores(frame, None)
        covered.append([[s[n].low <= truth[n].value <= s[n].high for n in truth] for s in pair])
    grouped, naive = np.mean(covered, axis=0)
    assert grouped == pytest.approx(0.95, abs=0.035)
    assert naive.max() < 0.85
