"""A visitor without a browser, who speaks Streamlit's own WebSocket protocol."""

import asyncio
import json
import struct
import time
from contextlib import AsyncExitStack
from typing import Any, Self
from urllib.request import Request, urlopen

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.harness import Server

PATIENCE = 60  # Seconds. Every wait is bounded, so an overloaded server ends the run.


class Visitor:
    """Works with logreg and with the obvious app, by using whichever slider it is sent."""

    def __init__(self, server: Server, page: str = "") -> None:
        self.server, self.page, self.query = server, page, ""
        self.stage: tuple[str, str] | None = None  # Its widget and fragment.
        self.slider = self.page_hash = ""
        self.answer: dict[str, Any] = {}
        self.charts = 0
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        address = f"ws://localhost:{self.server.port}/_stcore/stream"
        self.socket = await self._exit.enter_async_context(
            connect(address, max_size=None, proxy=None, open_timeout=PATIENCE, ping_interval=None)
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()

    async def open(self, query: str) -> None:
        self.query = query
        await self._run(self._message())
        await self._wait_for_scene()

    async def fetch(self, path: str) -> None:
        request = Request(self.server.url + path, headers={"Accept-Encoding": "gzip"})
        await asyncio.to_thread(lambda: urlopen(request, timeout=PATIENCE).read())

    async def move(self, rate: float) -> float:
        """Seconds until all four charts have come back for this learning rate."""
        started = time.perf_counter()
        if self.stage:
            await self.ask({"learning_rate": repr(rate)})
            await self._wait_for_scene()
        else:
            message = self._message()
            state = message.rerun_script.widget_states.widgets.add(id=self.slider)
            state.double_array_value.data.append(rate)
            await self._run(message)
        if self.charts != 4:
            raise RuntimeError(f"{self.charts} charts came back")
        return time.perf_counter() - started

    async def ask(self, changes: dict[str, str]) -> None:
        assert self.stage
        message = self._message()
        message.rerun_script.fragment_id = self.stage[1]
        request = {"id": str(time.time()), "changes": changes, "clicks": [], "dragging": False}
        message.rerun_script.widget_states.widgets.add(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.stage[0]}__events",
            json_trigger_value=json.dumps([{"event": "request", "value": request}]),
        )
        await self._run(message)

    async def _wait_for_scene(self) -> None:
        async with asyncio.timeout(PATIENCE):
            while self.answer.get("progress"):
                await self.ask({})

    def _message(self) -> BackMsg:
        message = BackMsg()
        message.rerun_script.query_string = self.query
        message.rerun_script.page_name = self.page
        message.rerun_script.page_script_hash = self.page_hash
        return message

    async def _run(self, message: BackMsg) -> None:
        self.charts = 0
        await self.socket.send(message.SerializeToString())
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
        elif kind == "slider" and element.slider.label == "Learning rate":
            self.slider = element.slider.id
        elif kind == "bidi_component":
            data = element.bidi_component.bytes
            self.stage = element.bidi_component.id, reply.delta.fragment_id
            self.answer = json.loads(data[4 : 4 + struct.unpack("<I", data[:4])[0]])
            self.charts = len((self.answer["scene"] or {}).get("charts", ()))
