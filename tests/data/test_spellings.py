"""Targets as people type them give the fit of the clean one."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from logreg import analyze, fit_model, load_model, read_table
from logreg.errors import InputError
from logreg.model.defaults import default_target, resolve

RNG = np.random.default_rng(0)
X = RNG.normal(size=200).round(2)
Y = X + RNG.logistic(size=200) > 0
ESTIMATES = sm.Logit(Y, sm.add_constant(X)).fit(disp=0).params


def typed(yes, no):
    """The table with its classes spelt in turn as listed."""
    cells = np.empty(len(Y), object)
    cells[Y], cells[~Y] = np.resize(np.array(yes, object), Y.sum()), np.resize(no, (~Y).sum())
    return pd.DataFrame({"x": X, "sold": cells}).infer_objects()


def through_a_file(frame, **options):
    return read_table(io.StringIO(frame.to_csv(index=False)), **options)


@pytest.mark.parametrize("route", [lambda frame: frame, through_a_file])
@pytest.mark.parametrize(
    ("yes", "no"),
    [
        (["Yes", "1"], ["No", "0"]),
        (["y", "1"], ["n", "0", "0"]),
        (["TRUE", 1, "yes"], ["FALSE", "0", "no"]),
        (["Yes"], ["0"] * 9 + ["No"]),
        (["Yes"] + ["1"] * 200, ["0"]),
        (["Yse", "Yess", "Yes.", "Ues"] + ["Yes"] * 200, ["N0", "Noo", "on"] + ["No"] * 200),
        (["Yse", "1"] + ["Yes"] * 200, ["No", "No", "0"]),
        (["malignnat", "Malignent"] + ["malignant"] * 200, ["bening"] + ["benign"] * 200),
        *(([tick], [None]) for tick in ("Yes", "x", "✓", 1, True, "Churned")),
        (["Yes", "Y", "yes"], [None]),
    ],
)
def test_a_target_as_typed_gives_the_clean_fit(yes, no, route):
    result = analyze(route(typed(yes, no)), "sold")
    np.testing.assert_allclose(result.coefficients["estimate"], ESTIMATES, rtol=1e-6)
    assert "reading" in {finding.kind for finding in result.findings}


@pytest.mark.parametrize("positive", [1, "Yes", True])
def test_the_event_may_be_named_in_any_of_its_spellings(positive):
    frame = typed(["Yes", "Yes", "1"], ["No", "0"])
    assert resolve(frame, "sold", positive=positive).target.codes.tolist() == Y.tolist()


def test_merged_spellings_can_be_kept_as_classes():
    frame = typed(["Yse"] + ["Yes"] * 200, ["No"])
    (guess,) = resolve(frame, "sold").guesses
    assert "“Yse” as “Yes”" in guess.finding.message
    kept = resolve(frame, "sold", **guess.reversal)
    again = resolve(frame, "sold", positive=kept.specification.positive)
    assert kept.target.classes == again.target.classes == ("No", "Yes", "Yse")
    apart = through_a_file(typed(["Yes", "1"], ["No", "0"]), answers={"case": "apart"})
    assert len(resolve(apart, "sold").target.classes) == 4


@pytest.mark.parametrize(
    "names",
    [
        ("Stage I", "Stage II", "Stage III"),
        ("Type A", "other", "Type C"),
        ("typical", "none", "atypical"),
        ("grade10", "none", "grade11"),
        ("BRCA", "LUAD", "BLCA"),
        ("Yes", "No", "ND"),
    ],
)
def test_a_rare_class_that_is_no_slip_stays_and_is_named(names):
    found = resolve(typed([names[2]] + [names[0]] * 200, [names[1]]), "sold")
    assert set(found.target.classes) == set(names)
    assert [each.kind for each in found.findings] == ["stray_classes"]


def test_one_and_two_beside_yes_and_no_are_named():
    (finding,) = resolve(typed(["Yes", "1"], ["No", "2"]), "sold").findings
    assert finding.misleading and "= 2" in finding.message


def test_a_slip_among_three_classes():
    frame = typed(["virginca"] + ["virginica", "setosa"] * 100, ["versicolor"])
    assert resolve(frame, "sold").target.classes == ("setosa", "versicolor", "virginica")


def test_blanks_beside_a_no_are_no_class():
    with pytest.raises(InputError, match="blank cells"):
        analyze(typed(["No"], [None]), "sold")


def test_ticks_may_be_the_default_target_but_a_remark_is_not():
    frame = typed(["x"], [None]).assign(note=["late", *[None] * 199])
    assert default_target(frame) == "sold"


def test_a_model_of_ticks_is_saved_and_predicts(tmp_path):
    frame = typed(["Yes"], [None])
    fit_model(frame, "sold").save(tmp_path / "model.json")
    clean = fit_model(typed(["Yes"], ["No"]), "sold")
    assert list(load_model(tmp_path / "model.json").predict(frame)) == list(clean.predict(frame))


def test_a_predictor_of_digits_and_words_is_read_and_scored_as_digits():
    smokes = np.arange(200) % 3 == 0
    words = np.where(np.arange(200) % 10, smokes * 1, np.where(smokes, "Yes", "no"))
    clean = typed(["Yes"], ["No"]).assign(smokes=smokes * 1)
    assert through_a_file(clean.assign(smokes=words)).equals(through_a_file(clean))
    model = fit_model(clean, "sold")
    scored = model.predict_proba(clean.assign(smokes=words))
    np.testing.assert_array_equal(scored, model.predict_proba(clean))
