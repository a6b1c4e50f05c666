"""A paper's table: each level's cases and events, and its crude and adjusted odds ratios."""

import numpy as np

from logreg.data.weighted import tally
from logreg.inference.design import ScaledDesign, build_design
from logreg.inference.fit import Fit, fit_design
from logreg.inference.odds_ratios import Comparison, Where, estimate_comparisons, rows_with
from logreg.inference.sample import Sample
from logreg.progress import report_progress, watched

SHOWN = ["estimate", "estimate_low", "estimate_high", "p_value", "odds_ratio", "ci_low", "ci_high"]


def crude_table(
    sample: Sample, fit: Fit, wanted: list[Comparison], profile: bool
) -> dict[str, np.ndarray]:
    """Counts and crude odds ratios for the comparisons, one class's after another's.

    A column's crude model has the same rows and method, and only its own terms. In an interaction
    it keeps its partners, since its effect is given in each of their groups.
    """
    design, n_ratios = fit.design, len(sample.classes) - 1
    crude = np.empty((len(SHOWN), n_ratios, len(wanted)))
    rows_of: dict[frozenset, list[int]] = {}
    for row, each in enumerate(wanted):
        columns = frozenset([each.column, *design.partners.get(each.column, [])])
        rows_of.setdefault(columns, []).append(row)
    for done, (columns, rows) in enumerate(rows_of.items()):
        report_progress("Fitting each column alone", done / len(rows_of))
        others = design.columns.keys() - columns
        terms = [term for term in design.terms if others.isdisjoint(term.columns)]
        with watched(lambda _: None):  # Their own reports would send the bar back and forth.
            alone = fit_design(build_design(sample, terms), sample, fit.firth)
            table = estimate_comparisons(alone, [wanted[row] for row in rows], profile)
        crude[:, :, rows] = [table[name].reshape(n_ratios, -1) for name in SHOWN]

    below = [each.column in design.nonlinear and each.value < each.reference for each in wanted]
    found = {"below_reference": np.tile(below, n_ratios)}
    for prefix, side in (("", "value"), ("reference_", "reference")):
        cells = [(*each.where, (each.column, getattr(each, side))) for each in wanted]
        sizes = np.reshape([_sizes(sample, design, cell) for cell in cells], (-1, n_ratios + 1))
        found[f"{prefix}cases"] = np.tile(sizes.sum(axis=1), n_ratios)
        found[f"{prefix}events"] = sizes[:, 1:].T.ravel()
    return found | {f"crude_{name}": own.ravel() for name, own in zip(SHOWN, crude, strict=True)}


def _sizes(sample: Sample, design: ScaledDesign, cell: Where) -> np.ndarray:
    """Each class's cases among the rows with these levels."""
    rows = rows_with(sample, design, cell)
    return tally(sample.y[rows], sample.counts[rows], len(sample.classes))
