"""The live stage: sliders that report while dragged, playback, and charts that never remount."""

from logreg.ui.stage.mount import live_stage, show_charts
from logreg.ui.stage.scene import Action, Control, Message, Plan, Scene

__all__ = ["Action", "Control", "Message", "Plan", "Scene", "live_stage", "show_charts"]
