"""`analyze`, findings included, against statsmodels' formula logit with its summary."""

from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from patsy import cr
from sklearn.datasets import load_breast_cancer

from benchmarks.timing import print_table, race
from logreg import analyze

ROUNDS = {1_000: 21, 10_000: 7, 100_000: 3, 1_000_000: 1}
REST = "x3 + x4 + x5 + x6 + x7 + x8 + x9 + region"
SHAPED = f"y ~ ns(x0, 4) + ns(x1, 4) + x2 * plan + region:plan + {REST}"
# The same columns in patsy's words, given R's knots.
SHAPED_FOR_PATSY = SHAPED.replace("ns(x0, 4)", "ns(x0)").replace("ns(x1, 4)", "ns(x1)")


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


def ns(x: pd.Series) -> np.ndarray:
    return cr(x, knots=np.quantile(x, [0.25, 0.5, 0.75]), constraints="center")


def against_statsmodels(frame: pd.DataFrame, rounds: int, shaped: bool) -> list[str]:
    formula = SHAPED_FOR_PATSY if shaped else "y ~ " + " + ".join(frame.columns.drop("y"))
    fits = {}

    def ours() -> str:
        fits["ours"] = analyze(frame, SHAPED if shaped else "y")
        return str(fits["ours"])

    def theirs() -> str:
        fits["theirs"] = smf.logit(formula, frame).fit(disp=0)
        return str(fits["theirs"].summary())

    seconds = race({"ours": ours, "theirs": theirs}, rounds)
    np.testing.assert_allclose(fits["ours"].log_likelihood, fits["theirs"].llf, rtol=1e-9)
    times = [f"{seconds[name] * 1000:,.1f}" for name in ("ours", "theirs")]
    terms = "2 splines, 2 interactions" if shaped else "plain"
    return [f"{len(frame):,}", terms, *times, f"{seconds['theirs'] / seconds['ours']:.1f}x"]


def cost_of_checks(frame: pd.DataFrame, rounds: int) -> list[str]:
    """What looking for curves and interactions adds, when it finds none and when it finds some."""
    x = (frame.iloc[:, :4] - frame.iloc[:, :4].mean()) / frame.iloc[:, :4].std()
    z = x.x1**2 / 2 - x.x2.abs() * 1.5 + x.x3 * (frame.plan == "plus") * 2
    bent = frame.assign(y=(np.random.default_rng(1).logistic(size=len(frame)) < z).astype(int))

    def without(table: pd.DataFrame) -> None:
        with mock.patch("logreg.inference.result.missing_terms", lambda *_: []):
            analyze(table, "y")

    cells = [f"{len(frame):,}"]
    for table in (frame, bent):
        seconds = race(
            {"with": partial(analyze, table, "y"), "without": partial(without, table)}, rounds
        )
        cells.append(f"{seconds['with'] / seconds['without'] - 1:+.0%}")
    return [*cells, str(len(analyze(bent, "y").findings))]


def wide_and_many_classes() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    wide = pd.DataFrame(rng.normal(size=(700, 640))).add_prefix("x")
    shares = 0.6 ** np.arange(12)
    many = pd.DataFrame(rng.normal(size=(3000, 4))).add_prefix("x")
    return {
        "700 x 640, separated": wide.assign(y=rng.integers(2, size=700)),
        "3,000 rows, 40 classes, rare levels": many.assign(
            kind=rng.choice(list("abcdefghijkl"), 3000, p=shares / shares.sum()),
            y=[f"class {code}" for code in rng.integers(40, size=3000)],
        ),
    }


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
        **{name: partial(analyze, frame, "y") for name, frame in wide_and_many_classes().items()},
    }
    for name, work in cases.items():
        yield name, f"{race({name: work}, rounds=1)[name]:.2f}"


if __name__ == "__main__":
    print_table(
        ["rows", "terms", "analyze, printed (ms)", "statsmodels (ms)", "speed-up"],
        (
            against_statsmodels(make_table(rows), rounds, shaped)
            for shaped in (False, True)
            for rows, rounds in ROUNDS.items()
        ),
    )
    print_table(
        ["rows", "checks that find nothing", "checks that find some", "found"],
        (cost_of_checks(make_table(rows), max(rounds, 3)) for rows, rounds in ROUNDS.items()),
    )
    print_table(["case", "seconds"], hard_cases())
