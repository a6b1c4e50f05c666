"""A poor network on loopback: a relay that adds delay, limits bandwidth, and can fail."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace

from benchmarks.harness import Server, free_port

CHUNK = 8192  # Bytes. Connections take turns, a chunk each, as on a fair access point.


@dataclass
class Lane:
    """One direction of the link, which all connections share."""

    bytes_a_second: float
    carried: int = 0
    free_at: float = 0.0

    def take_turn(self, size: int) -> float:
        """The time by which this many bytes will have left."""
        self.carried += size
        self.free_at = max(self.free_at, time.monotonic()) + size / self.bytes_a_second
        return self.free_at


class Relay:
    def __init__(self, target: Server, round_trip: float, megabits: float) -> None:
        self.server = replace(target, port=free_port())  # The target, as seen from afar.
        self.up, self.down = (Lane(megabits * 1e6 / 8) for _ in range(2))
        self._target, self._delay = target, round_trip / 2
        self._loop = asyncio.new_event_loop()
        self._is_open, self._stop = True, asyncio.Event()
        self._connections: set[asyncio.Task] = set()
        self._silenced: set[asyncio.Task] = set()

    def cut(self) -> None:
        """Close every connection, and refuse new ones."""
        self._is_open = False
        for connection in self._connections.copy():
            self._loop.call_soon_threadsafe(connection.cancel)

    def fade(self) -> None:
        """Lose all that the present connections send, for good and without a word to either end."""
        self._is_open, self._silenced = False, self._connections.copy()

    def restore(self) -> None:
        self._is_open = True

    async def _carry(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, lane: Lane, of: object
    ) -> None:
        on_the_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

        async def deliver() -> None:
            while True:
                due, chunk = await on_the_way.get()
                await asyncio.sleep(due - time.monotonic())
                if of in self._silenced:
                    continue
                if not chunk:
                    return writer.write_eof()
                writer.write(chunk)
                await writer.drain()

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(deliver())
            while chunk := await reader.read(CHUNK):
                left = lane.take_turn(len(chunk))
                on_the_way.put_nowait((left + self._delay, chunk))
                await asyncio.sleep(left - time.monotonic())
            on_the_way.put_nowait((time.monotonic() + self._delay, b""))

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task, writers = asyncio.current_task(), [writer]
        assert task
        self._connections.add(task)
        with suppress(OSError, ExceptionGroup, asyncio.CancelledError):
            if self._is_open:
                await asyncio.sleep(2 * self._delay)  # TCP's handshake.
                answers, requests = await asyncio.open_connection("localhost", self._target.port)
                writers.append(requests)
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._carry(reader, requests, self.up, task))
                    tasks.create_task(self._carry(answers, writer, self.down, task))
        self._connections.discard(task)
        for each in writers:
            each.close()

    async def _serve(self, ready: threading.Event) -> None:
        listener = await asyncio.start_server(self._connect, "127.0.0.1", self.server.port)
        ready.set()
        await self._stop.wait()
        listener.close()
        self.cut()
        await asyncio.gather(*self._connections, return_exceptions=True)

    @contextmanager
    def running(self) -> Iterator["Relay"]:
        ready = threading.Event()
        work = self._serve(ready)
        thread = threading.Thread(target=self._loop.run_until_complete, args=(work,), daemon=True)
        thread.start()
        if not ready.wait(30):
            raise RuntimeError("The relay did not start.")
        try:
            yield self
        finally:
            self._loop.call_soon_threadsafe(self._stop.set)
            thread.join()
            self._loop.close()


def relay(
    target: Server, round_trip: float = 0.1, megabits: float = 20
) -> AbstractContextManager[Relay]:
    """`with relay(server) as link:` serves it at `link.server`, over a workshop's Wi-Fi."""
    return Relay(target, round_trip, megabits).running()
