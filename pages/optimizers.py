"""Race the solvers down the same cost landscape."""

from logreg.ui.header import page_header
from logreg.ui.options import RACE
from logreg.ui.scenes.optimizers import choose_start, race_controls, race_scene, race_settings
from logreg.ui.shell import live
from logreg.ui.stage import live_stage
from logreg.ui.state import current_dataset

page_header(__file__, "Which way down is fastest?")


@live
def stage() -> None:
    settings, view = race_settings(), RACE.read()
    shown = current_dataset(), settings, view
    live_stage("race", race_controls(settings, view), race_scene, *shown, on_click=choose_start)


stage()
