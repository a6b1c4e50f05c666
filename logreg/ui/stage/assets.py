"""How the stage's modules and plotly.js reach the browser: once, over HTTP, from this server."""

import gzip
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

STATIC = Path(__file__).parent / "static"


@cache
def packed_plotly() -> TemporaryDirectory:
    """Compressed once. Streamlit would spend a tenth of a second doing it for every visitor."""
    folder = TemporaryDirectory(prefix="logreg-")
    script = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    Path(folder.name, "plotly.js.gz").write_bytes(gzip.compress(script, 4))
    return folder


def _is_packed() -> bool:
    return Path(packed_plotly().name, "plotly.js.gz").exists()


@st.cache_resource(show_spinner=False, validate=lambda _: _is_packed())
def stage_component() -> Callable[..., Any]:
    if not _is_packed():  # Systems clear out old temporary files.
        packed_plotly.cache_clear()
    # Declaring a folder is Streamlit's one way to serve files from an installed package.
    plotly = declare_component("plotly", path=packed_plotly().name)
    stage = declare_component("stage", path=STATIC)
    loader = f"""
        const base = new URL("component/", document.baseURI);
        const at = (path) => new URL(path, base).href;
        export default async (component) => {{
          const stage = await import(at("{stage.name}/stage.js"));
          return stage.render(component, at("{plotly.name}/plotly.js.gz"));
        }};
    """
    return st.components.v2.component("logreg_stage", js=loader, isolate_styles=False)
