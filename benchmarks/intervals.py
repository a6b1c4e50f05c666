"""By seeded simulation: how often `analyze`'s intervals hold the truth, and its checks cry wolf."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtr

from benchmarks.timing import print_table
from logreg import analyze

SLOPE = 0.7
Maker = Callable[[np.random.Generator], pd.DataFrame]


def doses(rng: np.random.Generator) -> pd.DataFrame:
    x, tested = np.linspace(-2, 2, 12), rng.integers(5, 60, size=12)
    return pd.DataFrame({"x": x, "n": tested, "y": rng.binomial(tested, expit(SLOPE * x - 0.4))})


def frequencies(rng: np.random.Generator) -> pd.DataFrame:
    events = doses(rng)
    others = events.assign(y=0, n=events.n - events.y)
    return pd.concat([events.assign(y=1, n=events.y), others], ignore_index=True)


def visits(rng: np.random.Generator, people: int = 100) -> pd.DataFrame:
    """People seen five times. Each row follows the model exactly, and a person's are alike."""
    person = np.arange(people).repeat(5)
    x = rng.normal(size=people)[person]
    luck = logit(ndtr(0.8 * rng.normal(size=people)[person] + 0.6 * rng.normal(size=len(x))))
    return pd.DataFrame({"x": x, "person": person, "y": (luck < SLOPE * x - 0.4).astype(int)})


def mixed(
    rng: np.random.Generator,
    rows: int,
    effect: Callable[[pd.DataFrame], object] = lambda _: 0,
    bias: float = 0.0,
) -> pd.DataFrame:
    """Correlated and skewed numbers, a count, a rare flag and a category with a rare level."""
    shared = rng.normal(size=rows)
    frame = pd.DataFrame(
        {
            "a": shared + rng.normal(size=rows),
            "b": shared + rng.normal(size=rows),
            "skewed": rng.lognormal(size=rows),
            "visits": rng.poisson(0.7, rows),
            "flag": (rng.random(rows) < 0.1).astype(int),
            "g": rng.choice(list("pqrs"), rows, p=[0.5, 0.3, 0.17, 0.03]),
        }
    )
    z = frame.a * 0.6 - frame.b * 0.3 + frame.skewed * 0.2 + (frame.g == "q") + bias + effect(frame)
    return frame.assign(y=(rng.logistic(size=rows) < z).astype(int))


def coverage(make: Maker, tables: int, **options: object) -> float:
    """The share of tables whose 95% interval holds the true slope."""
    rng = np.random.default_rng(0)
    rows = (analyze(make(rng), "y ~ x", **options).coefficients.loc["x"] for _ in range(tables))
    return float(np.mean([row.estimate_low < SLOPE < row.estimate_high for row in rows]))


def alarms(make: Maker, tables: int) -> float:
    """The share of tables with a `nonlinear` or an `interaction` finding."""
    rng = np.random.default_rng(0)
    found = ({each.kind for each in analyze(make(rng), "y ~ .").findings} for _ in range(tables))
    return float(np.mean([bool(kinds & {"nonlinear", "interaction"}) for kinds in found]))


if __name__ == "__main__":
    tables = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    designs = {
        "Events out of trials, 12 rows": (doses, {"trials": "n"}),
        "Counts, 24 rows": (frequencies, {"count": "n"}),
        "100 people seen 5 times": (visits, {"group": "person"}),
        "The same, profile intervals": (visits, {"group": "person", "intervals": "profile"}),
        "30 people seen 5 times": (partial(visits, people=30), {"group": "person"}),
        "100 people, with the groups ignored": (visits, {"group": False}),
    }
    print_table(
        [f"{tables} tables of", "95% intervals that hold the truth"],
        ([name, f"{coverage(make, tables, **how):.1%}"] for name, (make, how) in designs.items()),
    )
    shapes = {
        "100 rows, no such effect": partial(mixed, rows=100),
        "1,000 rows, no such effect": partial(mixed, rows=1000),
        "1,500 rows, 5% events, no such effect": partial(mixed, rows=1500, bias=-4),
        "10,000 rows, no such effect": partial(mixed, rows=10_000),
        "1,000 rows, b² / 5": partial(mixed, rows=1000, effect=lambda frame: frame.b**2 / 5),
        "1,000 rows, a b / 4": partial(
            mixed, rows=1000, effect=lambda frame: frame.a * frame.b / 4
        ),
    }
    print_table(
        [f"{tables // 2} tables of", "with a curve or an interaction suggested"],
        ([name, f"{alarms(make, tables // 2):.1%}"] for name, make in shapes.items()),
    )
