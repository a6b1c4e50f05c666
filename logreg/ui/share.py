"""The link to what is on the screen, and its QR code."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from logreg.ui.internals import browser_address
from logreg.ui.options import HIDEABLE
from logreg.ui.shell import PAGES
from logreg.ui.state import GROUP_OF, params, workspace
from logreg.ui.widgets import copyable, setting_widget

PAGE_PATHS = [title.lower() for title in PAGES]
LONGEST_QR = 2000  # Characters. A denser code is too fine to scan from a screen.
LOCAL_HOSTS = ("//localhost", "//127.0.0.1", "//[::1]")


def page_address(title: str) -> str:
    """A page's full address, as this visitor reaches the app."""
    address = urlsplit(browser_address())
    # Community Cloud shows the app in a frame, under a path of its own.
    path = address.path.replace("/~/+", "").rstrip("/")
    folder, _, last = path.rpartition("/")
    if last in PAGE_PATHS and path.strip("/") != st.get_option("server.baseUrlPath").strip("/"):
        path = folder
    own = "" if title == PAGES[0] else title.lower()
    return address._replace(path=f"{path}/{own}", query="", fragment="").geturl()


def share_link() -> str:
    """The shared experiment and this page's own settings, but not the person's lesson progress."""
    page = st.session_state.page
    shared = {name: text for name, text in params().items() if GROUP_OF[name].page in (None, page)}
    return page_address(page) + (f"?{urlencode(shared, safe=',')}" if shared else "")


def qr_code(link: str, width: int) -> None:
    import segno

    code = segno.make(link, micro=False).svg_inline(light="#fff", omitsize=True)
    svg = code.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    st.image(svg, width=width, alt="QR code of the link")


def local_address_caution(link: str) -> None:
    if any(host in link for host in LOCAL_HOSTS):
        st.caption(
            "This address works on this computer only. For a room, start with "
            "`logreg --host 0.0.0.0` and open the network address that it prints."
        )


def share_panel() -> None:
    link = share_link()
    copyable(link, "Copy the link", language=None, wrap_lines=True)
    if len(link) <= LONGEST_QR:
        qr_code(link, 240)
    local_address_caution(link)
    if workspace().on_own_table:
        st.caption("The link holds the settings only. Whoever opens it needs your file too.")
    if st.session_state.page != "Lessons":  # A lesson's goals need every control that it has.
        setting_widget(
            "hide", list(HIDEABLE), format_func=HIDEABLE.get, placeholder="Show them all"
        )
