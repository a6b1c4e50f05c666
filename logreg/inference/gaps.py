"""What missing values cost a table that uses only complete rows."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logreg.data.target import Target
from logreg.data.weighted import cases_in
from logreg.findings import Finding, Remedy
from logreg.model.columns import Values
from logreg.words import counted, listed, quoted

COSTLY_SHARE = 0.1  # of the cases


def gaps_in(columns: Mapping[Hashable, Values], outcome: Target) -> dict[Hashable, np.ndarray]:
    """For each column that lacks any of the rows that have a target, a mask of those."""
    labelled = outcome.codes >= 0
    masks = ((name, pd.isna(values) & labelled) for name, values in columns.items())
    return {name: mask for name, mask in masks if mask.any()}


@dataclass(frozen=True)
class IncompleteColumns:
    """The columns that a table must do without if it is to describe half of the cases."""

    missing: Mapping[Hashable, int]  # the emptiest first
    complete: int  # the cases that would be left with them
    cases: int
    unit: str

    @classmethod
    def among(cls, columns: Mapping[Hashable, Values], outcome: Target) -> "IncompleteColumns":
        """Those left over once the others are taken in, fullest first, at a bearable cost."""
        gaps, labelled = gaps_in(columns, outcome), outcome.codes >= 0
        sizes = {name: cases_in(rows, outcome.counts) for name, rows in gaps.items()}
        kept, with_all, missing, cases = labelled, labelled, {}, cases_in(labelled, outcome.counts)
        for place, name in enumerate(sorted(sizes, key=sizes.__getitem__)):
            with_all, with_it = with_all & ~gaps[name], kept & ~gaps[name]
            last_resort = place == 0 and len(gaps) == len(columns)
            enough = min(cases / 2, cases_in(kept, outcome.counts))
            if cases_in(with_it, outcome.counts) >= enough or last_resort:
                kept = with_it
            else:
                missing[name] = sizes[name]
        left = cases_in(with_all, outcome.counts)
        return cls(dict(reversed(missing.items())), left, cases, outcome.noun)

    def findings(self) -> Iterator[Finding]:
        if not (columns := tuple(self.missing)):
            return
        one, unit = len(columns) == 1, self.unit
        left = f"only {counted(self.complete, unit)}" if self.complete else f"no {unit} at all"
        message = (
            f"{listed(map(quoted, columns), 4)} {'was' if one else 'were'} left out, for having no "
            f"usable value in {'' if one else 'up to '}{self.missing[columns[0]]:,} of "
            f"{self.cases:,} {unit}s. With {'it' if one else 'them'}, the table would describe "
            f"{left}."
        )
        remedies = tuple(Remedy("add_column", column) for column in columns)
        yield Finding("too_many_gaps", message, columns, remedies)


def missing_rows(
    gaps: Mapping[Hashable, tuple[int, int]], outcome: Target, used: int, classes: list[str]
) -> Iterator[Finding]:
    """Findings on each costly column, and on the worst if small gaps add up or a class is lost."""
    total, units = outcome.sizes.sum(), outcome.noun + "s"
    lost = listed(quoted(name) for name in outcome.classes if name not in classes)
    for place, column in enumerate(sorted(gaps, key=gaps.__getitem__, reverse=True)):
        missing, regained = gaps[column]
        note = f" No complete row is of class {lost}." if lost and place == 0 else ""
        if (cost := missing if place else total - used) >= COSTLY_SHARE * total or note:
            without = (
                f"Without it the fit would use {used + regained:,} {units} instead of {used:,}."
            )
            message = (
                f"{quoted(column)} has no usable value in {missing:,} of {total:,} {units}. "
                f"{without if regained else 'Other columns have gaps in the same rows.'}{note}"
            )
            remedies, urgent = (Remedy("drop_column", column),), bool(note or 2 * cost > total)
            yield Finding("missing_rows", message, (column,), remedies, urgent=urgent)
