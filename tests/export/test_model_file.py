import io
import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from logreg import load_model
from logreg.core import probabilities, scores
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.experiment import run_experiment
from logreg.export.case import probabilities_if, typical_case
from logreg.export.model import model_of
from logreg.model.file import model_json
from logreg.model.specification import Specification
from logreg.model.what_if import by_influence
from logreg.settings import Settings

FIXTURES = Path(__file__).parent / "fixtures"
GOOD = (FIXTURES / "model_v1.json").read_bytes()
JUNK = [None, True, 0, -1, 2, 1e-320, 1e-300, 1e150, 1e200, 10**400, float("nan"), float("inf")]
JUNK += [
    "",
    " ",
    "basic",
    "age",
    "1",
    "number",
    "category",
    "ns",
    "log",
    "date",
    "\ud800",
    [],
    [None],
    [1, 2],
    {},
]


def reopened(model):
    return load_model(io.BytesIO(model_json(model)))


def edited(**fields):
    return json.dumps(json.loads(GOOD) | fields).encode()


def test_version_1_predicts_as_its_specification_says():
    model = load_model(FIXTURES / "model_v1.json")
    rows = pd.DataFrame({"plan": ["PLUS ", "basic", None, "gold"], "age": [60, None, 40, 20]})
    p = expit([-1.5, -0.5, 0.25, 0.5])
    np.testing.assert_allclose(model.predict_proba(rows), np.c_[1 - p, p], rtol=1e-14)
    assert model.predict(rows).tolist() == [0, 1, 1, 1]


def test_version_1_still_takes_an_unseen_level_for_the_commonest():
    model = load_model(FIXTURES / "model_v1.json")
    with pytest.warns(UserWarning, match="commonest"):
        p = model.predict_proba(pd.DataFrame({"plan": ["new", "basic"], "age": 40}))
    assert p[0, 1] == p[1, 1]


def test_version_2_predicts_as_its_specification_says():
    model = load_model(FIXTURES / "model_v2.json")
    rows = pd.DataFrame(
        {
            "spend": [1, 10, 5],
            "joined": pd.to_datetime([19000, 19500, 18000], unit="D"),
            "age": [20, None, 95],
            "plan": ["basic", "plus", "new"],
        }
    )
    spline = np.array(
        [0, 0.952867539326, -2.718441047191]
    )  # R: ns(age, knots = 40, ...) %*% c(1, -2)
    z = np.log(rows.spend) / 2 + [0, -1, 2] + spline + [0, 0.25, 0] + [0, -1, 1] - 1.5
    with pytest.warns(UserWarning, match="rare"):
        np.testing.assert_allclose(reopened(model).predict_proba(rows)[:, 1], expit(z))


