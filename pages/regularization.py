"""See what each penalty does to the weights, and let cross-validation choose lambda."""

from logreg.ui.header import page_header
from logreg.ui.scenes.regularization import regularization_scene
from logreg.ui.scenes.training import penalty_control
from logreg.ui.shell import live
from logreg.ui.stage import Control, Plan, live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(__file__, "How much should large weights cost?")


def plan() -> Plan:
    settings = EXPERIMENT.read()
    controls = [Control("lam"), penalty_control(settings)]
    return Plan(controls, regularization_scene, current_dataset(), settings)


@live
def stage() -> None:
    live_stage("regularization", plan)


stage()
