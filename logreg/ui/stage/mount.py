"""The Streamlit side of the stage: take its requests, and send it the answers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from logreg.charts.chart import Chart
from logreg.charts.style import template
from logreg.ui.stage.assets import stage_component
from logreg.ui.stage.conversation import Answer, Click, Conversation, Request
from logreg.ui.stage.describe import describe_scene
from logreg.ui.stage.pictures import Picture
from logreg.ui.stage.scene import Plan, Scene
from logreg.ui.stage.wire import pack_answer
from logreg.ui.waiting import page_waiter

THEMES = {
    "light": template("#2a2f3c", "rgba(110,120,140,0.18)"),
    "dark": template("#e4e7ee", "rgba(160,170,190,0.18)"),
}


def _conversation(key: str) -> Conversation:
    """The visitor's conversation with this stage. Only one stage is live at a time."""
    if st.session_state.get("conversation_with") != key:
        stop_stage()
        st.session_state.conversation_with = key
        st.session_state.conversation = Conversation(page_waiter())
    return st.session_state.conversation


def stop_stage() -> None:
    """Cancel the work that the page waits for, and free the live stage's scene."""
    st.session_state.pop("conversation_with", None)
    st.session_state.pop("conversation", None)
    page_waiter().stop()


def _receive(key: str, on_click: Click | None) -> None:
    # A request may arrive after its stage has left the page.
    if sent := st.session_state.get(f"stage-{key}"):
        _conversation(key).receive(Request(**sent.request), on_click)


def live_stage(
    key: str,
    plan: Callable[[], Plan],
    *,
    height: int | None = None,
    on_click: Click | None = None,
) -> Scene | None:
    """Show what `plan()` describes, and give its scene, without the charts, once that is ready.

    Call this inside a fragment. `plan` is also called under other settings, to show a held slider
    and to look ahead, so it must only read. Without a `height`, the stage fills the window.
    """
    conversation = _conversation(key)
    answer = conversation.answer(plan)
    place = {"stage": conversation.stage, "answered": conversation.answered, "height": height}
    _mount(key, answer, place, on_request_change=partial(_receive, key, on_click))
    return conversation.scene


def show_charts(
    key: str, charts: Mapping[str, Chart], height: int = 320, grid: Sequence[str] = ()
) -> None:
    """Charts with no controls, drawn like those on a live stage."""
    picture = Picture.of(Scene(charts, grid))
    view = {"settings": {}, "controls": [], "scene": describe_scene(picture)}
    _mount(key, Answer(view, packets=[picture.packet]), {"height": height})


def _mount(key: str, answer: Answer, place: dict[str, Any], **callbacks: Any) -> None:
    data = pack_answer(vars(answer) | place | {"themes": THEMES}, answer.packets)
    stage_component()(key=f"stage-{key}", data=data, **callbacks)
