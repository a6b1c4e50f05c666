"""Streamlit's and Starlette's internals, on the real objects: these fail when one moves."""

import asyncio
import gc
import tempfile
import time
import weakref
from types import SimpleNamespace

import pytest
from starlette.applications import Starlette
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime, RuntimeConfig, app_session
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.testing.v1.util import patch_config_options
from streamlit.web.server.starlette.starlette_routes import create_upload_routes

from logreg.limits import MB
from logreg.ui import internals

HOLDER = """
import streamlit as st

class Table:
    pass

table = st.session_state.table = Table()
st.button("Press", on_click=lambda held=table: None)
st.fragment(lambda held=table: None)()
del table
st.session_state.done = True
"""


class Browser:
    client_context = None

    def write_forward_msg(self, message):
        pass


async def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.01)


@pytest.fixture
def in_runtime(tmp_path, monkeypatch):
    """Run `test(runtime, session)` in a real runtime that has one connected session."""
    monkeypatch.setattr(Runtime, "_instance", None)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.setattr(MultiPartParser, "parse", MultiPartParser.parse)
    limit = config.get_option("server.maxUploadSize")

    async def start(test, script):
        (tmp_path / "app.py").write_text(script)
        runtime = Runtime(
            RuntimeConfig(
                script_path=str(tmp_path / "app.py"),
                media_file_storage=MemoryMediaFileStorage("/media"),
                uploaded_file_manager=MemoryUploadedFileManager("/upload"),
                session_storage=MemorySessionStorage(ttl_seconds=0.05),
            )
        )
        await runtime.start()
        try:
            runtime.connect_session(Browser(), {})
            (session,) = internals.unexpired_sessions()
            await test(runtime, session)
        finally:
            runtime.stop()
            await runtime.stopped

    with patch_config_options({"server.enableXsrfProtection": False}):
        yield lambda test, script="": asyncio.run(start(test, script))
    config.set_option("server.maxUploadSize", limit)


async def put(runtime, session, size):
    """Send a file to Streamlit's own upload route, and give the HTTP status."""
    head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    body, replies = head + b"1" * size + b"\r\n--cut--\r\n", []
    scope = {
        "type": "http",
        "method": "PUT",
        "path": f"/_stcore/upload_file/{session.id}/a",
        "headers": [
            (b"content-type", b"multipart/form-data; boundary=cut"),
            (b"content-length", b"%d" % len(body)),
        ],
    }

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        replies.append(message)

    routes = create_upload_routes(runtime, runtime.uploaded_file_mgr, None)
    await Starlette(routes=routes)(scope, receive, send)
    return replies[0]["status"]


def test_only_a_new_session_runs_its_page_for_an_unknown_fragment(in_runtime, monkeypatch):
    monkeypatch.setattr(app_session.AppSession, "request_rerun", internals._request_rerun)
    internals.run_whole_pages_until("done")

    async def test(runtime, session):
        session.request_rerun(ClientState(fragment_id="of the last session"))
        await until(lambda: "done" in session.session_state)
        await until(lambda: session._scriptrunner is None)
        session.request_rerun(ClientState(fragment_id="of the last page"))
        assert session._scriptrunner is None

    in_runtime(test, HOLDER)


def test_the_remembered_theme_is_the_one_that_streamlit_describes(in_runtime, monkeypatch):
    monkeypatch.setattr(app_session, "_populate_theme_msg", internals._describe_theme)
    sent, colour, options = [], {"primaryColor": "#123456"}, config.get_options_for_section
    monkeypatch.setattr(
        config,
        "get_options_for_section",
        lambda section: options(section) | (colour if section == "theme.dark" else {}),
    )

    async def test(runtime, session):
        def theme():
            sent.clear()
            session.request_rerun(ClientState())
            return until(lambda: sent)

        def note(_, message):
            if message.HasField("new_session"):
                sent.append(message.new_session.custom_theme)

        monkeypatch.setattr(Browser, "write_forward_msg", note)
        await theme()
        plain = sent[0]
        internals.remember_theme()
        await theme()
        assert sent[0] == plain
        colour["primaryColor"] = "#654321"
        await theme()
        assert sent[0].dark.primary_color == "#123456"

    in_runtime(test)


def test_an_upload_never_reaches_disk(in_runtime, monkeypatch):
    opened, real = [], tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **how: opened.append(how) or real(**how))

    async def test(runtime, session):
        MultiPartParser.spool_max_size = MB  # As Starlette has it, to show that this test can see.
        assert await put(runtime, session, 3 * MB) == 204
        assert len(opened) == 1
        internals.accept_uploads(10)
        assert await put(runtime, session, 3 * MB) == 204
        assert len(opened) == 1

    in_runtime(test)


