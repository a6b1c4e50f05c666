import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from logreg import LogisticRegression
from logreg.core import SOLVERS
from logreg.errors import InputError


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(
    [LogisticRegression(), LogisticRegression("newton"), LogisticRegression(l1_ratio=0.5)]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("lam", "l1_ratio"), [(0, 0), (3, 0), (3, 0.5), (3, 1)])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("class_weight", [None, "balanced", {"a": 3}], ids=str)
def test_fits_agree_with_scikit_learn(simulate, lam, l1_ratio, classes, class_weight):
    X, codes = simulate(200, 8, classes, correlation=0.4)
    y = np.array(list("abc"))[codes]
    weight = np.random.default_rng(0).uniform(0.5, 2, 200) if class_weight else None
    shared = {"l1_ratio": l1_ratio, "class_weight": class_weight}
    ours = LogisticRegression(lam=lam, **shared).fit(X, y, weight)
    theirs = linear_model.LogisticRegression(
        C=1 / lam if lam else np.inf,
        solver="saga" if l1_ratio else "newton-cg",
        tol=1e-11,
        max_iter=100_000,
        random_state=0,
        **shared,
    ).fit(X, y, weight)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6)
    np.testing.assert_array_equal(ours.coef_ == 0, theirs.coef_ == 0)
    np.testing.assert_allclose(ours.predict_log_proba(X), theirs.predict_log_proba(X), atol=1e-5)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("shape", [(30_000, 20), (2000, 300)], ids=str)
def test_large_fits_agree_with_scikit_learn(simulate, shape):
    X, y = simulate(*shape)
    theirs = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    np.testing.assert_allclose(LogisticRegression().fit(X, y).coef_, theirs.coef_, atol=2e-5)


def test_cost_history_starts_after_the_first_update(cancer):
    model = LogisticRegression("gd").fit(*cancer)
    assert (len(model.cost_history_), model.n_iter_, model.status_) == (1000, 1000, "descending")
    assert model.cost_history_[0] == pytest.approx(0.6727278696847815, abs=1e-12)


def test_grid_search_over_a_pipeline(raw_cancer):
    def mean_scores(model, name, values):
        pipeline = make_pipeline(StandardScaler(), model)
        grid = {f"logisticregression__{name}": values}
        search = GridSearchCV(pipeline, grid, scoring="neg_log_loss", cv=3).fit(*raw_cancer)
        return search.cv_results_["mean_test_score"]

    peer = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10)
    ours = mean_scores(LogisticRegression(), "lam", [0.1, 1, 100])
    np.testing.assert_allclose(ours, mean_scores(peer, "C", [10, 1, 0.01]), rtol=1e-6)


@pytest.mark.parametrize(
    ("settings", "status", "advice"),
    [
        ({"lam": 0}, "no_optimum", "No finite optimum"),
        ({"solver": "gd", "learning_rate": 100}, "oscillating", "oscillating"),
        ({"solver": "gd", "learning_rate": 100, "lam": 10}, "diverged", "without bound"),
    ],
)
def test_trouble_is_warned_of(cancer, settings, status, advice):
    with pytest.warns(ConvergenceWarning, match=advice):
        assert LogisticRegression(**settings).fit(*cancer).status_ == status


def test_random_state_decides_the_shuffles(cancer):
    def history(random_state):
        model = LogisticRegression("sgd", iterations=2, random_state=random_state)
        return model.fit(*cancer).cost_history_.tolist()

    assert history(1) == history(1) != history(2)
    assert history(np.random.RandomState(0)) == history(np.random.RandomState(0))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("solver", "lbfgs"),
        ("learning_rate", 0),
        ("learning_rate", "fast"),
        ("iterations", 0),
        ("iterations", 2.5),
        ("lam", -1),
        ("lam", np.inf),
        ("l1_ratio", None),
        ("batch_size", 0),
        ("tol", -1),
        ("class_weight", "even"),
        ("class_weight", {0: -1}),
        ("class_weight", {0: 0}),
        ("random_state", "x"),
    ],
)
def test_a_bad_setting_is_named(cancer, name, value):
    with pytest.raises(InputError, match=name):
        LogisticRegression(**{name: value}).fit(*cancer)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize("shape", [(20, 3), (10, 30), (50_000, 4), (1500, 400)], ids=str)
def test_one_bad_cell_is_found_on_every_route(simulate, solver, bad, shape):
    X, y = simulate(*shape)
    X[7, 1] = bad
    with pytest.raises(InputError, match=r"^X contains NaN, infinity"):
        LogisticRegression(solver).fit(X, y)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1, 1, 1], "y has only one class"),
        ([0.5, 1.5, 2.5], "y must hold classes"),
        (pd.Series(["a", 1, "b"], dtype=object), "y mixes kinds"),
        (pd.Series(["a", None, "b"], dtype=object), "y is missing"),
        ([0, 1], "one class for each|inconsistent numbers"),
    ],
)
def test_bad_labels_are_explained(y, message):
    with pytest.raises(InputError, match=message):
        LogisticRegression().fit(np.eye(3), y)


def test_it_takes_the_sparse_matrix_of_a_pipeline(monkeypatch):
    rng = np.random.default_rng(0)
    levels = rng.integers(12, size=(300, 3))
    y = levels[:, 0] + rng.normal(0, 3, 300) > 6
    ours, dense = (
        make_pipeline(OneHotEncoder(sparse_output=sparse), LogisticRegression()).fit(levels, y)
        for sparse in (True, False)
    )
    np.testing.assert_allclose(ours.predict_proba(levels), dense.predict_proba(levels), atol=1e-12)
    monkeypatch.setenv("LOGREG_MAX_CELLS", "10000")
    with pytest.raises(InputError, match="300 rows of 36 columns are over the limit"):
        ours.fit(levels, y)


@pytest.mark.parametrize(
    ("labels", "dtype"),
    [("aba", "string"), ("aba", object), ([0, 1, 0], "Int64"), ([True, False, True], "boolean")],
)
def test_a_missing_label_is_an_input_error(labels, dtype):
    y = pd.Series([*labels, pd.NA], dtype=dtype)
    with pytest.raises(InputError, match=r"missing .* in 1 of its rows"):
        LogisticRegression().fit(np.arange(4.0)[:, None], y)
