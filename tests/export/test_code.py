import io
import json
from dataclasses import replace

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

from logreg.analysis.metrics import decide
from logreg.core import SOLVERS, probabilities, scores
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.data.reading import read_bytes
from logreg.experiment import run_experiment
from logreg.export.code import SourceFile, notebook, numpy_script, sklearn_script
from logreg.model.defaults import resolve
from logreg.model.specification import Specification
from logreg.settings import Settings
from logreg.words import PASTED

HOSTILE = ["'''\"\"\"); raise SystemExit #", "{name} \\ %s {0}", "!ls ünï 名", "x " * 80 + "end"]


def execute(code):
    names = {}
    exec(compile(code, "generated.py", "exec"), names)
    return names


def built_in_run(data, **settings):
    return run_experiment(built_in(data), Settings(data=data, **settings))


def assert_reproduces(run, source=None):
    result = execute(numpy_script(run, source))
    part = run.design.scored
    np.testing.assert_allclose(result["X"][result["test"]], part.X, atol=1e-9)
    np.testing.assert_allclose(
        result["theta"], run.trace.theta, atol=1e-4 if run.settings.solves else 1e-9, rtol=1e-6
    )
    assert result["cost"](result["theta"]) == pytest.approx(run.trace.costs[-1], rel=1e-8)
    expected = decide(
        probabilities(scores(part.X, run.trace.theta)),
        run.settings.threshold,
        binary=run.design.binary,
    )
    np.testing.assert_array_equal(result["predicted"], expected)


def assert_optimal(run, model):
    theta = np.vstack([model.coef_.T, model.intercept_]).reshape(run.trace.theta.shape)
    assert run.objective.cost(theta) == pytest.approx(run.optimum.costs[-1], rel=1e-6)


@pytest.fixture
def uploaded(tmp_path, monkeypatch, dataset_of):
    monkeypatch.chdir(tmp_path)

    def upload(content, name="my 'rows'.csv", **details):
        (tmp_path / name).write_bytes(content)
        run = run_experiment(dataset_of(content, **details), Settings("upload", solver="exact"))
        return run, SourceFile(name, content, read_bytes(content).options)

    return upload


def test_the_code_reads_percentages_as_the_app_does(uploaded):
    run, source = uploaded(b"rate,y\n" + b"35%,1\n5%,0\n12.5%,1\n20%,0\n" * 10)
    assert execute(numpy_script(run, source))["table"]["rate"][0] == 0.35
    assert_reproduces(run, source)


@pytest.mark.parametrize(
    "terms",
    [
        "ns(`body mass (g)`, 4) * species + log(`bill depth (mm)`)",
        "poly(`body mass (g)`, 3) + `bill length (mm)`:island + log1p(`bill depth (mm)`)",
    ],
)
def test_the_code_builds_curves_and_products(terms):
    assert_reproduces(built_in_run("penguins", terms=terms, iterations=20))


def test_the_code_takes_dates_as_days_and_unseen_levels_as_rare(uploaded):
    towns = [f"town {i}" if i % 4 == 0 else "ab"[i % 2] for i in range(90)]
    rows = "".join(
        f"2024-{1 + i % 12:02}-{13 + i % 15},{towns[i]},{i % 3 % 2}\n" for i in range(90)
    )
    run, source = uploaded(f"seen,town,y\n{rows}".encode(), categorical=())
    settings = replace(run.settings, terms="ns(days(seen), 2) * town")
    assert_reproduces(run_experiment(run.dataset, settings), source)


def test_the_reference_run_is_short_and_prints_its_figures(capsys):
    code = numpy_script(built_in_run("breast_cancer"), None)
    execute(code)
    printed = capsys.readouterr().out
    assert "cost: 0.09716383886" in printed
    assert f"accuracy: {110 / 114}" in printed
    assert len(code.splitlines()) < 80


@pytest.mark.parametrize("data", BUILT_IN)
@pytest.mark.parametrize("solver", SOLVERS)
def test_numpy_reproduces_every_solver(data, solver):
    assert_reproduces(built_in_run(data, solver=solver, iterations=20, threshold=0.3, seed=7))


@pytest.mark.parametrize("data", BUILT_IN)
@pytest.mark.parametrize(
    "settings",
    [
        {"l1_ratio": 1.0, "lam": 10.0, "iterations": 50},
        {"l1_ratio": 1.0, "solver": "exact"},
        {"l1_ratio": 0.5, "solver": "exact", "lam": 0.1, "test_share": 0.0},
        {"l1_ratio": 1.0, "solver": "exact", "standardize": False},
        {"solver": "exact", "standardize": False},
    ],
)
def test_numpy_reproduces_penalties_and_unscaled_features(data, settings):
    assert_reproduces(built_in_run(data, **settings))


def test_numpy_reproduces_pooled_classes_chosen_features_and_divergence():
    features = ("sepal width (cm)", "sepal length (cm)")
    assert_reproduces(built_in_run("iris", positive=("versicolor",), features=features))
    assert_reproduces(built_in_run("iris", features=features[:1], lam=0.0, solver="exact"))
    diverged = built_in_run("breast_cancer", learning_rate=100.0, lam=10.0)
    assert diverged.trace.status == "diverged"
    assert_reproduces(diverged)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        *((data, {}) for data in BUILT_IN),
        ("breast_cancer", {"standardize": False}),
        ("challenger", {"lam": 0.0}),
        ("penguins", {"l1_ratio": 1.0, "lam": 3.0}),
        ("wine", {"l1_ratio": 0.5}),
    ],
)
@pytest.mark.filterwarnings("error")
def test_scikit_learn_finds_the_optimum(data, settings):
    run = built_in_run(data, **settings)
    assert_optimal(run, execute(sklearn_script(run, None))["model"])


