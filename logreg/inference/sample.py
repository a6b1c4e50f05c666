"""The complete rows that an analysis uses, and an account of the rest."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.cases import Cases
from logreg.data.target import TICK_BOX_BLANKS, Target
from logreg.data.values import as_levels, match_levels
from logreg.data.weighted import cases_in, take, tally, total
from logreg.errors import InputError
from logreg.inference.gaps import gaps_in
from logreg.limits import check_matrix
from logreg.model.columns import Values
from logreg.model.encoder import read_values
from logreg.model.specification import columns_read
from logreg.model.terms import Term
from logreg.words import listed, quoted


@dataclass(frozen=True, eq=False)
class Sample:
    """The complete rows. The first class is the baseline."""

    target: Target  # of all the rows
    y: np.ndarray
    classes: list[str]
    columns: dict[Hashable, Values]
    reference: Mapping[Hashable, Any]  # the levels chosen to compare with
    weights: np.ndarray | None  # the cases in each row, if any has more than one
    groups: np.ndarray | None  # from 0 to G - 1
    index: pd.Index
    source: np.ndarray  # each row's position in the table as it was given
    gaps: dict[Hashable, tuple[int, int]]  # cases that a column lacks, and that it alone lacks

    @cached_property
    def counts(self) -> np.ndarray:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @cached_property
    def cases(self) -> int:
        return total(self.y, self.weights)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The cases of each class."""
        return tally(self.y, self.weights)

    @property
    def noun(self) -> str:
        return self.target.noun

    @cached_property
    def spread(self) -> np.ndarray:
        """The rows of up to a thousand evenly spaced cases."""
        return spread_rows(self.counts, 1000)


def spread_rows(counts: np.ndarray, most: int) -> np.ndarray:
    """The rows of up to `most` evenly spaced cases."""
    ends = np.cumsum(counts)
    return np.searchsorted(ends, np.arange(0, ends[-1], 1 + ends[-1] // most), "right")


def read_columns(frame: pd.DataFrame, terms: Iterable[Term]) -> dict[Hashable, Values]:
    """The terms' raw columns. The blanks of a tick box are answers, and so a level."""
    terms = list(terms)
    check_matrix(len(frame), len(columns_read(terms)))
    columns = read_values(frame, terms)
    for name, values in columns.items():
        if not isinstance(values, pd.Categorical) or len(values.categories) != 1:
            continue
        if values.isna().mean() >= TICK_BOX_BLANKS:
            columns[name] = pd.Categorical.from_codes(values.codes + 1, ["", *values.categories])
    return columns


def complete_sample(
    cases: Cases,
    outcome: Target,
    columns: Mapping[Hashable, Values],
    reference: Mapping[Hashable, Any],
    baseline: int | None,
) -> Sample:
    """The rows that have a target and every column. `baseline` is a class's code."""
    missing = gaps_in(columns, outcome)
    lacking = sum(missing.values(), np.zeros(len(outcome.codes), dtype=np.int16))
    gaps = {
        name: (cases_in(rows, outcome.counts), cases_in(rows & (lacking == 1), outcome.counts))
        for name, rows in missing.items()
    }
    complete = (outcome.codes >= 0) & (lacking == 0)
    rows = slice(None) if complete.all() else complete

    present = np.flatnonzero(np.bincount(outcome.codes[rows])).tolist()
    if len(present) < 2:
        worst = max(gaps, key=gaps.__getitem__)
        raise InputError(
            f"{'The complete rows are all of one class' if present else 'No row is complete'}. "
            f"Leave out {quoted(worst)}, which has no usable value in "
            f"{gaps[worst][0]:,} {outcome.noun}s."
        )
    if baseline is not None and baseline not in present:
        raise _no_such_class(outcome.classes[baseline], (outcome.classes[code] for code in present))
    present.sort(key=lambda code: code != baseline)
    recode = np.zeros(len(outcome.classes), dtype=np.intp)
    recode[present] = range(len(present))

    groups = None if cases.groups is None else pd.factorize(cases.groups[rows])[0]
    if groups is not None and groups.max() == 0:
        raise InputError(
            "The complete rows are all of one group, and robust errors need several. "
            "Leave out the columns with gaps, or treat the rows as separate."
        )
    return Sample(
        outcome,
        recode[outcome.codes[rows]],
        [outcome.classes[code] for code in present],
        {name: values[rows] for name, values in columns.items()},
        reference,
        take(cases.counts, rows),
        groups,
        cases.frame.index[rows],
        cases.source[rows],
        gaps,
    )


def baseline_code(column: pd.Series, outcome: Target, wanted: Any) -> int | None:
    """The code of the class, which may be named as it is shown or as it is written."""
    if wanted is None:
        return None
    if len(outcome.classes) == 2:
        raise InputError("A baseline is for three or more classes. With two, choose the positive.")
    for names in (outcome.classes, as_levels(column).categories):
        if (code := match_levels(list(names), [wanted])[0]) >= 0:
            return int(code)
    raise _no_such_class(wanted, outcome.classes)


def _no_such_class(wanted: Any, classes: Iterable[str]) -> InputError:
    present = listed(map(quoted, classes))
    return InputError(f"No complete row has the class {quoted(wanted)}. The classes are {present}.")
