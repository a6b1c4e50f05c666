"""A simulated class for the workshop's pictures. It guesses at random, and the app scores it."""

import asyncio
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.harness import Server
from benchmarks.visitor import Visitor
from benchmarks.workshop import SLIDER
from logreg.room.practice import practice_table

AT_ONCE = 6
TRIES = 4
COLUMNS = sorted(practice_table(0).dataset.features)
HUNCHES = ("study_hours", "last_grade", "ns(sleep_hours, 3)", "last_grade:tutored")


class Learner(Visitor):
    """A visitor who can also press Streamlit's buttons and fill in its text boxes."""

    def __init__(self, server: Server, seed: int) -> None:
        super().__init__(server, "room")
        self.widgets: dict[str, str] = {}  # By label.
        self.chance = random.Random(seed)

    def _note(self, reply: ForwardMsg) -> None:
        super()._note(reply)
        element = reply.delta.new_element
        if (kind := element.WhichOneof("type")) in ("button", "text_input"):
            widget = getattr(element, kind)
            self.widgets[widget.label] = widget.id

    async def use(self, label: str, **value: Any) -> None:
        message = self._message()
        message.rerun_script.widget_states.widgets.add(id=self.widgets[label], **value)
        await self._run(message)

    async def do_lesson(self, lesson: str) -> None:
        await self.change({"predicted": f"{lesson}.{self.chance.choice((1, 1, 2, 2, 2, 2, 3))}"})
        for _ in range(TRIES):
            await self.change({SLIDER: self.chance.choice(self.controls[SLIDER]["options"])[0]})

    async def enter_challenge(self) -> None:
        for _ in range(2):
            terms = self.chance.sample(HUNCHES, 3) + self.chance.sample(COLUMNS, 4)
            await self.use("Formula", string_value=" + ".join(terms))
            await self.use("Submit this model", trigger_value=True)


@contextmanager
def simulated_class(server: Server, size: int) -> Iterator[Callable[..., None]]:
    """A function that has every learner call one of its methods, and waits for them all."""
    learners = [Learner(server, seed) for seed in range(size)]
    loop = asyncio.new_event_loop()  # Playwright's own has the main thread.
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def everyone(method: Callable[..., Any], *arguments: object) -> None:
        for start in range(0, size, AT_ONCE):
            calls = [method(each, *arguments) for each in learners[start : start + AT_ONCE]]
            for future in [asyncio.run_coroutine_threadsafe(call, loop) for call in calls]:
                future.result()

    everyone(Learner.__aenter__)
    yield everyone
    everyone(Learner.__aexit__)