def test_the_upload_limit_changes_while_the_server_runs(in_runtime):
    async def test(runtime, session):
        internals.accept_uploads(1)
        assert await put(runtime, session, 3 * MB) == 413
        internals.accept_uploads(4)
        assert await put(runtime, session, 3 * MB) == 204

    in_runtime(test)


def test_room_is_made_before_an_upload_is_read(in_runtime):
    async def test(runtime, session):
        sizes = []
        internals.accept_uploads(4, sizes.append)
        assert await put(runtime, session, MB) == 204
        assert sizes == [pytest.approx(MB, abs=200)]

    in_runtime(test)


def test_a_run_knows_its_session_and_whether_back_started_it(in_runtime):
    script = """
import streamlit as st
from logreg.ui.internals import is_history_navigation, session_id
st.session_state.setdefault("runs", []).append((session_id(), is_history_navigation()))
"""

    async def test(runtime, session):
        for count, by_back in enumerate((False, True), 1):
            session.request_rerun(ClientState(is_history_navigation=by_back))
            state = session.session_state
            await until(lambda: "runs" in state and len(state["runs"]) == count)  # noqa: B023
        assert state["runs"] == [(session.id, False), (session.id, True)]

    in_runtime(test, script)


def test_a_disconnected_session_can_be_cleared(in_runtime):
    async def test(runtime, session):
        runtime._session_mgr._session_storage = MemorySessionStorage()
        session.request_rerun(None)
        await until(lambda: "done" in session.session_state and session._scriptrunner is None)
        table = weakref.ref(session.session_state["table"])
        assert internals.is_connected(session.id)
        runtime.disconnect_session(session.id)
        assert not internals.is_connected(session.id)
        internals.clear_session(session.id)
        await until(lambda: gc.collect() >= 0 and table() is None)

    in_runtime(test, HOLDER)


def test_a_widget_that_is_gone_holds_nothing(in_runtime):
    script = """
import weakref
import streamlit as st
from logreg.ui.internals import drop_stale_widgets

if "table" not in st.session_state:
    table = {1}
    st.session_state.table = weakref.ref(table)
    st.button("Press", on_click=len, args=(table,))
    del table
drop_stale_widgets()
st.session_state.runs = st.session_state.get("runs", 0) + 1
"""

    async def test(runtime, session):
        state = session.session_state
        session.request_rerun(None)
        await until(lambda: "runs" in state and session._scriptrunner is None)
        assert state["table"]() is not None
        session.request_rerun(None)
        await until(lambda: state["runs"] == 2 and gc.collect() >= 0 and state["table"]() is None)

    in_runtime(test, script)


def test_a_taken_file_leaves_streamlits_store(in_runtime):
    script = """
import streamlit as st
from logreg.ui.internals import drop_uploaded_file
drop_uploaded_file("a")
"""

    async def test(runtime, session):
        await put(runtime, session, 10)
        assert runtime.uploaded_file_mgr.get_files(session.id, ["a"])
        session.request_rerun(None)
        await until(lambda: not runtime.uploaded_file_mgr.get_files(session.id, ["a"]))

    in_runtime(test, script)


def test_an_ended_session_is_noticed_and_emptied(in_runtime):
    async def test(runtime, session):
        assert internals.has_sessions()
        session.request_rerun(None)
        await until(lambda: "done" in session.session_state and session._scriptrunner is None)
        table = weakref.ref(session.session_state["table"])
        runtime.disconnect_session(session.id)
        await until(lambda: not internals.unexpired_sessions())
        gc.collect()
        assert table() is not None
        internals.empty_session(session)
        await until(lambda: gc.collect() >= 0 and table() is None)

    in_runtime(test, HOLDER)


def test_the_server_starts_through_streamlits_own_command(monkeypatch, tmp_path):
    started = SimpleNamespace()
    monkeypatch.setattr("streamlit.web.cli._main_run", lambda *_, **how: vars(started).update(how))
    monkeypatch.setattr("streamlit.web.bootstrap.load_config_options", lambda **_: None)
    (tmp_path / "app.py").touch()
    with pytest.raises(SystemExit, match="0"):
        internals.run_server(tmp_path / "app.py", ["--server.port=8765"])
    assert started.flag_options["server_port"] == 8765
    assert callable(internals.net_util.get_internal_ip)


def test_a_held_download_outlasts_the_cleanup_until_it_is_released(in_runtime):
    async def test(runtime, _session):
        files = runtime.media_file_mgr
        release = internals.hold_download(b"rows", "text/csv", "rows.csv")
        url = files.execute_deferred(
            files.add_deferred(lambda: b"rows", "text/csv", "", "rows.csv")
        )
        file_id = url.rpartition("/")[2].removesuffix(".csv")
        for _ in range(3):
            files.remove_orphaned_files()
        assert files.read_file(file_id).content == b"rows"
        release()
        assert files.read_file(file_id) is None

    in_runtime(test)
