"""A table with its roles decided, and the cache of everything worked out from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import numpy as np
import pandas as pd

from logreg.arrays import Rows
from logreg.data.attrs import sheet_rows
from logreg.data.cache import SharedCache
from logreg.data.cases import Cases, cases_of
from logreg.model.specification import Specification

P = ParamSpec("P")
T = TypeVar("T")

LARGE_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    frame: pd.DataFrame
    specification: Specification
    about: str = ""  # What it is, with its credit.
    starters: tuple[str, ...] = ()  # Features that have a finite unpenalized fit.
    # How to choose the test rows, or else a mask of them.
    split: Literal["stratified", "shuffled", "none"] | np.ndarray = "stratified"
    private: bool = False  # A visitor's own table: no name or value of it may reach a URL.
    share: float = 1.0  # Of a larger table's rows, if it is a sample of them.
    caches: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def cases(self) -> Cases:
        """The table as it is modelled. `frame` is the table as it was given."""
        return cases_of(self.frame, self.specification)

    def row_numbers(self, rows: Rows) -> Rows:
        """The numbers that people know these rows of `cases` by: those of their spreadsheet."""
        return sheet_rows(self.frame)[self.cases.source[rows]]

    @property
    def target(self) -> str:
        return self.specification.target

    @property
    def features(self) -> tuple[str, ...]:
        return self.specification.features

    @property
    def categorical(self) -> frozenset[str]:
        return self.specification.categorical

    @property
    def positive(self) -> tuple[str, ...]:
        return self.specification.positive


def dataset_cache(
    entries: int, *, if_large: int
) -> Callable[[Callable[Concatenate[Dataset, P], T]], Callable[Concatenate[Dataset, P], T]]:
    """Cache a function of a data set on that data set.

    Built-in sets are shared by all visitors, and so are their results. A visitor's own table is
    reachable from their session alone, and so are its results, which are freed with it.
    """

    def decorate(
        function: Callable[Concatenate[Dataset, P], T],
    ) -> Callable[Concatenate[Dataset, P], T]:
        @wraps(function)
        def lookup(dataset: Dataset, /, *args: P.args, **kwargs: P.kwargs) -> T:
            if (cache := dataset.caches.get(function)) is None:
                size = if_large if dataset.frame.size > LARGE_CELLS else entries
                cache = dataset.caches.setdefault(function, SharedCache(size))
            return cache.get((args, *kwargs.items()), lambda: function(dataset, *args, **kwargs))

        return lookup

    return decorate
