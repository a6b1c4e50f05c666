"""Reads what a stage is sent, as its JavaScript does, but for the arrays."""

import json
import struct
import zlib
from collections.abc import Iterator
from typing import Any


def _sized_parts(content: bytes) -> Iterator[bytes]:
    while content:
        end = 4 + struct.unpack("<I", content[:4])[0]
        yield content[4:end]
        content = content[end:]


def read_packet(packet: bytes) -> dict[str, Any]:
    return json.loads(next(_sized_parts(zlib.decompress(packet))))


def read_answer(content: bytes) -> dict[str, Any]:
    """The answer, with its "packets" by name and still packed."""
    first, *packets = _sized_parts(content)
    answer = read_packet(first)
    return answer | {"packets": dict(zip(answer["packets"], packets, strict=True))}


def read_stage(content: bytes) -> dict[str, Any]:
    """The controls, the progress and the whole scene that a page's first answer shows."""
    answer = read_answer(content)
    if scene := answer["view"]["scene"]:
        picture, controls = read_packet(answer["packets"][scene["picture"]]), scene["controls"]
        charts = [each | {"controls": controls.get(each["name"], [])} for each in picture["charts"]]
        scene = picture | {"charts": charts, "messages": scene["messages"]}
    return {"controls": answer["view"]["controls"], "progress": answer["progress"], "scene": scene}
