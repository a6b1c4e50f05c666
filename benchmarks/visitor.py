"""A visitor without a browser, who speaks Streamlit's own WebSocket protocol.

On a stage it does what link.js does: it keeps the views that it is sent, and asks ahead.
"""

import asyncio
import json
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Self
from urllib.request import Request, urlopen

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.answers import read_answer
from benchmarks.harness import Server

PATIENCE = 60  # Seconds. Every wait is bounded, so an overloaded server ends the run.
KEY_PAUSE = 0.2  # These five are the browser's.
MOST_FOLLOW_UPS = 2
BYTES_A_MOVE = 36_000
AROUND, ONWARD = (1, -1, 2, -2), (1, 2, -1, 3)

Changes = Mapping[str, str]


@dataclass(frozen=True)
class Move:
    """Seconds from a move until its charts were there, and that its request took the server."""

    shown: float
    answered: float


def _controls(view: dict[str, Any]) -> dict[str, dict[str, Any]]:
    of_charts = (view["scene"] or {}).get("controls", {}).values()
    return {each["name"]: each for group in (view["controls"], *of_charts) for each in group}


def _key(view: dict[str, Any], changes: Changes) -> frozenset:
    shown = {name: control["value"] for name, control in _controls(view).items()}
    return frozenset({**view["settings"], **shown, **changes}.items())


