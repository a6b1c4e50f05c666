"""Code that splits and encodes a table as `logreg.data.design` does."""

import numpy as np
import pandas as pd

from logreg.data.design import values_of
from logreg.data.encoding import CategoryColumn
from logreg.experiment import Run
from logreg.export.code.step import Step, lines, literal

_STRATIFIED = """for code in range(y.max() + 1):  # The same share of every class.
    rows = order[y[order] == code]
    test[rows[max(1, len(rows) - round(TEST_SHARE * len(rows))):]] = True"""

_CATEGORY = """    if name in LEVELS:  # A 0 or 1 for each level but the first. '' is missing.
        cells = table[name].astype('string').fillna(''){respell}
        for level in LEVELS[name][1:]:
            terms.append((f'{{name}} = {{level}}', cells == level))"""
_RARE = """        rare = cells.isin(cells[train]) & ~cells.isin(LEVELS[name])
        if rare.any():
            terms.append((f'{name} = (rare levels)', rare))"""
_NUMBER = """    values = table[name].astype(float)
    terms.append((name, values.fillna(values[train].median())))
    if values[train].isna().any():
        terms.append((f'{name} is missing', values.isna()))"""
_STANDARDIZE = """varies = np.ptp(X[train], axis=0) > 0
X = (X - X[train].mean(axis=0)) / np.where(varies, X[train].std(axis=0), 1)"""


def _spellings(column: pd.Series, meanings: np.ndarray) -> dict[str, int]:
    """What each distinct cell stands for, by its text."""
    first = ~column.duplicated().to_numpy()
    texts = column[first].astype("string").fillna("")
    return dict(zip(texts, meanings[first].tolist(), strict=True))


def splitting(run: Run) -> Step:
    dataset, settings, codes = run.dataset, run.settings, run.design.target.codes
    spelt = _spellings(dataset.frame[dataset.target], codes)
    classes = {
        text: code for code in range(codes.max() + 1) for text in spelt if spelt[text] == code
    }
    code = lines(
        f"TARGET = {literal(dataset.target)}",
        f"CLASSES = {literal(classes)}",
        (codes < 0).any() and "table = table[table[TARGET].astype('string').isin(list(CLASSES))]",
        "y = table[TARGET].astype('string').map(CLASSES).to_numpy(int)",
    )
    about = "Class 1 is the positive one." if run.design.binary else "Each class gets a number."
    if run.design.test is None:
        every = "train = test = np.ones(len(y), bool)  # No row is held out."
        return Step("Choose the target", about, lines(code, every))
    last = f"test[order[-{len(run.design.test.y)}:]] = True"
    stratified = dataset.split == "stratified"
    code = lines(
        code,
        stratified and f"TEST_SHARE = {settings.test_share!r}",
        f"order = np.random.RandomState({settings.seed}).permutation(len(y))",
        "test = np.zeros(len(y), bool)",
        _STRATIFIED if stratified else last,
        "train = ~test",
    )
    return Step("Split the rows", about, code)


def encoding(run: Run) -> Step:
    dataset, columns = run.dataset, run.design.encoder.columns
    categories = [column for column in columns if isinstance(column, CategoryColumn)]
    numbers = [column.name for column in columns if not isinstance(column, CategoryColumn)]
    worded = [name for name in numbers if dataset.frame[name].dtype.kind not in "biuf"]
    code = lines(
        f"FEATURES = {literal([column.name for column in columns])}",
        worded and f"for name in {literal(worded)}:\n    table[name] = as_numbers(table[name])",
    )
    if categories or worded or dataset.frame[numbers].isna().any(axis=None):
        levels = {each.name: [level or "" for level in each.levels] for each in categories}
        respelt = {each.name: other for each in categories if (other := _respelt(run, each.name))}
        respell = ".replace(SPELLINGS.get(name, {}))" if respelt else ""
        code = lines(
            code,
            levels and f"LEVELS = {literal(levels)}",
            respelt and f"SPELLINGS = {literal(respelt)}",
            "terms = []",
            "for name in FEATURES:",
            levels and _CATEGORY.format(respell=respell),
            any(each.pooled for each in categories) and _RARE,
            levels and numbers and "        continue",
            numbers and _NUMBER,
            "names = [name for name, _ in terms]",
            "X = np.column_stack([term.to_numpy(float) for _, term in terms])",
        )
    else:
        code = lines(code, "names = FEATURES", "X = table[FEATURES].to_numpy(float)")
    return Step(
        "Encode the features",
        "Whatever is learned here comes from the training rows alone.",
        lines(code, run.settings.standardize and _STANDARDIZE),
        ("from logreg.data.values import as_numbers",) if worded else (),
    )


def _respelt(run: Run, name: str) -> dict[str, str]:
    """The cells, such as "YES", that are another spelling of a level."""
    levels = pd.Categorical(values_of(run.dataset, name))
    names = [*levels.categories, ""]
    spelt = _spellings(run.dataset.frame[name], levels.codes)
    return {text: names[code] for text, code in spelt.items() if text != names[code]}
