"""Code that splits and encodes a table as `logreg.data.design` does."""

from textwrap import indent
from typing import Any

import numpy as np
import pandas as pd

from logreg.data.design import levels_of
from logreg.experiment import Run
from logreg.export.code.section import Section, lines, literal
from logreg.model.specification import ROLES

_STRATIFIED = """for code in range(y.max() + 1):  # The same share of every class.
    rows = order[y[order] == code]
    test[rows[max(1, len(rows) - round(TEST_SHARE * len(rows))):]] = True"""

_STANDARDIZE = """varies = np.ptp(X[train], axis=0) > 0
X = (X - X[train].mean(axis=0)) / np.where(varies, X[train].std(axis=0), 1)"""
_STANDARDIZE_CASES = """varies = np.ptp(X[train], axis=0) > 0
X = X - np.average(X[train], axis=0, weights=w[train])
X = X / np.where(varies, np.average(X[train] ** 2, axis=0, weights=w[train]) ** 0.5, 1)"""


def _spellings(column: pd.Series, meanings: np.ndarray) -> dict[str, int]:
    """What each distinct cell stands for, by its text."""
    first = ~column.duplicated().to_numpy()
    texts = column[first].astype("string").fillna("")
    return dict(zip(texts, meanings[first].tolist(), strict=True))


def splitting(run: Run) -> Section:
    dataset, settings, codes = run.dataset, run.settings, run.design.target.codes
    roles = roles_of(run)
    spelt = _spellings((dataset.cases.frame if roles else dataset.frame)[dataset.target], codes)
    classes = {
        text: code for code in range(codes.max() + 1) for text in spelt if spelt[text] == code
    }
    named = lines(f"TARGET = {literal(dataset.target)}", f"CLASSES = {literal(classes)}")
    about = "Class 1 is the positive one." if run.design.binary else "Each class gets a number."
    if roles:
        return _splitting_cases(run, roles, named, about)
    cells = "table[TARGET].astype('string')" + (".fillna('')" if "" in classes else "")
    code = lines(
        named,
        (codes < 0).any() and f"table = table[{cells}.isin(list(CLASSES))]",
        f"y = {cells}.map(CLASSES).to_numpy(int)",
    )
    if run.design.test is None:
        every = "train = test = np.ones(len(y), bool)  # No row is held out."
        return Section("Choose the target", about, lines(code, every))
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
    return Section("Split the rows", about, code)


def roles_of(run: Run) -> dict[str, Any]:
    """The specification's fields that say what the rows are, where they are set."""
    names = (*ROLES, "non_events", "copies", "row_order", "missing_codes")
    every = {name: getattr(run.design.specification, name) for name in names}
    return {name: value for name, value in every.items() if value}


def _splitting_cases(run: Run, roles: dict[str, Any], named: str, about: str) -> Section:
    settings, counted = run.settings, run.design.train.weights is not None
    code = lines(
        named,
        f"ROLES = {literal(roles)}",
        f"POSITIVE = {literal(run.dataset.positive)}",
        "cases = cases_of(table, Specification(TARGET, (), POSITIVE, **ROLES))",
        "y = cases.frame[TARGET].astype('string').map(CLASSES).fillna(-1).to_numpy(int)",
        f"training, testing = split_cases(cases, y, {settings.test_share!r}, {settings.seed})",
        run.design.test is None and "testing = training  # No row is held out.",
        "rows = np.concatenate([training.rows, testing.rows])",
        "table, y = cases.frame.iloc[rows].reset_index(drop=True), y[rows]",
        counted and "w = np.concatenate([training.weights, testing.weights])  # Each row's cases.",
        "train = np.arange(len(rows)) < len(training.rows)",
        "test = ~train",
    )
    imports = (
        "from logreg.data.cases import cases_of",
        "from logreg.data.splitting import split_cases",
        "from logreg.model.specification import Specification",
    )
    how = "logreg blanks missing codes, and splits by counts, groups or time."
    return Section("Split the rows", f"{about} {how}", code, imports)


def encoding(run: Run) -> Section:
    frame = run.dataset.cases.frame
    encoder, specification = run.design.encoder, run.design.specification
    kinds: dict[str, list[str]] = {"number": [], "date": [], "category": []}
    for column in encoder.columns:
        kinds[column.kind].append(column.name)
    numbers, dates, categories = kinds.values()
    worded = [name for name in numbers if frame[name].dtype.kind not in "biuf"]
    if specification.is_plain and not (
        dates or categories or worded or frame[numbers].isna().any(axis=None)
    ):
        code = lines(f"names = {literal(numbers)}", "X = table[names].to_numpy(float)")
    else:
        medians = "numbers[train].median()"
        if run.design.train.weights is not None:  # pandas has no weighted median.
            filling: list[Any] = [encoder.column(name) for name in numbers + dates]
            medians = literal({column.name: column.fill for column in filling})
        respelt = {name: other for name in categories if (other := _respelt(run, name))}
        used = [each for term in encoder.terms for each in (*term.factors, term) if term.width]
        code = lines(
            _each(worded, "as_numbers(table[name])"),
            _each(dates, "as_numbers(read_dates(table[name], learn_style(table[name])))"),
            _each(categories, "table[name].astype('string').fillna('')"),
            respelt and f"table = table.replace({literal(respelt)})",
            numbers + dates and f"numbers = table[{literal(numbers + dates)}].astype(float)",
            numbers + dates and f"filled = numbers.fillna({medians}).fillna(0)",
            *(f"\n{helper}" for helper in dict.fromkeys(term.helper for term in used) if helper),
            "\nterms = pd.concat([",
            *(indent(f"{term.code},", "    ") for term in encoder.terms if term.width),
            "], axis=1)",
            "names, X = list(terms), terms.to_numpy(float)",
        )
    standardize = _STANDARDIZE if run.design.train.weights is None else _STANDARDIZE_CASES
    readers = "as_numbers, learn_style, read_dates" if dates else "as_numbers"
    return Section(
        "Encode the features",
        "Levels, medians and knots come from the training rows alone.",
        lines(code, run.settings.standardize and standardize),
        (f"from logreg.data.values import {readers}",) if worded or dates else (),
    )


def _each(names: list[str], expression: str) -> str:
    return f"for name in {literal(names)}:\n    table[name] = {expression}" if names else ""


def _respelt(run: Run, name: str) -> dict[str, str]:
    """The cells, such as "YES", that are another spelling of a level."""
    levels = levels_of(run.dataset, name)
    names = [*levels.categories, ""]
    spelt = _spellings(run.dataset.cases.frame[name], levels.codes)
    return {text: names[code] for text, code in spelt.items() if text != names[code]}
