import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.harness import go_to, settle


def stat(page, name):
    return page.locator(f'[data-stat="{name}"] dd')


def slider(page, name):
    return page.get_by_role("slider", name=re.compile(f"^{name}"))


def cells(page):
    return page.locator('[data-chart="confusion"] .heatmap-label text').all_text_contents()


def test_it_opens_on_the_reference_run_without_scrolling(open_page):
    page = open_page()
    assert sorted(cells(page)) == ["1FN", "3FP", "44TN", "66TP"]
    shown = [stat(page, name).inner_text() for name in ("accuracy", "precision", "recall")]
    assert shown == ["96.5%", "95.7%", "98.5%"]
    expect(stat(page, "test log loss")).to_have_text("0.127")
    expect(page.locator('[data-chart="weights"] .textpoint text')).to_have_count(30)
    assert page.locator(".stMain").evaluate("main => main.scrollHeight <= main.clientHeight")


@pytest.mark.parametrize("name", ["Learning rate", "Iterations", "Lambda"])
def test_charts_follow_a_drag_before_release_and_never_remount(open_page, name):
    page = open_page()
    page.evaluate("window.plots = [...document.querySelectorAll('.js-plotly-plot')]")
    box, history = slider(page, name).bounding_box(), page.evaluate("history.length")
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, middle, steps=25)
    expect(page.locator(".stage")).to_have_attribute("data-stale", "false")
    dragged = stat(page, "test log loss").inner_text()
    assert dragged != "0.127"
    page.mouse.up()
    last = {"Learning rate": "learning_rate=100", "Iterations": "iterations=10000"}
    expect(page).to_have_url(re.compile(last.get(name, "lam=1000") + "$"))
    assert page.evaluate("history.length") == history + 1
    assert page.evaluate("plots.length === 4 && plots.every((plot) => plot.isConnected)")
    expect(page.get_by_text("previous", exact=True)).to_be_visible()
    page.reload()
    settle(page)
    expect(stat(page, "test log loss")).to_have_text(dragged)


def test_one_request_at_a_time_and_the_latest_wins(open_page):
    page = open_page()
    sent = page.evaluate("""async () => {
      let sent = 0;
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (data) {
        sent += data.length > 100; // Not a heartbeat.
        send.call(this, data);
      };
      const input = document.querySelector('[aria-label="Lambda"]');
      for (let i = 0; i < 20; i++) {
        input.stepUp();
        input.dispatchEvent(new Event('input'));
      }
      const stage = input.closest('.stage');
      do await new Promise((wake) => setTimeout(wake, 20));
      while (stage.dataset.busy === 'true');
      return sent;
    }""")
    assert 1 <= sent < 10  # Two, and more while a busy machine reports its progress.
    expect(slider(page, "Lambda")).to_have_attribute("aria-valuetext", "100 (C = 0.01)")
    expect(stat(page, "test log loss")).to_have_text("0.191")


def test_the_keyboard_and_the_back_button(open_page):
    page = open_page("/?lam=8")
    slider(page, "Lambda").press("ArrowRight")
    expect(stat(page, "test log loss")).to_have_text("0.133")
    expect(page).to_have_url(re.compile("lam=10$"))
    page.go_back()
    expect(slider(page, "Lambda")).to_have_attribute("aria-valuetext", "8 (C = 0.125)")


def test_playback_needs_the_server_once(open_page):
    page = open_page()
    page.get_by_role("button", name="Rewind").click()
    expect(stat(page, "test log loss")).to_have_text("0.693")
    settle(page)
    page.evaluate("() => { WebSocket.prototype.send = () => { throw new Error('sent'); }; }")
    page.get_by_role("button", name="Step").click()
    expect(page.get_by_text("Iteration 1 of 1,000")).to_be_visible()
    slider(page, "Playback").fill("60")
    assert 0.127 < float(stat(page, "test log loss").inner_text()) < 0.3
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.get_by_text("Iteration 1,000 of 1,000")).to_be_visible()
    assert sorted(cells(page)) == ["1FN", "3FP", "44TN", "66TP"]


