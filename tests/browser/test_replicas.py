"""The deployment page's recipe: two replicas behind nginx."""

import os
import shutil

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, go_to, serve, upload

NGINX = shutil.which("nginx")
TABLE = ("size,sold\n" + "".join(f"{n % 17}.5,{n % 3 == 0}\n" for n in range(60))).encode()


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed.")
def test_visitors_spread_over_replicas_and_keep_their_uploads(open_page, tmp_path):
    assert NGINX, "nginx is not installed."
    port = free_port()
    with serve() as one, serve() as other:
        recipe = (ROOT / "docs/nginx.conf").read_text()
        for written, used in ((8501, one.port), (8502, other.port), (8080, port)):
            recipe = recipe.replace(f":{written};", f":{used};")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; pid {tmp_path}/pid; error_log stderr; events {{}}\n"
            f"http {{ access_log off; {scratch}\n{recipe} }}"
        )
        # The harness adds the port as a last argument, which the shell takes as its own name.
        with serve(["sh", "-c", f"exec {NGINX} -c {tmp_path}/nginx.conf"], port) as proxy:
            replicas = [psutil.Process(each.pid) for each in (one, other)]
            for visitors in range(1, 21):
                page = open_page("/data", proxy.url)
                upload(page, "mine.csv", TABLE)
                go_to(page, "Evaluate")
                expect(page.get_by_text("Scores on 12 test rows")).to_be_visible()
                busy = [
                    any(c.status == "ESTABLISHED" for c in r.net_connections()) for r in replicas
                ]
                if visitors >= 3 and all(busy):
                    break
            assert all(busy)
