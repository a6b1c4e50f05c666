"""A made-up table for a challenge. A built-in set would not do: learners can open all of it."""

import numpy as np
import pandas as pd

from logreg.core import sigmoid
from logreg.workspace.tables import File, Table
from logreg.workspace.value import Roles

ROWS = 500  # Few enough for the leaderboard to reward luck, which is the lesson.
TARGET = "passed"
_IDLE = ("height", "commute", "coffee", "steps", "screen_time", "desk_size", "playlist", "typing")


def practice_table(seed: int) -> Table:
    """Exam results with a curve, an interaction, weak effects and columns that mean nothing."""
    rng = np.random.default_rng(seed)
    study, sleep, grade, *idle = rng.normal(size=(3 + len(_IDLE), ROWS))
    tutored, breakfast = rng.random((2, ROWS)) < 0.4
    z = 0.8 * study - 0.6 * (sleep**2 - 1) + grade * np.where(tutored, 0.1, 1.3) + 0.3 * breakfast
    columns = {
        "study_hours": np.exp(2.2 + 0.4 * study).round(1),
        "sleep_hours": (7.2 + 1.1 * sleep).round(1),
        "last_grade": (62 + 11 * grade).round().clip(0, 100),
        "tutored": np.where(tutored, "yes", "no"),
        "breakfast": np.where(breakfast, "yes", "no"),
        **{name: (50 + 10 * values).round(1) for name, values in zip(_IDLE, idle, strict=True)},
    }
    frame = pd.DataFrame(columns).iloc[:, rng.permutation(len(columns))]
    frame[TARGET] = np.where(rng.random(ROWS) < sigmoid(z), "yes", "no")
    kinds = {name: "category" if frame[name].nunique() == 2 else "number" for name in columns}
    roles = Roles(TARGET, ("yes",), tuple(kinds.items()), False, False, False, False)
    return Table.open(File("made-up exams.csv", frame.to_csv(index=False).encode()), roles=roles)
