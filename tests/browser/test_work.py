"""Nobody loses their work, and nobody else gets it."""

import io
import re
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from benchmarks.harness import (
    ROOT,
    find_browser,
    free_port,
    go_to,
    serve,
    settle,
    streamlit_run,
    upload,
)
from benchmarks.relay import relay
from benchmarks.tables import table_csv

NEEDS_FILE = "the file is needed"


def customers(seed=0, rows=200):
    rng = np.random.default_rng(seed)
    tenure, bill = rng.integers(1, 72, rows), rng.normal(60, 15, rows).round(2)
    leaves = rng.random(rows) < 1 / (1 + np.exp(0.04 * tenure - 0.01 * bill))
    columns = {"tenure": tenure, "bill": bill, "calls": rng.integers(0, 9, rows)}
    frame = pd.DataFrame(columns | {"churn": np.where(leaves, "left", "stayed")})
    return frame.to_csv(index=False).encode()


def button(page, name):
    return page.get_by_role("button", name=re.compile(rf"\b{name}\b"))


def give(place, name, content):
    file = {"name": name, "mimeType": "", "buffer": content}
    place.locator("input[type=file]").last.set_input_files(file)


def take(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_bytes()


def role(page, column, name):
    return page.get_by_role("radiogroup", name=f"Role of {column}").get_by_role("radio", name=name)


def choose_positive(page, name):
    page.get_by_role("combobox", name="Positive class").click()
    page.get_by_role("option", name=name).click()
    expect(page.get_by_text(f"probability of {name}")).to_be_visible()


def nudge(page, slider, written):
    page.get_by_role("slider", name=slider).press("ArrowRight")
    expect(page).to_have_url(re.compile(written))
    settle(page)


def analyse(page):
    """Upload a table, set its roles and a threshold. Gives the words of the Evaluate page."""
    upload(page, "churn.csv", customers())
    role(page, "calls", "Left out").click()
    expect(role(page, "calls", "Left out")).to_be_checked()
    settle(page)
    choose_positive(page, "stayed")
    go_to(page, "Evaluate")
    nudge(page, "Threshold", "threshold=0.51")
    return results(page)


def results(page):
    settle(page)
    return page.locator(".stage").first.inner_text()


def expect_results(page, words):
    expect(button(page, "Data: churn.csv")).to_be_visible()
    expect(page.locator(".stage").first).to_have_text(words, use_inner_text=True)


def pin(page, name):
    button(page, "Compare runs").click()
    page.get_by_role("textbox", name="A name for the current run").fill(name)
    page.keyboard.press("Enter")
    button(page, "Pin this run").click()
    expect(page.get_by_role("textbox", name=re.compile("Name of run")).last).to_have_value(name)
    settle(page)
    page.get_by_role("button", name="Close", exact=True).click()


def expect_pin(page, name):
    go_to(page, "Playground")
    button(page, "Compare runs").click()
    expect(page.get_by_role("textbox", name="Name of run 1")).to_have_value(name)
    page.get_by_role("button", name="Close", exact=True).click()


def open_a_model(page):
    go_to(page, "Predict")
    page.get_by_role("radio", name="Model and code").click()
    saved = take(page, r"model\.json")
    page.get_by_role("radio", name="Open a model").click()
    page.get_by_text("saved from this page").wait_for()
    give(page, "may.json", saved)
    expect(page.get_by_text("Using the saved model")).to_be_visible()
    settle(page)
    return saved


def test_a_reload_loses_nothing(open_page):
    page = open_page("/data?reached=07-xor.1")
    words = analyse(page)
    uploads = []
    page.on("request", lambda request: request.method == "PUT" and uploads.append(request))
    page.reload()
    expect_results(page, words)
    assert not uploads
    go_to(page, "Interpret")
    page.get_by_role("radio", name="Effects", exact=True).click()
    expect(page.get_by_role("radio", name="Effects", exact=True)).to_be_checked()
    go_to(page, "Playground")
    pin(page, "May")
    open_a_model(page)
    page.get_by_role("radio", name="Many rows").click()
    page.get_by_text("The file needs").wait_for()
    give(page, "june.csv", customers(1, 30))
    expect(page.get_by_text("of 30 rows predicted").first).to_be_visible()
    page.reload()
    expect(page.get_by_text("Using the saved model may")).to_be_visible()
    expect(page.get_by_text("of 30 rows predicted").first).to_be_visible()
    expect_pin(page, "May")
    go_to(page, "Interpret")
    expect(page.get_by_role("radio", name="Effects", exact=True)).to_be_checked()
    go_to(page, "Lessons")
    expect(page.get_by_text(re.compile(r"1 of \d+ done"))).to_be_visible()


def test_back_and_forward_keep_each_threshold_with_its_class(open_page):
    page = open_page("/data")
    words = analyse(page)
    go_to(page, "Data")
    choose_positive(page, "left")
    expect(page).not_to_have_url(re.compile("threshold"))
    page.go_back()
    expect(page.get_by_text("probability of stayed")).to_be_visible()
    expect(page).to_have_url(re.compile("/data.*threshold=0.51"))
    page.go_back()
    expect_results(page, words)
    page.go_forward()
    expect(page.get_by_text("probability of stayed")).to_be_visible()
    page.go_forward()
    expect(page.get_by_text("probability of left")).to_be_visible()
    expect(page).not_to_have_url(re.compile("threshold"))
    expect(role(page, "calls", "Left out")).to_be_checked()


def test_work_outlasts_a_visit_to_another_site(open_page):
    page = open_page("/data")
    words = analyse(page)
    page.goto("about:blank")
    page.wait_for_function("performance.now() > 1000")  # Longer than a reload is away.
    page.go_back()
    expect_results(page, words)


def test_work_outlasts_its_session_while_the_laptop_is_shut(open_page):
    with (
        serve(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}) as host,
        relay(host, 0) as link,
    ):
        page = open_page("/data", link.server.url)
        words = analyse(page)
        writer = page.evaluate("logregTab.writer")
        link.cut()
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        link.restore()
        page.wait_for_function("(old) => logregTab.writer !== old", arg=writer, timeout=90_000)
        expect_results(page, words)
        nudge(page, "Threshold", "threshold=0.52")
        button(page, "Undo").click()
        expect(page).to_have_url(re.compile("threshold=0.51"))
        button(page, "Undo").click()
        expect(page).not_to_have_url(re.compile("threshold"))


