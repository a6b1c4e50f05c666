"""The claims of the lesson on curves and interactions."""

import numpy as np

from logreg.analysis.shapes import fit_along
from logreg.lessons.files import all_lessons
from logreg.lessons.terms import term_choices
from logreg.lessons.views import CHARTS

LESSON = next(each for each in all_lessons()[0].values() if each.controls == ("terms",))
START, MASS = LESSON.trial({}), "body mass (g)"


def test_the_trained_line_misses_a_wave():
    assert START.run.trace.status == "converged"
    assert "misses" in CHARTS["fit"](START).note
    (rows,) = fit_along(START.dataset, START.settings, MASS, None).groups
    near = abs(rows.x - 4500).argmin()
    assert rows.observed[:near].min() + 0.3 < rows.observed[near] > rows.observed[-1] + 0.3
    assert rows.observed[0] > 0.8


def test_a_lower_lambda_does_not_help():
    assert LESSON.trial({"lam": 0.001}).losses.own.mean() > START.losses.own.mean() - 0.005


def test_what_it_says_of_the_penguins():
    frame = START.dataset.frame
    mass = frame.groupby(["species", "sex"])[MASS].mean().unstack()
    assert (mass.male > mass.female).all()
    assert mass.female.Gentoo > max(mass.male.Adelie, mass.male.Chinstrap)
    assert set(frame.island[frame.species == "Gentoo"]) == {"Biscoe"}


def test_only_biscoe_has_the_wave():
    crossed = LESSON.trial(LESSON.goals[1].solution)
    groups = fit_along(crossed.dataset, crossed.settings, MASS, "island").groups
    rises = {each.name: (each.curve - np.minimum.accumulate(each.curve)).max() for each in groups}
    assert rises.pop("Biscoe") > 0.25 > 0.05 > max(rises.values())


def test_each_goal_needs_its_own_term_and_twelve_bends_are_too_many():
    choices = term_choices(START)
    losses = {choices[text]: LESSON.trial({"terms": text}).losses.own.mean() for text in choices}
    assert [label for label, loss in losses.items() if loss < 0.41] == ["Spline of 4 × island"]
    assert all(loss > 0.45 for label, loss in losses.items() if label.startswith("Straight"))
    assert losses["Spline of 12 × island"] > losses["Spline of 4 × island"] + 0.01
    assert [choices[goal.solution["terms"]] for goal in LESSON.goals] == [
        "Spline of 4",
        "Spline of 4 × island",
    ]
