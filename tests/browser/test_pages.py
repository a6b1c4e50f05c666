import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import go_to, settle, upload
from logreg.lessons.files import all_lessons


def click_chart(page, name, across, down):
    box = page.locator(f'[data-chart="{name}"] .nsewdrag').bounding_box()
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_drawn_points_refit_and_survive_in_a_link(open_page, server):
    page = open_page("/boundary?shape=blobs&size=20&degree=1")
    points = '[data-chart="boundary"] .point'
    before = page.locator('[data-chart="cost"] .panel-note').inner_text()
    click_chart(page, "boundary", 0.1, 0.9)
    expect(page.locator(points)).to_have_count(21)
    expect(page).to_have_url(re.compile(r"drawn=-2\.[45]\d_-2\.[45]\d_1"))
    expect(page.locator('[data-chart="cost"] .panel-note')).not_to_have_text(before)
    other = open_page(page.url.removeprefix(server.url))
    expect(other.locator(points)).to_have_count(21)
    other.get_by_label("A click").select_option("erase")
    click_chart(other, "boundary", 0.1, 0.9)
    expect(other.locator(points)).to_have_count(20)


def test_toy_data_leaves_the_experiment_alone(open_page):
    page = open_page("/boundary")
    page.get_by_role("button", name="Overfit").click()
    expect(page.get_by_text("Overfitting.")).to_be_visible()
    go_to(page, "Playground")
    expect(page.locator('[data-stat="test log loss"] dd')).to_have_text("0.127")


def test_a_click_chooses_where_the_race_starts(open_page):
    page = open_page("/optimizers")
    click_chart(page, "landscape", 0.5, 0.25)
    expect(page).to_have_url(re.compile(r"start_across=0\.7[456]&start_up=0\.4[456]"))


def test_adopting_the_best_lambda(open_page):
    page = open_page("/regularization?lam=100")
    page.get_by_role("button", name="Adopt lambda 1").click()
    expect(page).to_have_url(re.compile(r"\?solver=exact$"))
    expect(page.get_by_text("L1 keeps 15 of 30")).to_be_visible()


