"""The charts that a lesson may name."""

from collections.abc import Callable

from logreg.analysis.shapes import fit_along
from logreg.charts.boundary import boundary_chart
from logreg.charts.chart import Chart
from logreg.charts.confusion import confusion_chart
from logreg.charts.cost import cost_chart
from logreg.charts.evaluation import contest_chart
from logreg.charts.shapes import fit_chart, losses_chart
from logreg.charts.sigmoid import sigmoid_chart
from logreg.charts.teaching import duel_chart, growth_chart, lambda_chart, row_loss_chart
from logreg.charts.weights import weights_chart
from logreg.data.design import specification_of
from logreg.data.toys import REACH
from logreg.lessons.sweep import LAMS, losses_by_lambda
from logreg.lessons.trial import Trial
from logreg.settings.plane import CURRENT


def _boundary(trial: Trial) -> Chart:
    replays = [trial.train, *([trial.test] if trial.test else [])]
    reach = None if trial.shape.shape == CURRENT else REACH
    return boundary_chart(trial.run, trial.plane, replays, reach)


def _fit(trial: Trial) -> Chart:
    specification = specification_of(trial.dataset, trial.settings.recipe)
    column, partner, *_ = *specification.features, None
    return fit_chart(fit_along(trial.dataset, trial.settings, column, partner))


CHARTS: dict[str, Callable[[Trial], Chart]] = {
    "cost": lambda trial: cost_chart(trial.run, trial.test),
    "sigmoid": lambda trial: sigmoid_chart(trial.scored),
    "confusion": lambda trial: confusion_chart(trial.scored, trial.test),
    "weights": lambda trial: weights_chart(trial.run),
    "boundary": _boundary,
    "losses": lambda trial: row_loss_chart(trial.train),
    "duel": lambda trial: duel_chart(trial.run, trial.trained),
    "growth": lambda trial: growth_chart(trial.run),
    "lambda": lambda trial: lambda_chart(LAMS, losses_by_lambda(trial.run), trial.settings.lam),
    "fit": _fit,
    "folds": lambda trial: losses_chart(trial.losses, shaped=bool(trial.settings.terms)),
    "rivals": lambda trial: contest_chart(trial.contest),
}
