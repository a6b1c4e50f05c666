"""Judge the model, and choose its threshold."""

from dataclasses import replace

from logreg.ui.header import page_header
from logreg.ui.options import EVALUATE, NO_CELL
from logreg.ui.runs import waited_run
from logreg.ui.scenes.evaluate import evaluate_controls, evaluate_scene, pick_cell
from logreg.ui.sections.evaluate import cell_rows, rivals
from logreg.ui.shell import live
from logreg.ui.stage import Plan, live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(__file__, "How good is the model?", {"Compare models": rivals})


def plan() -> Plan:
    shown = current_dataset(), EXPERIMENT.read(), replace(EVALUATE.read(), cell=NO_CELL)
    return Plan(evaluate_controls(*shown), evaluate_scene, *shown)


@live
def stage() -> None:
    scene, cell = live_stage("evaluate", plan, on_click=pick_cell), EVALUATE.read().cell
    if scene and cell != NO_CELL and (run := waited_run()):
        cell_rows(run, cell)


stage()
