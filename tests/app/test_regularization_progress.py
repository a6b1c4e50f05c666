from logreg.data.builtin import built_in
from logreg.progress import watched
from logreg.settings import Settings
from logreg.ui.scenes.regularization import regularization_scene


def test_weights_are_on_show_before_any_fold_is_fitted():
    reports = []
    with watched(reports.append):
        regularization_scene(built_in("wine"), Settings(data="wine", seed=917), 0.0)
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    first = next(report for report in reports if report.figure)
    assert first.fraction <= 1 / 18
    assert first.label.startswith("Weights under L2")
    assert reports[-1].label.startswith("Weights under L1")
