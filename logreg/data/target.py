"""The column to predict: its classes, and which of them count as positive."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.core import Array
from logreg.data.attrs import style_of
from logreg.data.meanings import event_of, non_answers, truth_of
from logreg.data.spellings import BLANK, class_spellings, respelt
from logreg.data.values import as_levels, is_numeral_level, level_key, match_levels
from logreg.data.weighted import noun_for, take, tally, total
from logreg.errors import InputError
from logreg.words import quoted

MAX_CLASSES = 50
TICK_BOX_BLANKS = 0.1  # A column of one value that is blank this often is no constant.
# More distinct numbers than these are a measurement.
_MAX_WHOLE_CLASSES, _MAX_FRACTIONAL_CLASSES = 20, 10
_SAMPLE_ROWS = 5000
_NAMED_IN_FULL = 3
_MOST_UNANSWERED = 0.2  # With more, not knowing is an outcome in its own right.
_TARGET_WORDS = re.compile(
    r"target|label|class|outcome|y|result|response|diagnosis|species|status|surviv(ed|al)|died"
    r"|death|churn(ed)?|exited|attrition|default(ed)?|fraud|spam|admit(ted)?|approved|passed"
    r"|purchased|converted|clicked|disease"
)
_SURE_WORDS = {"target", "label", "outcome", "y"}


@dataclass(frozen=True, eq=False)
class Target:
    name: str
    codes: NDArray[np.intp]  # Each row's place in `classes`, or -1 where the target is missing.
    classes: tuple[str, ...]  # Names to show. Two classes are (negative, positive).
    positive: Any  # As it stands in the column; a list if one was given; None for softmax.
    counts: Array | None = None  # The cases in each row, where that is not one.
    set_aside: tuple[str, ...] = ()  # Levels such as "Unknown", which count as missing.

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        """The cases of each class."""
        return tally(self.codes + 1, self.counts)[1:]

    @property
    def noun(self) -> str:
        return noun_for(self.counts)

    @property
    def unlabelled(self) -> int:
        """The cases whose target is missing."""
        return total(self.codes, self.counts) - int(self.sizes.sum())


def encode_target(column: pd.Series, positive: Any = None, counts: Array | None = None) -> Target:
    """The column's classes, with `positive`, a class or a list of them, set against the rest.

    Without it, three or more classes stay apart. A few non-answers beside two classes are missing,
    unless `positive` names one. If it names all of three or more levels, they all stay apart.
    """
    name = "target" if column.name is None else str(column.name)
    levels = _classes_of(column, name, counts)
    several = pd.api.types.is_list_like(positive)
    wanted = list(positive) if several else [] if positive is None else [positive]
    names, aside = list(levels.categories), _unanswered(levels, counts)
    named = {names[place] for place in _find(wanted, names, name)}
    if len(named) == len(names) > 2:
        positive = None
    if named.intersection(aside):
        aside = ()
    elif aside:
        levels = levels.set_categories([level for level in names if level not in aside])
    names, codes = list(levels.categories), levels.codes
    if positive is None and len(names) > 2:
        classes = tuple(_display(name, [level]) for level in names)
        return Target(name, codes.astype(np.intp), classes, None, counts)

    if positive is None:
        chosen = [_default_positive(column, levels, counts)]
    else:
        chosen = _find(wanted, names, name)
    rest = [level for place, level in enumerate(names) if place not in chosen]
    if not chosen or not rest:
        raise InputError(f"Choose some classes of {quoted(name)} as positive, but not all.")
    positive_name = _display(name, [names[place] for place in chosen])
    negative_name = _display(name, rest)
    if len(rest) > _NAMED_IN_FULL:
        negative_name = "the rest" if level_key(positive_name) == "other" else "other"

    recode = np.zeros(len(names) + 1, dtype=np.intp)
    recode[chosen], recode[-1] = 1, -1
    values = [_as_written(column, levels, place) for place in chosen]
    positive = values if several else values[0]
    return Target(name, recode[codes], (negative_name, positive_name), positive, counts, aside)


def suggest_target(frame: pd.DataFrame) -> Hashable | None:
    """The likeliest target: by its name, then by having two classes, then by standing at an end."""
    sample = frame.sample(_SAMPLE_ROWS, random_state=0) if len(frame) > _SAMPLE_ROWS else frame
    ranked = []
    for place, (name, column) in enumerate(sample.items()):
        if column.dtype.kind in "if" and column.nunique() > _MAX_WHOLE_CLASSES:
            continue  # Sooner than it would be refused below.
        words = name_words(name)
        named = any(_TARGET_WORDS.fullmatch(word) for word in words[-1:])
        if len(as_levels(column).categories) == 1:  # A rare class may be missing from the sample.
            column = frame.iloc[:, place]
        spellings = class_spellings(column)
        if BLANK in spellings and not named and not _is_tick_box(column):
            continue
        try:
            levels = _classes_of(respelt(column.to_frame(name), name, spellings)[name], str(name))
        except InputError:
            continue
        classes = len(levels.categories) - len(_unanswered(levels, None))
        score = named * (2 + 2 * (len(words) == 1)) + 2 * (" ".join(words) in _SURE_WORDS)
        score += 2 * (classes == 2) + (place == frame.shape[1] - 1) * (3 if classes <= 5 else 1)
        # Among equals, the first: tables that do not end with the target tend to open with it.
        ranked.append((score, -place, name))
    return max(ranked)[2] if ranked else None


def _is_tick_box(column: pd.Series) -> bool:
    """Whether a column of one value holds ticks, rather than a remark or a constant with gaps."""
    levels = as_levels(column)
    mark = levels.categories[0]
    return bool((truth_of(mark) or mark in "xX✓✔√") and levels.isna().mean() >= TICK_BOX_BLANKS)


def name_words(name: Hashable) -> list[str]:
    """The words of a column's name, in lower case: customerID gives customer, id."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold())


