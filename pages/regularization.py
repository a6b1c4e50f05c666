"""See what each penalty does to the weights, and let cross-validation choose lambda."""

from logreg.ui.header import page_header
from logreg.ui.scenes.regularization import regularization_scene, shown_penalty
from logreg.ui.shell import live
from logreg.ui.stage import Control, Plan, live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(__file__, "How much should large weights cost?")


def plan() -> Plan:
    settings = EXPERIMENT.read()
    penalty = shown_penalty(settings)
    shown = current_dataset(), settings, penalty.value
    return Plan([Control("lam"), penalty], regularization_scene, *shown)


@live
def stage() -> None:
    live_stage("regularization", plan)


stage()
