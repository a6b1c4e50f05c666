"""A 1,000,000 x 20 CSV, from bytes to an evaluated model, against pandas and scikit-learn."""

import io
import statistics
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.tables import table_csv
from benchmarks.timing import in_new_process, print_table, usage
from logreg.analysis.evaluation import evaluate
from logreg.experiment import run_experiment
from logreg.settings import Settings
from logreg.workspace.tables import File, Table

ROWS, ROUNDS = 1_000_000, 5
MATRIX_MB = ROWS * 20 * 8 / 2**20


def logreg(content: bytes) -> list[float]:
    """What the app does, with its one BLAS thread: read, decide the roles, fit and score."""
    with threadpool_limits(1, user_api="blas"):
        dataset = Table.open(File("table.csv", content)).dataset
        evaluation = evaluate(run_experiment(dataset, Settings(solver="exact")))
        scores = evaluation.scores(0.5)
    return [scores[name].value for name in ("accuracy", "ROC AUC", "log loss")]


def plain(content: bytes) -> list[float]:
    X = pd.read_csv(io.BytesIO(content))
    y = X.pop("outcome")
    X, X_test, y, y_test = train_test_split(X, y, test_size=0.2, stratify=y, random_state=42)
    p = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y).predict_proba(X_test)[:, 1]
    accuracy = metrics.accuracy_score(y_test, p > 0.5)
    return [accuracy, metrics.roc_auc_score(y_test, p), metrics.log_loss(y_test, p)]


def measure(pipeline: Callable[[bytes], list[float]], path: Path) -> tuple[float, float, float]:
    with usage() as whole:
        content = path.read_bytes()
        with usage() as work:
            scores = pipeline(content)
    return work.seconds, whole.peak_mb - whole.start_mb, scores[1]


def main() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(table_csv(ROWS, mixed=False))
        runs = [
            [in_new_process(measure, each, path) for each in (logreg, plain)] for _ in range(ROUNDS)
        ]
    ours, theirs = (
        [*map(statistics.median, zip(*each, strict=True))] for each in zip(*runs, strict=True)
    )
    print_table(
        ["", "seconds", "share of the plain time", "peak MB, file included", "x the matrix", "AUC"],
        [
            [
                name,
                f"{s:.2f}",
                f"{s / theirs[0]:.2f}",
                f"{mb:.0f}",
                f"{mb / MATRIX_MB:.1f}",
                f"{auc:.3f}",
            ]
            for name, (s, mb, auc) in {"logreg": ours, "pandas and scikit-learn": theirs}.items()
        ],
    )


if __name__ == "__main__":
    main()
