"""What a reader must know before trusting the table, each with its remedy."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from logreg.findings import Finding, Remedy
from logreg.inference import omissions
from logreg.inference.design import Design, Overlap
from logreg.inference.diagnostics import dominating_values
from logreg.inference.fit import Fit
from logreg.inference.sample import Sample
from logreg.inference.separation import Separation
from logreg.words import counted, figure, listed, plain_number, quoted

EVENTS_PER_TERM = 10


def all_findings(sample: Sample, fit: Fit) -> list[Finding]:
    """Which rows the table describes comes first, as all else depends on it. Then the gravest."""
    return [
        *omissions.too_many_gaps(sample.gappy),
        *omissions.missing_rows(sample),
        *([_separation(sample, fit, fit.separation)] if fit.separation else []),
        *_near_separation(sample, fit),
        *_several_peaks(fit),
        *omissions.left_out(sample),
        *_extreme_values(sample, fit),
        *_redundancy(fit.design),
        *_few_events(sample, fit),
    ]


def _separation(sample: Sample, fit: Fit, separation: Separation) -> Finding:
    columns, certain, m = fit.separating_columns, separation.certain, len(sample.y)
    subject = listed(map(quoted, columns)) + (" together" if len(columns) > 1 else "")
    s = "" if len(columns) > 1 else "s"
    remedies = _shrinkage(sample, fit)
    if certain.all():
        message = f"Complete separation: {subject} predict{s} the class of every row perfectly."
    elif len(sample.classes) == 2:
        message = (
            f"Quasi-complete separation: {subject} predict{s} the class perfectly in "
            f"{certain.sum():,} of {m:,} rows."
        )
    else:
        own = sample.y[:, None] == np.arange(len(sample.classes))
        apart = np.all(separation.ruled_out | own, axis=0)
        which = apart if apart.any() else separation.ruled_out.any(axis=0)
        names = listed(quoted(sample.classes[code]) for code in np.flatnonzero(which))
        effect = f"rule{s} out {names} in some rows"
        if apart.any():
            effect = f"set{s} {names} perfectly apart from the other classes"
        message = f"Quasi-complete separation: {subject} {effect}."
        if apart[0]:
            message += " With another class as the baseline, the others can still be compared."
            remedies += (Remedy("change_baseline", baseline=sample.classes[apart.argmin()]),)
    if not certain.all() and (levels := _one_class_levels(sample, columns)):
        message += f" Only one class occurs in {listed(levels)}."

    if fit.firth:
        message += " Ordinary estimates do not all exist, so these carry Firth's correction."
    else:
        message += " Estimates that would be infinite or undetermined are left blank. "
        if len(sample.classes) == 2:
            message += "Firth's correction gives finite ones."
        else:
            message += "Firth's correction is for two classes; the penalized model is finite."
    drops = tuple(Remedy("drop_column", column) for column in columns)
    return Finding("separation", message, tuple(columns), remedies + drops)


def _one_class_levels(sample: Sample, columns: list[Hashable]) -> list[str]:
    names = []
    for column in columns:
        values = sample.columns[column]
        if isinstance(values, pd.Categorical):
            seen = np.zeros((len(values.categories), len(sample.classes)), dtype=bool)
            seen[values.codes, sample.y] = True
            levels = values.categories[seen.sum(axis=1) == 1]
            names += [quoted(f"{column}[{level}]") for level in levels]
    return names


def _shrinkage(sample: Sample, fit: Fit) -> tuple[Remedy, ...]:
    if fit.firth:
        return ()
    return (Remedy("use_firth" if len(sample.classes) == 2 else "use_penalty"),)


def _near_separation(sample: Sample, fit: Fit) -> Iterator[Finding]:
    if columns := fit.unresolved_columns:
        message = (
            f"The classes are so nearly separated that the estimates for "
            f"{listed(map(quoted, columns))} make no measurable difference to the fit. "
            "They are left blank."
        )
        yield Finding("nearly_separated", message, tuple(columns), _shrinkage(sample, fit))


def _several_peaks(fit: Fit) -> Iterator[Finding]:
    if fit.highest.value > fit.top.value + 0.01:
        message = (
            "On this data Firth's correction has more than one solution. Another fits somewhat "
            "better than the usual one shown here, so the sizes of the "
            "estimates mean little. Use fewer columns, or the penalized model."
        )
        yield Finding("several_peaks", message, tuple(fit.design.columns), (Remedy("use_penalty"),))


def _extreme_values(sample: Sample, fit: Fit) -> Iterator[Finding]:
    for j, rows in dominating_values(fit).items():
        term = fit.design.terms[j]
        values = np.asarray(sample.columns[term.column][rows])
        farthest = values[np.abs(values - term.centre).argmax()]
        message = (
            f"The estimate for {quoted(term.column)} is dominated by {counted(len(rows), 'row')} "
            f"with values as far out as {plain_number(farthest)}, where "
            f"{plain_number(term.centre)} is typical. "
            "Look for typing errors or codes for a missing value, or take the column's logarithm."
        )
        remedies = (Remedy("drop_column", term.column),)
        yield Finding("extreme_values", message, (term.column,), remedies, (*sample.index[rows],))


def _redundancy(design: Design) -> Iterator[Finding]:
    for column in design.constant:
        message = f"{quoted(column)} is the same in every row used, so it was dropped."
        yield Finding("constant", message, (column,), (Remedy("drop_column", column),))
    groups: dict[tuple[Hashable, bool], list[Overlap]] = {}
    for overlap in design.overlaps:
        groups.setdefault((overlap.term.column, overlap.unexplained == 0), []).append(overlap)
    for (column, exact), overlaps in groups.items():
        terms = listed(quoted(overlap.term.name) for overlap in overlaps)
        partners = dict.fromkeys(other for overlap in overlaps for other in overlap.partners)
        remedies = tuple(Remedy("drop_column", each) for each in (column, *partners))
        sources = listed(map(quoted, partners))
        if exact:
            message = (
                f"{terms} can be worked out from {sources or 'the intercept'}, so "
                f"{'they were' if len(overlaps) > 1 else 'it was'} dropped. The fit loses nothing, "
                "and what remains stands for both."
            )
            yield Finding("collinear", message, (*partners, column), remedies)
        else:
            inflation = 1 / min(overlap.unexplained for overlap in overlaps)
            message = (
                f"{terms} can very nearly be worked out from {sources} (variance "
                f"inflation {figure(inflation)}), so their separate estimates are unstable and "
                "may even have the wrong sign. Drop one of them."
            )
            yield Finding("nearly_collinear", message, (*partners, column), remedies)


def _few_events(sample: Sample, fit: Fit) -> Iterator[Finding]:
    counts, columns = np.bincount(sample.y), fit.design.columns
    events, terms = int(counts.min()), len(fit.design.terms)
    if events < EVENTS_PER_TERM * terms:
        message = (
            f"{quoted(sample.classes[counts.argmin()])} has only {counted(events, 'row')} for "
            f"{counted(terms, 'term')}, where {EVENTS_PER_TERM} a term is the usual minimum. "
        )
        if fit.firth:
            message += "Firth's correction reduces the bias, but the estimates stay imprecise."
        else:
            cure = "Firth's correction" if len(counts) == 2 else "the penalized model"
            message += f"Estimates tend to be too far from zero: use {cure}"
            message += " or fewer columns." if len(columns) > 1 else "."
        yield Finding("few_events", message, tuple(columns), _shrinkage(sample, fit))
