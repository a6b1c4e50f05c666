"""A model's scores on new rows of known outcome, beside those that it was expected to get."""

import math
from dataclasses import dataclass

import numpy as np

from logreg.analysis.evaluation import Evaluation
from logreg.analysis.metrics import Z95
from logreg.charts.chart import Chart
from logreg.data.weighted import take
from logreg.export.model import quoted_scores
from logreg.export.scoring import Scored
from logreg.words import amount, percent, quoted, signif

NAMES = {"auc": "ROC AUC", "log_loss": "log loss", "brier": "Brier score", "accuracy": "accuracy"}
FEWEST_CASES = 10  # Of each class, below which intervals are too rough for a verdict.


@dataclass(frozen=True)
class CheckedScore:
    """One score, each time with its 95% interval. NaN is for what is not known."""

    name: str
    now: tuple[float, float, float]
    expected: tuple[float, float, float]

    @property
    def clearly_worse(self) -> bool:
        """Whether the gap is more than the noise of both figures explains."""
        pair = self.now, self.expected
        (low, _, top), (high, bottom, _) = pair if self.name in ("auc", "accuracy") else pair[::-1]
        return high - low > math.hypot(top - low, high - bottom)


@dataclass(frozen=True, eq=False)
class Check:
    scored: Scored
    evaluation: Evaluation
    comparisons: dict[str, CheckedScore]
    cases: np.ndarray  # Of each class in each row.

    def verdict(self) -> tuple[bool, str]:
        """Whether anything is amiss, and a sentence or two that say how the model did."""
        held, model = self.cases.sum(axis=0), self.scored.model
        auc = self.comparisons["auc"]
        worse = [each for each in self.comparisons.values() if each.clearly_worse]
        if held.min() < FEWEST_CASES:
            fewest = quoted(model.class_names[held.argmin()], 30)
            return (
                False,
                f"With {held.min():,.0f} of {fewest}, they are too few to judge the model.",
            )
        if math.isnan(auc.expected[0]):
            words = f"The ROC AUC is {signif(auc.now[0])}. The model has no score to set beside it."
        elif worse:
            words = f"The model does clearly worse than expected: {_against(worse[0])}."
        else:
            words = f"The model holds up, within what chance explains: {_against(auc)}."
        shift = self._shift()
        return bool(worse or shift), f"{words} {shift}".strip()

    def _shift(self) -> str:
        """A sentence on the class that is furthest from its predicted count, if one clearly is."""
        model, p, sizes = self.scored.model, self.scored.p, self.cases.sum(axis=1)
        held, foreseen = self.cases.sum(axis=0), sizes @ p
        # Three standard errors, and a fifth of the count: the model's own shares are estimates too.
        noise = np.maximum(1.5 * Z95 * np.sqrt(sizes @ (p * (1 - p))), 0.2 * foreseen).clip(1)
        off = np.abs(held - foreseen) / noise
        if off.max() <= 1:
            return ""
        code = 1 if len(held) == 2 else off.argmax()
        return (
            f"Its probabilities add up to {amount(round(foreseen[code]))} of "
            f"{quoted(model.class_names[code], 30)}, but there are {held[code]:,.0f}."
        )

    def chart(self) -> Chart:
        rows = [["", "these rows", "95% interval", "expected"]]
        for name, each in self.comparisons.items():
            value, low, high = (_shown(name, number) for number in each.now)
            interval = "–" if math.isnan(each.now[1]) else f"{low} to {high}"
            rows.append([NAMES[name], value, interval, _shown(name, each.expected[0])])
        note = "Expected scores are from rows held out when the model was trained."
        if not self.scored.model.scores:
            note = "This model has no scores on held-out rows."
        return Chart(f"Scores on {self.cases.sum():,.0f} known outcomes", note, {}, table=rows)


def check_of(scored: Scored) -> Check | None:
    """The model's scores on the rows of known outcome, or None if there are none."""
    model, cases = scored.model, scored.known_cases
    if cases is None or scored.outcomes is None:
        return None
    rows, y = np.nonzero(cases)
    binary, weights = model.threshold is not None, cases[rows, y]
    z = scored.log_odds(1) if binary else np.log(scored.p.clip(1e-300))
    shares = np.array(model.class_shares or cases.sum(axis=0) / cases.sum())
    evaluation = Evaluation(
        model.class_names,
        "new",
        y,
        z[rows],
        shares,
        focus=int(binary),
        weights=None if (weights == 1).all() else weights,
        groups=take(scored.outcomes.groups, rows),
    )
    scores, intervals = quoted_scores(evaluation, model.threshold)
    unknown = (math.nan, math.nan)
    comparisons = {
        name: CheckedScore(
            name,
            (scores[name], *intervals.get(name, unknown)),
            (model.scores.get(name, math.nan), *model.intervals.get(name, unknown)),
        )
        for name in NAMES
    }
    return Check(scored, evaluation, comparisons, cases)


def _shown(name: str, value: float) -> str:
    return percent(value) if name == "accuracy" else signif(value)


def _against(each: CheckedScore) -> str:
    now, expected = (_shown(each.name, value[0]) for value in (each.now, each.expected))
    return f"its {NAMES[each.name]} is {now}, against {expected} when it was trained"
