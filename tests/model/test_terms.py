import formulaic
import numpy as np
import pandas as pd
import pytest

from logreg.errors import InputError
from logreg.model.columns import INFERENCE, PREDICTION
from logreg.model.encoder import Encoder, read_values
from logreg.model.formula import parse_formula


def build(frame, right, **options):
    terms = parse_formula(f"ill ~ {right}", frame).terms
    return Encoder.learn(terms, read_values(frame, terms), **{"policy": INFERENCE, **options})


def span_gap(a, b):
    """How far the columns of b are from what a and a constant can give."""
    a = np.column_stack([np.ones(len(a)), a])
    return abs(a @ np.linalg.lstsq(a, b)[0] - b).max()


@pytest.mark.parametrize(
    "right",
    [
        "sex * C(ward) + age",
        "age:sex",
        "age + age:C(ward)",
        "sex + sex:C(ward)",
        "sex:C(ward)",
        "(age + sex + C(ward))^2 - age:sex",
        "poly(age, 3) * sex + log(dose)",
        "age * dose * sex",
    ],
)
def test_the_matrix_spans_what_formulaic_does(people, right):
    ours = build(people, right)[1]
    theirs = formulaic.model_matrix(right, people).to_numpy(float)
    assert max(span_gap(ours, theirs), span_gap(theirs, ours)) < 1e-8


def test_a_spline_spans_patsys_natural_cubics_on_quantile_knots(people):
    import patsy

    low, *knots, high = np.quantile(people.age, [0, 0.25, 0.5, 0.75, 1])
    theirs = np.asarray(patsy.cr(people.age, knots=knots, lower_bound=low, upper_bound=high))
    ours = build(people, "ns(age, 4)")[1]
    assert ours.shape[1] == 4
    assert max(span_gap(ours, theirs), span_gap(theirs, ours)) < 1e-9


def test_ns_and_poly_are_rs_own_bases_also_beyond_the_training_range():
    # predict(ns(x, 3), new) and predict(poly(x, 2), new) in R 4.
    frame = pd.DataFrame({"x": [1.0, 2, 4, 7, 11, 16, 22, 29], "ill": 0})
    encoder, _ = build(frame, "ns(x, 3) + poly(x, 2)")
    expected = [
        [0.206921067, -0.5455191766, 0.3385981096, -0.5426488617, 0.9809249196],
        [0.0413189726, 0.5871720593, -0.3570624604, -0.0935601486, -0.3306411257],
        [-1.0585147745, 0.54062986, 1.5178849145, 1.0665856937, 2.6953094672],
    ]
    found = encoder.encode({"x": np.array([-3.0, 9, 40])})
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_names(people):
    encoder, _ = build(people, "sex * C(ward) + log(`body mass`) + ns(age, 2) + seen")
    assert encoder.names == [
        *("sex[male]", "ward[2]", "ward[3]", "log(body mass)", "ns(age, 2)[1]", "ns(age, 2)[2]"),
        *("seen", "sex[male]:ward[2]", "sex[male]:ward[3]"),
    ]
    assert encoder.positions("ward").tolist() == [1, 2, 7, 8]


def test_a_date_is_its_days_since_1970(people):
    days = (people.seen - pd.Timestamp("1970-01-01")).dt.days
    np.testing.assert_array_equal(build(people, "seen")[1][:, 0], days)
    written = people.assign(seen=people.seen.dt.strftime("%Y-%m-%d"))
    np.testing.assert_array_equal(build(written, "days(seen)")[1][:, 0], days)


@pytest.mark.parametrize("policy", [PREDICTION, INFERENCE])
def test_counted_rows_are_encoded_as_the_expanded_table_is(people, policy):
    frame = people.head(60).assign(town=np.arange(60) ** 2 // 200)
    if policy.fills_gaps:
        frame.loc[::9, ["age", "town"]] = np.nan
    counts = np.random.default_rng(0).integers(1, 4, 60) * np.where(frame.sex == "male", 1, 3)
    right = "ns(age, 3) * sex + poly(dose, 3) + C(town) + log(`body mass`)"
    options = {"policy": policy, "standardize": True}
    counted, X = build(frame, right, weights=counts.astype(float), **options)
    expanded, expected = build(frame.loc[frame.index.repeat(counts)], right, **options)
    assert counted.names == expanded.names
    np.testing.assert_allclose(X.repeat(counts, axis=0), expected, atol=1e-9)


def test_curves_take_no_more_columns_than_the_values_allow(people):
    assert build(people, "poly(ward, 5)")[1].shape[1] == 2
    assert build(people, "ns(ward, 5)")[1].shape[1] == 2
    mostly_zero = people.assign(dose=people.dose.where(people.index % 10 == 0, 0))
    assert np.linalg.matrix_rank(build(mostly_zero, "ns(dose, 4)")[1]) == 4


def test_the_log_of_zero_names_the_column(people):
    with pytest.raises(InputError, match=r"“ward” is 0 or less in \d+ rows. Use log1p\(ward\)"):
        build(people.assign(ward=people.ward - 1), "log(ward)")
