"""The model that the Predict page uses: a saved one, or the experiment's, perhaps refitted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from streamlit.delta_generator import DeltaGenerator

from logreg.experiment import Run
from logreg.export.model import model_of, on_all_rows, scored_model
from logreg.model.fitted import Model
from logreg.ui.runs import trained_run
from logreg.ui.sections.predict.opening import opened_model, opened_notice
from logreg.ui.state import EXPERIMENT, current_dataset, value_of
from logreg.ui.widgets import setting_widget


@dataclass(frozen=True)
class InUse:
    model: Model
    with_scores: Callable[[], Model]  # It may cross-validate, so it waits until it is needed.
    run: Run | None = None  # A saved model has none.


def model_in_use(controls: DeltaGenerator) -> InUse | None:
    """The model, or None while it trains or if it cannot. Its refit switch goes in `controls`."""
    if opened := opened_model():
        opened_notice(opened)
        return InUse(opened.model, lambda: opened.model)
    dataset, settings, refit = current_dataset(), EXPERIMENT.read(), value_of("refit")
    run = trained_run(on_all_rows(settings) if refit else settings)
    if settings.test_share and (refit or (run and run.design.test)):
        with controls:
            setting_widget("refit")
    if run is None:
        return None
    with_scores = partial(scored_model, dataset, settings, refit=refit)
    return InUse(model_of(dataset, run.settings), with_scores, run)
