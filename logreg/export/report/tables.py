"""The odds ratios and the weights, as HTML for the page and the report alike."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from logreg.analysis.explanation import original_theta, standardized_theta
from logreg.charts.forest import INTERVAL_NAMES
from logreg.experiment import Run
from logreg.export.report.cells import p_text, span, term_rows
from logreg.export.report.markup import footnote, table
from logreg.inference import Analysis
from logreg.inference.wording import ratio
from logreg.words import signif


def intercepts(analysis: Analysis) -> pd.DataFrame:
    """The intercepts' rows of the coefficients, with their words."""
    table = pd.concat([analysis.coefficients, analysis.terms], axis=1)
    return table[table["column"].isna()]


def odds_table(analysis: Analysis) -> str:
    """The odds ratios. The intercepts come last, since they mean least to a reader."""

    def cells(row: Any) -> list[str]:
        ratios = [ratio(row.estimate), span(row.estimate_low, row.estimate_high, ratio)]
        return [*ratios, p_text(row.p_value), signif(row.estimate, 4), signif(row.std_error, 4)]

    def name(row: Any) -> str:
        against = "" if row.level is None else f"[{row.level}] vs {row.reference or 'blank'}"
        return f"{row.column}{against}{f', where {row.where}' if row.where else ''}"

    shown = analysis.odds_ratios
    names = dict(
        zip(shown.index.get_level_values("term"), map(name, shown.itertuples()), strict=True)
    )
    shown = shown.rename(names, level="term")
    note = "An odds ratio is for one more unit of a number, or for a level against its reference."
    if analysis.curved:
        note += " A curve is read at some of its values, against the median."
    else:  # With a curve, no row is at the zero of every term.
        shown = pd.concat([shown, intercepts(analysis)])
    interval = f"95% {INTERVAL_NAMES[analysis.intervals]} interval"
    header = ["Term", "Odds ratio", interval, "p-value", "Estimate", "Std. error"]
    rows = term_rows(shown, cells, f"against “{analysis.baseline}”")
    kind = "odds" if analysis.curved else "odds intercepts"
    return table(header, rows, kind) + footnote(f"{note} The estimate is its logarithm.")


def coefficient_frame(analysis: Analysis) -> pd.DataFrame:
    """The coefficients at full precision, and then the odds ratios that are none of them."""
    frame = analysis.coefficients.assign(reference=analysis.terms["reference"])
    further = analysis.odds_ratios[~analysis.odds_ratios.index.isin(frame.index)]
    frame = pd.concat([frame, further[frame.columns]]).reset_index()
    frame = frame.assign(
        method=analysis.method, intervals=analysis.intervals, rows_used=analysis.rows_used
    )
    if len(analysis.classes) == 2:
        frame.insert(0, "class", analysis.classes[1])
    frame.insert(1, "against", analysis.baseline)
    return frame


def contrast_with_model(lam: float) -> str:
    penalty = f"is penalized (lambda {lam:g}), " if lam else ""
    return (
        f"This is a fit of its own: the trained model {penalty}sees only the training rows, fills "
        "in gaps and may use other columns, so its weights differ and have no p-values."
    )


def weight_table(run: Run) -> str:
    terms, classes = [*run.design.encoder.names, "Bias"], run.design.classes
    thetas = [
        theta(run).reshape(len(terms), -1).T for theta in (standardized_theta, original_theta)
    ]
    rows: list[Sequence[str] | str] = []
    for name, *columns in zip(classes[run.design.binary :], *thetas, strict=True):
        rows.append(f"Towards “{name}”")
        rows += [
            (term, signif(a, 4), signif(b, 4)) for term, a, b in zip(terms, *columns, strict=True)
        ]
    return table(["Term", "Standardized", "Original units"], rows) + footnote(
        "The change in the score for one more standard deviation, and for one more unit. The bias "
        "is the score of the average training row, and of a row of zeros."
    )
