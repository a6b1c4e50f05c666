"""One stage's conversation with its browser: what a request asks for, and how it is answered."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from logreg.charts.cost import live_cost_figure
from logreg.errors import InputError
from logreg.progress import Progress
from logreg.ui.jobs import SPARE_SECONDS, Job, has_time_to_spare
from logreg.ui.stage.describe import describe_view
from logreg.ui.stage.pictures import Picture, kept_picture, picture_job
from logreg.ui.stage.scene import Plan, Scene
from logreg.ui.stage.wire import Packet
from logreg.ui.state import change_texts, supposing
from logreg.ui.waiting import Waiter

AHEAD_PATIENCE = 0.1  # Short, because the visitor's next request queues behind this one.
MOST_AHEAD = 4

Changes = Mapping[str, str]  # Settings as URL text.
Click = Callable[[str, float, float], None]


@dataclass(frozen=True)
class Request:
    stage: str = ""  # Names one mounting of the component, which numbers its requests and steps.
    number: int = 0
    # What the visitor did, as {number, changes} or {number, click}. Each is sent until answered.
    steps: Sequence[Mapping[str, Any]] = ()
    held: Changes | None = None  # A slider that is still held: shown, but not yet a change.
    ahead: Sequence[Changes] = ()  # Likely next moves, likeliest first.
    has: str = ""  # A picture that need not be sent again.
    waits: bool = True  # False if the browser already shows the answer, from its own store.
    frames_of: str = ""  # The run whose playback frames are wanted.


@dataclass
class Answer:
    """What the browser is sent.

    `views` are of other settings than the present ones, each with the changes that give it.
    """

    view: dict[str, Any] = field(default_factory=dict)
    views: list[dict[str, Any]] = field(default_factory=list)
    frames: dict[str, str] = field(default_factory=dict)  # A picture's name, to its frames' name.
    progress: dict[str, Any] | None = None
    coming: bool = False  # Whether asking again will bring more of what lies ahead.
    packets: list[Packet] = field(default_factory=list)


class Conversation:
    def __init__(self, waiter: Waiter) -> None:
        self.stage, self.answered = "", 0
        self.scene: Scene | None = None  # Of the present settings, once it is ready.
        self._request = Request()
        self._waiter = waiter
        self._jobs_ahead: list[Job] = []
        self._has_moved = False
        self._is_slow = False  # Whether this visitor's moves take too long to make on a guess.

    def receive(self, request: Request, on_click: Click | None) -> None:
        done = self.answered if request.stage == self.stage else 0
        self.stage, self.answered, self._request = request.stage, request.number, request
        self._has_moved |= bool(request.steps or request.held)
        for step in request.steps:
            if step["number"] <= done:
                continue
            if "changes" in step:
                change_texts(step["changes"])
            elif on_click:
                click = step["click"]
                on_click(click["chart"], float(click["x"]), float(click["y"]))

    def answer(self, plan: Callable[[], Plan]) -> Answer:
        request, self._request = self._request, Request()
        answer, planned = Answer(), plan()
        if request.held is None:
            picture = self._show(planned, request, answer)
            answer.view = describe_view(planned, picture)
            self.scene = picture.scene if picture else None
        else:
            answer.view = describe_view(planned, kept_picture(planned))
            with supposing(request.held):
                planned = plan()
                picture = self._show(planned, request, answer)
                held = {"changes": request.held, "held": True}
                answer.views.append(describe_view(planned, picture) | held)
        self._look_ahead(plan, request if picture else Request(), answer)
        return answer

    def _show(self, plan: Plan, request: Request, answer: Answer) -> Picture | None:
        """The plan's picture, added to the answer with its frames if they are wanted."""
        if not (picture := self._awaited(plan, answer)):
            return None
        # A page's first picture also pays for work that is done once.
        if (job := self._waiter.job) and self._has_moved:
            self._is_slow = job.seconds > SPARE_SECONDS
        if picture.packet.name != request.has:
            answer.packets.append(picture.packet)
        wanted = request.frames_of and request.frames_of == picture.scene.run
        if wanted and (whole := self._awaited(plan, answer, frames=True)):
            answer.frames[picture.packet.name] = whole.packet.name
            answer.packets.append(whole.packet)
        elif not wanted and kept_picture(plan):
            self._waiter.stop()
        return picture

    def _awaited(self, plan: Plan, answer: Answer, *, frames: bool = False) -> Picture | None:
        if picture := kept_picture(plan, frames=frames):
            return picture
        job = self._waiter.turn_to(picture_job(plan, frames=frames))
        if not (picture := job.result()):
            answer.progress = _describe_progress(job.progress)
        return picture

    def _look_ahead(self, plan: Callable[[], Plan], request: Request, answer: Answer) -> None:
        """Add the next moves' pictures: those that are kept, and any made in spare time."""
        given_up = {job.key for job in self._jobs_ahead if _is_hopeless(job)}
        self._jobs_ahead = [job for job in self._jobs_ahead if job.key in given_up][-MOST_AHEAD:]
        if not request.ahead:
            self._jobs_ahead = []  # They refer to a data set that may have been replaced.
            return
        may_work = not self._is_slow and has_time_to_spare()
        deadline = time.monotonic() + (0 if request.waits else AHEAD_PATIENCE)
        for changes in request.ahead[:MOST_AHEAD]:
            with supposing(changes):
                try:
                    planned = plan()
                except InputError:
                    continue
                picture = kept_picture(planned)
                if not picture and may_work and (job := picture_job(planned)).key not in given_up:
                    job.expect()
                    self._jobs_ahead.append(job)
                    job.ended.wait(max(deadline - time.monotonic(), 0))
                    picture = None if job.failed else job.result()
                    answer.coming |= not picture and not _is_hopeless(job)
                if picture:
                    answer.views.append(describe_view(planned, picture) | {"changes": changes})
                    answer.packets += [picture.packet] if picture.packet.name != request.has else []


def _is_hopeless(job: Job) -> bool:
    return job.failed or (job.cancelled and job.seconds >= SPARE_SECONDS)


def _describe_progress(progress: Progress) -> dict[str, Any]:
    figure = progress.figure
    if progress.costs is not None and len(progress.costs) > 1:
        figure = live_cost_figure(progress.costs)
    return {"label": progress.label, "fraction": float(progress.fraction), "figure": figure}
