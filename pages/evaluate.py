"""Judge the model, and choose its threshold."""

from dataclasses import replace

from logreg.ui.header import page_header
from logreg.ui.options import EVALUATE, NO_CELL
from logreg.ui.scenes.evaluate import evaluate_controls, evaluate_scene, pick_cell
from logreg.ui.sections.evaluate import cell_rows, rivals
from logreg.ui.shell import live
from logreg.ui.stage import live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(__file__, "How good is the model?", {"Compare models": rivals})


@live
def stage() -> None:
    view = EVALUATE.read()
    shown = current_dataset(), EXPERIMENT.read(), replace(view, cell=NO_CELL)
    controls = evaluate_controls(*shown)
    scene = live_stage("evaluate", controls, evaluate_scene, *shown, on_click=pick_cell)
    if scene and scene.result and view.cell != NO_CELL:
        cell_rows(scene.result, view.cell)


stage()