def test_the_notebook_is_valid_and_runs_in_a_kernel_without_a_warning(tmp_path):
    run = built_in_run("penguins")
    book = nbformat.reads(notebook(run, None), as_version=4)
    nbformat.validate(book)
    weights = "import json; print(json.dumps([theta.tolist(), model.coef_[0].tolist()]))"
    book.cells.append(nbformat.v4.new_code_cell(weights))
    NotebookClient(book, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    theta, optimum = json.loads("".join(output.text for output in book.cells[-1].outputs))
    np.testing.assert_allclose(theta, run.trace.theta, atol=1e-9)
    np.testing.assert_allclose(optimum, run.optimum.theta[:-1], atol=1e-6)


@pytest.mark.parametrize("style", [{}, {"decimal": ","}, {"float_format": "${:,.2f}".format}])
@pytest.mark.parametrize("rows", [60, 300])
def test_code_for_pasted_cells_needs_no_file(uploaded, tmp_path, customers, style, rows):
    customers["plan"] = customers["plan"].replace({"basic": HOSTILE[1], "None": HOSTILE[2]})
    run, source = uploaded(customers[:rows].to_csv(sep="\t", index=False, **style).encode(), PASTED)
    (tmp_path / PASTED).unlink()
    assert_reproduces(run, source)


@pytest.mark.parametrize(
    ("style", "needs_logreg"),
    [
        ({}, False),
        ({"sep": ";", "decimal": ","}, False),
        ({"float_format": "${:,.2f}".format}, True),
    ],
)
def test_an_upload_is_read_by_name_and_never_embedded(uploaded, customers, style, needs_logreg):
    run, source = uploaded(customers.to_csv(index=False, **style).encode())
    assert_reproduces(run, source)
    code = sklearn_script(run, source)
    assert_optimal(run, execute(code)["model"])
    assert ("from logreg" in code) == needs_logreg
    assert not any(str(cell) in code for cell in [*customers["spend"].dropna(), "gold"])


def test_a_workbook_with_dates_as_levels_and_words_among_numbers(uploaded, customers):
    customers["plan"] = np.datetime64("2024-01-01") + customers["age"].to_numpy() % 3
    customers["age"] = [f"about {age}" if age % 2 else age for age in customers["age"]]
    file = io.BytesIO()
    customers.to_excel(file, index=False)
    run, source = uploaded(file.getvalue(), "book.xlsx")
    dataset = replace(
        run.dataset,
        specification=Specification.of(run.dataset.target, run.dataset.features, {"plan", "tier"}),
    )
    assert_reproduces(run_experiment(dataset, run.settings), source)


def test_hostile_names_and_levels_stay_text(uploaded, customers):
    customers["plan"] = customers["plan"].replace({"basic": HOSTILE[0], "None": HOSTILE[3]})
    customers["left"] = customers["left"].replace({"Yes": HOSTILE[1]})
    customers.columns = [*HOSTILE[1:], "tier", HOSTILE[0]]
    run, source = uploaded(customers.to_csv(index=False).encode())
    assert_reproduces(run, source)
    notes = [c for c in json.loads(notebook(run, source))["cells"] if c["cell_type"] == "markdown"]
    assert "SystemExit" not in str(notes)


@pytest.mark.parametrize(
    ("roles", "settings"),
    [
        ({"count": "n"}, {"solver": "exact"}),
        ({"count": "n"}, {"solver": "sgd", "iterations": 3}),
        ({"count": "many"}, {"solver": "sgd", "iterations": 2, "test_share": 0.0}),
        ({"count": "n", "target": "kind"}, {"solver": "exact"}),
        ({"trials": "many", "target": "n"}, {"solver": "adam", "iterations": 30}),
        ({"group": "who"}, {"solver": "exact"}),
        ({"time": "day"}, {"solver": "gd", "iterations": 30}),
    ],
)
def test_code_follows_counts_groups_time_and_missing_codes(roles, settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    columns = {
        "age": np.where(np.arange(80) % 4, rng.integers(20, 70, 80), -999),
        "n": rng.integers(9, size=80),
        "many": rng.integers(200, 900, 80),
        "who": rng.integers(25, size=80),
        "day": pd.date_range("2024-01-01", periods=80),
        "kind": rng.choice(["a", "b", "c"], 80),
        "y": rng.choice(["yes", "no"], 80),
    }
    content = pd.DataFrame(columns).to_csv(index=False).encode()
    (tmp_path / "t.csv").write_bytes(content)
    reading = read_bytes(content)
    resolved = resolve(reading.frame, **{"target": "y", "features": ["age"], **roles})
    dataset = Dataset("t", reading.frame, resolved.specification, private=True)
    run = run_experiment(dataset, Settings("upload", **settings))
    assert run.design.encoder.column("age").low >= 20
    source = SourceFile("t.csv", content, reading.options)
    assert_reproduces(run, source)
    assert_optimal(run, execute(sklearn_script(run, source))["model"])


@pytest.mark.parametrize("roles", [{}, {"group": "who"}])
@pytest.mark.parametrize("spellings", [("x", "x", None), ("Yse", "Yes", "No")])
def test_code_reads_ticks_and_slips_as_the_app_does(spellings, roles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.integers(20, 70, 80), "who": rng.integers(25, size=80)})
    table["y"] = [spellings[0], *rng.choice(spellings[1:], 79)]
    table.to_csv("t.csv", index=False)
    reading = read_bytes(content := (tmp_path / "t.csv").read_bytes())
    specification = resolve(reading.frame, "y", features=["age"], **roles).specification
    dataset = Dataset("t", reading.frame, specification, private=True)
    run = run_experiment(dataset, Settings("upload", solver="exact"))
    assert run.design.binary
    assert_reproduces(run, SourceFile("t.csv", content, reading.options))