def test_after_a_restart_the_files_are_asked_for_by_name(open_page):
    port = free_port()
    with serve(port=port) as first:
        page = open_page("/data", first.url)
        words = analyse(page)
        go_to(page, "Playground")
        pin(page, "May")
        model = open_a_model(page)
        go_to(page, "Evaluate")
    with serve(port=port):
        asked = page.get_by_role("heading", name="The server no longer has “churn.csv”")
        expect(asked).to_be_visible(timeout=90_000)
        expect(page.locator(".stage")).to_have_count(0)
        page.reload()
        expect(asked).to_be_visible()
        give(page, "churn.csv", customers())
        expect(page.get_by_text("with every choice as it was")).to_be_visible()
        expect_results(page, words)
        expect_pin(page, "May")
        page.get_by_role("link", name="Predict", exact=True).first.click()
        expect(page.get_by_role("heading", name="no longer has “may.json”")).to_be_visible()
        give(page, "may.json", model)
        expect(page.get_by_text("Using the saved model")).to_be_visible()


def test_next_months_file_keeps_the_choices(open_page):
    page = open_page("/data")
    analyse(page)
    go_to(page, "Data")
    upload(page, "june.csv", customers(1, 240))
    expect(
        page.get_by_text("kept your choices. It has 240 rows, where that had 200")
    ).to_be_visible()
    expect(role(page, "calls", "Left out")).to_be_checked()
    expect(page.get_by_text("probability of stayed")).to_be_visible()
    expect(page).to_have_url(re.compile("threshold=0.51"))


def test_each_change_can_be_undone_and_redone(open_page):
    page = open_page("/data?lam=100")
    words = analyse(page)
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undid a change to “Threshold”")).to_be_visible()
    expect(page.get_by_role("slider", name="Threshold")).to_have_attribute("aria-valuetext", "0.5")
    page.keyboard.press("Control+Shift+Z")
    expect_results(page, words)
    go_to(page, "Data")
    button(page, "Undo").click()
    expect(page).not_to_have_url(re.compile("threshold"))
    button(page, "Undo").click()
    expect(page.get_by_text("probability of left")).to_be_visible()
    button(page, "Undo").click()
    expect(role(page, "calls", "Number")).to_be_checked()
    button(page, "Undo").click()
    expect(page).to_have_url(re.compile(r"/data\?lam=100$"))
    button(page, "Undo").click()
    expect(page.get_by_text("There is nothing to undo")).to_be_visible()
    button(page, "Redo").click()
    expect(button(page, "Data: churn.csv")).to_be_visible()


def test_saved_work_gives_the_same_numbers_on_another_server(open_page):
    page = open_page("/data")
    words = analyse(page)
    button(page, "Work").click()
    saved = take(page, "Save work")
    with serve() as elsewhere:
        other = open_page("/evaluate?lam=100", elsewhere.url)
        before = results(other)
        button(other, "Work").click()
        other.get_by_text("Open work").wait_for()
        give(other, "churn.logreg", saved[:-50])
        expect(other.get_by_text("damaged or cut short")).to_be_visible()
        assert results(other) == before
        button(other, "Work").click()
        other.get_by_text("Open work").wait_for()
        give(other, "churn.logreg", saved)
        expect_results(other, words)


