"""Race the solvers down the same cost landscape."""

from logreg.ui.header import page_header
from logreg.ui.options import RACE
from logreg.ui.scenes.optimizers import choose_start, race_controls, race_scene, race_settings
from logreg.ui.shell import live
from logreg.ui.stage import Plan, live_stage
from logreg.ui.state import current_dataset

page_header(__file__, "Which way down is fastest?")


def plan() -> Plan:
    settings, view = race_settings(), RACE.read()
    return Plan(race_controls(settings, view), race_scene, current_dataset(), settings, view)


@live
def stage() -> None:
    live_stage("race", plan, on_click=choose_start)


stage()
