"""Pages run in-process, through Streamlit's AppTest."""

from dataclasses import dataclass

import pytest
import streamlit as st
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

from benchmarks.answers import read_stage
from benchmarks.harness import ROOT
from logreg.ui import waiting
from logreg.ui.visitors import Visitor
from logreg.workspace.groups import public_texts
from logreg.workspace.tables import File, Table
from logreg.workspace.value import Workspace


@dataclass
class Visit:
    app: AppTest

    @property
    def stages(self):
        """The JSON that each stage on the page was sent."""
        sent = [node.proto for node in self.app.get("bidi_component")]
        return [read_stage(each.bytes) for each in sent if each.component_name == "logreg_stage"]

    @property
    def visitor(self):
        return self.app.session_state["visitor"]

    @property
    def params(self):
        """The settings that are in the address."""
        return public_texts(self.visitor.workspace)

    @property
    def dataset(self):
        return self.visitor.shelf.dataset_of(self.visitor.workspace)

    @property
    def buttons(self):
        """Those that the page itself adds."""
        return [button for button in self.app.button if button.key not in ("undo", "redo")]

    @property
    def text(self):
        kinds = ("title", "subheader", "markdown", "caption", "error", "warning", "info", "success")
        written = " ".join(node.value for kind in kinds for node in self.app.get(kind))
        return written.replace("\\", "").replace("\u2060", "")


@pytest.fixture
def visit(monkeypatch):
    """`visit("evaluate", lam=3)`, optionally with `table=` the bytes of the visitor's own file."""
    monkeypatch.setattr(waiting, "PATIENCE", 120)
    # Each AppTest would search every installed package for components, and logreg uses none.
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", lambda: [])

    def open_page(page="playground", table=None, **query):
        st.cache_resource.clear()  # Each AppTest has a component registry of its own.
        app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        if table is not None:
            app.session_state["visitor"] = owner = Visitor()
            source = owner.shelf.add_table(Table.open(File("table.csv", table)))
            owner.workspace = Workspace(source=source)
            query = {"data": "upload", "solver": "exact", **query}
        app.query_params.update({name: str(value) for name, value in query.items()})
        if page != "playground":
            app.switch_page(f"pages/{page}.py")
        app.run()
        assert not app.exception, app.exception[0].stack_trace
        return Visit(app)

    return open_page
