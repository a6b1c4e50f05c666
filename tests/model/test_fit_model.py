import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logreg import analyze, fit_model, load_model
from logreg.errors import InputError
from logreg.export.outcomes import outcomes_of
from logreg.model.defaults import default_target

FORMULA = "ill ~ ns(age, 4) + sex * log(dose) + C(ward) + seen"


def test_it_is_scikit_learns_fit_on_all_rows(people):
    columns = ["age", "dose", "body mass"]
    oracle = make_pipeline(
        StandardScaler(), LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12)
    )
    expected = oracle.fit(people[columns], people.ill).predict_proba(people[columns])
    model = fit_model(people, "ill", features=columns, lam=2)
    np.testing.assert_allclose(model.predict_proba(people), expected, atol=1e-7)


@pytest.mark.filterwarnings("error")
def test_new_rows_may_say_yes_and_no_another_way():
    frame = pd.DataFrame({"smokes": ["Yes", "No", "No"] * 20, "ill": [1, 0, 1, 1, 0] * 12})
    frame.loc[:29:3, "ill"] = 1
    model = fit_model(frame, "ill")
    expected = model.predict_proba(pd.DataFrame({"smokes": ["Yes", "No"] * 2}))
    assert expected[0, 1] > expected[1, 1]
    spelt = pd.DataFrame({"smokes": ["Y", "n", "true", "nein"]})
    np.testing.assert_array_equal(model.predict_proba(spelt), expected)


def test_with_no_penalty_a_formula_predicts_as_statsmodels_does(people):
    frame = people.assign(days=(people.seen - people.seen.min()).dt.days)
    knots = np.quantile(frame.age, [0.25, 0.5, 0.75]).tolist()
    formula = f"ill ~ cr(age, knots={knots}) - 1 + I(1 * (sex == 'male')) * np.log(dose)"
    oracle = smf.logit(f"{formula} + I(1 * (ward == 2)) + I(1 * (ward == 3)) + days", frame)
    found = fit_model(people, FORMULA, lam=0).predict_proba(people)[:, 1]
    np.testing.assert_allclose(found, oracle.fit(disp=0).predict(), atol=1e-6)


def test_it_is_saved_whole(people, tmp_path):
    model = fit_model(people.assign(id=range(600)), "ill ~ . + ns(age, 3) + seen", threshold=0.3)
    model.save(tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    np.testing.assert_array_equal(again.predict_proba(people), model.predict_proba(people))
    assert (again.formula, again.scores, again.threshold) == (model.formula, model.scores, 0.3)
    assert [each.message for each in again.findings] == [each.message for each in model.findings]
    assert "id" not in again.features


def test_the_scores_are_of_unseen_rows(people):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 50))).add_prefix("x")
    model = fit_model(noise.assign(y=people.ill[:120]), "y")
    assert set(model.scores) == {"auc", "log_loss", "brier", "accuracy"}
    assert (
        model.scores["accuracy"] < 0.65 < 0.75 < (model.predict(noise) == people.ill[:120]).mean()
    )
    assert fit_model(people, FORMULA).scores["auc"] > fit_model(people, "ill").scores["auc"] + 0.1


def test_counted_rows_give_the_expanded_tables_model(people):
    frame = people.head(150).assign(n=np.arange(150) % 4)
    counted = fit_model(frame, FORMULA, count="n", time=False)
    expanded = fit_model(frame.loc[frame.index.repeat(frame.n)], FORMULA, count=False, group=False)
    assert (counted.count, counted.split, expanded.count) == ("n", "random", None)
    np.testing.assert_allclose(
        counted.predict_proba(frame), expanded.predict_proba(frame), atol=1e-7
    )


def test_a_gap_that_was_rare_in_training_is_flagged_and_swings_nothing(people):
    frame = people.copy()
    frame.loc[frame.index[frame.ill == 0][:7], ["body mass", "sex"]] = None
    model, usual = (
        fit_model(frame, "ill"),
        {"body mass": frame["body mass"].median(), "sex": "male"},
    )
    for name, value in usual.items():
        with pytest.warns(UserWarning, match=f"“{name}” is missing"):
            blank = model.predict_proba(people.assign(**{name: None}))
        np.testing.assert_allclose(blank, model.predict_proba(people.assign(**{name: value})))


def test_an_unseen_level_counts_as_a_rare_one(people):
    frame = people.assign(country=["home", "abroad"] * 300)
    healthy = frame.index[frame.ill == 0][:60]
    frame.loc[healthy, "country"] = [f"land {i // 2}" for i in range(60)]
    model = fit_model(frame, "ill ~ country")
    with pytest.warns(UserWarning, match="rare"):
        p = model.predict_proba(pd.DataFrame({"country": ["new", "land 3", "home"]}))[:, 1]
    assert p[0] == p[1] < p[2] - 0.2


def test_hundreds_of_levels_are_left_out_and_said_to_be(people):
    frame = pd.concat([people] * 4).assign(town=[f"town {i * 11 % 350}" for i in range(2400)])
    model = fit_model(frame, "ill", group=False)
    assert "town" not in model.features
    assert any("350 levels" in finding.message for finding in model.findings)


def test_text_alone_is_said_not_to_be_modelled():
    words = np.random.default_rng(0).choice(["win", "a", "free", "call", "me", "home"], (200, 9))
    frame = pd.DataFrame({"message": list(map(" ".join, words)), "spam": [0, 1] * 100})
    with pytest.raises(InputError, match="text, which is not modelled"):
        fit_model(frame, "spam")


def test_columns_need_not_be_named_by_text(people, tmp_path):
    frame = people[["age", "sex", "ill"]].set_axis(range(3), axis=1)
    model = fit_model(frame, 2)
    model.save(tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    np.testing.assert_array_equal(again.predict_proba(frame), model.predict_proba(frame))


@pytest.mark.parametrize(
    ("target", "arguments", "words"),
    [
        ("ill", {"lam": -1}, "lam must be a number from 0"),
        ("ill ~ age", {"features": ["age"]}, "names its own columns"),
        ("ill ~ 1", {}, "no column to predict from"),
        ("sick", {}, "no column “sick”"),
    ],
)
def test_mistakes_are_named(people, target, arguments, words):
    with pytest.raises(InputError, match=words):
        fit_model(people, target, **arguments)


@pytest.mark.parametrize(
    ("events", "others"),
    [("dead", "alive"), ("ncases", "ncontrols"), ("cases", "non.cases"), ("agree", "disagree")],
)
def test_events_beside_non_events(events, others, tmp_path):
    counts = np.array([[0, 20], [3, 18], [9, 12], [13, 6], [18, 3], [21, 0]])
    frame = pd.DataFrame({"dose": np.arange(6) / 2, events: counts[:, 0], others: counts[:, 1]})
    assert default_target(frame) == events
    oracle = sm.GLM(counts, sm.add_constant(frame["dose"]), sm.families.Binomial()).fit()
    slope = analyze(frame, events).coefficients.loc["dose"]
    assert slope["odds_ratio"] == pytest.approx(np.exp(oracle.params["dose"]))
    fit_model(frame, events).save(tmp_path / "model.json")
    model = load_model(tmp_path / "model.json")
    assert model.features == ["dose"]
    assert outcomes_of(model, frame).cases.tolist() == counts[:, ::-1].tolist()
    # A total that they add up to says the same.
    totalled = analyze(frame.assign(size=counts.sum(axis=1)), events)
    assert totalled.trials == "size"
    assert totalled.coefficients.loc["dose", "odds_ratio"] == pytest.approx(slope["odds_ratio"])
