import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def challenger():
    """Launch temperature and O-ring damage (Dalal, Fowlkes and Hoadley, 1989)."""
    damaged = [53, 57, 58, 63, 70, 70, 75]
    sound = [66, 67, 67, 67, 68, 69, 70, 70, 72, 73, 75, 76, 76, 78, 79, 81]
    return pd.DataFrame({"fahrenheit": damaged + sound, "damage": [1] * 7 + [0] * 16}, dtype=float)


@pytest.fixture
def random_table():
    """A maker of seeded tables: correlated numbers a, b and c, a category g and a target y."""

    def make(seed, rows=400, classes=2):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(rows, 3)) @ (np.eye(3) + rng.normal(size=(3, 3)) / 4)
        group = rng.integers(3, size=rows)
        z = X @ rng.normal(size=(3, classes)) / 2 + rng.normal(size=(3, classes))[group] / 2
        X = (X + rng.normal(size=3)) * 10 ** rng.uniform(-1, 2, size=3)
        y = (z + rng.gumbel(size=z.shape)).argmax(axis=1)
        return pd.DataFrame(X, columns=list("abc")).assign(g=np.array(list("pqr"))[group], y=y)

    return make
