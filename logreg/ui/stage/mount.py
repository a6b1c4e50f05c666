"""The Streamlit side of the stage: take its requests, and answer with a scene or with progress."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from logreg.charts.chart import Chart
from logreg.charts.cost import live_cost_figure
from logreg.charts.style import template
from logreg.errors import InputError
from logreg.progress import Progress
from logreg.ui.stage.assets import stage_component
from logreg.ui.stage.job import Job
from logreg.ui.stage.scene import Message, Plan, Scene
from logreg.ui.stage.wire import describe_controls, describe_scene, pack
from logreg.ui.state import change_texts

PATIENCE = 0.5  # Seconds before a slow answer becomes a progress report.
POLL = 0.2

THEMES = {
    "light": template("#2a2f3c", "rgba(110,120,140,0.18)"),
    "dark": template("#e4e7ee", "rgba(160,170,190,0.18)"),
}

Click = Callable[[str, float, float], None]


@dataclass
class _Talk:
    """One stage's conversation with its browser."""

    answered: str = ""
    dragging: bool = False
    job: Job | None = None


def _talk(key: str) -> _Talk:
    """Only one stage is live at a time."""
    if st.session_state.get("talk_with") != key:
        hang_up()
        st.session_state.talk_with, st.session_state.talk = key, _Talk()
    return st.session_state.talk


def hang_up() -> None:
    """Cancel the live stage's work and free its scene."""
    st.session_state.pop("talk_with", None)
    if (talk := st.session_state.pop("talk", None)) and talk.job:
        talk.job.cancel()


def dragging() -> bool:
    """Whether a slider is still held down."""
    return "talk" in st.session_state and st.session_state.talk.dragging


def _receive(key: str, on_click: Click | None) -> None:
    request, talk = st.session_state[f"stage-{key}"].request, _talk(key)
    if request["id"] == talk.answered:
        return
    talk.answered, talk.dragging = request["id"], request["dragging"]
    change_texts(request["changes"])
    if on_click:
        for click in request["clicks"]:
            on_click(click["chart"], float(click["x"]), float(click["y"]))


def _describe_progress(progress: Progress) -> dict[str, Any]:
    drawable = progress.costs is not None and len(progress.costs) > 1
    return {
        "label": progress.label,
        "fraction": float(progress.fraction),
        "figure": live_cost_figure(progress.costs) if drawable else None,  # type: ignore[arg-type]
    }


def awaited_job(key: str, work: Callable[..., Any], *arguments: Any) -> Job:
    """The visitor's one job, started anew if its task has changed, and given a moment to end."""
    talk = _talk(key)
    patience = POLL
    if not talk.job or talk.job.task != (work, arguments) or talk.job.cancelled:
        if talk.job:
            talk.job.cancel()
        talk.job, patience = Job(work, arguments), PATIENCE
    talk.job.wait(patience)
    return talk.job


def live_stage(
    key: str,
    plan: Callable[[], Plan],
    *,
    height: int | None = None,
    on_click: Click | None = None,
) -> Scene | None:
    """Show `build(*arguments)` under the controls, and return it once it is ready.

    Call this inside a fragment. `build` runs in another thread, so it must not use Streamlit.
    Without a `height` for the charts, the stage fills the window.
    """
    planned = plan()
    talk, job = _talk(key), awaited_job(key, planned.build, *planned.arguments)
    try:
        scene = job.result()
    except InputError as error:
        scene = Scene({}, messages=[Message("bad", "Nothing to show.", str(error))])
    answer = {
        "answered": talk.answered,
        "controls": describe_controls(planned.controls),
        "scene": scene and describe_scene(scene),
        "progress": None if scene else _describe_progress(job.progress),
    }
    _mount(key, answer, height, on_request_change=partial(_receive, key, on_click))
    return None if talk.dragging else scene


def show_charts(
    key: str, charts: Mapping[str, Chart], height: int = 320, grid: Sequence[str] = ()
) -> None:
    """Charts with no controls, drawn like those on a live stage."""
    _mount(key, {"controls": [], "scene": describe_scene(Scene(charts, grid))}, height)


def _mount(key: str, answer: dict[str, Any], height: int | None, **callbacks: Any) -> None:
    data = pack(answer | {"height": height, "themes": THEMES})
    stage_component()(key=f"stage-{key}", data=data, **callbacks)
