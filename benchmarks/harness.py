"""A real server and a real browser, for the benchmarks, the browser tests and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

ROOT = Path(__file__).parent.parent
LAPTOP: ViewportSize = {"width": 1366, "height": 768}
PHONE: ViewportSize = {"width": 390, "height": 844}


def streamlit_run(script: Path, *flags: str) -> tuple[str, ...]:
    """The command for `serve` that runs a script without logreg's own launcher."""
    quiet = ("--server.headless=true", "--browser.gatherUsageStats=false")
    address = ("--server.address=localhost", "--server.port")
    return (sys.executable, "-m", "streamlit", "run", str(script), *flags, *quiet, *address)


LOGREG = (sys.executable, "-c", "from logreg.cli import main; main()", "--no-browser", "--port")
OBVIOUS = streamlit_run(ROOT / "benchmarks/obvious_app/app.py")

LOUD_ON_ERRORS = {
    "STREAMLIT_LOGGER_LEVEL": "warning",
    "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "full",
}

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
SETTLED = """() =>
    document.querySelector('.stApp')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('.stage, .st-key-room')
    && !document.querySelector('.stage[data-busy=true], .stage.waiting, [data-testid*=Skeleton]')
    && !document.querySelector('[class*=st-key-stage-]:not(:has(.stage))')
    && [...document.querySelectorAll('.panel')].every((e) => e.querySelector('.main-svg, td'))"""


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serve(
    command: Sequence[str] = LOGREG, port: int = 0, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Run `command PORT` on loopback, away from the checkout so that only its own config counts."""
    port = port or free_port()
    process = subprocess.Popen(
        [*command, str(port)],
        cwd=Path.home(),
        env={**os.environ, **LOUD_ON_ERRORS, "PYTHONPATH": str(ROOT), **(env or {})},
        stdout=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + 60
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {command}")
            time.sleep(0.02)
        yield Server(port, process.pid)
    finally:
        process.terminate()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, [os.environ.get("CHROME", ""), *BROWSERS])), None)


@contextmanager
def chromium(*flags: str, program: str | None = None) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program or find_browser(), args=flags)


def settle(page: Page, timeout: float = 60_000) -> None:
    """Wait until the script has run and every chart is drawn."""
    # By default Playwright looks on every frame, which makes the browser draw each one.
    page.wait_for_function(SETTLED, timeout=timeout, polling=30)


def go_to(page: Page, title: str) -> None:
    """Change page by the navigation bar, which keeps the visitor's session."""
    page.get_by_role("link", name=title, exact=True).first.click()
    page.wait_for_function("(title) => document.title.startsWith(title)", arg=title)
    settle(page)


def upload(page: Page, name: str, content: bytes, timeout: float = 60_000) -> None:
    """Load a table on the Data page."""
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        page.set_input_files("input[type=file]", Path(folder, name))
        page.get_by_role("button", name=f"Data: {name}").wait_for(timeout=timeout)
    settle(page, timeout)
