"""What surrounds every page: the menu, the theme and the share link."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, go_to, serve, settle

DARK = "rgb(17, 20, 28)"


@pytest.fixture(scope="module")
def under_a_path():
    with serve(env={"STREAMLIT_SERVER_BASE_URL_PATH": "logreg-playground"}) as running:
        yield f"{running.url}/logreg-playground"


def test_a_phones_page_menu_closes_after_a_choice(open_page):
    page = open_page(viewport=PHONE, has_touch=True, is_mobile=True)
    for title in ("Lessons", "Lessons", "Boundary"):
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_role("link", name=title).tap()
        expect(page).to_have_title(re.compile(title))
        expect(page.get_by_role("link", name=title)).not_to_be_in_viewport()


@pytest.mark.parametrize("path", ["/?lam=100", "/evaluate?lam=100"])
def test_the_share_link_is_whole_under_a_path_and_can_be_copied(open_page, under_a_path, path):
    page = open_page(path, under_a_path)
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".stCode code")).to_have_text(under_a_path + path)
    page.get_by_role("button", name="Copy the link").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_attached()
    assert page.evaluate("navigator.clipboard.readText()") == under_a_path + path


@pytest.mark.parametrize(("first", "second"), [("/", "Boundary"), ("/boundary", "Playground")])
def test_the_dark_theme_outlasts_a_reload_on_another_page(open_page, under_a_path, first, second):
    page = open_page(first, under_a_path)
    page.get_by_test_id("stMainMenuButton").click()
    page.get_by_role("menuitemradio", name="Dark").click()
    expect(page.locator(".stApp")).to_have_css("background-color", DARK)
    page.keyboard.press("Escape")
    go_to(page, second)
    page.reload()
    settle(page)
    expect(page.locator(".stApp")).to_have_css("background-color", DARK)


def test_a_lent_context_keeps_only_its_cache(contexts, server):
    fetched = "performance.getEntries().find((e) => e.name.includes('/plotly-')).transferSize"
    with contexts.lend() as first:
        page = first.new_page()
        page.goto(server.url)
        settle(page)
        page.evaluate("localStorage.left = sessionStorage.left = document.cookie = 'left=1'")
    with contexts.lend() as second:
        assert second is first
        page = second.new_page()
        page.goto(server.url)
        settle(page)
        assert "left=1" not in page.evaluate(
            "JSON.stringify([localStorage, sessionStorage, document.cookie])"
        )
        assert page.evaluate(fetched) == 0