def words_of(name: Hashable) -> str:
    """The same as one text, for a pattern to search."""
    return " ".join(name_words(name))


def _classes_of(column: pd.Series, name: str, counts: Array | None = None) -> pd.Categorical:
    # The first rows are enough to refuse an ID or a measurement, without naming a million levels.
    levels = as_levels(column.iloc[:_SAMPLE_ROWS])
    if len(column) > _SAMPLE_ROWS and len(levels.categories) <= MAX_CLASSES:
        levels = as_levels(column)
    names = levels.categories
    rows = int(np.count_nonzero(levels.codes >= 0) if counts is None else counts.sum())
    if len(names) == 0:
        raise InputError(f"{quoted(name)} is empty. Choose another target.")
    if len(names) == 1:
        raise InputError(
            f"{quoted(name)} has only one class, {quoted(names[0])}. A model needs rows of at "
            "least two classes to tell apart. If its blank cells are the other class, fill them in."
        )
    hardly_repeats = len(names) > max(5, rows / 2) or 2 < len(names) == rows
    most = _MAX_FRACTIONAL_CLASSES if any("." in level for level in names) else _MAX_WHOLE_CLASSES
    if (hardly_repeats or len(names) > most) and all(map(is_numeral_level, names)):
        raise InputError(
            f"{quoted(name)} looks like a continuous measurement, and logistic regression "
            "predicts classes. Choose another target, or add a column that says whether it is "
            "above a cut-off."
        )
    if hardly_repeats or len(names) > MAX_CLASSES:
        raise InputError(
            f"{quoted(name)} has too many different values to be classes. Choose a target with "
            f"at most {MAX_CLASSES} classes, each of which has several rows."
        )
    return levels


def _unanswered(levels: pd.Categorical, counts: Array | None) -> tuple[str, ...]:
    """The non-answers, if they are few and leave two classes."""
    aside = non_answers(list(levels.categories))
    if not aside or len(levels.categories) - len(aside) != 2:
        return ()
    sizes = tally(levels.codes + 1, counts)[1:]
    few = sizes[levels.categories.isin(aside)].sum() < _MOST_UNANSWERED * sizes.sum()
    return tuple(aside) if few else ()


def _default_positive(column: pd.Series, levels: pd.Categorical, counts: Array | None) -> int:
    """The class whose name says that it is the event, or else its code, or else the rarer."""
    named = match_levels(list(levels.categories), [column.name])[0]  # Survived, under Survived.
    if named >= 0 and not is_numeral_level(levels.categories[named]) and len(str(column.name)) > 1:
        return int(named)
    coded = {label: f"{code:g}" for label, code in style_of(column).codes}
    for names in (levels.categories, [coded.get(name, "") for name in levels.categories]):
        if (place := event_of(*names)) is not None:
            return place
    codes = levels.codes[levels.codes >= 0]
    sizes = tally(codes, take(counts, levels.codes >= 0))
    # A tie goes to the class of the first row, so that renaming the classes changes nothing.
    return int(codes[0] if sizes[0] == sizes[1] else sizes.argmin())


def _find(wanted: list[Any], names: list[str], column_name: str) -> list[int]:
    places, truths = [], list(map(truth_of, names))
    for value, place in zip(wanted, match_levels(names, wanted).tolist(), strict=True):
        truth = truth_of(level_key(value))
        if place < 0 and truth is not None and truths.count(truth) == 1:  # 1, now spelt Yes.
            place = truths.index(truth)
        places.append(place)
        if place < 0:
            raise InputError(
                f"{quoted(column_name)} has no class {quoted(value)}. "
                f"Its classes are: {', '.join(names)}."
            )
    return list(dict.fromkeys(places))


def _display(column_name: str, levels: list[str]) -> str:
    """A bare 1 or True says nothing on a chart, so it is shown with the column's name."""
    text = " or ".join(levels)
    bare = all(is_numeral_level(level) or level_key(level) in ("true", "false") for level in levels)
    return f"{column_name} = {text}" if bare else text


def _as_written(column: pd.Series, levels: pd.Categorical, place: int) -> Any:
    """The class's commonest value in the column, as a plain Python object."""
    rows = np.flatnonzero(levels.codes == place)[:1000]
    typed = column.dtype.kind in "biuf"  # Then it has only one spelling.
    value = column.iloc[rows[0]] if typed else column.iloc[rows].value_counts().index[0]
    return value.item() if isinstance(value, np.generic) else value