# A chart's marks before a frame, straight after it, and once Plotly has drawn that same frame.
MOVED_THEN_DRAWN = """([name, frame]) => {
  const plot = document.querySelector(`[data-chart="${name}"] .panel-plot`);
  const boxes = () => [...plot.querySelectorAll('.trace path, .textpoint text')]
    .map((mark) => mark.getBoundingClientRect())
    .filter((box) => box.x > 0 && box.width + box.height > 2)
    .map(({ x, y, width, height }) => [x, y, width, height]);
  const { react } = Plotly;
  let redraws = 0;
  Plotly.react = (graph, ...rest) => { redraws += plot.contains(graph); react(graph, ...rest); };
  const look = () => ({ boxes: boxes(), redraws });
  const before = look();
  const scrubber = document.querySelector('.playback input');
  scrubber.value = frame;
  scrubber.dispatchEvent(new Event('input'));
  const moved = look();
  plot.dispatchEvent(new Event('pointerenter'));
  Plotly.react = react;
  return [before, moved, look()];
}"""


@pytest.mark.parametrize(
    ("path", "charts"),
    [
        ("/?threshold=0.9", ["cost", "sigmoid", "weights"]),
        ("/?data=wine", ["cost", "sigmoid", "weights"]),
        ("/optimizers?learning_rate=0.1", ["landscape", "race"]),
    ],
)
def test_marks_move_without_plotly_to_where_plotly_draws_them(open_page, path, charts):
    page = open_page(path)
    for chart in charts:
        slider(page, "Playback").fill("8")
        expect(page.locator(".stage")).to_have_attribute("data-stale", "false")
        page.locator(f'[data-chart="{chart}"] .panel-plot').dispatch_event("pointerenter")
        before, moved, drawn = page.evaluate(MOVED_THEN_DRAWN, [chart, 30])
        assert (moved["redraws"], drawn["redraws"]) == (0, 1), chart
        assert moved["boxes"] != before["boxes"]
        # Plotly widens a thin bar to 2 px.
        np.testing.assert_allclose(moved["boxes"], drawn["boxes"], atol=2)


# The matrix's labels, and the colour in the middle of each of its cells.
CELLS = """async (size) => {
  const plot = document.querySelector('[data-chart="confusion"] .panel-plot');
  const src = plot.querySelector('.hm image').href.baseVal;
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const canvas = new OffscreenCanvas(30 * size, 30 * size).getContext('2d');
  canvas.drawImage(image, 0, 0, 30 * size, 30 * size);
  const middles = [...Array(size).keys()].map((i) => 30 * i + 15);
  const colour = (x, y) => [...canvas.getImageData(x, y, 1, 1).data];
  return {
    byPlotly: src.startsWith('data:image/png'),
    labels: [...plot.querySelectorAll('.heatmap-label text')].map((label) => label.textContent),
    colours: middles.flatMap((y) => middles.map((x) => colour(x, y))),
  };
}"""


@pytest.mark.parametrize(("path", "size"), [("/", 2), ("/?data=wine", 3)])
def test_cells_change_without_plotly_to_what_plotly_draws(open_page, path, size):
    page = open_page(path)
    before = page.evaluate(CELLS, size)
    slider(page, "Playback").fill("0")
    expect(page.locator(".stage")).to_have_attribute("data-stale", "false")
    moved = page.evaluate(CELLS, size)
    page.locator('[data-chart="confusion"] .panel-plot').dispatch_event("pointerenter")
    drawn = page.evaluate(CELLS, size)
    assert (moved["byPlotly"], drawn["byPlotly"]) == (False, True)
    assert before["labels"] != moved["labels"] == drawn["labels"]
    as_seen = [np.array(each["colours"], float) for each in (moved, drawn)]
    as_seen = [np.c_[each[:, :3] * each[:, 3:] / 255, each[:, 3]] for each in as_seen]
    np.testing.assert_allclose(*as_seen, atol=3)


