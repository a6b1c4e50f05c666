"""Drag a slider and watch the model learn."""

from logreg.ui.header import page_header
from logreg.ui.options import PLAYGROUND
from logreg.ui.scenes.playground import Ghost, playground_controls, playground_scene
from logreg.ui.sections.compare import compare
from logreg.ui.sections.maths import maths
from logreg.ui.shell import live
from logreg.ui.stage import live_stage
from logreg.ui.state import EXPERIMENT, current_dataset

page_header(
    __file__, "How does logistic regression learn?", {"The maths": maths, "Compare runs": compare}
)


@live
def stage() -> None:
    dataset, settings, ghost = current_dataset(), EXPERIMENT.read(), Ghost.of_visitor()
    shown = dataset, settings, PLAYGROUND.read().rows, ghost.behind(dataset, settings)
    scene = live_stage("playground", playground_controls(settings), playground_scene, *shown)
    ghost.remember(settings, scene)


stage()
