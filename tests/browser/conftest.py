"""A real server, driven by a real Chromium."""

import os

import pytest
from playwright.sync_api import expect

from benchmarks.harness import LAPTOP, chromium, find_browser, serve, settle
from benchmarks.relay import relay

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not find_browser():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("No Chromium or Chrome was found. Install one, or set CHROME to its path.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def afar(server):
    """The server behind a long round trip. Open `afar.server.url`."""
    with relay(server, round_trip=0.1, megabits=100) as link:
        yield link


@pytest.fixture
def open_page(browser, server):
    """Open a path as a new visitor. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def check_request(request):
        if request.url.startswith("http") and not request.url.startswith("http://localhost:"):
            faults.append(f"outside request: {request.url}")

    def open_(path="/", base=None, **options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_request)
        page.goto((base or server.url) + path)
        settle(page)
        return page

    yield open_
    for context in contexts:
        for page in context.pages:
            faults += page.locator(".stException").all_inner_texts()
        context.close()
    assert not faults
