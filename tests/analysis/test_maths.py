"""The printed working, redone from its text in high-precision arithmetic."""

import random
import re
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax

from logreg.analysis.maths import formulas
from logreg.core import scores
from logreg.data.builtin import built_in
from logreg.experiment import run_experiment
from logreg.settings import Settings
from logreg.workspace.tables import File, Table

LATEX_TO_PYTHON = [
    (r"\\cdot 10\^\{(-?\d+)\}", r"E\1"),
    (r"\\left|\\right", ""),
    (r"\\times", "*"),
    (r"\\log ([\d.]+)", r"log(\1)"),
    (r"\\log ?", "log"),
    (r"e\^\{([^{}]*)\}", r"exp(\1)"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)"),
    (r"\) \(", ") * ("),
    (r"[\d.]+(E-?\d+)?", r"Decimal('\g<0>')"),
]


def by_hand(latex):
    for pattern, replacement in LATEX_TO_PYTHON:
        latex = re.sub(pattern, replacement, latex)
    with localcontext(prec=340, Emax=MAX_EMAX, Emin=MIN_EMIN):
        return float(eval(latex, {"Decimal": Decimal, "log": Decimal.ln, "exp": Decimal.exp}))


def six_classes():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(120, 2))
    kind = np.array(list("abcdef"))[(x @ rng.normal(size=(2, 6))).argmax(axis=1)]
    kind[:30] = list("abcdef") * 5
    frame = pd.DataFrame({"u": x[:, 0], "v": x[:, 1], "class": kind})
    return Table.open(File("t.csv", frame.to_csv(index=False).encode())).dataset


@pytest.mark.parametrize("data", ["breast_cancer", "challenger", "wine", "six classes"])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"standardize": False},
        {"solver": "exact", "lam": 0.01},
        {"learning_rate": 100, "iterations": 30},
        {"l1_ratio": 0.5, "lam": 30, "learning_rate": 0.3},
    ],
)
def test_every_line_checks_by_hand(data, changes):
    dataset = six_classes() if data == "six classes" else built_in(data)
    run, rng = run_experiment(dataset, Settings(**changes)), random.Random(0)
    X, y = run.objective.X, run.objective.y
    for frame in [-1] * 5 + rng.choices(range(len(run.trace.steps)), k=7):
        row, term = rng.randrange(len(y)), rng.randrange(X.shape[1])
        written = formulas(run, frame, row, term)
        for line in (line for formula in written for line in formula.lines):
            printed = by_hand(re.search(r"mathbf\{(.*)\}", line.working)[1])
            assert by_hand(line.numbers) == pytest.approx(printed, rel=6e-4, abs=1e-300), line
        z = scores(X[row : row + 1], run.trace.thetas[frame])[0]
        loss = -log_softmax([0, z] if run.design.binary else z)[y[row]]
        assert written[1].lines[0].result == pytest.approx(loss, abs=1e-12)
