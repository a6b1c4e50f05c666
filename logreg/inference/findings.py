"""What a reader must know before trusting the table, each with its remedy."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from logreg.data.weighted import cases_in
from logreg.findings import Finding, Remedy
from logreg.inference.design import Overlap
from logreg.inference.diagnostics import HANDFUL, dominating_values
from logreg.inference.fit import Fit
from logreg.inference.misfit import MissingTerm
from logreg.inference.sample import Sample
from logreg.inference.separation import Separation
from logreg.inference.table import standard_errors
from logreg.model.terms import Log, Number
from logreg.words import counted, listed, quoted, signif

EVENTS_PER_TERM = 10
FEWEST_GROUPS, FEWEST_GROUPS_A_LEVEL = 30, 5
CLEAR_Z = 3.3  # Chance gives this once in a thousand times.


def fit_findings(sample: Sample, fit: Fit) -> list[Finding]:
    return [
        *([_separation(sample, fit, fit.separation)] if fit.separation else []),
        *_near_separation(sample, fit),
        *_several_peaks(fit),
        *_extreme_values(sample, fit),
        *_redundancy(fit),
        *_few_events(sample, fit),
        *_few_groups(sample, fit),
    ]


def missing_term_finding(missing: MissingTerm) -> Finding:
    term, p_value = missing.term, missing.p_value
    size = "< 0.001" if p_value < 0.001 else f"= {p_value:.3f}"
    allowance = f", allowing for {missing.checks:,} checks" if missing.checks > 1 else ""
    first, *others = map(quoted, term.columns)
    remedies = (Remedy("add_term", term=term),)
    if others:
        message = (
            f"The effect of {first} depends on {others[0]} (p {size}{allowance}), so one odds "
            f"ratio for each misleads. Add their interaction."
        )
        return Finding("interaction", message, term.columns, remedies)
    message = (
        f"The effect of {first} is not a straight line (p {size}{allowance}), so one odds ratio "
        f"misleads. Use a curve, such as {term.name}."
    )
    return Finding("nonlinear", message, term.columns, remedies)


def _separation(sample: Sample, fit: Fit, separation: Separation) -> Finding:
    columns, certain, m = fit.separating_columns, separation.certain, sample.cases
    subject = listed(map(quoted, columns)) + (" together" if len(columns) > 1 else "")
    s = "" if len(columns) > 1 else "s"
    remedies = _shrinkage(sample, fit)
    if certain.all():
        message = f"Complete separation: {subject} predict{s} the class of every row perfectly."
    elif len(sample.classes) == 2:
        message = (
            f"Quasi-complete separation: {subject} predict{s} the class perfectly in "
            f"{cases_in(certain, sample.weights):,} of {m:,} {sample.noun}s."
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
    if fit.separation and fit.separation.certain.all():
        return  # Then no rows decide the estimates, which are blank or held by Firth's penalty.
    for j, rows in dominating_values(fit).items():
        term, column = fit.design.predictors[j].term, fit.design.predictors[j].column
        raw, values = fit.design.encoder.column(column), np.asarray(sample.columns[column])
        farthest = values[rows[np.abs(fit.design.scaled(j)[rows]).argmax()]]
        size = round(sample.counts[rows].sum())
        message = (
            f"The estimate for {quoted(column)} is dominated by {counted(size, sample.noun)} "
            f"with values as far out as {raw.text(farthest)}, where {raw.text(raw.typical)} is "
            "typical. Look for typing errors or codes for a missing value, or take the column's "
            "logarithm."
        )
        remedies: tuple[Remedy, ...] = (Remedy("drop_column", column),)
        if size > HANDFUL and term == Number(column) and values.min() > 0:
            remedies = (Remedy("add_term", term=Log(column)), *remedies)
        yield Finding("extreme_values", message, (column,), remedies, (*sample.index[rows],))


def _redundancy(fit: Fit) -> Iterator[Finding]:
    design = fit.design
    groups: dict[tuple[Hashable, bool], list[Overlap]] = {}
    for overlap in design.overlaps:
        groups.setdefault((overlap.predictor.column, overlap.unexplained == 0), []).append(overlap)
    for column in (raw.name for raw in design.encoder.columns if raw.name not in design.columns):
        if not any(overlap.partners for overlap in groups.get((column, True), [])):
            groups.pop((column, True), None)
            message = f"{quoted(column)} is the same in every row used, so it was dropped."
            yield Finding("constant", message, (column,), (Remedy("drop_column", column),))
    for (column, exact), overlaps in groups.items():
        names = listed(quoted(overlap.predictor.name) for overlap in overlaps)
        dropped = f"{'they were' if len(overlaps) > 1 else 'it was'} dropped"
        if len(crossed := overlaps[0].predictor.term.columns) > 1:
            message = (
                f"Some combinations of {listed(map(quoted, crossed))} are missing from the rows, "
                f"or follow from other terms. {names} cannot be estimated, so {dropped}."
            )
            yield Finding("collinear", message, crossed)
            continue
        partners = dict.fromkeys(other for overlap in overlaps for other in overlap.partners)
        remedies = tuple(Remedy("drop_column", each) for each in (column, *partners))
        sources = listed(map(quoted, partners))
        if exact:
            message = (
                f"{names} can be worked out from {sources or 'its other terms'}, so {dropped}. "
                "The fit loses nothing, and what remains stands for both."
            )
            yield Finding("collinear", message, (*partners, column), remedies if partners else ())
            continue
        inflation = 1 / min(overlap.unexplained for overlap in overlaps)
        message = (
            f"{names} can very nearly be worked out from {sources} (variance inflation "
            f"{signif(inflation)})"
        )
        if _clearly_matter(fit, overlaps):
            remedies = ()
            message += (
                ", yet what sets them apart goes with the outcome. Keep them all and read their "
                "estimates together, or use their difference as a column."
            )
        else:
            message += (
                ", so their separate estimates are unstable and may even have the wrong sign. "
                "Drop one of them."
            )
        yield Finding("nearly_collinear", message, (*partners, column), remedies)


def _clearly_matter(fit: Fit, overlaps: list[Overlap]) -> bool:
    """Whether the fit would lose by dropping one of the predictors that others nearly give."""
    names = {overlap.predictor.name for overlap in overlaps}
    own = [j for j, each in enumerate(fit.design.predictors) if each.name in names]
    contrasts = fit.by_class(fit.design.unmix[own])
    clear = np.abs(contrasts @ fit.top.theta) > CLEAR_Z * standard_errors(contrasts, fit.covariance)
    return bool((clear & fit.exists(contrasts)).any())


def _few_groups(sample: Sample, fit: Fit) -> Iterator[Finding]:
    if (groups := sample.groups) is None:
        return
    warning = "so intervals may be too narrow and p-values too small."
    if (count := groups.max() + 1) < FEWEST_GROUPS:
        message = f"There are only {count} groups, where robust errors need about {FEWEST_GROUPS}"
        yield Finding("few_groups", f"{message}, {warning}")
        return
    thin: dict[str, Hashable] = {}
    for column in fit.design.columns:
        if fit.design.levels(column):
            values, raw = sample.columns[column], fit.design.encoder.column(column)
            codes, names = pd.factorize(values)
            seen = np.bincount(pd.unique(codes * count + groups) // count)
            rare = names[seen < FEWEST_GROUPS_A_LEVEL]
            thin |= {f"{column}[{raw.text(level)}]": column for level in rare}
    if thin:
        message = (
            f"Fewer than {FEWEST_GROUPS_A_LEVEL} groups have {listed(map(quoted, thin))}. Robust "
            f"errors need more, {warning}"
        )
        yield Finding("few_groups", message, tuple(dict.fromkeys(thin.values())))


def _few_events(sample: Sample, fit: Fit) -> Iterator[Finding]:
    counts, columns = sample.sizes, fit.design.columns
    events, terms = int(counts.min()), len(fit.design.predictors)
    if events < EVENTS_PER_TERM * terms:
        message = (
            f"{quoted(sample.classes[counts.argmin()])} has only {counted(events, sample.noun)} "
            f"for {counted(terms, 'term')}, where {EVENTS_PER_TERM} a term is the usual minimum. "
        )
        if fit.firth:
            message += "Firth's correction reduces the bias, but the estimates stay imprecise."
        else:
            cure = "Firth's correction" if len(counts) == 2 else "the penalized model"
            message += f"Estimates tend to be too far from zero: use {cure}"
            message += " or fewer columns." if len(columns) > 1 else "."
        yield Finding("few_events", message, tuple(columns), _shrinkage(sample, fit))
