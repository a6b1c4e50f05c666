"""Links, phones and assistive technology."""

import os
import re
import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, ROOT, free_port, serve, settle
from logreg.ui.shell import PAGES

PATHS = ["/", *(f"/{title.lower()}" for title in PAGES[1:])]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
LOSS = '[data-stat="test log loss"] dd'


def test_a_deep_link_as_the_first_request_and_after_a_restart(open_page):
    port = free_port()
    with serve(port=port) as first:
        page = open_page("/evaluate?lam=100", first.url)
        expect(page.get_by_role("row", name="log loss")).to_contain_text("0.191")
        expect(page.get_by_role("link", name="Playground")).to_be_visible()
        page.get_by_role("slider", name="Threshold").press("ArrowRight")
        expect(page).to_have_url(re.compile("threshold=0.51"))
        page.evaluate("document.querySelector('.stage').dataset.old = true")
    with serve(port=port):
        page.get_by_role("slider", name="Threshold").press("ArrowRight")
        expect(page).to_have_url(re.compile(r"/evaluate\?lam=100&threshold=0.52"), timeout=90_000)
        expect(page.get_by_role("row", name="log loss")).to_contain_text("0.191")


def test_the_server_listens_on_loopback_only(server):
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert {c.laddr.ip for c in listening} in ({"127.0.0.1"}, {"::1"}, {"127.0.0.1", "::1"})


def test_the_wheel_runs_the_same_themed_app(open_page, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path)
    # A lesson taken out of the unpacked copy shows that it, and not the checkout, is what runs.
    (tmp_path / "logreg/lessons/builtin/07-xor.toml").unlink()
    with serve(env={"PYTHONPATH": str(tmp_path)}) as installed:
        page = open_page("/lessons", installed.url)
        expect(page.get_by_text("0 of 11 done")).to_be_visible()
        expect(page.locator(".stApp")).to_have_css("background-color", "rgb(246, 247, 251)")


def test_a_shared_link_hides_the_chosen_controls(open_page, server):
    page = open_page("/?lam=100&reached=07-xor.1")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_alt_text("QR code of the link")).to_be_visible()
    page.get_by_role("combobox", name="Controls to hide").click()
    page.get_by_role("option", name="Iterations").click()
    link = page.locator(".stCode code")
    expect(link).to_have_text(f"{server.url}/?lam=100&hide=iterations")
    pupil = open_page(link.inner_text().removeprefix(server.url))
    expect(pupil.locator(LOSS)).to_have_text("0.191")
    expect(pupil.get_by_role("slider", name="Iterations")).to_have_count(0)


@pytest.mark.parametrize("path", PATHS)
def test_a_phone_needs_no_sideways_scrolling(open_page, path):
    page = open_page(path, viewport=PHONE, has_touch=True, is_mobile=True)
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_touch_and_reduced_motion(open_page):
    page = open_page(viewport=PHONE, has_touch=True, is_mobile=True, reduced_motion="reduce")
    lam = page.get_by_role("slider", name="Lambda")
    lam.tap(position={"x": lam.bounding_box()["width"] - 2, "y": 15})
    expect(page).to_have_url(re.compile("lam=1000"))
    settle(page)
    page.evaluate("window.drawn = 0; addEventListener('stage-drawn', () => drawn++)")
    page.get_by_role("button", name="Play", exact=True).tap()
    expect(page.get_by_text("Iteration 1,000 of 1,000")).to_be_visible()
    assert 2 <= page.evaluate("drawn") <= 8


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("path", PATHS)
def test_axe_finds_nothing_serious_in_our_markup(open_page, path, scheme):
    if not AXE.exists() and not os.environ.get("CI"):
        pytest.skip("axe-core is not installed. Run `npm install`.")
    page = open_page(path, color_scheme=scheme)
    page.add_script_tag(path=AXE)
    if path == "/room":  # Its own markup comes with the teacher's screen.
        page.get_by_role("button", name="Open a room").click()
        page.get_by_role("radio", name="Class").click()
        expect(page.locator(".panel-plot .main-svg").first).to_be_visible()
    ours = ".stage, .room-card, .room-attendance"
    found = page.evaluate(f"axe.run('{ours}', {{resultTypes: ['violations']}})")["violations"]
    serious = [v for v in found if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
    for chart in page.locator(".panel-plot:visible").all():
        assert len(chart.get_attribute("aria-label")) > 20


def test_a_guessed_address_and_a_guessed_setting_get_help(open_page, server):
    page = open_page("/playground?lam=100&lambda=3&utm_source=mail")
    expect(page).to_have_url(f"{server.url}/?lam=100")
    expect(page.locator(LOSS)).to_have_text("0.191")
    expect(page.locator(".stAlert")).to_have_text([re.compile("“lambda”.*Did you mean “lam”")])
