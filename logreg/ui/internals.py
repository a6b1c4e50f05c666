"""Every use of Streamlit's and Starlette's internals. Ruff bans their imports anywhere else.

Each function here does something that they have no public call for. tests/app/test_internals.py
and the browser tests exercise each on the real objects, so they fail when an upgrade moves one.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast
from uuid import uuid4

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, net_util, runtime
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.starlette import starlette_routes

# For connection.js, and so tested in tests/browser/test_connection.py.
CONNECTION_STATE = "data-test-connection-state"  # The attribute in which the frontend states it.
HEARTBEAT = BackMsg(app_heartbeat=True).SerializeToString()  # The server answers this at once.


def run_server(script: Path, flags: Sequence[str]) -> Any:
    """Do `streamlit run` in this process, and give its exit status."""
    from streamlit.web import cli

    return cli.main(["run", str(script), *flags], prog_name="logreg")


def network_address() -> str | None:
    """This machine's address on its own network."""
    return net_util.get_internal_ip()


def remember_theme() -> None:
    """Describe the theme once. Streamlit searches all its options six times for each request."""

    @cache
    def described(section: str) -> CustomThemeConfig:
        _describe_theme(theme := CustomThemeConfig(), section)
        return theme

    def describe(msg: CustomThemeConfig, section: str = "theme") -> None:
        if (theme := described(section)).ListFields():  # Merging would mark an empty one as set.
            msg.MergeFrom(theme)

    app_session._populate_theme_msg = describe


_describe_theme = app_session._populate_theme_msg
_parse_upload = MultiPartParser.parse
_add_cors_headers = starlette_routes._set_cors_headers
_request_rerun = AppSession.request_rerun


def run_whole_pages_until(key: str) -> None:
    """Run the whole page for a call to a fragment, in any session whose state lacks this key.

    The browser merges all that it sends in one tick into one call. If that names a fragment, a new
    session would ignore all of it, and the page would never come back from a lost connection.
    """

    def request_rerun(self: AppSession, client_state: ClientState | None) -> None:
        if client_state and client_state.fragment_id and key not in self.session_state:
            client_state.fragment_id, client_state.is_auto_rerun = "", False
        _request_rerun(self, client_state)

    AppSession.request_rerun = request_rerun  # type: ignore[method-assign]


