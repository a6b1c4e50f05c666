import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, settle


def test_the_keyboards_focus_follows_the_lesson(open_page):
    page = open_page("/lessons?lesson=07-xor")
    page.get_by_role("button", name="Nothing can").press("Enter")
    expect(page.get_by_role("slider", name="Degree")).to_be_focused()
    page.get_by_role("button", name="Show me how").press("Enter")
    expect(page.locator(".st-key-lesson_answer p").first).to_be_focused()
    page.get_by_role("button", name="Next lesson").press("Enter")
    expect(
        page.locator(".st-key-lesson_question p", has_text="To call fewer malignant")
    ).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Up", exact=True)).to_be_focused()


def test_a_request_that_was_sent_before_the_next_lesson_came_does_not_turn_back(open_page):
    page = open_page("/lessons?lesson=07-xor&predicted=07-xor.2&lesson_degree=2")
    expect(page.get_by_text("You were right")).to_be_visible()
    settle(page)
    # Each request holds every widget's value, and so names the lesson that was then on show.
    page.get_by_role("slider", name="Degree").evaluate("""(slider) => new Promise((resolve) => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (data) {
        if (data.length > 100) resolve(void (window.sendAgain ??= () => send.call(this, data)));
        send.call(this, data);
      };
      slider.focus();
    })""")
    settle(page)
    page.get_by_role("button", name="Next lesson").click()
    expect(page).to_have_url(re.compile("lesson=08-threshold"))
    settle(page)
    page.evaluate("sendAgain()")
    page.wait_for_timeout(500)  # A later request would replace it in the server's queue.
    page.get_by_role("button", name="Up", exact=True).click()
    expect(page).to_have_url(re.compile("predicted=[^&]*08-threshold"))


def test_a_phones_first_screen_has_a_chart(open_page):
    page = open_page("/lessons", viewport=PHONE)
    chart = page.locator(".panel-plot").first
    expect(chart).to_be_in_viewport(ratio=0.9)
    page.get_by_role("button", name="A negative one").click()
    expect(page.get_by_role("slider", name="Weight")).to_be_in_viewport()
    expect(chart).to_be_in_viewport(ratio=0.6)


@pytest.mark.parametrize("viewport", [PHONE, {"width": 375, "height": 560}])
def test_a_phone_keeps_the_goal_and_the_control_in_view_with_the_chart(open_page, viewport):
    page = open_page("/lessons?lesson=07-xor", viewport=viewport, has_touch=True, is_mobile=True)
    message, degree = page.locator(".stage .message"), page.get_by_role("slider", name="Degree")

    def expect_beside_each_chart(text, *others):
        expect(message).to_contain_text(text)
        for chart in page.locator(".panel-plot:visible").all():
            chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
            for part in (message, *others):
                expect(part).to_be_in_viewport(ratio=0.99)

    expect_beside_each_chart("What will let it solve XOR?")
    page.get_by_role("button", name="Nothing can").tap()
    expect_beside_each_chart("Get test accuracy above 95%", degree)
    degree.press("ArrowRight")
    expect(page.get_by_text("The answer")).to_be_attached()
    expect(message).to_be_in_viewport(ratio=0.99)
    expect_beside_each_chart("Lesson complete.", degree)
