"""The parts of the Interpret page."""

from pathlib import Path

from logreg.export.report.markup import TABLE_STYLE

STYLES = (TABLE_STYLE, Path(__file__).with_name("page.css"))
