"""What surrounds every page: navigation, the URL, notices, and plain messages for bad input."""

import gc
from collections.abc import Callable
from functools import wraps
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

import logreg.ui.options  # noqa: F401  (Every setting must be declared before a URL is read.)
from logreg.errors import InputError
from logreg.ui.address import read_url, write_url
from logreg.ui.connection import watch_connection
from logreg.ui.following import attend, report_to_room
from logreg.ui.internals import drop_stale_widgets, remember_theme, run_whole_pages_until
from logreg.ui.sections.missing import ask_for_file
from logreg.ui.sessions import start_sweeping
from logreg.ui.stage.mount import stop_stage
from logreg.ui.tab import meet_tab, write_tab
from logreg.ui.text import plain
from logreg.ui.undo import watch_presses
from logreg.workspace.tables import FileMissing

HERE = Path(__file__).parent
PAGES = (
    "Playground",
    "Boundary",
    "Optimizers",
    "Regularization",
    "Lessons",
    "Room",
    "Data",
    "Evaluate",
    "Interpret",
    "Predict",
)


@st.cache_resource(show_spinner=False)  # Once, even if a whole room arrives together.
def _tune_for_a_room() -> None:
    # With more than one BLAS thread, one visitor's large fit would stall everyone else.
    threadpool_limits(1, user_api="blas")
    # A scene is thousands of short-lived lists, which set off the default collector many times.
    gc.set_threshold(20_000)
    remember_theme()
    run_whole_pages_until("visitor")
    start_sweeping()


def _to_first_page() -> None:
    st.switch_page(st.session_state.pages[PAGES[0]], query_params=st.query_params.to_dict())


def _navigation(folder: Path) -> st.Page:
    pages = [
        st.Page(folder / f"{PAGES[0].lower()}.py", title=PAGES[0], url_path="home", default=True),
        *(st.Page(folder / f"{title.lower()}.py", title=title) for title in PAGES[1:]),
    ]
    st.session_state.pages = {page.title: page for page in pages}
    # The first page is at /, but people guess its address from the others'.
    guessed = st.Page(_to_first_page, url_path=PAGES[0].lower(), visibility="hidden")
    return st.navigation([*pages, guessed], position="top")


def run_app(folder: Path) -> None:
    _tune_for_a_room()
    page = _navigation(folder)
    st.set_page_config(f"{page.title} · logreg", str(HERE / "icon.svg"), layout="wide")
    st.logo(str(HERE / "icon.svg"))
    st.html(HERE / "shell.css")
    watch_connection()
    meet_tab()
    watch_presses()
    if st.session_state.get("page") != page.title:
        stop_stage()
    read_url(page.title)
    attend()
    try:
        page.run()
    except FileMissing as missing:
        ask_for_file(missing)
    except InputError as error:
        st.error(plain(error))
    write_url()
    report_to_room()
    write_tab(whole_page=True)
    drop_stale_widgets()


def enter(script: str) -> None:
    """Set the navigation up if app.py has not. Every page calls this first.

    Until `st.navigation` has run once in a server, Streamlit runs a deep link's file in pages/ by
    itself, without app.py.
    """
    if "pages" not in st.session_state:
        _navigation(Path(script).parent)
        st.rerun()


def page_link(title: str, label: str) -> None:
    page = st.session_state.pages[title]
    st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")


def end_step() -> None:
    """Close a part of a page that reruns by itself: its changes reach the address and the tab."""
    write_url()
    report_to_room()
    write_tab(whole_page=False)


def live(section: Callable[[], None]) -> Callable[[], None]:
    """Make a part of a page rerun by itself, which is what keeps a slider quick."""

    def draw() -> None:
        missing: list[FileMissing] = []
        with_page = True

        @st.fragment
        @wraps(section)
        def guarded() -> None:
            try:
                section()
            except FileMissing as error:
                if not with_page:
                    st.rerun()
                missing.append(error)  # The whole page asks for it, as the file changes all of it.
            except InputError as error:
                st.error(plain(error))
            if not with_page:  # The header, where notices go, is not drawn again.
                for message, _ in st.session_state.pop("notices", []):
                    st.toast(plain(message), duration="long")
            end_step()

        try:
            guarded()
        finally:
            with_page = False
        if missing:
            raise missing.pop()

    return draw
