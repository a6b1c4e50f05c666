"""Classes as people type them: Yes beside 1, a slip such as Yse, and a tick beside blanks."""

import re
from collections.abc import Collection, Mapping
from os.path import commonprefix

import numpy as np
import pandas as pd

from logreg.data.attrs import style_of
from logreg.data.meanings import denial_of, non_answers, truth_of, usual_answers
from logreg.data.values import as_levels, is_text, level_key

BLANK = ""
_MOST_SPELLINGS = 200  # With more, the column holds no classes.
# What tells true classes apart by one character: Type A and Type B, Stage II and III, A+ and A-.
_MARKS = re.compile(r"\d+|\b(?:[ivx]+|\w\w?)\b|[-+<>]")


def class_spellings(column: pd.Series, positive: Collection[object] = ()) -> dict[str, str]:
    """The class that each odd spelling in a target stands for. BLANK is that of an empty cell.

    There are none if `positive` lists two spellings of one class, and so tells them apart.
    """
    if not is_text(column) and not column.hasnans:
        return {}
    first = as_levels(column.iloc[:1000]).categories
    if len(first) > _MOST_SPELLINGS or (len(first) == 2 and column.isin(first).all()):
        return {}  # No classes, or two clean ones: most columns need no further pass.
    levels = as_levels(column)
    sizes = dict(zip(levels.categories, np.bincount(levels.codes + 1)[1:], strict=True))
    usual = {name: name for name in sizes}
    if is_text(column) and not style_of(column).exact and len(sizes) <= _MOST_SPELLINGS:
        meant = {name: _meant(name, sizes) for name in sizes}
        answers = usual_answers({name: sizes[name] for name in meant.values()})
        usual = {name: answers.get(word, word) for name, word in meant.items()}
    named = set(map(level_key, positive))
    chosen = [usual[name] for name in usual if level_key(name) in named]
    if len(set(chosen)) < len(chosen):
        return {}
    classes = set(usual.values()).difference(non_answers(sizes))
    if len(classes) == 1 and levels.isna().any() and (denial := denial_of(min(classes))):
        usual[BLANK] = denial
    return {name: meaning for name, meaning in usual.items() if name != meaning}


def respelt(frame: pd.DataFrame, target: object, spellings: Mapping[str, str]) -> pd.DataFrame:
    """The table with one spelling for each class. It is the same object if it had that already."""
    if not spellings:
        return frame
    levels, frame = as_levels(frame[target]), frame.copy(deep=False)
    names = [*(spellings.get(name, name) for name in levels.categories), spellings.get(BLANK)]
    frame[target] = pd.array(names, dtype="str")[levels.codes]
    return frame


def _meant(name: str, sizes: Mapping[str, int]) -> str:
    """The one common level that this is a rare slip for, or else the name itself."""
    common = [
        other for other, size in sizes.items() if sizes[name] <= max(2, size / 20) <= size / 2
    ]
    meant = [other for other in common if _is_slip(level_key(name), level_key(other))]
    has_meaning = truth_of(name) is not None or non_answers([name])
    return meant[0] if len(meant) == 1 and not has_meaning else name


def _is_slip(typed: str, word: str) -> bool:
    """Whether one key was added, dropped, mistaken, or swapped with the next."""
    start = len(commonprefix([typed, word]))  # noqa: RUF071 (these are no paths)
    ours, theirs = typed[start:], word[start:]
    swapped = ours == theirs[1::-1] + theirs[2:]
    added_or_dropped, mistaken = ours[1:] == theirs or ours == theirs[1:], ours[1:] == theirs[1:]
    if truth_of(word) is not None and word.isalpha() and len(word) > 1:
        # But ND and NR, beside No, mean "not done" and "not recorded".
        return swapped or added_or_dropped or (mistaken and (len(word) > 2 or ours == "0"))
    if len(word) < 4 or _MARKS.findall(typed) != _MARKS.findall(word):
        return False
    # Another first letter often makes a word, as in "atypical". So does any letter of a short one.
    return swapped or (start > 0 and (added_or_dropped or (mistaken and len(word) > 4)))