def test_evaluate_lists_a_cells_rows_and_meets_its_rivals(open_page):
    page = open_page("/evaluate")
    expect(page.get_by_role("row", name="accuracy")).to_contain_text("96.5%91.3% to 98.6%58.8%")
    click_chart(page, "confusion", 0.25, 0.75)
    expect(page.get_by_text("3 test rows of malignant called benign")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    expect(page).not_to_have_url(re.compile("cell"))
    page.get_by_role("button", name="Compare models").click()
    expect(page.get_by_text("Logistic regression is enough here")).to_be_visible()


def test_taking_every_lesson(open_page):
    page = open_page("/lessons?lam=100")
    lessons = all_lessons()[0]
    for number, lesson in enumerate(lessons.values(), 1):
        expect(page.get_by_text("Predict first.")).to_be_visible()
        page.get_by_role("button", name=lesson.options[lesson.answer - 1], exact=True).click()
        for goal in lesson.goals:
            expect(page.locator(".message strong")).to_have_text(goal.text)
            settle(page)
            page.get_by_role("button", name="Show me how").click()
        expect(page.get_by_text("You were right")).to_be_visible()
        if number < len(lessons):
            page.get_by_role("button", name="Next lesson").click()
    go_to(page, "Playground")
    page.reload()
    settle(page)
    expect(page.locator('[data-stat="test log loss"] dd')).to_have_text("0.191")
    go_to(page, "Lessons")
    expect(page.get_by_text("12 of 12 done")).to_be_visible()


def test_a_lesson_checks_the_learners_own_run(open_page):
    page = open_page("/lessons?lesson=07-xor")
    degree = page.get_by_role("slider", name="Degree")
    expect(degree).to_be_disabled()
    page.get_by_role("button", name="Nothing can").click()
    expect(degree).to_be_enabled()
    degree.press("ArrowRight")
    expect(page.get_by_text("The answer")).to_contain_text("An extra feature")


def table(column, effect):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    y = np.where(effect * x + rng.logistic(size=200) > 1, "yes", "no")
    return pd.DataFrame({column: x, "bought": y}).to_csv(index=False).encode()


def test_two_visitors_keep_their_own_tables(open_page):
    pages = {name: open_page("/data") for name in ("height", "weight")}
    for effect, (name, page) in zip((3, -3), pages.items(), strict=True):
        upload(page, "mine.csv", table(name, effect))
    for (name, page), favoured in zip(pages.items(), ("yes", "no"), strict=True):
        go_to(page, "Playground")
        expect(page.get_by_text(f"The strongest, “{name}”, favours “{favoured}”")).to_be_visible()
        assert name not in page.url


def test_a_failed_upload_loses_nothing_and_pasting_works(open_page):
    page = open_page("/data")
    upload(page, "mine.csv", table("height", 2))
    picture = {"name": "cat.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n\x1a\n\0\0\0\r"}
    page.set_input_files("input[type=file]", picture)
    expect(page.get_by_text("Could not use cat.png")).to_be_visible()
    expect(page.get_by_role("button", name="Data: mine.csv")).to_be_visible()
    page.get_by_role("button", name="Paste cells").click()
    page.get_by_role("textbox").fill(table("age", 1).decode().replace(",", "\t"))
    page.get_by_role("button", name="Use these cells").click()
    expect(page.get_by_text("Loaded 200 rows from pasted cells")).to_be_visible()


def test_a_tables_text_stays_text(open_page):
    name = "<b>x</b> *a* $b$ :smile: www.a.bc"
    page = open_page("/data")
    upload(page, "mine.csv", table(name, 2))
    written = page.locator(".st-key-roles strong").first
    assert written.inner_text().replace("\u2060", "") == name
    expect(page.locator(".st-key-roles").locator("a, em, .katex")).to_have_count(0)
    expect(page.locator('[data-chart="distribution"] .xtitle')).to_have_text(name)


def test_going_back_keeps_the_table_and_an_upload_starts_from_defaults(open_page):
    page = open_page("/data?lam=100&threshold=0.2")
    upload(page, "mine.csv", table("height", 2))
    go_to(page, "Evaluate")
    expect(page).to_have_url(re.compile(r"/evaluate\?data=upload&shape=current&solver=exact&step"))
    page.go_back()
    expect(page.get_by_text("What is in your table?")).to_be_visible()
    expect(page.get_by_role("button", name="Data: mine.csv")).to_be_visible()


def test_a_link_whose_goal_is_already_met(open_page):
    page = open_page("/lessons?lesson=07-xor&predicted=07-xor.2&lesson_degree=2")
    expect(page.get_by_text("You were right")).to_be_visible()


def test_going_back_brings_an_earlier_table_with_its_own_threshold(open_page):
    page = open_page("/data")
    upload(page, "first.csv", table("height", 2))
    go_to(page, "Evaluate")
    page.get_by_role("slider", name="Threshold").press("ArrowLeft")
    expect(page).to_have_url(re.compile("threshold=0.49"))
    go_to(page, "Data")
    expect(page).to_have_url(re.compile("/data.*threshold=0.49"))
    upload(page, "second.csv", table("weight", 2))
    expect(page).not_to_have_url(re.compile("threshold"))
    page.go_back()
    expect(page.get_by_role("button", name="Data: first.csv")).to_be_visible()
    expect(page).to_have_url(re.compile("threshold=0.49"))
    page.go_forward()
    expect(page.get_by_role("button", name="Data: second.csv")).to_be_visible()
    expect(page).not_to_have_url(re.compile("threshold"))


def test_the_boundarys_controls_leave_the_experiment_alone(open_page):
    page = open_page("/boundary?shape=current&lam=10")
    lam = page.get_by_role("slider", name="Lambda")
    expect(lam).to_have_attribute("aria-valuetext", re.compile("^10 "))
    lam.press("End")
    page.get_by_role("slider", name="Threshold").press("ArrowLeft")
    expect(page).to_have_url(re.compile("toy_threshold=0.49"))
    expect(lam).to_have_attribute("aria-valuetext", re.compile("^1,?000 "))
    assert re.findall(r"[?&](lam|threshold)=([\d.]+)", page.url) == [("lam", "10")]
