import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def people():
    """A table whose outcome is curved in age, and whose dose works in one sex only."""
    rng, rows = np.random.default_rng(3), 600
    frame = pd.DataFrame(
        {
            "age": rng.uniform(18, 80, rows).round(1),
            "dose": rng.lognormal(1, 0.5, rows),
            "sex": rng.choice(["female", "male"], rows, p=[0.4, 0.6]),
            "ward": rng.choice([1, 2, 3], rows, p=[0.2, 0.3, 0.5]),
            "body mass": rng.normal(70, 10, rows),
            "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=rows), "D"),
        }
    )
    z = ((frame.age - 50) / 18) ** 2 - 1.5 + (frame.sex == "male") * (frame.dose - 3) * 0.8
    return frame.assign(ill=(rng.random(rows) < 1 / (1 + np.exp(-z))).astype(int))
