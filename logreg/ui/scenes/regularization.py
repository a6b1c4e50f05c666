"""The Regularization page: the three penalties side by side."""

from logreg.analysis.folds import sample_remark
from logreg.analysis.paths import LAMS, LambdaPath, path_of, weights_of
from logreg.charts.chart import Figure
from logreg.charts.paths import (
    WeightScale,
    nonzero_chart,
    validation_chart,
    weight_path_chart,
    weight_path_preview,
)
from logreg.core import supports_l1
from logreg.data.dataset import Dataset
from logreg.data.design import Recipe, target_of
from logreg.progress import Progress, reworded
from logreg.settings import Settings, penalty_name
from logreg.ui.options import PATH_PENALTY
from logreg.ui.stage import Action, Control, Message, Scene
from logreg.words import signif


def shown_penalty(settings: Settings) -> Control:
    """The penalty's control. The page solves exactly, so it offers L1 whatever the solver."""
    if supports_l1(settings.solver):
        return Control("l1_ratio", menu=True, value=settings.l1_ratio)
    return Control("path_l1_ratio", menu=True, value=PATH_PENALTY.read().l1_ratio)


def _paths(
    dataset: Dataset, recipe: Recipe, ratios: tuple[float, ...], lam: float
) -> list[LambdaPath]:
    """Each penalty's path. Its weights come first, and are on show while the rest is fitted."""
    paths: list[LambdaPath] = []
    shown: tuple[str, Figure] | None = None

    def with_preview(progress: Progress) -> Progress:
        fraction = (len(paths) + progress.fraction) / len(ratios)
        if not shown:
            return Progress(progress.label, fraction)
        name, preview = shown
        return Progress(f"Weights under {name}. {progress.label}", fraction, figure=preview)

    with reworded(with_preview):
        for ratio in ratios:
            terms, weights = weights_of(dataset, recipe, ratio)
            shown = penalty_name(ratio), weight_path_preview(terms, weights, lam)
            paths.append(path_of(dataset, recipe, ratio))
    return paths


def regularization_scene(dataset: Dataset, settings: Settings, ratio: float) -> Scene:
    lam, recipe = settings.lam, settings.recipe
    ratios = (0.0, ratio if 0 < ratio < 1 else 0.5, 1.0)
    paths = _paths(dataset, recipe, ratios, lam)
    chosen = paths[ratios.index(ratio)]
    classes = target_of(dataset, settings.positive).classes
    best = float(LAMS[chosen.best])
    adopted = settings.solves and (lam, settings.l1_ratio) == (best, ratio)
    text = (
        f"with a log loss of {signif(chosen.loss[chosen.best])} over five folds of the training "
        f"rows. Every point here is a converged fit.{sample_remark(dataset, recipe)}"
    )
    if lam < LAMS[-1]:
        text += f" Your lambda, {lam:g}, lies off the log axes, to their left."
    penalty = "" if ratio == settings.l1_ratio else f" with {penalty_name(ratio)}"
    label = f"Adopt lambda {best:g}{penalty}{'' if settings.solves else ' and solve'}"
    message = Message(
        "good" if adopted else "info",
        f"Lambda {best:g} predicts best under {penalty_name(ratio)},",
        text,
        [] if adopted else [Action(label, {"lam": best, "solver": "exact", "l1_ratio": ratio})],
    )
    scale = WeightScale.of(paths)
    charts = {
        name: weight_path_chart(path, classes, lam, scale)
        for name, path in zip(("l2", "elastic", "l1"), paths, strict=True)
    }
    charts |= {"loss": validation_chart(paths, chosen, lam), "nonzero": nonzero_chart(paths, lam)}
    return Scene(charts, grid=["l2 elastic l1", "loss loss nonzero"], messages=[message])
