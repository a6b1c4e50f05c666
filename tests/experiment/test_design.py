from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from logreg.analysis.folds import folds
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.data.design import design_of
from logreg.data.plane import plane_of
from logreg.data.splitting import held_out
from logreg.data.toys import toy
from logreg.experiment import run_experiment
from logreg.model.specification import Specification
from logreg.settings import Settings

RECIPE = Settings().recipe


def table(**columns):
    frame = pd.DataFrame(columns)
    features = tuple(frame.columns[:-1])
    text = frozenset(name for name in features if frame[name].dtype.kind == "O")
    return Dataset("test", frame, Specification.of("y", features, text), split="none")


def test_the_breast_cancer_table_is_scikit_learns():
    expected, frame = load_breast_cancer(as_frame=True), built_in("breast_cancer").frame
    pd.testing.assert_frame_equal(frame.iloc[:, :-1], expected.data, check_column_type=False)
    assert frame["diagnosis"].tolist() == expected.target_names[expected.target].tolist()


def test_the_reference_run():
    run = run_experiment(built_in("breast_cancer"), Settings())
    assert run.trace.costs[[0, 1, 1000]] == pytest.approx(
        [np.log(2), 0.6727278696847815, 0.09716383886224068], abs=1e-9
    )
    assert run.trace.theta[-1] == pytest.approx(0.3615606325069606, abs=1e-9)
    assert run.optimum.costs[-1] == pytest.approx(0.06095682719111317, abs=1e-9)
    assert set(run.design.train.rows) == set(np.random.RandomState(42).permutation(569)[:455])


def test_frames_are_denser_at_the_start():
    gaps = np.diff(run_experiment(built_in("breast_cancer"), Settings()).trace.steps)
    assert gaps[0] == 1
    assert gaps[-1] > 15


def test_scaling_comes_from_the_training_rows_alone():
    dataset = built_in("wine")
    design = design_of(dataset, RECIPE)
    raw = dataset.frame[list(dataset.features)].to_numpy()
    expected = StandardScaler().fit(raw[design.train.rows]).transform(raw[design.test.rows])
    np.testing.assert_allclose(design.test.X, expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_a_stratified_split_keeps_the_shares_and_trains_on_every_class(seed):
    rng = np.random.default_rng(seed)
    sizes, share = rng.integers(1, 60, 4), rng.uniform(0, 0.5)
    codes = rng.permutation(np.repeat(np.arange(4), sizes))
    tested = np.bincount(codes[held_out(codes, share, seed, stratified=True)], minlength=4)
    assert (np.abs(tested - share * sizes) <= 0.5).all()
    assert (tested < sizes).all()


def test_missing_values_and_rare_levels_cost_no_row():
    dataset = table(
        size=[1.0, 2, 9, None] * 5,
        town=["a"] * 7 + ["b"] * 5 + ["c", "d", "d"] + [None] * 5,
        y=[0, 1] * 10,
    )
    design = design_of(dataset, replace(RECIPE, standardize=False))
    assert design.encoder.names == [
        "size",
        "size is missing",
        "town is missing",
        "town[b]",
        "town[(rare levels)]",
    ]
    assert design.train.X[[3, 9, 13, 19]].tolist() == [
        [2, 1, 0, 0, 0],
        [2, 0, 0, 1, 0],
        [2, 0, 0, 0, 1],
        [2, 1, 1, 0, 0],
    ]


def test_a_constant_column_is_zero_not_rounding_noise():
    design = design_of(table(flat=[0.1] * 7, x=range(7), y=[0, 1, 0, 1, 0, 1, 1]), RECIPE)
    assert not design.train.X[:, 0].any()


def test_folds_cover_the_training_rows_and_refit_the_scaling():
    dataset = built_in("breast_cancer")
    every = list(folds(dataset, RECIPE))
    left_out = np.sort(np.concatenate([fold.test.rows for fold in every]))
    assert left_out.tolist() == design_of(dataset, RECIPE).train.rows.tolist()
    for fold in every:
        assert not set(fold.train.rows) & set(fold.test.rows)
        np.testing.assert_allclose(fold.train.X.mean(axis=0), 0, atol=1e-12)


def test_polynomial_terms_match_scikit_learn():
    dataset, axes = built_in("iris"), ("sepal length (cm)", "petal width (cm)")
    plane, design = plane_of(dataset, RECIPE, axes, 4), design_of(dataset, RECIPE)
    raw = dataset.frame[list(axes)].to_numpy()
    unit = StandardScaler().fit(raw[design.train.rows]).transform(raw[design.test.rows])
    np.testing.assert_allclose(
        design_of(plane.expanded, replace(RECIPE, standardize=False)).test.X,
        PolynomialFeatures(4, include_bias=False).fit_transform(unit),
        atol=1e-10,
    )


def test_editing_toy_points_leaves_the_split_alone():
    plain, edited = toy("moons", 40, 0.2), toy("moons", 40, 0.2, ((1.0, 2.0, 1),), (3,))
    assert edited.split.tolist() == [*np.delete(plain.split, 3), False]
    assert edited.frame.iloc[-1].tolist() == [1.0, 2.0, "orange"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_set_has_an_optimum_that_beats_the_majority(name):
    run = run_experiment(built_in(name), Settings(data=name, solver="exact"))
    shares = np.bincount(run.design.train.y) / len(run.design.train.y)
    assert run.trace.status == "converged"
    assert run.trace.costs[-1] < 0.8 * -(shares @ np.log(shares))
