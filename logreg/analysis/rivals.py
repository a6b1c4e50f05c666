"""Is logistic regression enough? Its cross-validated scores beside two flexible models'."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from logreg.analysis.folds import folds, sample_remark
from logreg.analysis.ranking import Ranking
from logreg.core import Array, probabilities, scores
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import Design
from logreg.data.splitting import FOLDS
from logreg.errors import InputError
from logreg.experiment import fit
from logreg.progress import report_progress
from logreg.settings import Settings

MODELS = ("logistic regression", "SVM", "gradient-boosted trees")
MOST_ROWS = 5000  # An SVM's time grows with the square of the rows.
WORTHWHILE_AUC = 0.01


@dataclass(frozen=True, eq=False)
class Contest:
    """Arrays are indexed [model, fold]. An AUC is NaN in a fold that has one class only."""

    accuracy: Array
    auc: Array
    remark: str
    models: tuple[str, ...] = MODELS

    @property
    def better(self) -> str | None:
        """The rival whose AUC is higher by a margin that matters and exceeds the folds' noise."""
        gains = (self.auc[1:] - self.auc[0])[:, ~np.isnan(self.auc[0])]
        best = int(gains.mean(axis=1).argmax())
        noise = 2 * gains[best].std(ddof=1) / np.sqrt(gains.shape[1])
        return MODELS[best + 1] if gains[best].mean() > max(noise, WORTHWHILE_AUC) else None


def _scored(fold: Design, predicted: np.ndarray, score: Array) -> tuple[float, float]:
    y, weights = fold.scored.y, fold.scored.weights
    by_class = {1: score} if score.ndim == 1 else dict(enumerate(score.T))
    rankings = [Ranking.of(values, values, y == code, weights) for code, values in by_class.items()]
    areas = [ranking.auc.value for ranking in rankings if ranking.defined]
    return float(np.average(predicted == y, weights=weights)), float(
        np.mean(areas)
    ) if areas else np.nan


def _fold_scores(fold: Design, settings: Settings) -> list[tuple[float, float]]:
    train, X = fold.train, fold.scored.X
    p = probabilities(scores(X, fit(fold, settings).theta))
    # Both rivals count rows, in their leaves and their margins, so each case gets its own.
    cases = train.each_case
    known, y = train.X[cases], train.y[cases]
    svm = SVC().fit(known, y)
    leaf = int(np.clip(len(y) // 20, 2, 20))  # The default, 20, cannot split a small table.
    trees = HistGradientBoostingClassifier(min_samples_leaf=leaf, random_state=0)
    trees_p = trees.fit(known, y).predict_proba(X)
    return [
        _scored(fold, p > 0.5 if fold.binary else p.argmax(axis=1), p),
        _scored(fold, svm.predict(X), svm.decision_function(X)),
        _scored(fold, trees_p.argmax(axis=1), trees_p[:, 1] if fold.binary else trees_p),
    ]


@dataset_cache(8, if_large=2)
def _contest(dataset: Dataset, settings: Settings) -> Contest:
    recipe = settings.recipe
    results = []
    with threadpool_limits(1, user_api="openmp"):
        for done, fold in enumerate(folds(dataset, recipe, MOST_ROWS)):
            report_progress("Cross-validating three models", done / FOLDS)
            # A rival cannot answer for a class that it has not seen.
            if len(np.unique(fold.train.y)) == len(fold.classes):
                results.append(_fold_scores(fold, settings))
    if sum(not np.isnan(fold[0][1]) for fold in results) < 2:
        raise InputError("Too few folds hold every class for the models to be compared.")
    accuracy, auc = np.array(results).T
    return Contest(accuracy, auc, sample_remark(dataset, recipe, MOST_ROWS))


def contest(dataset: Dataset, settings: Settings) -> Contest:
    """All three get the same folds, standardized, and logistic regression is solved exactly."""
    fair = Settings(lam=settings.lam, l1_ratio=settings.l1_ratio, solver="exact")
    return _contest(dataset, replace(fair, **vars(replace(settings.recipe, standardize=True))))
