"""A connection that drops: every page says so, and recovers by itself."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import free_port, serve, settle, upload
from benchmarks.relay import relay

TABLE = ("size,sold\n" + "".join(f"{n % 17}.5,{n % 3 == 0}\n" for n in range(60))).encode()
LOSS = '[data-stat="test log loss"] dd'
RECOVERY = 120_000  # Streamlit waits longer after each failed attempt to reconnect.
# Streamlit's notice of a lost connection is meant for developers, and must not stay on the page.
NOTE_DIALOG = """() => new MutationObserver(() => {
  window.wasTold ||= document.body.textContent.includes('Is Streamlit still running?');
}).observe(document.body, { childList: true, subtree: true })"""


def sign(page):
    return page.get_by_text("Reconnecting…")


def recover(page):
    expect(sign(page)).to_be_hidden(timeout=RECOVERY)
    settle(page)


def skip_timeouts(page):
    """Run the page's clock fast until it is connected: a faded link takes over a minute."""
    for _ in range(RECOVERY // 2000):
        if sign(page).is_hidden():
            return
        page.clock.fast_forward(2000)
        page.wait_for_timeout(100)


def test_pages_that_were_only_loaded_come_back_after_a_restart(open_page):
    port = free_port()
    with serve(port=port) as first:
        paths = ("/", "/data", "/interpret?data=challenger")
        sliders, data, odds = (open_page(path, first.url) for path in paths)
        sliders.evaluate(NOTE_DIALOG)
    for page in (sliders, data, odds):
        expect(sign(page)).to_be_visible()
    sliders.wait_for_function("window.wasTold", timeout=RECOVERY)
    expect(sliders.get_by_role("dialog")).to_have_count(0)
    with serve(port=port):
        for page in (sliders, data, odds):
            recover(page)
        sliders.get_by_role("slider", name="Lambda").fill("51")
        expect(sliders.locator(LOSS)).to_have_text("0.191")
        expect(sliders).to_have_url(re.compile("lam=100$"))
        upload(data, "mine.csv", TABLE)
        with odds.expect_download() as download:
            odds.get_by_role("button", name="Report (HTML)").click()
        assert download.value.path().stat().st_size > 0


@pytest.fixture(scope="module")
def forgetful(browser):
    """A server for which a second offline is as long as two minutes."""
    with serve(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}) as server:
        yield server


@pytest.mark.parametrize("failure", ["cut", "fade"])
def test_a_change_made_offline_is_marked_and_then_applied(open_page, forgetful, failure):
    with relay(forgetful, megabits=100) as link:
        page = open_page("/", link.server.url, pristine=True)  # A clock cannot be taken out again.
        page.clock.install()
        getattr(link, failure)()
        page.get_by_role("slider", name="Lambda").fill("51")
        expect(page.get_by_text("Updating…")).to_be_visible()
        expect(sign(page)).to_be_visible()
        expect(page.locator(LOSS)).to_have_text("0.127")
        link.restore()
        skip_timeouts(page)
        recover(page)
        expect(page.locator(LOSS)).to_have_text("0.191")
        expect(page).to_have_url(re.compile("lam=100$"))
        expect(page.get_by_text("Updating…")).to_be_hidden()


def test_the_server_answers_a_heartbeat_without_running_the_page(open_page):
    page = open_page()
    page.get_by_role("slider", name="Lambda").fill("51")
    expect(page).to_have_url(re.compile("lam=100$"))
    settle(page)
    sent, answered = page.evaluate("""() => new Promise((resolve) => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (data) {
        this.addEventListener('message', (reply) => resolve([data.length, reply.data.byteLength]));
        send.call(this, data);
      };
      dispatchEvent(new Event('online'));
    })""")
    assert sent < 10
    assert answered < 100
    expect(sign(page)).to_be_hidden()
