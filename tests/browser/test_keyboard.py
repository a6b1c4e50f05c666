"""Every page and lesson, by keyboard alone."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from logreg.lessons.files import all_lessons
from logreg.ui.shell import PAGES

PATHS = ["/", *(f"/{title.lower()}" for title in PAGES[1:])]
MOST_STOPS = 300
# Marks what a mouse could use. A group of radio buttons is one stop, and arrows move within it.
MARK = """() => {
  const kinds = 'a[href], button, input, select, summary, .clickable';
  const usable = [...document.querySelectorAll(`.stMain :is(${kinds})`)]
    .filter((node) => node.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
    .filter((node) => !node.disabled && !node.matches('[role=radio], [type=radio], [role=tab]'))
    .filter((node) => node.closest('.stage') || node.tabIndex >= 0);
  window.unreached = new Set(usable);
  addEventListener('focusin', ({ target }) => unreached.delete(target));
  return usable.length;
}"""
# The key that takes the focus towards a node, or nothing once it is there.
TOWARDS = """(node) => node === document.activeElement ? ''
  : node.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
    ? 'Shift+Tab' : 'Tab'"""


def tab_to(page, target):
    for _ in range(MOST_STOPS):
        if not (key := target.evaluate(TOWARDS)):
            return
        page.keyboard.press(key)
    pytest.fail(f"Tab never reached {target}")


@pytest.mark.parametrize("path", PATHS)
def test_tab_reaches_every_control(open_page, path):
    page = open_page(path)
    assert page.evaluate(MARK) >= 3
    for _ in range(MOST_STOPS):
        page.keyboard.press("Tab")
        if not page.evaluate("[...unreached].some((node) => node.isConnected)"):
            return
    pytest.fail(str(page.evaluate("[...unreached].map((node) => node.outerHTML.slice(0, 200))")))


def press(page, button):
    tab_to(page, button)
    page.keyboard.press("Enter")


def test_every_lesson_can_be_worked_through(open_page):
    page, lessons = open_page("/lessons"), all_lessons()[0]
    for number, (name, lesson) in enumerate(lessons.items()):
        if number:
            press(page, page.get_by_role("button", name="Next lesson"))
        press(page, page.locator(".st-key-lesson_question button").first)
        expect(page).to_have_url(re.compile(f"predicted=[^&]*{name}"))
        control = page.locator(".stage-controls :enabled").first
        tab_to(page, control)
        key = control.evaluate("""(node) => node.type === 'checkbox' ? 'Space'
          : Number(node.selectedIndex ?? node.value) ? 'Home' : 'End'""")
        page.keyboard.press(key)
        expect(page).to_have_url(re.compile("lesson_"))
        for goal in range(1, len(lesson.goals) + 1):
            settle(page)
            reached = re.compile(rf"reached=[^&]*{name}\.{goal}")
            if not reached.search(page.url):
                press(page, page.get_by_role("button", name="Show me how"))
            expect(page).to_have_url(reached)
        expect(page.get_by_text("Lesson complete.")).to_be_visible()


def test_arrows_and_enter_click_a_chart(open_page):
    page = open_page("/boundary")
    tab_to(page, page.locator(".clickable"))
    expect(page.get_by_text("Arrow keys move, Enter clicks").first).to_be_visible()
    for key in ["ArrowRight"] * 4 + ["ArrowUp"] * 2 + ["Enter"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(r"drawn=0\.62_0\.31_\d$"))


def test_arrows_turn_the_3d_landscape_and_it_stays_turned(open_page):
    page = open_page("/optimizers?solid=true")
    landscape = page.locator(".turnable")
    eye = "(plot) => plot.firstChild._fullLayout.scene._scene.getCamera().eye"
    before = landscape.evaluate(eye)
    tab_to(page, landscape)
    expect(page.get_by_text("Arrow keys turn it")).to_be_visible()
    for _ in range(12):  # Half a turn.
        page.keyboard.press("ArrowRight")
    behind = pytest.approx(before | {"x": -before["x"], "y": -before["y"]}, abs=0.01)
    assert landscape.evaluate(eye) == behind
    page.get_by_role("slider", name="Learning rate").first.press("ArrowRight")
    expect(page).to_have_url(re.compile("learning_rate"))
    settle(page)
    assert landscape.evaluate(eye) == behind


def test_the_focus_stays_on_the_stage_when_its_button_goes(open_page):
    page = open_page("/evaluate")
    solve = page.get_by_role("button", name="Solve to the optimum")
    solve.press("Enter")
    expect(solve).to_have_count(0)
    expect(page.locator(".stage :focus")).to_have_count(1)
    page.get_by_role("link", name="Boundary").click()
    page.get_by_role("button", name="Overfit").press("Enter")
    page.get_by_role("button", name="Raise lambda to 1").press("Enter")
    expect(page.locator(".messages")).to_be_focused()  # Not a menu, which a key would change.


def test_a_download_keeps_the_focus_and_escape_closes_its_dialog(open_page):
    page = open_page("/evaluate")
    page.get_by_label("List rows").select_option(index=1)
    button = page.get_by_role("button", name="Download these rows").first
    with page.expect_download():
        button.press("Enter")
    expect(button).to_be_focused()
    button.blur()  # As a slow download does, by disabling its button.
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_each_data_page_leads_to_the_next_and_its_heading_takes_the_focus(open_page):
    page = open_page("/data")
    for title in ("Evaluate", "Interpret", "Predict"):
        page.get_by_role("link", name=f"Next: {title}").press("Enter")
        expect(page).to_have_title(re.compile(f"^{title}"))
        settle(page)
        expect(page.get_by_role("heading", level=1)).to_be_focused()


def test_tab_enters_an_open_panel_and_escape_returns(open_page):
    page = open_page("/")
    work = page.locator(".st-key-work_panel button").first
    work.press("Enter")
    save = page.get_by_role("button", name="Save work")
    expect(save).to_be_visible()
    page.keyboard.press("Tab")
    expect(save).to_be_focused()
    page.keyboard.press("Escape")
    expect(work).to_be_focused()
