"""Whole workshops: a teacher and several learners, one of them on a phone."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import PHONE, free_port, go_to, serve, settle, upload

TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
OWN = (
    "secret_size,secret_sold\n" + "".join(f"{n % 17}.5,{n % 3 == 0}\n" for n in range(60))
).encode()


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def view(teacher, name):
    teacher.locator(".st-key-room_view_picker").get_by_text(name, exact=True).click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def open_room(open_page, base=None):
    teacher = open_page("/room", base)
    press(teacher, "Open a room")
    link = teacher.locator("code", has_text="?join=").inner_text()
    return teacher, link[link.index("/room") :]


def nickname(learner):
    return learner.locator(".st-key-room_panel p").first.inner_text()


def exams():
    rng = np.random.default_rng(0)
    hours, luck = rng.normal(size=(2, 200)).round(4)
    passed = np.where(2 * hours + rng.logistic(size=200) > 0, "yes", "no")
    return pd.DataFrame({"hours": hours, "luck": luck, "passed": passed})


def test_a_lesson_from_joining_to_the_results(open_page):
    teacher, link = open_room(open_page)
    code = teacher.locator(".room-code").inner_text()
    assert teacher.get_by_role("img", name="QR code").bounding_box()["width"] > 450
    phone, laptop = open_page(link, **TOUCH), open_page("/room")
    laptop.get_by_label("Room code").fill("zzz zzz")
    press(laptop, "Join")
    expect(laptop.get_by_text("No open room has the code ZZZ ZZZ")).to_be_visible()
    laptop.get_by_label("Room code").fill(code.lower())
    laptop.keyboard.press("Enter")
    for learner in (phone, laptop):
        expect(learner.get_by_text(f"in room {code}")).to_be_visible()
        expect(teacher.locator(".room-names")).to_contain_text(nickname(learner))
        assert "join=" not in learner.url
    key = teacher.evaluate("JSON.parse(sessionStorage['logreg-record']).kept.teaching.key")
    assert key not in teacher.url + link + teacher.locator("body").inner_text()

    view(teacher, "Class")
    choose(teacher, "Activity", "The learning rate")
    expect(teacher.get_by_text("What happens as the rate keeps rising?")).to_be_visible()
    press(teacher, "Bring everyone here")
    for learner in (phone, laptop):
        expect(learner.get_by_text("Predict first.")).to_be_visible()
        settle(learner)
    phone.get_by_role("button", name="Nothing changes").tap()
    expect(teacher.get_by_text("1 of 2")).to_be_visible()
    press(laptop, "It gets faster, then stops settling")
    expect(teacher.get_by_text("2 of 2")).to_be_visible()
    expect(teacher.get_by_text("Nothing changes")).to_have_count(0)
    press(teacher, "Reveal the tally")
    expect(teacher.locator(".room-bar", has_text="Nothing changes")).to_contain_text("1")

    phone.get_by_role("button", name="Show me how").tap()
    laptop.get_by_role("slider", name="Learning rate").press("End")
    expect(teacher.locator(".room-bar", has_text="converges")).to_contain_text("0 solved, 1 shown")
    expect(teacher.locator(".room-bar", has_text="oscillates")).to_contain_text("1 solved, 0 shown")
    expect(teacher.get_by_text(re.compile("4 tries by 2 learners.* at 10\\. "))).to_be_visible()
    choose(teacher, "Across", "cost curves")
    expect(teacher.get_by_text(f"{nickname(phone)} ends lowest")).to_be_visible()

    name = nickname(phone)
    for page in (phone, teacher):
        page.reload()
        settle(page)
    assert nickname(phone) == name
    expect(teacher.locator(".room-attendance")).to_have_text(f"Room {code} · 2 here")
    expect(teacher.locator(".room-bar", has_text="Nothing changes")).to_be_visible()
    with teacher.expect_download() as download:
        press(teacher, "Results")
    results = pd.read_csv(download.value.path(), index_col="Learner")
    assert results.loc[name].tolist() == ["Nothing changes", "no", 0, 1]
    assert results.loc[nickname(laptop)].tolist()[1:] == ["yes", 1, 0]

    laptop.locator(".st-key-room_panel button").first.click()
    press(laptop, "Leave the room")
    expect(teacher.locator(".room-attendance")).to_have_text(f"Room {code} · 1 here")
    press(teacher, "Close the room")
    press(teacher, "Close it")
    expect(phone.locator(".st-key-room_panel")).to_have_count(0)


def test_the_class_table_leaves_a_learners_own_work_whole_and_private(open_page):
    teacher, link = open_room(open_page)
    learner = open_page(link)
    go_to(learner, "Data")
    upload(learner, "mine.csv", OWN)
    go_to(learner, "Playground")
    view(teacher, "Class")
    choose(teacher, "Activity", "The Playground")
    expect(teacher.locator(".room-bar", has_text="Playground")).to_contain_text("1")
    assert not re.search("secret_|mine.csv", teacher.content())

    go_to(teacher, "Data")
    upload(teacher, "exams.csv", exams().to_csv(index=False).encode())
    press(teacher, "Bring everyone here")
    expect(teacher.get_by_text("The class does not have “exams.csv”")).to_be_visible()
    go_to(teacher, "Room")
    view(teacher, "Table")
    expect(teacher.get_by_text("will see the whole file")).to_be_visible()
    press(teacher, "Hand it to the room")
    expect(learner.get_by_role("button", name="Data: exams.csv")).to_be_visible()
    expect(learner).to_have_title(re.compile("^Data"))
    expect(teacher.get_by_role("button", name="Hand it out again")).to_be_visible()
    expect(teacher.get_by_text("will see the whole file")).to_have_count(0)
    go_to(learner, "Playground")  # Work on the class's table must not bury that on their own.
    learner.get_by_role("slider", name="Lambda").press("End")
    expect(learner).to_have_url(re.compile("lam=1000"))
    go_to(teacher, "Evaluate")
    press(teacher, "Bring everyone here")
    expect(learner).to_have_title(re.compile("^Evaluate"))

    learner.reload()
    press(learner, "Back to my work")
    expect(learner.get_by_role("button", name="Data: mine.csv")).to_be_visible()
    settle(learner)
    expect(learner.locator(".st-key-missing_file")).to_have_count(0)
    go_to(teacher, "Room")
    view(teacher, "Challenge")
    expect(teacher.get_by_text("The class has all of “exams.csv”")).to_be_visible()
    expect(teacher.get_by_role("button", name="Start with my table")).to_have_count(0)


def test_a_challenge_from_its_start_to_the_shake_up(open_page):
    teacher, link = open_room(open_page)
    phone, laptop = open_page(link, **TOUCH), open_page(link)
    go_to(teacher, "Data")
    upload(teacher, "exams.csv", exams().to_csv(index=False).encode())
    go_to(teacher, "Room")
    view(teacher, "Challenge")
    press(teacher, "Start with my table")

    laptop.set_viewport_size({"width": 1366, "height": 640})
    expect(laptop.get_by_role("button", name="Submit this model")).to_be_in_viewport(ratio=1)
    choose(phone, "Features used", "luck")
    phone.keyboard.press("Escape")
    settle(phone)
    for learner in (phone, laptop):
        press(learner, "Submit this model")
        expect(learner.get_by_text("19 submissions left")).to_be_visible()
    rows = teacher.locator(".room-table tbody tr")
    expect(rows).to_contain_text([nickname(laptop), nickname(phone)])

    press(laptop, "Work")
    with laptop.expect_download() as download:
        press(laptop, "Save work")
    with zipfile.ZipFile(download.value.path()) as work:
        [table] = [name for name in work.namelist() if not name.endswith(".json")]
        assert len(pd.read_parquet(io.BytesIO(work.read(table)))) == 120

    press(teacher, "Close the challenge")
    for page in (teacher, phone):
        expect(page.get_by_role("columnheader", name="Final log loss")).to_be_visible()
    expect(teacher.get_by_text(f"{nickname(laptop)} led, and stayed first")).to_be_visible()


def test_after_a_restart_the_room_reopens_and_progress_flows_back(open_page):
    port = free_port()
    with serve(port=port) as first:
        teacher, link = open_room(open_page, first.url)
        code, learner = teacher.locator(".room-code").inner_text(), open_page(link, first.url)
        name = nickname(learner)
        view(teacher, "Class")
        press(teacher, "Bring everyone here")
        learner.locator(".st-key-lesson_options button").first.click()
        expect(teacher.get_by_text("1 of 1")).to_be_visible()
        teacher.context.set_offline(True)  # So that the learner is back first.
    with serve(port=port):
        expect(learner.get_by_text(f"{name} (waiting)")).to_be_visible(timeout=90_000)
        teacher.context.set_offline(False)
        expect(learner.get_by_text("(waiting)")).to_have_count(0, timeout=90_000)
        assert nickname(learner) == name
        view(teacher, "Join")
        expect(teacher.locator(".room-code")).to_have_text(code)
        view(teacher, "Class")
        expect(teacher.get_by_text("1 of 1")).to_be_visible()
