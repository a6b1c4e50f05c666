import numpy as np
import pandas as pd
import pytest

from logreg.data.dataset import Dataset
from logreg.data.reading import read_bytes
from logreg.export.model import model_of
from logreg.model.specification import Specification
from logreg.settings import Settings


@pytest.fixture
def customers():
    """Missing numbers and levels, rare levels, two spellings of one, and rows with no target."""
    rng = np.random.default_rng(0)
    age, plan = rng.integers(18, 80, 300), rng.choice(["basic", "Plus", "PLUS", "None"], 300)
    left = (age - 50) / 15 + (plan == "basic") + rng.logistic(size=300) > 1
    frame = pd.DataFrame(
        {
            "age": age,
            "spend": rng.uniform(100, 3000, 300).round(2),
            "plan": plan,
            "tier": rng.integers(1, 4, 300).astype(float),
            "left": np.where(left, "Yes", "No"),
        }
    )
    frame.loc[10:34, "spend"] = frame.loc[15:39, "tier"] = frame.loc[:2, "left"] = None
    frame.loc[40:45, "plan"] = ["gold", "gold", "trial", "trial", "staff", "staff"]
    return frame


@pytest.fixture
def dataset_of():
    """The data set of a file whose last column is the target and whose text is categorical."""

    def make(content, categorical=("tier",), **details):
        frame = read_bytes(content).frame
        *features, target = frame.columns
        kinds = {name for name in features if frame[name].dtype == "str" or name in categorical}
        specification = Specification.of(
            target, features, kinds, positive=details.pop("positive", ())
        )
        return Dataset("table", frame, specification, **{"private": True, **details})

    return make


@pytest.fixture
def model(customers, dataset_of):
    dataset = dataset_of(customers.to_csv(index=False).encode())
    return model_of(dataset, Settings(solver="exact", threshold=0.3))
