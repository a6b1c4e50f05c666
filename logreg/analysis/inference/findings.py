"""What a reader must know before trusting the table, each with its remedy."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from logreg.analysis.inference.design import Design, Overlap
from logreg.analysis.inference.diagnostics import dominating_values
from logreg.analysis.inference.fit import Fit
from logreg.analysis.inference.sample import Sample
from logreg.analysis.inference.separation import Separation
from logreg.analysis.inference.wording import listed, number, quoted
from logreg.words import counted

EVENTS_PER_TERM = 10
COSTLY_SHARE = 0.1  # of the rows, lacked by one column

Kind = Literal[
    "separation",
    "nearly_separated",
    "several_peaks",
    "collinear",
    "constant",
    "nearly_collinear",
    "few_events",
    "extreme_values",
    "missing_rows",
    "leak",
    "left_out",
]


@dataclass(frozen=True)
class Remedy:
    action: Literal["drop_column", "add_column", "use_firth", "use_penalty", "change_baseline"]
    column: Hashable | None = None
    baseline: str | None = None


@dataclass(frozen=True)
class Finding:
    kind: Kind
    message: str
    columns: tuple[Hashable, ...] = ()
    remedies: tuple[Remedy, ...] = ()  # best first
    rows: tuple[Hashable, ...] = ()  # index labels, where particular rows are the cause


def all_findings(sample: Sample, fit: Fit) -> list[Finding]:
    """The gravest first."""
    return [
        *([_separation(sample, fit, fit.separation)] if fit.separation else []),
        *_near_separation(sample, fit),
        *_several_peaks(fit),
        *_left_out(sample),
        *_missing_rows(sample),
        *_extreme_values(sample, fit),
        *_redundancy(fit.design),
        *_few_events(sample, fit),
    ]


def _separation(sample: Sample, fit: Fit, separation: Separation) -> Finding:
    columns, certain, m = fit.separating_columns, separation.certain, len(sample.y)
    subject = quoted(columns) + (" together" if len(columns) > 1 else "")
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
        names = quoted(sample.classes[code] for code in np.flatnonzero(which))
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
            names += [f"“{column}[{level}]”" for level in values.categories[seen.sum(axis=1) == 1]]
    return names


def _shrinkage(sample: Sample, fit: Fit) -> tuple[Remedy, ...]:
    if fit.firth:
        return ()
    return (Remedy("use_firth" if len(sample.classes) == 2 else "use_penalty"),)


def _near_separation(sample: Sample, fit: Fit) -> Iterator[Finding]:
    if columns := fit.unresolved_columns:
        message = (
            f"The classes are so nearly separated that the estimates for {quoted(columns)} make "
            "no measurable difference to the fit. They are left blank."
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


def _left_out(sample: Sample) -> Iterator[Finding]:
    others = {}
    for column, role in sample.left_out.items():
        if role.leak:
            message = (
                f"“{column}” was left out because it {role.reason}, so it is probably the outcome "
                "in another form. Put it back if it is really known beforehand."
            )
            yield Finding("leak", message, (column,), (Remedy("add_column", column),))
        else:
            others[column] = f"“{column}” ({role.reason})"
    if others:
        remedies = tuple(Remedy("add_column", column) for column in others)
        yield Finding("left_out", f"Left out: {listed(others.values())}.", tuple(others), remedies)


def _missing_rows(sample: Sample) -> Iterator[Finding]:
    total, used = np.count_nonzero(sample.target.codes >= 0), len(sample.y)
    worst_first = sorted(sample.gaps, key=sample.gaps.__getitem__, reverse=True)
    lost = [name for name in sample.target.classes if name not in sample.classes]
    for place, column in enumerate(worst_first):
        missing, regained = sample.gaps[column]
        note = f" No complete row is of class {quoted(lost)}." if lost and place == 0 else ""
        if missing >= COSTLY_SHARE * total or note:
            outcome = f"Without it the fit would use {used + regained:,} rows instead of {used:,}."
            message = (
                f"“{column}” has no usable value in {missing:,} of {total:,} rows. "
                f"{outcome if regained else 'Other columns have gaps in the same rows.'}{note}"
            )
            yield Finding("missing_rows", message, (column,), (Remedy("drop_column", column),))


def _extreme_values(sample: Sample, fit: Fit) -> Iterator[Finding]:
    for j, rows in dominating_values(fit).items():
        term = fit.design.terms[j]
        values = np.asarray(sample.columns[term.column][rows])
        farthest = values[np.abs(values - term.centre).argmax()]
        message = (
            f"The estimate for “{term.column}” is dominated by {counted(len(rows), 'row')} with "
            f"values as far out as {number(farthest)}, where {number(term.centre)} is typical. "
            "Look for typing errors or codes for a missing value, or take the column's logarithm."
        )
        remedies = (Remedy("drop_column", term.column),)
        yield Finding("extreme_values", message, (term.column,), remedies, (*sample.index[rows],))


def _redundancy(design: Design) -> Iterator[Finding]:
    for column in design.constant:
        message = f"“{column}” is the same in every row used, so it was dropped."
        yield Finding("constant", message, (column,), (Remedy("drop_column", column),))
    groups: dict[tuple[Hashable, bool], list[Overlap]] = {}
    for overlap in design.overlaps:
        groups.setdefault((overlap.term.column, overlap.unexplained == 0), []).append(overlap)
    for (column, exact), overlaps in groups.items():
        terms = quoted(overlap.term.name for overlap in overlaps)
        partners = dict.fromkeys(other for overlap in overlaps for other in overlap.partners)
        remedies = tuple(Remedy("drop_column", each) for each in (column, *partners))
        if exact:
            message = (
                f"{terms} can be worked out from {quoted(partners) or 'the intercept'}, so "
                f"{'they were' if len(overlaps) > 1 else 'it was'} dropped. The fit loses nothing, "
                "and what remains stands for both."
            )
            yield Finding("collinear", message, (*partners, column), remedies)
        else:
            inflation = 1 / min(overlap.unexplained for overlap in overlaps)
            message = (
                f"{terms} can very nearly be worked out from {quoted(partners)} (variance "
                f"inflation {number(inflation)}), so their separate estimates are unstable and "
                "may even have the wrong sign. Drop one of them."
            )
            yield Finding("nearly_collinear", message, (*partners, column), remedies)


def _few_events(sample: Sample, fit: Fit) -> Iterator[Finding]:
    counts, columns = np.bincount(sample.y), fit.design.columns
    events, terms = int(counts.min()), len(fit.design.terms)
    if events < EVENTS_PER_TERM * terms:
        message = (
            f"“{sample.classes[counts.argmin()]}” has only {counted(events, 'row')} for "
            f"{counted(terms, 'term')}, where {EVENTS_PER_TERM} a term is the usual minimum. "
        )
        if fit.firth:
            message += "Firth's correction reduces the bias, but the estimates stay imprecise."
        else:
            cure = "Firth's correction" if len(counts) == 2 else "the penalized model"
            message += f"Estimates tend to be too far from zero: use {cure}"
            message += " or fewer columns." if len(columns) > 1 else "."
        yield Finding("few_events", message, tuple(columns), _shrinkage(sample, fit))
