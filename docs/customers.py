"""Make the manual's example tables: `python -m docs.customers`. The customers are made up.

The risk of leaving falls with the logarithm of the months, rises with the bill, and differs by
plan and autopay. Age plays no part. The file has a real export's flaws, for the reader to meet.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from logreg.core import sigmoid

HERE = Path(__file__).parent
KNOWN, NEW = 1200, 100


def customers(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    months = np.exp(rng.uniform(0, np.log(72), rows)).round().astype(int)
    bill = rng.normal(60, 15, rows).clip(15).round(2)
    plan = rng.choice(["basic", "family", "plus"], rows, p=[0.5, 0.25, 0.25])
    autopay = rng.random(rows) < 0.4
    z = 1 - np.log(months) + 0.03 * (bill - 60) - 0.9 * (plan == "family") - 0.7 * autopay
    left = rng.random(rows) < sigmoid(z)
    return pd.DataFrame(
        {
            "customer_id": 10_001 + np.arange(rows),
            "age": np.where(rng.random(rows) < 0.02, -999, rng.integers(18, 80, rows)),
            "months": months,
            "bill": [f"${amount:.2f}" for amount in bill],
            "plan": plan,
            "autopay": np.where(autopay, "yes", "no"),
            "refund": np.where(left, rng.integers(5, 60, rows), 0),
            "left": np.where(left, "yes", "no"),
        }
    )


if __name__ == "__main__":
    table = customers(KNOWN + NEW)
    table.head(KNOWN).to_csv(HERE / "customers.csv", index=False)
    new = table.tail(NEW).drop(columns=["refund", "left"])
    new.to_csv(HERE / "new-customers.csv", index=False)
