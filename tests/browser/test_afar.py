"""The stage behind a long round trip: look-ahead, what is sent, and what counts as one change."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import go_to, settle

LOSS = '[data-stat="test log loss"] dd'
# Every word and every mark of the results.
RESULTS = """() => {
  const plots = [...document.querySelectorAll('.stage-grid .panel-plot')];
  for (const plot of plots) plot.dispatchEvent(new Event('pointerenter'));
  const traces = plots.flatMap((plot) => plot.firstChild.data ?? []);
  const words = document.querySelectorAll('.message, .panel-note, .panel-stats, .panel-table');
  return [
    [...words].map((node) => node.textContent),
    traces.filter((t) => t.name !== 'previous').map(({ x, y, z }) => JSON.stringify([x, y, z])),
  ];
}"""
FETCHED = "performance.getEntries().filter((e) => e.transferSize > 4000).map((e) => e.name)"
MOVES = [
    ("/?learning_rate=0.02", "Learning rate"),
    ("/?lam=2", "Threshold"),
    ("/boundary?drawn=1.00_1.00_0", "Degree"),
    ("/optimizers", "Learning rate"),
    ("/regularization", "Lambda"),
    ("/evaluate", "Threshold"),
    ("/lessons?predicted=01-probability.1", "Weight"),
]


def slider(page, name):
    return page.get_by_role("slider", name=re.compile(f"^{name}")).first


def previous_run(page):
    return page.evaluate("""() => {
      const plot = document.querySelector('[data-chart=cost] .panel-plot');
      plot.dispatchEvent(new Event('pointerenter'));
      const ends = (trace) => trace && [trace.x.at(-1), trace.y.at(-1)];
      const { data } = plot.firstChild;
      return { now: ends(data[0]), previous: ends(data.find(({ name }) => name === 'previous')) };
    }""")


def look_ahead(page, name):
    """Focus the slider until its next stop has come. A busy server declines to look ahead."""
    page.evaluate("""async () => {
      const link = document.querySelector('link[href$="/store.js"]');
      const { prototype } = (await import(link.href)).Store;
      const { add } = prototype;
      prototype.add = function (answer, known) {
        window.ahead ||= answer.views.length;
        add.call(this, answer, known);
      };
    }""")
    page.wait_for_function(
        "(slider) => window.ahead || (slider.blur(), slider.focus())",
        arg=slider(page, name).element_handle(),
        polling=500,
    )
    settle(page)


@pytest.mark.parametrize(("path", "name"), MOVES)
def test_the_next_stop_needs_no_server_and_is_what_python_computes(open_page, afar, path, name):
    page = open_page(path, afar.server.url)
    before, address = page.evaluate(RESULTS), page.url
    look_ahead(page, name)
    # Within the key press's own task, where nothing can have come from the server.
    shown = slider(page, name).evaluate(f"""async (input) => {{
      input.stepUp();
      input.dispatchEvent(new Event('input'));
      for (let i = 0; i < 5; i++) await null;
      return input.closest('.stage').dataset.stale === 'false' && ({RESULTS})();
    }}""")
    assert shown
    assert shown != before
    expect(page).not_to_have_url(address)  # The server still learns where the slider came to rest.
    settle(page)
    page.reload()
    settle(page)
    assert page.evaluate(RESULTS) == shown


def test_a_pages_first_request_need_not_be_sent_twice(open_page):
    page = open_page()
    page.evaluate("""async () => {
      const { Link } = await import(document.querySelector('link[href$="/link.js"]').href);
      Link.prototype.resendAfter = () => {};
    }""")
    page.get_by_role("button", name="Solve to the optimum").click()
    expect(page.get_by_role("button", name="Back to gradient descent")).to_be_visible()


def test_a_move_and_a_second_visit_cost_few_bytes(open_page, afar):
    page = open_page("/", afar.server.url, pristine=True)
    # Around New Year, Streamlit fetches 100 kB of fireworks once, at a visitor's first slow run.
    network = page.context.new_cdp_session(page)  # A Playwright route would switch the cache off.
    network.send("Network.enable")
    network.send("Network.setBlockedURLs", {"urls": ["*/static/media/fireworks*"]})
    look_ahead(page, "Learning rate")
    for _ in range(3):
        before = afar.down.carried
        slider(page, "Learning rate").press("ArrowRight")
        settle(page)
        assert 0 < afar.down.carried - before < 40_000
    before = afar.down.carried
    page.goto("about:blank")
    page.goto(afar.server.url)
    settle(page)
    assert 0 < afar.down.carried - before < 100_000, page.evaluate(FETCHED)


def drag(page, name, *shares):
    box = slider(page, name).bounding_box()
    places = [(box["x"] + share * box["width"], box["y"] + box["height"] / 2) for share in shares]
    page.mouse.move(*places[0])
    page.mouse.down()
    for place in places[1:]:
        page.mouse.move(*place, steps=2)
        expect(page.locator(".stage")).to_have_attribute("data-stale", "false")
    page.mouse.up()
    settle(page)


def test_each_drag_is_one_change_and_back_undoes_one(open_page, afar):
    page = open_page("/", afar.server.url)
    entries, first = page.evaluate("history.length"), previous_run(page)
    assert first["previous"] is None
    drag(page, "Learning rate", 0.35, 0.45, 0.55)
    second, address = previous_run(page), page.url
    assert second["previous"] == first["now"] != second["now"]
    drag(page, "Lambda", 0.55, 0.65, 0.75, 0.85)
    assert previous_run(page)["previous"] == second["now"]
    assert page.evaluate("history.length") == entries + 2
    page.go_back()
    expect(slider(page, "Lambda")).to_have_attribute("aria-valuetext", "1 (C = 1)")
    expect(page).to_have_url(address)
    page.go_back()
    expect(page.locator(LOSS)).to_have_text("0.127")


def test_every_quick_press_of_undo_and_redo_counts(open_page, afar):
    page = open_page("/?lam=100", afar.server.url)
    addresses = [page.url]
    for _ in range(4):
        slider(page, "Learning rate").press("ArrowRight")
        expect(page).not_to_have_url(addresses[-1])
        settle(page)
        addresses.append(page.url)
    undo = page.get_by_role("button", name="Undo")
    undo.evaluate("(button) => [1, 2, 3].forEach(() => button.click())")
    expect(page).to_have_url(addresses[1])
    go_to(page, "Evaluate")
    for keys in ["Control+z", *["Control+Shift+Z"] * 4]:
        page.keyboard.press(keys)
    expect(page).to_have_url(addresses[4].replace("/?", "/evaluate?"))


def test_a_slow_look_ahead_does_not_mark_correct_charts(open_page):
    page = open_page()
    page.add_style_tag(content=".stale-sign { transition: none !important; }")
    # Streamlit's own mark, as it stands during any request that takes long.
    page.locator(".st-key-stage-playground").evaluate("(node) => (node.dataset.stale = true)")
    expect(page.get_by_text("Updating…")).to_be_visible()
    page.evaluate("() => { WebSocket.prototype.send = () => {}; }")
    slider(page, "Learning rate").focus()
    expect(page.locator(".stage")).to_have_attribute("data-busy", "true")
    expect(page.get_by_text("Updating…")).to_be_hidden()


def test_one_press_of_back_undoes_a_move_between_pages(open_page, afar):
    page = open_page("/?lam=100", afar.server.url)
    entries = page.evaluate("history.length")
    go_to(page, "Evaluate")
    expect(page).to_have_url(re.compile(r"/evaluate\?lam=100$"))
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(page.locator(LOSS)).to_have_text("0.191")


def test_no_previous_run_is_drawn_from_other_data(open_page):
    page = open_page()
    slider(page, "Lambda").fill("51")
    expect(page.get_by_text("previous", exact=True)).to_be_visible()
    page.get_by_role("button", name="Data: Breast cancer").click()
    page.get_by_role("combobox", name="Data set").click()
    page.get_by_role("option", name="Wine").click()
    expect(page.get_by_text("of 36 test rows misclassified")).to_be_visible()
    assert previous_run(page)["previous"] is None


def test_playback_keeps_its_place_while_the_threshold_moves(open_page, afar):
    page = open_page("/", afar.server.url)
    slider(page, "Playback").fill("0")
    expect(page.locator(LOSS)).to_have_text("0.693")
    slider(page, "Threshold").press("Home")
    expect(page.locator('[data-stat="recall"] dd')).to_have_text("100.0%")
    expect(page.locator(LOSS)).to_have_text("0.693")
