"""How the stage's modules and plotly.js reach the browser: once, over HTTP, from this server."""

import gzip
import json
import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from logreg.ui.internals import serve_as_script

STATIC = Path(__file__).parent / "static"
PLOTLY = f"plotly-{version('plotly')}.min.js.gz"  # Browsers keep it for good, under this name.
WRAPPED = re.compile(
    r"(?P<banner>/\*.*?\*/).*?var Plotly=\(\(\)=>(?P<body>\{.*\})\)\(\);"
    r"(?P<licences>.*)window\.Plotly = Plotly;.*",
    re.DOTALL,
)


def plotly_script() -> str:
    """plotly.js without the two arrow functions around it. Chromium parses it all for each."""
    script = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    parts = WRAPPED.fullmatch(script)
    if not parts:
        return script
    return parts.expand(r'\g<banner>"use strict";window.Plotly=(function()\g<body>)();\g<licences>')


@cache
def packed_plotly() -> TemporaryDirectory:
    """A folder with plotly.js compressed, which Streamlit would do anew for every visitor."""
    folder = TemporaryDirectory(prefix="logreg-")
    Path(folder.name, PLOTLY).write_bytes(gzip.compress(plotly_script().encode(), 4))
    return folder


def _is_packed() -> bool:
    return Path(packed_plotly().name, PLOTLY).exists()


@st.cache_resource(show_spinner=False, validate=lambda _: _is_packed())
def stage_component() -> Callable[..., Any]:
    if not _is_packed():  # Systems clear out old temporary files.
        packed_plotly.cache_clear()
    # Declaring a folder is Streamlit's one way to serve files from an installed package.
    plotly = declare_component("plotly", path=packed_plotly().name)
    serve_as_script(PLOTLY)
    stage = declare_component("stage", path=STATIC)
    modules = sorted(path.name for path in STATIC.glob("*.js"))
    loader = f"""
        const at = (path) => new URL(`component/${{path}}`, document.baseURI).href;
        export default async (component) => {{
          const loader = await import(at("{stage.name}/loader.js"));
          return loader.render(component, at("{plotly.name}/{PLOTLY}"), {json.dumps(modules)});
        }};
    """
    return st.components.v2.component("logreg_stage", js=loader, isolate_styles=False)
