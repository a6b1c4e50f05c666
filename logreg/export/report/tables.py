"""The statistical table and its companions, as HTML for the page and the report alike."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from logreg.analysis.explanation import original_theta, standardized_theta
from logreg.analysis.inference import Analysis
from logreg.analysis.inference.wording import exponential, listed, quoted
from logreg.charts.forest import INTERVAL_NAMES
from logreg.data.dataset import Dataset
from logreg.experiment import Run
from logreg.export.report.markup import bullets, footnote, table
from logreg.progress import report
from logreg.words import counted, figure, percent

INFLUENTIAL_ROWS = 10


def _p(value: float) -> str:
    return "<0.001" if value < 0.001 else ">0.999" if value > 0.999 else _fixed(value, 3)


def _fixed(value: float, places: int = 2) -> str:
    return f"{value:,.{places}f}" if math.isfinite(value) else "–"


def _ratio(log: float) -> str:
    if math.isnan(log):
        return "–"
    return figure(math.exp(log)) if 0.05 <= abs(log) < 700 else exponential(log)


def _span(low: float, high: float, write: Callable[[float], str]) -> str:
    return "–" if math.isnan(low) else f"{write(low)} to {write(high)}"


def _rows(
    frame: pd.DataFrame, cells: Callable[[Any], Sequence[str]], heading: str
) -> Iterator[Sequence[str] | str]:
    """A row a term, under a heading for each class if there are several."""
    several = frame.index.nlevels > 1
    for name, part in frame.groupby(level=0, sort=False) if several else [("", frame)]:
        if several:
            yield f"“{name}” {heading}"
        for term, row in zip(part.index.get_level_values(-1), part.itertuples(), strict=True):
            yield [term, *cells(row)]


def _intercepts_last(analysis: Analysis) -> pd.Index:
    """They mean least to a reader, and their odds are often astronomical."""
    return analysis.terms.sort_values("column", key=pd.isna, kind="stable").index


def coefficient_table(analysis: Analysis) -> str:
    def cells(row: Any) -> list[str]:
        ratios = [_ratio(row.estimate), _span(row.estimate_low, row.estimate_high, _ratio)]
        return [*ratios, _p(row.p_value), figure(row.estimate, 4), figure(row.std_error, 4)]

    interval = f"95% {INTERVAL_NAMES[analysis.intervals]} interval"
    header = ["Term", "Odds ratio", interval, "p-value", "Estimate", "Std. error"]
    levels = analysis.terms.dropna(subset="level").reset_index()
    names = {row.term: f"{row.term} vs {row.reference or 'blank'}" for row in levels.itertuples()}
    shown = analysis.coefficients.loc[_intercepts_last(analysis)].rename(names, level="term")
    rows = _rows(shown, cells, f"against “{analysis.baseline}”")
    return table(header, rows, "odds") + footnote(
        "An odds ratio is for one more unit of a number, or for a level against its reference. "
        "The estimate is its logarithm."
    )


def coefficient_frame(analysis: Analysis) -> pd.DataFrame:
    """The table at full precision, with all that is needed to read it on its own."""
    frame = analysis.coefficients.assign(
        reference=analysis.terms["reference"],
        method=analysis.method,
        intervals=analysis.intervals,
        rows_used=analysis.rows_used,
    ).reset_index()
    if len(analysis.classes) == 2:
        frame.insert(0, "class", analysis.classes[1])
    frame.insert(1, "against", analysis.baseline)
    return frame


def _sentences(analysis: Analysis) -> str:
    sentences = analysis.terms["sentence"].loc[_intercepts_last(analysis)]
    return bullets(sentences) + footnote("These are associations. They do not show cause.")


def _fit(analysis: Analysis) -> str:
    fit = analysis.statistics
    test = f"χ²({fit.df}) = {_fixed(fit.chi_square)}, p {'= ' * (0.001 <= fit.p_value <= 0.999)}"
    rows = [
        ("Likelihood-ratio test", test + _p(fit.p_value), "Against the intercept alone."),
        ("Log-likelihood", _fixed(fit.log_likelihood), "Nearer zero is a closer fit."),
        ("Deviance", _fixed(fit.deviance), f"{_fixed(fit.null_deviance)} for the intercept alone."),
        ("AIC", _fixed(fit.aic), "Of models fitted to the same rows, prefer the lowest."),
        ("BIC", _fixed(fit.bic), "Like AIC, with a higher price on each term."),
        ("McFadden R²", _fixed(fit.mcfadden, 3), "The share of the deviance that is explained."),
        ("Cox–Snell R²", _fixed(fit.cox_snell, 3), "From the likelihood ratio. It cannot reach 1."),
        ("Nagelkerke R²", _fixed(fit.nagelkerke, 3), "Cox–Snell, rescaled to reach 1."),
        ("Tjur R²", _fixed(fit.tjur, 3), "The gap between the two classes' mean probabilities."),
    ]
    defined = [row for row in rows if not row[1].endswith("–")]
    return table(["Measure", "Value", "Meaning"], defined, "words")


def _column_tests(analysis: Analysis) -> str:
    tests = analysis.column_tests(partial(report, "Refitting without each column"))
    rows = _rows(tests, lambda row: [_fixed(row.chi_square), row.df, _p(row.p_value)], "")
    kind = "Penalized likelihood-ratio" if analysis.method == "firth" else "Likelihood-ratio"
    return table(["Column", "χ²", "Degrees of freedom", "p-value"], rows) + footnote(
        f"{kind} tests: does the model fit worse without the column? A category's levels are "
        "tested together."
    )


def _marginal_effects(analysis: Analysis) -> str:
    def points(share: float) -> str:
        return figure(100 * share)

    def cells(row: Any) -> list[str]:
        interval = _span(row.ci_low, row.ci_high, points)
        return [points(row.effect), interval, _p(row.p_value), points(row.std_error)]

    header = ["Term", "Percentage points", "95% Wald interval", "p-value", "Std. error"]
    subject = f"“{analysis.classes[1]}”" if len(analysis.classes) == 2 else "each class"
    return table(header, _rows(analysis.marginal_effects, cells, "")) + footnote(
        f"The change in the probability of {subject}, averaged over the rows: for a number, its "
        "slope per unit; for a level, its difference from the reference."
    )


def _inflation(analysis: Analysis) -> str:
    factors = analysis.variance_inflation
    rows = _rows(factors, lambda row: [_fixed(row.vif), row.df, _fixed(row.vif_per_term)], "")
    return table(["Column", "Variance inflation", "Terms", "Per term"], rows) + footnote(
        "How many times larger an estimate's variance is because its column overlaps with the "
        "others. 1 is no overlap; above 5 to 10 per term is usually thought high."
    )


def _influence(analysis: Analysis) -> str:
    every = analysis.influence
    rows = [
        (
            row.Index + 1,
            _fixed(row.cooks_distance, 3),
            _fixed(row.leverage, 3),
            percent(row.probability),
        )
        for row in every.head(INFLUENTIAL_ROWS).itertuples()
    ]
    note = (
        "The rows that move the estimates most, counted from 1. A distance near 1 or above "
        "deserves a look at the row. Leverage is how unusual its values are."
    )
    if alone := [str(label + 1) for label in every.index[every["cooks_distance"].isna()]]:
        note += f" Alone in deciding an estimate: {counted(len(alone), 'row')} ({listed(alone)})."
    header = ["Row", "Cook's distance", "Leverage", "Probability of its own class"]
    return table(header, rows) + footnote(note)


def details_of(analysis: Analysis) -> dict[str, tuple[str, Callable[[Analysis], str]]]:
    """By name, the title of each further part and the function that works it out."""
    of_terms = {
        "tests": ("Column tests", _column_tests),
        "marginal": ("Marginal effects", _marginal_effects),
        "inflation": ("Variance inflation", _inflation),
    }
    return {
        "words": ("In words", _sentences),
        "fit": ("Model fit", _fit),
        **(of_terms if analysis.terms["column"].notna().any() else {}),
        "influence": ("Influential rows", _influence),
    }


def contrast_with_model(lam: float) -> str:
    penalty = f"is penalized (lambda {lam:g}), " if lam else ""
    return (
        f"This is a fit of its own: the trained model {penalty}sees only the training rows, fills "
        "in gaps and may use other columns, so its weights differ and have no p-values."
    )


def left_out(dataset: Dataset) -> str:
    unused = dataset.frame.columns.drop([dataset.target, *dataset.features])
    return (
        f"Left out on the Data page: {quoted(unused)}." if dataset.private and len(unused) else ""
    )


def weight_table(run: Run) -> str:
    terms, classes = [*run.design.encoder.terms, "Bias"], run.design.classes
    thetas = [
        theta(run).reshape(len(terms), -1).T for theta in (standardized_theta, original_theta)
    ]
    rows: list[Sequence[str] | str] = []
    for name, *columns in zip(classes[run.design.binary :], *thetas, strict=True):
        rows.append(f"Towards “{name}”")
        rows += [
            (term, figure(a, 4), figure(b, 4)) for term, a, b in zip(terms, *columns, strict=True)
        ]
    return table(["Term", "Standardized", "Original units"], rows) + footnote(
        "The change in the score for one more standard deviation, and for one more unit. The bias "
        "is the score of the average training row, and of a row of zeros."
    )
