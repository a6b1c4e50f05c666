import numpy as np
import pandas as pd
import pytest

from logreg.data.target import encode_target, suggest_target
from logreg.errors import InputError


def target(values, positive=None):
    return encode_target(pd.Series(values, name="y"), positive)


@pytest.mark.parametrize(
    ("values", "positive", "classes"),
    [
        ([1, 1, 0], 1, ("y = 0", "y = 1")),
        ([1.0, 1.0, 0.0, np.nan], 1.0, ("y = 0", "y = 1")),
        ([True, True, False], True, ("y = False", "y = True")),
        (["YES ", "Yes", "Yes", "no"], "Yes", ("no", "Yes")),
        (["a", "z", "z"], "a", ("z", "a")),
        (["a", "a", "z"], "z", ("a", "z")),
        (["a", "z"], "a", ("z", "a")),
        (["z", "a"], "z", ("a", "z")),
    ],
)
def test_the_default_positive_class(values, positive, classes):
    result = target(values)
    assert (result.positive, type(result.positive)) == (positive, type(positive))
    assert result.classes == classes


def test_codes_mark_missing_rows():
    assert list(target(["no", None, "yes", " ", "YES"]).codes) == [0, -1, 1, -1, 1]


def test_a_given_class_is_matched_by_its_key():
    result = target([0, 1, 1], "0")
    assert (result.positive, list(result.codes)) == (0, [1, 0, 0])


def test_many_classes_stay_apart_or_are_pooled():
    values = list("abcdef") * 2
    assert (target(values).classes, target(values).positive) == (tuple("abcdef"), None)
    pooled = target(values, ["B", "a"])
    assert (pooled.classes, pooled.positive) == (("other", "b or a"), ["b", "a"])
    assert list(pooled.codes) == [1, 1, 0, 0, 0, 0] * 2
    assert target([1, 2, 3] * 2, [3]).classes == ("y = 1 or 2", "y = 3")


@pytest.mark.parametrize(
    ("values", "positive", "message"),
    [
        ([None, None], None, "empty"),
        (["Yes", "yes", None], None, "only one class"),
        (np.linspace(0, 1, 8), None, "continuous"),
        (np.arange(20_000) % 90, None, "continuous"),
        ([f"c{row % 60}" for row in range(600)], None, "too many"),
        (["a", "b"], "c", "no class “c”"),
        (["a", "b"], ["a", "b"], "not all"),
        (["a", "b"], [], "not all"),
    ],
)
def test_refusals(values, positive, message):
    with pytest.raises(InputError, match=message):
        target(values, positive)


def test_suggestions():
    two, three, many = [0, 1] * 15, list("abc") * 10, np.arange(30) / 7
    assert suggest_target(pd.DataFrame({"sex": two, "Survived": two, "alone": two})) == "Survived"
    assert suggest_target(pd.DataFrame({"sex": two, "x": many, "kind": three})) == "kind"
    assert suggest_target(pd.DataFrame({0: two, 1: two, 2: many})) == 0
    assert suggest_target(pd.DataFrame({"x": many, "constant": 1})) is None
    rare = pd.DataFrame({"sex": np.arange(100_000) % 2, "fraud": np.arange(100_000) == 99_999})
    assert suggest_target(rare) == "fraud"


EVENT_AND_OTHER = """
    Dead|Survived, Deceased|Survivor, Success|Fail, Accepted|Denied, Yes|N, Churn|Stay,
    disease|no disease, fire|not fire, Diabetes|NoDiabetes, smoker|non-smoker, ckd|notckd, 1|-1,
    recurrence-events|no-recurrence-events, tested_positive|tested_negative, present|absent,
    case|control, Treatment|Control, HIV+|HIV-, class_1|class_0, 1 - Yes|2 - No,
    unhealthy|healthy, not normal|normal, Ausfall|kein Ausfall, ja|nein, oui|non, Sí|NO, S|N,
    sim|não, да|нет, EVET|HAYIR, tak|nie, 是|否, 患病|未患病, はい|いいえ, 예|아니오, نعم|لا
"""


@pytest.mark.parametrize("pair", EVENT_AND_OTHER.split(","))
def test_the_event_is_the_class_that_says_so_however_common(pair):
    event, other = pair.strip().split("|")
    for values in ([other, event, event], [other, other, event]):
        assert target(values).positive == event


@pytest.mark.parametrize("pair", ["M|F", "North|South", "1|2", "1|0.5", "<5|>=5", "Nom|M"])
def test_otherwise_it_is_the_rarer(pair):
    for rare, common in (pair.split("|"), pair.split("|")[::-1]):
        assert target([common, common, rare]).positive == rare


def test_a_class_named_as_its_column_is_the_event():
    column = pd.Series(["Died", "Survived", "Survived"], name="survived")
    assert encode_target(column).positive == "Survived"
