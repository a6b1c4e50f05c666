"""The entry point: `streamlit run app.py`."""

from pathlib import Path

from logreg.ui.shell import run_app

run_app(Path(__file__).parent / "pages")
