"""Random links and small odd tables, through every page: a result or a plain message."""

import json
import random
import re

import numpy as np
import pandas as pd
import pytest

from logreg.errors import InputError
from logreg.lessons.files import all_lessons
from logreg.settings.kinds import Choice, Names, Numeric, Toggle
from logreg.ui.shell import PAGES
from logreg.ui.state import GROUP_OF, kind_of
from logreg.workspace.tables import File, Table

JUNK = ["", "nan", "-1", "1e999", "0", "<b>", "a,b", "\x00", '"', "９", "1_2_0", "true", "x" * 5000]
COSTLY = {"iterations": 200, "passes": 30}  # Their full ranges only make the test slow.
WITHOUT_CHARTS = ("No column has an odds ratio to draw", "Join a room", "the file is needed")
NOT_A_NUMBER = re.compile(r"(?<!“)\b(nan|NaN|inf|Infinity)\b")  # A quoted one is the file's own.


def random_text(rng, name):
    kind = kind_of(name)
    if rng.random() < 0.1:
        return rng.choice(JUNK)
    if isinstance(kind, Numeric):
        most = next((top for end, top in COSTLY.items() if name.endswith(end)), np.inf)
        stops = [stop for stop in kind.stops if stop <= most]
        return kind.to_text(rng.choice([stops[0], stops[-1], rng.choice(stops)]))
    if isinstance(kind, Choice):
        return rng.choice(list(kind.options))
    if isinstance(kind, Toggle):
        return rng.choice(["true", "false"])
    if isinstance(kind, Names) and kind.options:
        return ",".join(rng.sample(list(kind.options), rng.randint(0, 2)))
    return rng.choice(["mean radius", "setosa", "malignant", "1_1_0,-2_0.5_1", "0,1,2", *JUNK])


def check(page):
    for stage in page.stages:
        assert stage["scene"] is not None
        assert not NOT_A_NUMBER.search(json.dumps(stage["scene"]))
    assert not NOT_A_NUMBER.search(page.text)
    assert page.stages or page.app.error or any(words in page.text for words in WITHOUT_CHARTS)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("page", PAGES)
def test_random_links(visit, page, seed):
    rng = random.Random(f"{page}{seed}")
    names = [name for name, group in GROUP_OF.items() if group.page in (None, page)]
    query = {name: random_text(rng, name) for name in names if rng.random() < 0.6}
    query = {"iterations": 100, **query}
    if page == "Lessons":
        lesson = rng.choice(list(all_lessons()[0])[:9])
        query |= {"lesson": lesson, "predicted": f"{lesson}.1"}
    check(visit(page.lower(), **query))


def odd_table(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([2, 3, 6, 12, 40]))
    y = rng.permutation(np.arange(rows) % rng.choice([2, 2, 3]))
    if rng.random() < 0.3:
        y = (np.arange(rows) == 0).astype(int)
    makers = [
        lambda: rng.normal(size=rows),
        lambda: rng.normal(size=rows) * 10.0 ** rng.choice([-300, -12, 12, 90, 300]),
        lambda: rng.normal(size=rows) + 1e12,
        lambda: np.where(rng.random(rows) < 0.6, np.nan, rng.normal(size=rows)),
        lambda: np.where(rng.random(rows) < 0.2, np.inf, rng.normal(size=rows)),
        lambda: rng.choice(["<b>a</b>", "=1+1", "$x$", "*b*", ""], rows),
        lambda: rng.integers(0, 4, rows),
        lambda: np.full(rows, 7),
        lambda: y + 0.01 * rng.normal(size=rows),
    ]
    width = int(rng.choice([1, 2, 4, 15]))
    names = ["x", "row", "Intercept", "[a](b)", "a = b", *(f"c{i}" for i in range(width))]
    columns = {name: makers[rng.integers(len(makers))]() for name in names[:width]}
    return pd.DataFrame({**columns, "target": y}).to_csv(index=False).encode()


@pytest.mark.parametrize("seed", range(20))
def test_odd_tables(visit, seed):
    table = odd_table(seed)
    try:
        Table.open(File("table.csv", table))
    except InputError as error:
        assert str(error).endswith(".")
        return
    rng = random.Random(seed)
    query = {name: random_text(rng, name) for name in ("solver", "standardize", "lam", "degree")}
    for page in set(PAGES) - {"Lessons", "Room"}:
        check(visit(page.lower(), table, shape="current", iterations=50, **query))
