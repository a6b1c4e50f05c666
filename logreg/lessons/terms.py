"""The choices of a lesson's `terms` control."""

from dataclasses import replace

from logreg.data.design import specification_of, terms_setting
from logreg.lessons.trial import Trial
from logreg.model.terms import Spline, crossed

BENDS = (2, 4, 12)  # Too few, enough and too many degrees of freedom.


def term_choices(trial: Trial) -> dict[str, str]:
    """The setting's texts and their labels: the first feature bent, or crossed with the next."""
    dataset, settings = trial.dataset, trial.settings
    straight = specification_of(dataset, replace(settings.recipe, terms=""))
    column, *others = straight.features
    shapes = {"Straight": straight}
    if column not in straight.categorical:
        shapes |= {f"Spline of {df}": straight.with_term(Spline(column, df)) for df in BENDS}
    for label, shape in list(shapes.items()) if others else ():
        shapes[f"{label} × {others[0]}"] = shape.with_term(crossed(shape.terms[:2]))
    choices = {terms_setting(dataset, shape): label for label, shape in shapes.items()}
    return choices | {settings.terms: choices.get(settings.terms, settings.terms)}
