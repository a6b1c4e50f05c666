"""The progress of slow work off the stage, which is drawn through Streamlit's internals."""

from playwright.sync_api import expect

from benchmarks.harness import serve, streamlit_run

APP = """
import pathlib, time
import streamlit as st
from logreg.progress import report_progress
from logreg.ui.waiting import wait_for

def until_file(name):
    while not pathlib.Path(__file__).with_name(name).exists():
        report_progress("Looking", 0.25)
        time.sleep(0.05)
    return f"Found {name}"

st.container(key="room").text("Ready")
st.button("In a callback", on_click=wait_for, args=("First", lambda: until_file("one")))
if st.button("In the page"):
    st.text(wait_for("Second", lambda: until_file("two")))
"""


def test_progress_shows_until_the_work_ends(open_page, tmp_path):
    (tmp_path / "slow.py").write_text(APP)
    with serve(streamlit_run(tmp_path / "slow.py")) as host:
        page = open_page("/", host.url)
        card, ready = page.locator(".progress-card"), page.get_by_text("Ready").element_handle()
        for button, label, file in (("callback", "First…", "one"), ("page", "Second…", "two")):
            page.get_by_role("button", name=button).click()
            expect(card).to_have_text(label)
            expect(card.get_by_role("progressbar")).to_have_attribute("value", "0.250")
            (tmp_path / file).touch()
            expect(card).to_have_count(0)
        expect(page.get_by_text("Found two")).to_be_visible()
        assert ready.evaluate("node => node.isConnected")