def test_the_download_of_compared_runs_holds_every_setting(open_page):
    page = open_page("/?learning_rate=0.0123")
    pin(page, "slow")
    button(page, "Compare runs").click()
    run = pd.read_csv(io.BytesIO(take(page, "Download every setting"))).iloc[0]
    assert run[["learning_rate", "iterations", "lam", "seed"]].tolist() == [0.0123, 1000, 1, 42]


def test_a_copied_address_or_another_tab_gets_none_of_it(open_page):
    page = open_page("/data")
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("framenavigated", lambda frame: addresses.append(frame.url))
    analyse(page)
    key = page.evaluate("JSON.parse(logregTab.record).key")
    assert len(key) >= 43
    secrets = [key, "churn", "tenure", "calls", "stayed"]
    assert not [each for each in secrets if each in unquote(" ".join(addresses))]
    lasting = str(page.context.storage_state())
    assert not [each for each in secrets if each in lasting]
    for context in (page.context, open_page().context):
        other = context.new_page()
        other.goto(page.url)
        expect(other.get_by_text(NEEDS_FILE)).to_be_visible()
        assert "churn" not in other.content()


def test_reopening_a_closed_tab_gets_none_of_it(browser, server, tmp_path):
    """Only an extension can press "Reopen closed tab", which brings sessionStorage back."""
    (tmp_path / "worker.js").touch()
    (tmp_path / "manifest.json").write_text(
        '{"manifest_version": 3, "name": "Reopen", "version": "1", '
        '"permissions": ["sessions", "tabs"], "background": {"service_worker": "worker.js"}}'
    )
    with browser.browser_type.launch_persistent_context(
        tmp_path.with_name(tmp_path.name + "-profile"),
        executable_path=find_browser(),
        args=[f"--load-extension={tmp_path}"],
        ignore_default_args=["--disable-extensions"],
    ) as context:
        try:
            worker = (context.service_workers or [context.wait_for_event("serviceworker")])[0]
        except PlaywrightTimeout:
            pytest.skip("This browser loads no extension from a folder. Chromium does.")
        page = context.new_page()
        page.goto(server.url + "/data")
        settle(page)
        upload(page, "churn.csv", customers())
        page.evaluate("sessionStorage.proof = 'reopened'")
        with context.expect_page() as reopening:
            worker.evaluate("""async () => {
                const [tab] = await chrome.tabs.query({url: "http://localhost/*"});
                await chrome.tabs.remove(tab.id);
                await new Promise((done) => setTimeout(done, 1000));
                await chrome.sessions.restore();
            }""")
        page = reopening.value
        expect(page.get_by_text(NEEDS_FILE)).to_be_visible()
        assert page.evaluate("sessionStorage.proof") == "reopened"
        assert "churn" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


SMALL_HOST = {"LOGREG_MEMORY_MB": "450"}  # It has room for one of the tables below.


def test_forgetting_a_table_frees_it_at_once(open_page):
    content = table_csv(25_000, mixed=False)
    with serve(env=SMALL_HOST) as small:
        page = open_page("/data", small.url)
        room = page.get_by_text("MB per file").inner_text()
        upload(page, "big.csv", content)
        page.reload()
        settle(page)
        for title in ("Interpret", "Predict", "Playground"):
            go_to(page, title)
        pin(page, "Mine")
        other = open_page("/data", small.url)
        expect(other.get_by_text("MB per file")).not_to_have_text(room)

        button(page, "Work").click()
        button(page, "Forget this table").click()
        expect(page.get_by_text("has forgotten your table")).to_be_visible()
        settle(page)
        assert "big.csv" not in page.evaluate("JSON.stringify(sessionStorage)")
        other.reload()
        expect(other.get_by_text(room)).to_be_visible()
        button(page, "Undo").click()
        expect(page.get_by_text("There is nothing to undo")).to_be_visible()
        page.go_back()
        expect(page.get_by_text(NEEDS_FILE)).to_be_visible()


def test_an_absent_owners_table_makes_way_and_is_asked_for_later(open_page):
    content = table_csv(25_000, mixed=False)
    with serve(env=SMALL_HOST) as small:
        page = open_page("/data", small.url)
        upload(page, "big.csv", content)
        for title in ("Playground", "Interpret", "Predict"):
            go_to(page, title)
        other = open_page("/data", small.url)
        expect(other.get_by_text("The server is short of memory")).to_be_visible()
        page.goto("about:blank")
        other.reload()
        settle(other)
        upload(other, "other.csv", content)
        expect(other.get_by_text("Loaded 25,000 rows")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", name="no longer has “big.csv”")).to_be_visible()


def test_the_file_limit_holds_under_streamlit_run(open_page):
    command = streamlit_run(ROOT / "app.py", "--server.maxUploadSize=1")
    with serve(command, env={"LOGREG_MAX_FILE_MB": "3"}) as host:
        page = open_page("/data", host.url)
        expect(page.get_by_text("3MB per file")).to_be_visible()
        content = table_csv(12_000, mixed=False)
        assert 2**20 * 1.2 < len(content) < 3 * 2**20
        upload(page, "big.csv", content)
