"""The deployment page's recipe: two replicas behind nginx."""

import os
import shutil

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, go_to, serve, upload

NGINX = shutil.which("nginx")
TABLE = ("size,sold\n" + "".join(f"{n % 17}.5,{n % 3 == 0}\n" for n in range(60))).encode()


pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="No nginx.")


@pytest.fixture(scope="module")
def replicas(tmp_path_factory):
    """The proxy, and the two servers behind it."""
    assert NGINX, "nginx is not installed."
    port, folder = free_port(), tmp_path_factory.mktemp("nginx")
    with serve(env={"LOGREG_REPLICA": "A"}) as one, serve(env={"LOGREG_REPLICA": "B"}) as other:
        recipe = (ROOT / "docs/nginx.conf").read_text()
        for written, used in ((8501, one.port), (8502, other.port), (8080, port)):
            recipe = recipe.replace(f"127.0.0.1:{written}", f"127.0.0.1:{used}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; pid {folder}/pid; error_log stderr; events {{}}\n"
            f"http {{ access_log off; {scratch}\n{recipe} }}"
        )
        # The harness adds the port as a last argument, which the shell takes as its own name.
        with serve(["sh", "-c", f"exec {NGINX} -c {folder}/nginx.conf"], port) as proxy:
            yield proxy, [psutil.Process(each.pid) for each in (one, other)]


def test_visitors_spread_over_replicas_and_keep_their_uploads(open_page, replicas):
    proxy, processes = replicas
    for visitors in range(1, 21):
        page = open_page("/data", proxy.url)
        upload(page, "mine.csv", TABLE)
        go_to(page, "Evaluate")
        expect(page.get_by_text("Cross-validated on 60 rows")).to_be_visible()
        busy = [any(c.status == "ESTABLISHED" for c in r.net_connections()) for r in processes]
        if visitors >= 3 and all(busy):
            break
    assert all(busy)


def test_a_room_stays_in_one_process(open_page, replicas):
    def visitor_of(letter, path):
        cookie = {"name": "logreg_route", "value": letter, "domain": "localhost", "path": "/"}
        return open_page(path, replicas[0].url, cookies=[cookie])

    teacher = visitor_of("B", "/room")
    teacher.get_by_role("button", name="Open a room").click()
    code = teacher.locator(".room-code").inner_text()
    link = teacher.locator("code", has_text="?join=").inner_text()
    assert code.startswith("B")
    scanned, typed = visitor_of("A", link[link.index("/room") :]), visitor_of("A", "/room")
    typed.get_by_label("Room code").fill(code.lower())
    typed.keyboard.press("Enter")
    for learner in (scanned, typed):
        expect(learner.get_by_text(f"in room {code}")).to_be_visible()
    scanned.reload()
    expect(scanned.get_by_text(f"in room {code}")).to_be_visible()
    expect(teacher.locator(".room-attendance")).to_have_text(f"Room {code} · 2 here")
