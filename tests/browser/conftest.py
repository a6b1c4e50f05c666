"""A real server, driven by a real Chromium."""

import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.harness import LAPTOP, chromium, find_browser, serve, settle
from benchmarks.relay import relay
from tests.browser.contexts import FLAGS, Contexts

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium or Chrome was found. Install one, or set CHROME to its path.")
    lighter = None if os.environ.get("CHROME") else shutil.which("chromium-headless-shell")
    with chromium(*FLAGS, program=lighter) as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def afar(server):
    """The server behind a long round trip. Open `afar.server.url`."""
    with relay(server, round_trip=0.1, megabits=100) as link:
        yield link


@pytest.fixture(scope="session")
def contexts(browser, server):
    return Contexts(browser, f"{server.url}/_stcore/health")


@pytest.fixture
def open_page(browser, contexts, server):
    """Open a path as a new visitor. A script error or an outside request fails the test.

    A `pristine` visitor has an empty cache too, and a context that no other test will get.
    """
    faults = []

    def check_request(request):
        if request.url.startswith("http") and not request.url.startswith("http://localhost:"):
            faults.append(f"outside request: {request.url}")

    def check_pages(context):
        for page in context.pages:
            faults.extend(page.locator(".stException").all_inner_texts())

    def open_(path="/", base=None, *, viewport=LAPTOP, cookies=(), pristine=False, **device):
        media = {name: device.pop(name, None) for name in ("color_scheme", "reduced_motion")}
        lend = browser.new_context if pristine else contexts.lend
        context = visits.enter_context(lend(**device))
        visits.callback(check_pages, context)
        context.add_cookies(cookies)
        page = context.new_page()
        page.set_viewport_size(viewport)
        page.emulate_media(**media)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_request)
        page.goto((base or server.url) + path)
        settle(page)
        return page

    with ExitStack() as visits:
        yield open_
    assert not faults
