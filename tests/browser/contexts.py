"""Browser contexts that tests take turns with, as a new one must compile 7 MB of script again."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, BrowserContext

FLAGS = (
    "--process-per-site",  # A context's tabs then share their compiled scripts.
    "--disable-gpu",  # An emulated one is slower than none.
    # A page that lives for seconds never earns back optimized code or frequent collections.
    "--js-flags=--no-maglev --no-turbofan --single-threaded-gc "
    "--min-semi-space-size=64 --max-semi-space-size=64",
)
# Without a GPU, the processor draws every frame of each fade and running icon.
NO_MOTION = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    *, ::before, ::after { animation: none !important; transition-duration: 0s !important; }
    [data-testid=stStatusWidget] img { display: none; }`);
  document.adoptedStyleSheets.push(sheet);
}"""


class Contexts:
    """Lends each context to one visitor at a time. Only its cache passes to the next."""

    def __init__(self, browser: Browser, idle_url: str) -> None:
        self._browser, self._idle_url = browser, idle_url
        self._free: dict[tuple[Any, ...], list[BrowserContext]] = defaultdict(list)

    @contextmanager
    def lend(self, **device: Any) -> Iterator[BrowserContext]:
        free = self._free[tuple(sorted(device.items()))]
        context = free.pop() if free else self._new(device)
        origins = set()

        def note_origin(request: Any) -> None:
            if request.is_navigation_request() and request.url.startswith("http"):
                origins.add("/".join(request.url.split("/")[:3]))

        context.on("request", note_origin)
        yield context
        context.remove_listener("request", note_origin)
        _forget(context, origins)
        free.append(context)

    def _new(self, device: dict[str, Any]) -> BrowserContext:
        context = self._browser.new_context(**device)
        context.add_init_script(NO_MOTION)
        # This tab stays open, and so does the process that holds the compiled scripts.
        context.new_page().goto(self._idle_url)
        return context


def _forget(context: BrowserContext, origins: set[str]) -> None:
    idle, *used = context.pages
    for page in used:
        page.close()
    protocol = context.new_cdp_session(idle)
    for origin in origins:
        protocol.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
    protocol.detach()
    context.clear_cookies()
    context.clear_permissions()
    context.set_offline(False)