class Visitor:
    """Works with logreg and with the obvious app, by using whichever slider it is sent."""

    def __init__(self, server: Server, page: str = "") -> None:
        self.server, self.page, self.query = server, page, ""
        self.stage: tuple[str, str] | None = None  # Its widget and fragment.
        self.page_hash = ""
        self.sliders: dict[str, str] = {}  # The obvious app's, by label.
        self.slid: dict[str, float] = {}
        self.answer: dict[str, Any] = {}
        self.charts = 0  # The obvious app's.
        self._kept: dict[frozenset, str] = {}  # Settings, to the name of their picture.
        self._sizes: dict[str, int] = {}
        self._count = 0
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        address = f"ws://localhost:{self.server.port}/_stcore/stream"
        self.socket = await self._exit.enter_async_context(
            connect(address, max_size=None, proxy=None, open_timeout=PATIENCE, ping_interval=None)
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()

    @property
    def view(self) -> dict[str, Any]:
        """The stage under the visitor's settings: its "controls", and its "scene" once ready."""
        return self.answer["view"]

    @property
    def controls(self) -> dict[str, dict[str, Any]]:
        return _controls(self.view)

    async def open(self, query: str) -> None:
        self.query = query
        await self._run(self._message())
        await self._wait_for_scene()

    async def follow(self) -> None:
        """Wait until a teacher has brought this learner to a page with a stage."""
        await self._hear_a_run()
        await self._wait_for_scene()

    async def fetch(self, path: str) -> None:
        request = Request(self.server.url + path, headers={"Accept-Encoding": "gzip"})
        await asyncio.to_thread(lambda: urlopen(request, timeout=PATIENCE).read())

    async def change(self, changes: Changes) -> float:
        """Seconds until the charts are there, after a change by a menu or a button."""
        started = time.perf_counter()
        await self._ask(changes=changes)
        await self._wait_for_scene()
        return time.perf_counter() - started

    async def reach_for(self, name: str) -> None:
        """Put the pointer or the keyboard's focus on a slider."""
        await self._look_ahead(self._ahead(name, 0, AROUND), 1 + MOST_FOLLOW_UPS)

    async def slide(self, name: str, stops: int) -> Move:
        """Move a slider by this many stops at once, or the other way if it cannot, and let go."""
        slider = self.controls[name]
        stops *= 1 if 0 <= slider["index"] + stops < len(slider["options"]) else -1
        changes = {name: slider["options"][slider["index"] + stops][0]}
        ahead = self._ahead(name, stops, [offset * stops // abs(stops) for offset in ONWARD])
        started, shown = time.perf_counter(), 0.0
        if _key(self.view, changes) not in self._kept:
            async with asyncio.timeout(PATIENCE):
                while _key(self.view, changes) not in self._kept:
                    await self._ask(held=changes, ahead=self._missing(ahead)[:2])
            shown = time.perf_counter() - started
        await asyncio.sleep(started + KEY_PAUSE - time.perf_counter())
        started, has = time.perf_counter(), self._kept[_key(self.view, changes)]
        await self._ask(changes=changes, ahead=self._missing(ahead), has=has, waits=False)
        await self._wait_for_scene()
        answered = time.perf_counter() - started
        if self.answer["coming"]:
            await self._look_ahead(ahead, MOST_FOLLOW_UPS)
        return Move(shown, max(shown, answered))

    async def slide_obvious(self, label: str, value: float) -> Move:
        started, message = time.perf_counter(), self._message()
        self.slid[label] = value
        for each, held in self.slid.items():
            state = message.rerun_script.widget_states.widgets.add(id=self.sliders[each])
            state.double_array_value.data.append(held)
        await self._run(message)
        if self.charts != 4:
            raise RuntimeError(f"{self.charts} charts came back")
        return Move(*[time.perf_counter() - started] * 2)

    def _ahead(self, name: str, stops: int, offsets: Sequence[int]) -> list[Changes]:
        slider = self.controls[name]
        places = [slider["index"] + stops + offset for offset in offsets]
        options = [slider["options"][at] for at in places if 0 <= at < len(slider["options"])]
        affordable = BYTES_A_MOVE // self._sizes[self.view["scene"]["picture"]]
        return [{name: value} for value, _ in options[: max(affordable, 1)]]

    def _missing(self, ahead: Sequence[Changes]) -> list[Changes]:
        return [changes for changes in ahead if _key(self.view, changes) not in self._kept]

    async def _look_ahead(self, ahead: Sequence[Changes], requests: int) -> None:
        for _ in range(requests):
            if not (missing := self._missing(ahead)):
                return
            await self._ask(ahead=missing, has=self.view["scene"]["picture"], waits=False)
            await self._wait_for_scene()
            if not self.answer["coming"]:
                return

    async def _ask(self, changes: Changes | None = None, **request: Any) -> None:
        assert self.stage
        self._count += 2
        steps = [{"number": self._count - 1, "changes": changes}] if changes else []
        request |= {"stage": str(id(self)), "number": self._count, "steps": steps}
        message = self._message()
        message.rerun_script.fragment_id = self.stage[1]
        message.rerun_script.widget_states.widgets.add(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.stage[0]}__events",
            json_trigger_value=json.dumps([{"event": "request", "value": request}]),
        )
        await self._run(message)

    async def _wait_for_scene(self) -> None:
        async with asyncio.timeout(PATIENCE):
            while self.answer.get("progress"):
                await self._ask()

    def _message(self) -> BackMsg:
        message = BackMsg()
        message.rerun_script.query_string = self.query
        message.rerun_script.page_name = self.page
        message.rerun_script.page_script_hash = self.page_hash
        return message

    async def _run(self, message: BackMsg) -> None:
        self.charts = 0
        await self.socket.send(message.SerializeToString())
        await self._hear_a_run()

    async def _hear_a_run(self) -> None:
        async with asyncio.timeout(PATIENCE):
            while True:
                reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
                kind = reply.WhichOneof("type")
                if kind == "page_info_changed":
                    self.query = reply.page_info_changed.query_string
                elif kind == "navigation":
                    self.page_hash = reply.navigation.page_script_hash
                elif kind == "delta":
                    self._note(reply)
                elif kind == "script_finished" and (
                    reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    return

    def _note(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        kind = element.WhichOneof("type")
        if kind == "exception":
            raise RuntimeError(element.exception.message, *element.exception.stack_trace)
        if kind == "plotly_chart":
            self.charts += 1
        elif kind == "slider":
            self.sliders[element.slider.label] = element.slider.id
        elif kind == "bidi_component" and element.bidi_component.component_name == "logreg_stage":
            self.stage = element.bidi_component.id, reply.delta.fragment_id
            self._keep(read_answer(element.bidi_component.bytes))

    def _keep(self, answer: dict[str, Any]) -> None:
        self.answer = answer
        self._sizes |= {name: len(packet) for name, packet in answer["packets"].items()}
        for view in (*answer["views"], self.view):
            if view["scene"] and view["scene"]["picture"] in self._sizes:
                self._kept[_key(self.view, view.get("changes", {}))] = view["scene"]["picture"]