def test_the_threshold_moves_the_matrix(open_page):
    page = open_page()
    slider(page, "Threshold").press("Home")
    expect(stat(page, "recall")).to_have_text("100.0%")


def test_exact_mode_and_back(open_page):
    page = open_page()
    page.get_by_role("button", name="Solve to the optimum").click()
    expect(stat(page, "accuracy")).to_have_text("97.4%")
    expect(slider(page, "Learning rate")).to_be_disabled()
    expect(slider(page, "Iterations")).to_be_disabled()
    page.get_by_role("button", name="Back to gradient descent").click()
    expect(stat(page, "accuracy")).to_have_text("96.5%")


def test_settings_follow_the_visitor_between_pages(open_page):
    page = open_page("/?learning_rate=0.03&iterations=500&lam=2")
    go_to(page, "Regularization")
    expect(slider(page, "Lambda")).to_have_attribute("aria-valuetext", "2 (C = 0.5)")
    expect(page).to_have_url(
        re.compile(r"/regularization\?learning_rate=0.03&iterations=500&lam=2")
    )


def test_the_folded_settings(open_page):
    page = open_page("/?lam=3")
    page.get_by_role("button", name="Data: Breast cancer").click()
    page.get_by_text("Standardize features").click()
    expect(page.get_by_text("Oscillating.")).to_be_visible()
    page.get_by_role("button", name="Reset to the reference run").click()
    expect(stat(page, "test log loss")).to_have_text("0.127")
    expect(page).not_to_have_url(re.compile(r"\?"))


def test_picking_a_data_set_uncovers_its_charts(open_page):
    page = open_page()
    page.get_by_role("button", name="Data: Breast cancer").click()
    page.get_by_role("combobox", name="Data set").click()
    page.get_by_role("option", name="Wine").click()
    expect(page.get_by_text("0 of 36 test rows misclassified")).to_be_visible()
    expect(page.get_by_text("Standardize features")).to_be_hidden()


def test_a_long_run_streams_its_cost_and_a_change_cancels_it(open_page):
    page = open_page("/?solver=sgd&batch_size=1&iterations=1")
    slider(page, "Iterations").press("End")
    expect(page.locator(".progress .js-line")).to_be_visible()
    slider(page, "Iterations").press("Home")
    expect(page.get_by_text("Iteration 1 of 1", exact=True)).to_be_visible()
    expect(page.locator(".progress")).to_be_hidden()


def test_the_maths_opens_where_the_scrubber_is(open_page):
    page = open_page()
    slider(page, "Playback").fill("20")
    expect(page.get_by_text("Iteration 29 of 1,000")).to_be_visible()
    page.get_by_role("button", name="The maths").click()
    expect(page.get_by_role("dialog").locator(".katex")).to_have_count(16)
    expect(slider(page, "After iteration")).to_have_attribute("aria-valuetext", "29")
    expect(page.get_by_text("theta - learning_rate * gradient")).to_be_attached()
    expect(page.get_by_role("dialog").locator("pre code").first).to_have_css("white-space", "pre")
    expect(page.locator(".katex-error")).to_have_count(0)


def test_pin_compare_download_and_restore(open_page):
    page = open_page("/?lam=100")

    def pin():
        page.get_by_role("button", name="Compare runs").click()
        page.get_by_label("A name for the current run").fill("mine")
        page.get_by_role("button", name="Pin this run").click()

    pin()
    expect(page.get_by_role("button", name="Restore")).to_have_count(1)
    page.get_by_role("button", name="Close").click()
    slider(page, "Lambda").press("Home")
    expect(stat(page, "test log loss")).to_have_text("0.127")
    pin()
    expect(page.get_by_role("button", name="Restore")).to_have_count(2)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download every setting").click()
    table = pd.read_csv(download.value.path())
    assert table["lam"].tolist() == [100, 0]
    assert table["Run"].tolist() == ["mine", "mine (2)"]
    page.get_by_role("button", name="Restore").first.click()
    expect(stat(page, "test log loss")).to_have_text("0.191")
