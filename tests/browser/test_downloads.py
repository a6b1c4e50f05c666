from playwright.sync_api import expect

from benchmarks.harness import go_to


def test_a_download_outlasts_other_visitors_runs(open_page, server):
    page, other = open_page("/interpret"), open_page("/data")
    # On a slow link, others run between the server naming the file and the browser asking for it.
    page.evaluate("""() => { HTMLAnchorElement.prototype.click = function () {
        document.body.dataset.file = this.href;
    } }""")
    page.get_by_role("button", name="Report (HTML)").click()
    expect(page.locator("body[data-file]")).to_be_attached()
    for title in ("Playground", "Boundary", "Data"):
        go_to(other, title)
    answer = page.request.get(page.locator("body").get_attribute("data-file"))
    assert answer.status == 200
    assert answer.text().lower().startswith("<!doctype html>")