def test_opening_a_model_imports_neither_training_nor_a_workbook_reader():
    code = (
        "import sys, logreg, pandas as pd;"
        "logreg.load_model(sys.argv[1]).predict(pd.DataFrame({'age': [1], 'plan': ['basic']}));"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, FIXTURES / "model_v1.json"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "logreg.model.fitted" in loaded
    assert not loaded & {
        "logreg.experiment",
        "logreg.analysis",
        "python_calamine",
        "xlrd",
        "sklearn",
    }


def test_a_file_that_another_tool_saved_again_still_opens():
    content = edited(version=1.0, comment="mine").decode().encode("utf-16")
    assert model_json(load_model(io.BytesIO(content))) == model_json(load_model(io.BytesIO(GOOD)))


def test_version_1_with_three_classes():
    model, rows = (
        load_model(FIXTURES / "model_v1_softmax.json"),
        pd.DataFrame({"height": [170, 190]}),
    )
    np.testing.assert_allclose(model.predict_proba(rows), softmax([[0, 1, -1], [-4, 1, 3]], axis=1))
    assert model.predict(rows).tolist() == ["M", "L"]


@pytest.mark.parametrize("name", ["model_v1.json", "model_v1_softmax.json"])
def test_version_1_saved_again_predicts_the_same(name):
    old = load_model(FIXTURES / name)
    rows = pd.DataFrame({"plan": ["gold", "new", None], "age": [60, None, 4], "height": 180})
    values, _ = old.read(rows)
    np.testing.assert_array_equal(reopened(old).probabilities(values), old.probabilities(values))


@pytest.mark.parametrize("data", BUILT_IN)
def test_a_reopened_model_predicts_as_the_run_did(data):
    dataset, settings = built_in(data), Settings(data=data)
    run, model = run_experiment(dataset, settings), model_of(dataset, settings)
    rows = dataset.frame.iloc[run.design.scored.rows]
    p = reopened(model).predict_proba(rows)
    np.testing.assert_array_equal(p, model.predict_proba(rows))
    expected = probabilities(scores(run.design.scored.X, run.trace.theta))
    np.testing.assert_allclose(p[:, 1] if run.design.binary else p, expected, rtol=1e-12)


def test_the_threshold_and_preprocessing_are_kept(model, customers):
    p = model.predict_proba(customers)[:, 1]
    assert ((p > 0.3) & (p < 0.5)).any()
    assert reopened(model).predict(customers).tolist() == np.where(p > 0.3, "Yes", "No").tolist()


@pytest.mark.parametrize(
    ("cells", "positive", "classes"),
    [
        (["0", "1", ""], (), (0, 1)),
        (["False", "True"], (), (False, True)),
        (["no", "Yes", "Yes", "YES"], (), ("no", "Yes")),
        (["0.5", "1.5", "2.5"], (), (0.5, 1.5, 2.5)),
        (["a", "b", "c"], ("c",), ("a or b", "c")),
    ],
)
def test_classes_come_back_as_the_column_held_them(dataset_of, cells, positive, classes):
    rows = "".join(f"{place},{cell}\n" for place, cell in enumerate(sorted(cells * 20)))
    dataset = dataset_of(f"x,y\n{rows}".encode(), positive=positive)
    predicted = reopened(model_of(dataset, Settings(solver="exact"))).predict(dataset.frame)
    assert set(map(repr, predicted.tolist())) == set(map(repr, classes))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "cannot be read"),
        (pickle.dumps({"format": "logreg-model"}), "cannot be read"),
        (b"[" * 200_000, "cannot be read"),
        (b"9" * 5000, "cannot be read"),
        (b"[1]", "not a logreg model"),
        (edited(version=3, terms=None), "version 3, newer"),
        (edited(version="1"), "“version” must be"),
        (edited(threshold=1.5), "“threshold” must be at most 1"),
        (edited(bias=[1, 2]), "“bias” must be a list of length 1"),
        (GOOD.replace(b'"scale": 10', b'"scale": 0'), r"terms\[0\].scale"),
        (GOOD.replace(b'"gold"', b'"Plus "'), "free of repeats"),
        (GOOD + b" " * 2**24, "limit of 16 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_their_cause(content, words):
    with pytest.raises(InputError, match=words):
        load_model(io.BytesIO(content))


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot open"):
        load_model(tmp_path / "absent.json")


def test_every_truncation_is_refused():
    for length in range(len(GOOD.rstrip())):
        with pytest.raises(InputError):
            load_model(io.BytesIO(GOOD[:length]))


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ["model_v1.json", "model_v1_softmax.json", "model_v2.json"])
def test_a_mutated_file_is_refused_or_still_a_sound_model(name):
    rng, opened = random.Random(0), 0
    for _ in range(1000):
        document = json.loads((FIXTURES / name).read_bytes())
        for _ in range(rng.randint(1, 2)):
            node, key = rng.choice(list(slots(document)))
            node[key] = json.loads(json.dumps(rng.choice(JUNK)))
            if rng.random() < 0.1:
                del node[key]
        try:
            model = load_model(io.StringIO(json.dumps(document)))
        except InputError:
            continue
        opened += 1
        case, column = typical_case(model), by_influence(model.encoder, model.theta)[0]
        p = probabilities_if(reopened(model), case, column.name, [case[column.name], None])
        np.testing.assert_allclose(p.sum(axis=1), 1)
        values = {each.name: each.values([case[each.name]]) for each in model.encoder.columns}
        np.testing.assert_allclose(model.probabilities(values), p[:1])
    assert 20 < opened < 500


def test_a_column_of_0_and_1_stays_a_choice_when_reopened(dataset_of):
    rows = b"0,0,no\n1,0.5,yes\n1,1,no\n0,0.5,yes\n" * 10
    model = reopened(model_of(dataset_of(b"smokes,share,y\n" + rows), Settings()))
    assert [column.binary for column in model.encoder.columns] == [True, False]
    assert typical_case(model)["smokes"] in (0, 1)


def test_pooled_codes_are_named_as_the_single_ones_are():
    frame = pd.DataFrame({"x": np.arange(30.0) % 7, "race": [1, 2, 3] * 10})
    dataset = Dataset("pooled", frame, Specification.of("race", ("x",), positive=("2", "3")))
    assert model_of(dataset, Settings()).classes == (1, "2 or 3")
