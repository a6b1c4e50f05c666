"""Findings on the rows and columns that the table does not describe."""

from collections.abc import Iterator

from logreg.findings import Finding, Remedy
from logreg.inference.columns import Gappy
from logreg.inference.sample import Sample
from logreg.words import counted, listed, quoted

COSTLY_SHARE = 0.1  # of the rows


def too_many_gaps(gappy: Gappy) -> Iterator[Finding]:
    if not (columns := tuple(gappy.missing)):
        return
    one = len(columns) == 1
    left = f"only {counted(gappy.complete, 'row')}" if gappy.complete else "no row at all"
    message = (
        f"{listed(map(quoted, columns), 4)} {'was' if one else 'were'} left out, for having no "
        f"usable value in {'' if one else 'up to '}{gappy.missing[columns[0]]:,} of "
        f"{gappy.rows:,} rows. With {'it' if one else 'them'}, the table would describe {left}."
    )
    remedies = tuple(Remedy("add_column", column) for column in columns)
    yield Finding("too_many_gaps", message, columns, remedies)


def missing_rows(sample: Sample) -> Iterator[Finding]:
    """Each costly column, and the worst one if many small gaps add up or a class is lost."""
    total, used = sample.target.sizes.sum(), len(sample.y)
    worst_first = sorted(sample.gaps, key=sample.gaps.__getitem__, reverse=True)
    lost = listed(quoted(name) for name in sample.target.classes if name not in sample.classes)
    for place, column in enumerate(worst_first):
        missing, regained = sample.gaps[column]
        note = f" No complete row is of class {lost}." if lost and place == 0 else ""
        if (missing if place else total - used) >= COSTLY_SHARE * total or note:
            outcome = f"Without it the fit would use {used + regained:,} rows instead of {used:,}."
            message = (
                f"{quoted(column)} has no usable value in {missing:,} of {total:,} rows. "
                f"{outcome if regained else 'Other columns have gaps in the same rows.'}{note}"
            )
            yield Finding("missing_rows", message, (column,), (Remedy("drop_column", column),))


def left_out(sample: Sample) -> Iterator[Finding]:
    others = {}
    for column, role in sample.left_out.items():
        if role.leak:
            message = (
                f"{quoted(column)} was left out because it {role.reason}, so it is probably the "
                "outcome in another form. Put it back if it is really known beforehand."
            )
            yield Finding("leak", message, (column,), (Remedy("add_column", column),))
        else:
            others[column] = f"{quoted(column)} ({role.reason})"
    if others:
        remedies = tuple(Remedy("add_column", column) for column in others)
        yield Finding("left_out", f"Left out: {listed(others.values())}.", tuple(others), remedies)
