"""The column to predict: its classes, and which of them count as positive."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from logreg.data.values import as_levels, is_numeral_level, level_key
from logreg.errors import InputError

MAX_CLASSES = 50
MAX_NUMBERED_CLASSES = 20  # More distinct numbers than this are a measurement.
_NAMED_IN_FULL = 3
_YES_OF_NO = {"0": "1", "false": "true", "f": "t", "no": "yes", "n": "y"}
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


def encode_target(column: pd.Series, positive: Any = None) -> Target:
    """`positive` is a class or a list of them. Without it, three or more classes stay apart."""
    name = "target" if column.name is None else str(column.name)
    levels = _classes_of(column, name)
    names, codes = list(levels.categories), levels.codes
    if positive is None and len(names) > 2:
        classes = tuple(_display(name, [level]) for level in names)
        return Target(name, codes.astype(np.intp), classes, None)

    several = pd.api.types.is_list_like(positive)
    if positive is None:
        chosen = [_default_positive(levels)]
    else:
        chosen = _find(list(positive) if several else [positive], names, name)
    rest = [level for place, level in enumerate(names) if place not in chosen]
    if not chosen or not rest:
        raise InputError(f"Choose some of the classes of “{name}” as positive, but not all.")
    positive_name = _display(name, [names[place] for place in chosen])
    negative_name = _display(name, rest)
    if len(rest) > _NAMED_IN_FULL:
        negative_name = "the rest" if level_key(positive_name) == "other" else "other"

    recode = np.zeros(len(names) + 1, dtype=np.intp)
    recode[chosen], recode[-1] = 1, -1
    values = [_as_written(column, levels, place) for place in chosen]
    positive = values if several else values[0]
    return Target(name, recode[codes], (negative_name, positive_name), positive)


def suggest_target(frame: pd.DataFrame) -> Hashable | None:
    """The likeliest target: by its name, then by having two classes, then by standing at an end."""
    sample = frame.iloc[:: len(frame) // 5000 + 1]
    ranked = []
    for place, (name, column) in enumerate(sample.items()):
        try:
            count = len(_classes_of(column, str(name)).categories)
        except InputError:
            continue
        words = name_words(name)
        named = any(_TARGET_WORDS.fullmatch(word) for word in words[-1:])
        last = place == frame.shape[1] - 1
        score = named * (2 + (len(words) == 1)) + 2 * (" ".join(words) in _SURE_WORDS)
        score += 2 * (count == 2) + 2.5 * last
        # Among equals, the first: tables that do not end with the target tend to open with it.
        ranked.append((score, -place, name))
    return max(ranked)[2] if ranked else None


def name_words(name: Hashable) -> list[str]:
    """The words of a column's name, in lower case: customerID gives customer, id."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold())


def _classes_of(column: pd.Series, name: str) -> pd.Categorical:
    # The first rows are enough to refuse an ID or a measurement, without naming a million levels.
    for rows in (column.iloc[:5000], column)[len(column) <= 5000 :]:
        levels = as_levels(rows)
        count, filled = len(levels.categories), np.count_nonzero(levels.codes >= 0)
        numbered = count > 2 and all(map(is_numeral_level, levels.categories))
        if numbered and (
            count > MAX_NUMBERED_CLASSES or count > np.count_nonzero(column.notna()) / 2
        ):
            raise InputError(
                f"“{name}” looks like a continuous measurement, and logistic regression predicts "
                "classes. Choose another target, or add a column that says whether it is above "
                "a cut-off."
            )
        if count > MAX_CLASSES or 2 < count == np.count_nonzero(column.notna()):
            raise InputError(
                f"“{name}” has too many different values to be classes. Choose a target with at "
                f"most {MAX_CLASSES} classes, each of which has several rows."
            )
    if not filled:
        raise InputError(f"“{name}” is empty. Choose another target.")
    if count == 1:
        raise InputError(
            f"“{name}” has only one class, “{levels.categories[0]}”. A model needs rows of at "
            "least two classes to tell apart."
        )
    return levels


def _default_positive(levels: pd.Categorical) -> int:
    keys = [level_key(level) for level in levels.categories]
    for place in (0, 1):
        if _YES_OF_NO.get(keys[1 - place]) == keys[place]:
            return place
    codes = levels.codes[levels.codes >= 0]
    counts = np.bincount(codes)
    # A tie goes to the class of the first row, so that renaming the classes changes nothing.
    return int(codes[0] if counts[0] == counts[1] else counts.argmin())


def _find(wanted: list[Any], names: list[str], column_name: str) -> list[int]:
    places = {level_key(level): place for place, level in enumerate(names)}
    for value in wanted:
        if level_key(value) not in places:
            raise InputError(
                f"“{column_name}” has no class “{value}”. Its classes are: {', '.join(names)}."
            )
    return list(dict.fromkeys(places[level_key(value)] for value in wanted))


def _display(column_name: str, levels: list[str]) -> str:
    """A bare 1 or True says nothing on a chart, so it is shown with the column's name."""
    text = " or ".join(levels)
    bare = all(is_numeral_level(level) or level_key(level) in ("true", "false") for level in levels)
    return f"{column_name} = {text}" if bare else text


def _as_written(column: pd.Series, levels: pd.Categorical, place: int) -> Any:
    """The class's commonest value in the column, as a plain Python object."""
    rows = np.flatnonzero(levels.codes == place)[:1000]
    value = column.iloc[rows].value_counts().index[0]
    return value.item() if isinstance(value, np.generic) else value
