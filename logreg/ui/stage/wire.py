"""Answers as the bytes that the browser reads.

A packet is compressed by zlib. Inside is a little-endian uint32 length, that many bytes of JSON,
then the float32 arrays in a row. So that smooth curves compress well, each number is read as a
uint32 and sent as its difference from the one before, and all the lowest bytes go first.
In the JSON, {"$": "array" | "rows" | "slices" | "frames", ...} stands for an array or for a value
that changes during playback.

An answer is a row of packets, each after its uint32 length. The first is the visitor's own, and
names the others: pictures, which are packed once and sent to everyone as they are.
"""

import hashlib
import json
import struct
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg.charts.chart import Frames, Slices, last_frame
from logreg.ui.stage.scene import Scene

FLOAT32_MAX = 3e38


@dataclass(frozen=True)
class Packet:
    name: str  # A digest of the content.
    content: bytes


def _sized(content: bytes) -> bytes:
    return struct.pack("<I", len(content)) + content


def pack(message: Mapping[str, Any], *, frames: bool = False) -> Packet:
    """The message as it stands at the end of playback, or with all its `frames`."""
    places: dict[bytes, int] = {}  # By content, so that an array that traces share is sent once.
    size = 0

    def store(values: NDArray) -> dict[str, Any]:
        nonlocal size
        content = np.clip(values, -FLOAT32_MAX, FLOAT32_MAX).astype("<f4").tobytes()
        if content not in places:
            places[content], size = size, size + values.size
        return {"at": places[content], "shape": values.shape}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"$": "array", **store(value)}
        if isinstance(value, Frames | Slices) and not frames:
            return last_frame(value)
        if isinstance(value, Slices):
            ends = {"starts": value.starts.tolist(), "stops": value.stops.tolist()}
            return {"$": "slices", **store(value.values), **ends}
        if isinstance(value, Frames) and isinstance(value.values, np.ndarray):
            return {"$": "rows", **store(value.values)}
        if isinstance(value, Frames):
            return {"$": "frames", "values": value.values}
        return value.item() if isinstance(value, np.generic) else vars(value)

    header = json.dumps(message, default=encode, separators=(",", ":"), allow_nan=False).encode()
    differences = np.diff(np.frombuffer(b"".join(places), "<u4"), prepend=np.uint32(0))
    planes = differences.view(np.uint8).reshape(-1, 4).T.tobytes()
    content = zlib.compress(_sized(header) + planes, 3 if frames else 6)
    return Packet(hashlib.blake2b(content, digest_size=9).hexdigest(), content)


def pack_answer(answer: Mapping[str, Any], packets: Iterable[Packet]) -> bytes:
    contents = {packet.name: packet.content for packet in packets}
    first = pack({**answer, "packets": list(contents)})
    return b"".join(map(_sized, [first.content, *contents.values()]))


def describe_charts(scene: Scene) -> dict[str, Any]:
    charts = [
        vars(chart) | {"name": name, "clickable": name in scene.clickable}
        for name, chart in scene.charts.items()
    ]
    return {
        "charts": charts,
        "grid": scene.grid or [" ".join(scene.charts)],
        "columns": scene.columns,
        "frames": scene.frames,
        "run": scene.run,
    }
