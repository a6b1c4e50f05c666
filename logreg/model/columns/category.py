"""A column of categories."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.arrays import Codes, Rows
from logreg.core import Array
from logreg.data.attrs import PLAIN, ColumnStyle
from logreg.data.meanings import are_answers, truth_of
from logreg.data.values import as_levels, as_numbers, match_levels, read_dates, read_numbers
from logreg.data.weighted import tally
from logreg.errors import InputError
from logreg.model.cells import Flag, Flags, is_blank
from logreg.model.columns.policy import PREDICTION, RARE_BELOW, Policy, gaps_are_common
from logreg.words import MISSING_CELL, counted, listed, quoted

MOST_LEVELS = 100


@dataclass(frozen=True)
class CategoryColumn:
    kind: ClassVar[str] = "category"
    has_levels: ClassVar[bool] = True
    dated: ClassVar[bool] = False
    origin_words: ClassVar[str] = "every category is at its reference level"
    gap_words: ClassVar[str] = "given a level"
    flagged: ClassVar[bool] = False  # Its gaps are a level, and need no term.

    name: Any
    levels: tuple[str | None, ...]  # The reference first. None is the level of the missing cells.
    pooled: tuple[str, ...] = ()  # Rare levels, which count as one more.
    pools_unseen: bool = False  # Whether a new level joins them, or counts as the reference.

    @staticmethod
    def read(cells: pd.Series) -> pd.Categorical:
        return as_levels(cells)

    @classmethod
    def learn(
        cls,
        name: Hashable,
        values: pd.Categorical,
        weights: Array | None = None,
        policy: Policy = PREDICTION,
        reference: Any = None,
    ) -> Self:
        names = [None, *values.categories]
        counts = tally(values.codes.astype(np.intp) + 1, weights, len(names))
        ranked = [place for place in np.argsort(-counts, kind="stable") if counts[place]]
        if 0 in ranked[1:] and not gaps_are_common(counts[0], counts.sum()):
            ranked.remove(0)
        rare = {
            place
            for rank, place in enumerate(ranked)
            if rank and place and (counts[place] < RARE_BELOW or rank >= MOST_LEVELS)
        }
        if len(rare) == 1 or not policy.pools_rare_levels:  # Pooling one would only rename it.
            rare = set()
        levels = [names[place] for place in sorted(set(ranked) - rare)]
        first = names[ranked[0]] if policy.commonest_reference else levels[0]
        if reference is not None:
            first = _find_level(name, levels, reference)
        levels.sort(key=lambda level: level != first)
        return cls(name, tuple(levels), tuple(names[place] for place in sorted(rare)), bool(rare))

    @property
    def knows_gaps(self) -> bool:
        return None in self.levels

    @property
    def typical(self) -> str | None:
        return self.levels[0]

    @property
    def origin(self) -> str | None:
        return self.levels[0]

    @property
    def choices(self) -> list[Any]:
        return [*self.levels, *self.pooled]

    def grid(self, *also: Any) -> list[Any]:
        """Each level, one of the rare ones, and those in `also`."""
        return list(dict.fromkeys([*self.levels, *self.pooled[:1], *also]))

    def values(self, cells: Sequence[Any]) -> pd.Categorical:
        # As `pd.Categorical(cells)`, which takes ten times as long.
        codes, names = pd.factorize(np.array(cells, dtype=object))
        levels = pd.CategoricalDtype(pd.Index(names, dtype=object))
        return pd.Categorical.from_codes(codes, dtype=levels, validate=False)

    def text(self, cell: Any) -> str:
        return MISSING_CELL if cell is None else str(cell)

    def cell(self, text: str) -> str | None:
        return text or None

    def positions(self, values: pd.Categorical) -> Rows:
        """Each row's place in `levels`, one past them if pooled, or -1 if it has none."""
        places = [place for place, level in enumerate(self.levels) if level is not None]
        names = [*(self.levels[place] for place in places), *self.pooled]
        places += [len(self.levels)] * len(self.pooled)
        known = np.array([*places, -1])[match_levels(names, values.categories)]
        missing = self.levels.index(None) if None in self.levels else -1
        return np.append(known, missing)[values.codes]

    def filled(self, values: pd.Categorical) -> Rows:
        """`positions`, with a stand-in for each new level and each gap that has no place."""
        positions = self.positions(values)
        if self.pools_unseen:
            positions[(positions < 0) & (values.codes >= 0)] = len(self.levels)
        return np.maximum(positions, 0, out=positions)

    # New rows

    def flags(self, values: pd.Categorical) -> Flags:
        missing = pd.isna(values)
        unseen = Flag.UNSEEN_AS_RARE if self.pools_unseen else Flag.UNSEEN
        return {
            Flag.MISSING: missing & (not self.knows_gaps),
            unseen: (self.positions(values) < 0) & ~missing,
        }

    def read_new(
        self, cells: pd.Series, style: ColumnStyle, codes: Sequence[float] = ()
    ) -> tuple[pd.Categorical, Flags]:
        levels = self.read_levels(cells, style, codes)
        return levels, self.flags(levels)

    def read_levels(
        self, cells: pd.Series, style: ColumnStyle, codes: Sequence[float] = ()
    ) -> pd.Categorical:
        """The cells as levels, with its own name for each that is another spelling of one."""
        levels = as_levels(cells, exact=True)
        names = pd.Series(levels.categories, dtype="str")
        strange = self.positions(pd.Categorical(names)) < 0
        if not strange.any():
            return levels
        known = pd.Series(list(filter(None, self.choices)), dtype="str")
        new = names[strange]
        numbers = _exact_numbers(new, style)
        # A sheet's 5% is 0.05 in a workbook, and a label of an SPSS file is its code in a CSV file.
        labelled = dict(style.codes)
        meanings = known.map(labelled) if labelled else _exact_numbers(known, PLAIN)
        twins = _twins(known, np.asarray(meanings, float), numbers)
        if known.str.match(r"\d{4}-\d\d-\d\d").all():
            days = (as_numbers(read_dates(each, style)) for each in (known, new))
            twins = _twins(known, *days)
        elif are_answers(known):
            truths = (np.array(list(map(truth_of, each)), float) for each in (known, new))
            twins = np.where(pd.isna(twins), _twins(known, *truths), twins)
        gaps = is_blank(new, style) | np.isin(numbers, codes)
        names[strange] = new.mask(pd.notna(twins), twins).mask(gaps)
        return pd.Categorical(names).take(levels.codes, allow_fill=True)

    # For people

    def entry(self, value: Any) -> Any:
        return value

    def places(self, values: pd.Categorical, weights: Array, most: int) -> tuple[Array, list[str]]:
        codes, names = self.strata(values, weights, most)
        return np.where(codes < 0, np.nan, codes), names

    def strata(self, values: pd.Categorical, weights: Array, most: int) -> tuple[Codes, list[str]]:
        """Each row's place among the commonest levels or else -1, and those levels in order."""
        names, codes = [*values.categories, MISSING_CELL], values.codes.astype(np.intp)
        codes[codes < 0] = len(names) - 1
        counts = tally(codes, weights, len(names))
        kept = np.sort(np.argsort(-counts, kind="stable")[: min(most, np.count_nonzero(counts))])
        places = np.full(len(names), -1)
        places[kept] = range(len(kept))
        return places[codes], [names[code] for code in kept]

    def effect_name(self, level: str) -> str:
        return f"{self.name}[{level}]"

    @staticmethod
    def extent(values: pd.Categorical) -> str:
        levels = values.categories
        words = ", ".join(levels[:8])
        return words if len(levels) <= 8 and len(words) <= 36 else counted(len(levels), "level")

    @staticmethod
    def summary(values: pd.Categorical, counts: Array) -> str:
        sizes = tally(values.codes, counts, len(values.categories))
        commonest = np.argsort(-sizes, kind="stable")
        return listed((f"{values.categories[j]} ({sizes[j]:,})" for j in commonest), 5)


def _find_level(name: Hashable, levels: Sequence[str | None], wanted: Any) -> str | None:
    if (place := match_levels(levels, [wanted])[0]) < 0:
        present = listed(map(quoted, levels), 20)
        raise InputError(
            f"No complete row has {quoted(wanted)} in {quoted(name)}. Its levels are {present}."
        )
    return levels[place]


def _exact_numbers(names: pd.Series, style: ColumnStyle) -> Array:
    """The number that each name is, or NaN: neither >80 nor "80 days" is the level 80."""
    numbers = read_numbers(names, style)
    worded = names.str.contains(r"\d\s*[^\W\deE]").to_numpy() & (not style.unit)
    return np.where(numbers.bounded | worded, np.nan, numbers.values)


def _twins(known: pd.Series, meanings: Array, sought: Array) -> NDArray:
    """For each value sought, the one known level that means it, or else NaN."""
    by_value = known.set_axis(meanings)
    by_value = by_value[by_value.index.notna() & ~by_value.index.duplicated(keep=False)]
    return by_value.reindex(sought).to_numpy()
