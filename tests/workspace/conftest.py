from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

import logreg.ui.options  # noqa: F401  (It declares the pages' settings.)
from logreg.experiment import run_experiment
from logreg.ui.state import EXPERIMENT
from logreg.workspace.arrivals import on_changed_source, receive
from logreg.workspace.changes import changed
from logreg.workspace.groups import as_texts
from logreg.workspace.shelf import Shelf
from logreg.workspace.tables import File
from logreg.workspace.value import Workspace


@dataclass
class Person:
    """Drives a workspace as the pages do."""

    workspace: Workspace = field(default_factory=Workspace)
    shelf: Shelf = field(default_factory=Shelf)
    told: str = ""

    def take(self, outcome):
        self.workspace, self.told = outcome[0], " ".join(outcome[1])
        return self

    def load(self, frame, name="churn.csv", **writing):
        file = File(name, frame.to_csv(index=False, **writing).encode())
        received, words, warnings = receive(self.workspace, self.shelf, file)
        return self.take((received, [words, *warnings]))

    def change(self, **values):
        return self.take(changed(self.workspace, as_texts(values), self.shelf.dataset_of))

    def edit(self, edit):
        source = self.shelf.add_table(edit(self.shelf.table_of(self.workspace.source)))
        return self.take(on_changed_source(self.workspace, source, self.shelf.dataset_of))

    @property
    def settings(self):
        return EXPERIMENT.parse(self.workspace.texts)

    @property
    def run(self):
        return run_experiment(self.shelf.dataset_of(self.workspace), self.settings)


@pytest.fixture
def person():
    return Person


@pytest.fixture
def customers():
    def make(seed=0, rows=200):
        rng = np.random.default_rng(seed)
        tenure, bill = rng.integers(1, 72, rows), rng.normal(60, 15, rows).round(2)
        plan = rng.choice(["basic", "plus", "max"], rows)
        leaves = rng.random(rows) < 1 / (1 + np.exp(0.04 * tenure - 0.01 * bill))
        columns = {"tenure": tenure, "bill": bill, "plan": plan, "calls": rng.integers(0, 9, rows)}
        return pd.DataFrame(columns | {"churn": np.where(leaves, "yes", "no")})

    return make


@pytest.fixture
def analyst(customers):
    """Someone with a table, roles of their own, a curve, the other class and a threshold."""
    person = Person().load(customers()).edit(lambda table: table.with_kinds({"calls": None}))
    return person.change(positive=("no",), terms="ns(tenure, 3)", threshold=0.3, lam=2)
