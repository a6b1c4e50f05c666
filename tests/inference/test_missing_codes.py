import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from logreg import analyze


@pytest.mark.parametrize("target", ["ill", "ill ~ ."])
@pytest.mark.parametrize(
    ("given", "gaps"), [(None, [-999]), ({"age": []}, []), ({"age": [40]}, [40])]
)
def test_the_callers_codes_replace_the_guess(target, given, gaps):
    rng = np.random.default_rng(0)
    age = rng.integers(20, 80, 400)
    frame = pd.DataFrame({"age": age, "ill": (rng.logistic(size=400) < (age - 50) / 15) * 1})
    frame.loc[:19, "age"] = -999
    expected = smf.logit("ill ~ age", frame[~frame.age.isin(gaps)]).fit(disp=0)
    result = analyze(frame, target, missing_codes=given)
    assert result.log_likelihood == pytest.approx(expected.llf)
