"""Scenes as packed pictures, kept so that all who want the same one share it."""

import secrets
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

from cachetools import LRUCache

from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.ui.jobs import Job, call_key
from logreg.ui.stage.scene import Message, Plan, Scene
from logreg.ui.stage.wire import Packet, describe_charts, pack

SHARED_BYTES = 12 * 2**20
PRIVATE_BYTES = 2**20
ENTRY_BYTES = 4000  # About what an entry's key and words take.


@dataclass(frozen=True)
class Picture:
    scene: Scene  # Without its charts, which are in the packet.
    packet: Packet

    @classmethod
    def of(cls, scene: Scene, *, frames: bool = False) -> "Picture":
        """The scene at the end of playback, or with all its `frames`."""
        return cls(
            replace(scene, charts={}, frames=()), pack(describe_charts(scene), frames=frames)
        )


class PictureCache:
    """The pictures of one data set, which are freed with it."""

    def __init__(self, size: int) -> None:
        self.token = secrets.token_hex(6)  # Tells a browser that its own copies are of this data.
        self._pictures: LRUCache[Hashable, Picture] = LRUCache(size, self._size)
        self._lock = threading.Lock()

    @staticmethod
    def _size(picture: Picture) -> int:
        return len(picture.packet.content) + ENTRY_BYTES

    def get(self, key: Hashable) -> Picture | None:
        with self._lock:
            return self._pictures.get(key)

    def add(self, key: Hashable, picture: Picture) -> None:
        with self._lock:
            if self._size(picture) <= self._pictures.maxsize:
                self._pictures[key] = picture


_without_data = PictureCache(SHARED_BYTES)


def cache_of(arguments: tuple[Any, ...]) -> PictureCache:
    dataset = next((each for each in arguments if isinstance(each, Dataset)), None)
    if dataset is None:
        return _without_data
    if PictureCache not in dataset.caches:
        size = PRIVATE_BYTES if dataset.private else SHARED_BYTES
        dataset.caches.setdefault(PictureCache, PictureCache(size))
    return dataset.caches[PictureCache]


def _key(build: Callable[..., Scene], frames: bool, arguments: tuple[Any, ...]) -> Hashable:
    # Without the cache's own data set, which would then be in a cycle and outlive its visitor.
    owner = next((each for each in arguments if isinstance(each, Dataset)), None)
    return frames, call_key(build, tuple(None if each is owner else each for each in arguments))


def _draw(build: Callable[..., Scene], frames: bool, *arguments: Any) -> Picture:
    try:
        scene = build(*arguments)
    except InputError as error:
        scene = Scene({}, messages=[Message("bad", "Nothing to show.", str(error))])
    picture = Picture.of(scene, frames=frames)
    if scene.charts:  # Any other is there for its result, which may be as large as a table.
        cache_of(arguments).add(_key(build, frames, arguments), picture)
    return picture


def kept_picture(plan: Plan, *, frames: bool = False) -> Picture | None:
    return cache_of(plan.arguments).get(_key(plan.build, frames, plan.arguments))


def picture_job(plan: Plan, *, frames: bool = False) -> Job:
    return Job.shared(_draw, plan.build, frames, *plan.arguments)
