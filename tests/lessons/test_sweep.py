from dataclasses import replace

import pytest

from logreg.data.builtin import built_in
from logreg.experiment import run_experiment
from logreg.lessons.sweep import LAMS, losses_by_lambda
from logreg.settings import Settings


@pytest.mark.parametrize("share", [1.0, 0.25])
def test_the_curve_passes_through_the_runs_own_loss_also_on_a_sample(share):
    dataset = replace(built_in("breast_cancer"), share=share)
    run = run_experiment(dataset, Settings(solver="exact", lam=100.0))
    drawn = losses_by_lambda(run)["test"][LAMS.tolist().index(100.0)]
    assert drawn == pytest.approx(run.design.test.loss(run.trace.theta), rel=1e-3)