def serve_as_script(name: str) -> None:
    """Send a component's gzipped file of this name as a script that browsers may keep for good.

    They then keep its compiled code too, which they do not for a script that the page unpacks.
    """

    async def add_headers(request: Any, response: Any) -> None:
        await _add_cors_headers(request, response)
        if request.url.path.endswith(f"/{name}"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
            response.headers["Content-Encoding"] = "gzip"
            # Streamlit goes on to overwrite Cache-Control.
            response.headers["Expires"] = "Fri, 01 Jan 2100 00:00:00 GMT"

    starlette_routes._set_cors_headers = add_headers


def accept_uploads(megabytes: int, before_receiving: Callable[[int], object] = int) -> None:
    """Let the server receive files of up to this size, in memory only.

    `before_receiving` is told each upload's size in bytes, before its body is read.
    """

    async def parse(self: MultiPartParser) -> Any:
        await asyncio.to_thread(before_receiving, int(self.headers.get("content-length", 0)))
        return await _parse_upload(self)

    MultiPartParser.parse = parse  # type: ignore[method-assign]
    # Starlette would pass any upload over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = 2**62
    # The upload route reads this on each request, but st.set_option refuses server options.
    config.set_option("server.maxUploadSize", megabytes)


def drop_uploaded_file(file_id: str) -> None:
    """Remove a file from Streamlit's store, which would hold it until the session ends."""
    if context := get_script_run_ctx():
        files = cast(MemoryUploadedFileManager, context.uploaded_file_mgr)
        files.remove_file(context.session_id, file_id)


def hold_download(content: bytes, mime: str, name: str) -> Callable[[], None]:
    """Keep a deferred download's file on the server, and give the function that lets it go.

    Streamlit files it under no session, so two runs by anyone delete it before it is fetched.
    """
    files, holder = runtime.get_instance().media_file_mgr, uuid4().hex
    with files._lock:
        # The ID is a hash of these, so it is the one that Streamlit is about to give the file.
        file_id = files._storage.load_and_get_id(content, mime, MediaFileKind.DOWNLOADABLE, name)
        files._files_by_session_and_coord[holder] = {name: file_id}

    def release() -> None:
        files.clear_session_refs(holder)
        files.remove_orphaned_files()  # The first call only marks a download.
        files.remove_orphaned_files()

    return release


@contextmanager
def transient_html() -> Iterator[Callable[[str], None]]:
    """A function that shows markup until the block ends, as `st.spinner` shows its own.

    It takes no slot on the page, so what follows neither shifts nor remounts.
    """
    element, context = Element(), get_script_run_ctx(suppress_warning=True)
    messages: list[Callable[[], Any]] = []  # Those that draw it and clear it, once it is needed.

    def show(markup: str) -> None:
        if context:
            element.html.body = markup
            element.width_config.use_stretch = True
            messages[:] = messages or st._main._transient(element)
            context.enqueue(messages[0]())  # This is also where a rerun stops the script.

    try:
        yield show
    finally:
        if context and messages:
            context.enqueue(messages[1]())


def browser_address() -> str:
    """The address that the browser last reported, without its query.

    `st.context.url` cuts any page's name off its end, even out of the middle of a word.
    """
    context = get_script_run_ctx()
    return context.context_info.url if context and context.context_info else ""


def is_history_navigation() -> bool:
    """Whether Back or Forward started this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def drop_stale_widgets() -> None:
    """At the end of a full run, forget the widgets that it did not draw.

    Streamlit keeps the callback of every widget that a session ever had, and all it refers to.
    """
    if context := get_script_run_ctx():
        known = context.session_state._state._new_widget_state.widget_metadata
        drawn = set(context.shared.widget_ids_this_run.snapshot())
        # A component's triggers are a second widget, which the run does not list.
        drawn |= {_make_trigger_id(widget, "events") for widget in drawn if "__" not in widget}
        stale = {widget: each for widget, each in known.copy().items() if widget not in drawn}
        context.session_state._yield_callback()  # It stops a run that a newer one has replaced.
        for widget, metadata in stale.items():
            if known.get(widget) is metadata:
                del known[widget]


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return not has_sessions() or runtime.get_instance().is_active_session(session)


def rerun_session(session: str) -> None:
    """Run a connected visitor's page again, from any thread, as Streamlit does on a saved file."""

    def rerun() -> None:
        if info := _session_manager().get_active_session_info(session):
            state = type(info.session._client_state)()
            state.CopyFrom(info.session._client_state)
            for stale in ("widget_states", "fragment_id", "is_history_navigation"):
                state.ClearField(stale)
            info.session.request_rerun(state)

    if has_sessions():
        runtime.get_instance()._get_async_objs().eventloop.call_soon_threadsafe(rerun)


def _session_manager() -> Any:
    return runtime.get_instance()._session_mgr


def has_sessions() -> bool:
    """Whether this is a real server. The runtime of Streamlit's AppTest has no sessions."""
    return runtime.exists() and hasattr(runtime.get_instance(), "_session_mgr")


def unexpired_sessions() -> set[AppSession]:
    """The sessions that are connected, or that Streamlit still keeps for a reconnection."""
    manager = _session_manager()
    with manager._storage_lock:
        manager._session_storage._cache.expire()  # Or it would wait until another session ends.
        return {info.session for info in manager.list_sessions()}


def empty_session(session: AppSession) -> None:
    """Drop all that an ended session refers to. Streamlit leaves it in reference cycles."""
    session.shutdown()
    _clear(session)


def clear_session(session: str) -> None:
    """Drop all that a disconnected session refers to. If it reconnects, it is like a new one."""
    if has_sessions() and (info := _session_manager().get_session_info(session)):
        _clear(info.session)


def _clear(session: AppSession) -> None:
    session.session_state.clear()
    # Widgets' callbacks and fragments hold tables too.
    session.session_state._new_widget_state.widget_metadata.clear()
    session._fragment_storage.clear()
