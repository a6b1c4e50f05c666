"""What `analyze` returns. The table and findings are ready; the rest is worked out on first use."""

import textwrap
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from logreg.inference import diagnostics, effects, table, wording
from logreg.inference.design import label_index
from logreg.inference.findings import all_findings
from logreg.inference.fit import Fit
from logreg.inference.sample import Sample
from logreg.inference.statistics import FitStatistics, column_tests, fit_statistics
from logreg.words import listed, quoted

Intervals = Literal["wald", "profile"]
Progress = Callable[[float], object]


def ignore_progress(_: float) -> None:
    """For callers who do not watch."""


class Analysis:
    """An unpenalized or Firth fit on the complete rows; docs/interpret.md lists the attributes."""

    def __init__(self, sample: Sample, fit: Fit, intervals: Intervals, progress: Progress) -> None:
        self._fit, self._index, self._gaps = fit, sample.index, sample.gaps
        self._column_tests: pd.DataFrame | None = None
        self.target = sample.target.name
        self.positive: Any = sample.target.positive
        self.classes = sample.classes
        self.baseline = sample.classes[0]
        self.features = list(sample.columns)
        self.levels: dict[Hashable, list[str]] = {
            name: values.categories.tolist()
            for name, values in sample.columns.items()
            if isinstance(values, pd.Categorical)
        }
        self.categorical = list(self.levels)
        self.reference = {name: levels[0] for name, levels in self.levels.items()}
        self.rows_total = len(sample.target.codes)
        self.rows_without_target = sample.target.unlabelled
        self.rows_used = len(sample.y)
        self.method = "firth" if fit.firth else "maximum_likelihood"
        self.intervals = intervals
        self.log_likelihood = fit.log_likelihood
        self.findings = all_findings(sample, fit)
        self.coefficients = table.coefficient_table(
            fit, self.classes, intervals == "profile", progress
        )

    @property
    def description(self) -> str:
        """What was modelled, on which rows and by which methods."""
        firth, profile = self.method == "firth", self.intervals == "profile"
        method = "Firth's correction" if firth else "maximum likelihood with no penalty"
        rows = f"{self.rows_used:,} complete rows of {self.rows_total:,}"
        if self.rows_used == self.rows_total:
            rows = f"all {self.rows_total:,} rows"
        return (
            f"The odds of {listed(map(quoted, self.classes[1:]))} against {quoted(self.baseline)}, "
            f"fitted by {method} on {rows}. "
            f"Intervals are 95% {'profile-likelihood' if profile else 'Wald'}; p-values are from "
            f"{'penalized likelihood-ratio' if firth and profile else 'Wald'} tests."
        )

    @cached_property
    def terms(self) -> pd.DataFrame:
        """For each row of `coefficients`: column, level, reference, step and sentence."""
        return wording.describe_terms(self._fit.design, self.classes, self.coefficients)

    @cached_property
    def rows_lost(self) -> pd.DataFrame:
        """By column, the rows it lacks, and those that leaving it out would bring back."""
        index = label_index(self._gaps, "column")
        lost = pd.DataFrame(list(self._gaps.values()), index, ["missing", "regained"])
        return lost.sort_values("missing", ascending=False)

    @cached_property
    def statistics(self) -> FitStatistics:
        return fit_statistics(self._fit)

    @cached_property
    def marginal_effects(self) -> pd.DataFrame:
        return effects.marginal_effects(self._fit, self.classes)

    @cached_property
    def variance_inflation(self) -> pd.DataFrame:
        return diagnostics.variance_inflation(self._fit)

    @cached_property
    def influence(self) -> pd.DataFrame:
        """Every row used, under its index label, the most influential first."""
        return diagnostics.influence(self._fit, self._index)

    def column_tests(self, progress: Progress = ignore_progress) -> pd.DataFrame:
        """A likelihood-ratio test for each column. Each takes a refit, so the answer is kept."""
        if self._column_tests is None:
            self._column_tests = column_tests(self._fit, progress)
        return self._column_tests

    def __repr__(self) -> str:
        shown = ["estimate", "std_error", "p_value", "odds_ratio", "ci_low", "ci_high"]
        fit = self.statistics
        paragraphs = [
            f"Log-likelihood {fit.log_likelihood:.2f}, AIC {fit.aic:.2f}, BIC {fit.bic:.2f}, "
            f"McFadden R² {fit.mcfadden:.3f}. Against the intercept alone: "
            f"χ²({fit.df}) = {fit.chi_square:.2f}, p = {fit.p_value:.3g}.",
            *(finding.message for finding in self.findings),
        ]
        return "\n\n".join(
            [
                textwrap.fill(self.description, 100),
                self.coefficients[shown].to_string(float_format="{:.4g}".format, na_rep="–"),
                *(textwrap.fill(paragraph, 100) for paragraph in paragraphs),
            ]
        )
