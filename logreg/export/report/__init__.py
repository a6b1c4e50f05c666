"""A self-contained HTML report. It describes one model: the odds table's, or the trained one."""

from datetime import date
from importlib.metadata import version

from logreg.data.dataset import Dataset
from logreg.export.report.document import document
from logreg.export.report.markup import footnote
from logreg.export.report.odds_model import odds_model_parts
from logreg.export.report.trained_model import trained_model_parts
from logreg.inference import Analysis
from logreg.settings import Settings


def html_report(dataset: Dataset, model: Analysis | Settings) -> str:
    """The report of an odds table, or of the model that these settings train."""
    if isinstance(model, Analysis):
        parts = odds_model_parts(dataset, model)
    else:
        parts = trained_model_parts(dataset, model)
    made = footnote(f"Made with logreg {version('logreg')} on {date.today()}.")
    return document(f"Logistic regression of “{dataset.target}”: {dataset.title}", [made, *parts])
