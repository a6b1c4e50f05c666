"""What `analyze` returns. The table and findings are ready; the rest is worked out on first use."""

import math
import sys
import textwrap
from collections.abc import Callable, Hashable, Iterable
from contextlib import AbstractContextManager, nullcontext
from contextvars import copy_context
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from logreg.data.attrs import sheet_rows
from logreg.errors import InputError
from logreg.findings import Finding, by_harm
from logreg.inference import diagnostics, effects, odds_ratios, statistics, wording
from logreg.inference.crude import crude_table
from logreg.inference.design import build_design, label_index
from logreg.inference.findings import fit_findings, missing_term_finding
from logreg.inference.fit import fit_design
from logreg.inference.gaps import missing_rows
from logreg.inference.misfit import missing_terms
from logreg.inference.optimism import optimism_table
from logreg.inference.sample import Sample
from logreg.inference.table import coefficient_table
from logreg.model.columns import Column
from logreg.model.specification import Specification
from logreg.model.terms import Term
from logreg.progress import watched
from logreg.words import counted, listed, quoted

Intervals = Literal["wald", "profile"]
OnProgress = Callable[[float], None] | None


class Analysis:
    """An unpenalized or Firth fit on the complete rows; docs/interpret.md lists the attributes."""

    def __init__(
        self,
        frame: pd.DataFrame,
        specification: Specification,
        sample: Sample,
        *,
        firth: bool,
        intervals: Intervals,
        findings: Iterable[Finding] = (),
        progress: OnProgress = None,
    ) -> None:
        """`frame` is the table as it was given, and `findings` are those already made about it."""
        if firth and len(sample.classes) > 2:
            raise InputError(
                f"Firth's correction is for two classes, and {quoted(specification.target)} has "
                f"{len(sample.classes)}. Choose a positive class, or use the penalized model."
            )
        design = build_design(sample, specification.terms)
        with _reported_to(progress):
            fit = fit_design(design, sample, firth)
        # While this copy lives, pandas keeps a caller's edits away from the sample's columns.
        self._frame, self._sample, self._fit = frame.copy(deep=False), sample, fit
        self._kept: dict[Hashable, Any] = {}
        self.specification, self.formula = specification, specification.formula
        self.target = sample.target.name
        self.positive: Any = sample.target.positive
        self.classes, self.baseline = sample.classes, sample.classes[0]
        self.features = list(specification.features)
        self.levels: dict[Hashable, list[str]] = {
            name: design.levels(name) for name in self.features if name in specification.categorical
        }
        self.categorical = list(self.levels)
        self.reference = {name: levels[0] for name, levels in self.levels.items()}
        self.curved, self.interactions = design.nonlinear, design.partners
        self.count, self.trials = specification.count, specification.trials
        self.group = specification.group
        self.groups_used = None if sample.groups is None else int(sample.groups.max()) + 1
        self.rows_total = len(frame)
        self.rows_without_target = int(np.count_nonzero(sample.target.codes < 0))
        self.rows_used = len(sample.y if self.trials is None else np.unique(sample.source))
        self.cases_used, self.class_sizes = sample.cases, sample.sizes.tolist()
        self.unit = sample.target.noun  # "row", or "case" where a row may stand for several.
        self.method = "firth" if firth else "maximum_likelihood"
        self.intervals = intervals
        self.log_likelihood = fit.log_likelihood
        with _reported_to(progress):
            self.coefficients = coefficient_table(fit, self.classes, intervals == "profile")
        if intervals == "profile":  # Now, while the caller can watch and cancel.
            self._estimated_ratios(progress)

        own = fit_findings(sample, fit)
        # A slip of the keyboard bends any line, and has a finding of its own.
        slips = [each.columns[0] for each in own if 0 < len(each.rows) <= diagnostics.HANDFUL]
        own += map(missing_term_finding, missing_terms(sample, fit, slips))
        lost = missing_rows(sample.gaps, sample.target, sample.cases, sample.classes)
        self.findings = by_harm([*findings, *lost, *own])
        if progress:
            progress(1.0)

    @property
    def description(self) -> str:
        """What was modelled, on which rows and by which methods."""
        firth, profile = self.method == "firth", self.intervals == "profile"
        method = "Firth's correction" if firth else "maximum likelihood with no penalty"
        rows = f"{self.rows_used:,} complete rows of {self.rows_total:,}"
        if self.rows_used == self.rows_total:
            rows = f"all {self.rows_total:,} rows"
        if self.unit == "case":
            rows += f", which hold {counted(self.cases_used, 'case')}"
        robust = (
            f" All are cluster-robust, for {self.groups_used:,} groups." if self.groups_used else ""
        )
        return (
            f"The odds of {listed(map(quoted, self.classes[1:]))} against {quoted(self.baseline)}, "
            f"fitted by {method} on {rows}. "
            f"Intervals are 95% {'profile-likelihood' if profile else 'Wald'}; p-values are from "
            f"{'penalized likelihood-ratio' if firth and profile else 'Wald'} tests.{robust}"
        )

    @property
    def test_name(self) -> str:
        """The kind of test in `statistics`, `column_tests` and `term_tests`."""
        if self.method == "firth":
            return f"{'Rao–Scott ' if self.groups_used else ''}penalized likelihood-ratio"
        return "cluster-robust Wald" if self.groups_used else "likelihood-ratio"

    @cached_property
    def terms(self) -> pd.DataFrame:
        """For each row of `coefficients`: column, level, reference, step and sentence."""
        return wording.describe_coefficients(self._fit.design, self.classes, self.coefficients)

    @cached_property
    def _comparisons(self) -> list[odds_ratios.Comparison]:
        return odds_ratios.comparisons(self._sample, self._fit.design)

    def _estimated_ratios(self, progress: OnProgress = None) -> pd.DataFrame:
        parts = self._sample, self._fit, self._comparisons, self.coefficients
        return self._once(
            progress, odds_ratios.odds_ratio_table, *parts, self.intervals == "profile"
        )

    @cached_property
    def odds_ratios(self) -> pd.DataFrame:
        """Each raw column's effect: along its curve, and in each group that it interacts with."""
        table = self._estimated_ratios()
        words = wording.describe_comparisons(
            self._fit.design, self.classes, self._comparisons, table
        )
        return pd.concat([words.drop(columns="sentence"), table, words["sentence"]], axis=1)

    def curve(self, column: Hashable) -> pd.DataFrame:
        """A measurement's odds ratio against its median, in each group that it interacts with."""
        design = self._fit.design
        if column not in design.columns or design.levels(column):
            raise InputError(f"{quoted(column)} is no measurement in this model, so has no curve.")
        return odds_ratios.curve_table(self._sample, self._fit, column)

    def with_term(self, term: Term) -> "Analysis":
        """The same rows with one more term, such as a remedy's, and with Wald intervals."""
        specification, firth = self.specification.with_term(term), self.method == "firth"
        return Analysis(self._frame, specification, self._sample, firth=firth, intervals="wald")

    def column(self, name: Hashable) -> Column:
        """A raw column as the model knows it: its range, or its levels."""
        return self._fit.design.encoder.column(name)

    @property
    def learned_terms(self) -> tuple[Term, ...]:
        """The terms with what the rows decided, such as a spline's knots."""
        return self._fit.design.encoder.terms

    @cached_property
    def rows_lost(self) -> pd.DataFrame:
        """By column, the rows it lacks, and those that leaving it out would bring back."""
        gaps = self._sample.gaps
        lost = pd.DataFrame(
            list(gaps.values()), label_index(gaps, "column"), ["missing", "regained"]
        )
        return lost.sort_values("missing", ascending=False)

    @cached_property
    def statistics(self) -> statistics.FitStatistics:
        return statistics.fit_statistics(self._fit)

    @cached_property
    def marginal_effects(self) -> pd.DataFrame:
        return effects.marginal_effects(self._sample, self._fit)

    @cached_property
    def variance_inflation(self) -> pd.DataFrame:
        return diagnostics.variance_inflation(self._fit)

    @cached_property
    def influence(self) -> pd.DataFrame:
        """Every row used, under its index label, the most influential first."""
        table = pd.DataFrame(diagnostics.influence(self._fit), self._sample.index)
        table["sheet_row"] = sheet_rows(self._frame)[self._sample.source]
        return table.sort_values("cooks_distance", ascending=False)

    def column_tests(self, progress: OnProgress = None) -> pd.DataFrame:
        """A test of each raw column as a whole."""
        return self._once(progress, statistics.column_tests, self._fit)

    def term_tests(self, progress: OnProgress = None) -> pd.DataFrame:
        """A test of each curve against a straight line, and of each interaction against none."""
        return self._once(progress, statistics.term_tests, self._sample, self._fit)

    def crude_and_adjusted(self, progress: OnProgress = None) -> pd.DataFrame:
        """`odds_ratios`, with each level's cases and events and its crude odds ratio."""
        parts = self._sample, self._fit, self._comparisons, self.intervals == "profile"
        crude = self._once(progress, crude_table, *parts)
        return self.odds_ratios.drop(columns="sentence").assign(**crude)

    def validation(self, progress: OnProgress = None) -> pd.DataFrame:
        """This model's AUC, Brier score and calibration slope, corrected for optimism."""
        return self._once(progress, optimism_table, self._fit)

    def _once(self, progress: OnProgress, work: Callable[..., Any], *arguments: Any) -> Any:
        """The answer of work that takes refits, which is kept."""
        if work not in self._kept:
            with _reported_to(progress):
                self._kept[work] = work(*arguments)
        return self._kept[work]

    def __repr__(self) -> str:
        fit, tables = self.statistics, [_printed(self.coefficients, "estimate", "std_error")]
        if shaped := {*self.curved, *self.interactions}:
            rows = [each.column in shaped for each in self._comparisons] * len(self.classes[1:])
            lines = wording.reference_note(self._fit.design, self._comparisons)
            tables += [_filled(lines), _printed(self._estimated_ratios()[rows])]
        paragraphs = [
            f"Log-likelihood {fit.log_likelihood:.2f}, AIC {fit.aic:.2f}, BIC {fit.bic:.2f}, "
            f"McFadden R² {fit.mcfadden:.3f}. Against the intercept alone: "
            f"chi-square({fit.df}) = {fit.chi_square:.2f}, p = {fit.p_value:.3g}.",
            *(finding.message for finding in self.findings),
        ]
        return "\n\n".join([_filled(self.description), *tables, *map(_filled, paragraphs)])

    def __str__(self) -> str:
        """The summary, with an escape for any character of a name that the console lacks."""
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return repr(self).encode(encoding, "backslashreplace").decode(encoding)


def _reported_to(progress: OnProgress) -> AbstractContextManager[None]:
    """A block whose reports go to a caller's function, which may itself report to its watcher."""
    outside = copy_context()
    return watched(lambda now: outside.run(progress, now.fraction)) if progress else nullcontext()


def _filled(paragraph: str) -> str:
    return textwrap.fill(paragraph, 100, break_on_hyphens=False)


def _printed(table: pd.DataFrame, *first: str) -> str:
    """The table as aligned text. pandas' own takes as long as the fit of a small table."""
    names = [*first, "p_value", "odds_ratio", "ci_low", "ci_high"]
    labels = [[name, *map(str, table.index.get_level_values(name))] for name in table.index.names]
    values = dict(zip(table.columns.tolist(), table.to_numpy().T.tolist(), strict=True))
    figures = [
        [name, *("–" if math.isnan(value) else f"{value:.4g}" for value in values[name])]
        for name in names
    ]
    columns = [
        [align(cell, width) for cell in cells]
        for align, part in ((str.ljust, labels), (str.rjust, figures))
        for cells in part
        for width in [max(map(len, cells))]
    ]
    return "\n".join(map("  ".join, zip(*columns, strict=True)))
