"""`analyze`, findings included, against statsmodels' formula logit with its summary."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.datasets import load_breast_cancer

from benchmarks.timing import print_table, race
from logreg import analyze

ROUNDS = {1_000: 31, 100_000: 5, 1_000_000: 3}


def make_table(rows: int, numbers: int = 10) -> pd.DataFrame:
    """Correlated numbers in mixed units, one of them skewed, and two text categories."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, numbers)) + rng.normal(size=(rows, 1)) / 2
    X[:, 0] = np.exp(X[:, 0] / 2)
    region, plan = rng.integers(6, size=rows), rng.integers(3, size=rows)
    z = X @ rng.normal(size=numbers) / 3 + region / 5 - plan / 2 - 1
    frame = pd.DataFrame(X * 10 ** rng.uniform(-1, 3, numbers)).add_prefix("x")
    return frame.assign(
        region=np.array(["north", "south", "east", "west", "centre", "islands"])[region],
        plan=np.array(["basic", "plus", "full"])[plan],
        y=(rng.logistic(size=rows) < z).astype(int),
    )


def against_statsmodels(frame: pd.DataFrame, rounds: int) -> list[str]:
    formula = "y ~ " + " + ".join(frame.columns.drop("y"))
    fits = {}

    def ours() -> str:
        fits["ours"] = analyze(frame, "y")
        return str(fits["ours"])

    def theirs() -> str:
        fits["theirs"] = smf.logit(formula, frame).fit(disp=0)
        return str(fits["theirs"].summary())

    seconds = race({"ours": ours, "theirs": theirs}, rounds)
    np.testing.assert_allclose(fits["ours"].log_likelihood, fits["theirs"].llf, rtol=1e-9)
    times = [f"{seconds[name] * 1000:,.1f}" for name in ("ours", "theirs")]
    return [f"{len(frame):,}", *times, f"{seconds['theirs'] / seconds['ours']:.1f}x"]


def hard_cases() -> Iterator[tuple[str, str]]:
    """Work that statsmodels does not offer."""
    big, cancer = make_table(1_000_000), load_breast_cancer(as_frame=True).frame
    rare = big.assign(plan=big.plan.mask((big.y == 1) & (big.index < 50), "trial"))
    cases = {
        "1,000,000 rows, one rare one-class level": partial(analyze, rare, "y"),
        "1,000,000 rows, completely separated": partial(
            analyze, big.assign(y=big.x1 > big.x2), "y"
        ),
        "10,000 rows, profile intervals": partial(analyze, big[:10_000], "y", intervals="profile"),
        "breast cancer, Firth with profile intervals": partial(
            analyze, cancer, "target", firth=True
        ),
    }
    for name, work in cases.items():
        yield name, f"{race({name: work}, rounds=1)[name]:.2f}"


if __name__ == "__main__":
    print_table(
        ["rows (18 coefficients)", "analyze, printed (ms)", "statsmodels (ms)", "speed-up"],
        (against_statsmodels(make_table(rows), rounds) for rows, rounds in ROUNDS.items()),
    )
    print_table(["case", "seconds"], hard_cases())
