"""The report's parts on the odds table. Every figure in them is that one model's."""

from collections.abc import Iterator
from contextlib import suppress

from logreg.charts.forest import forest_chart
from logreg.charts.odds_curves import curve_charts, missing_term_chart
from logreg.data.dataset import Dataset
from logreg.errors import InputError
from logreg.export.report.cells import refits_are_quick
from logreg.export.report.data import data_parts
from logreg.export.report.details import details_of
from logreg.export.report.document import figures
from logreg.export.report.markup import bullets, notice, tag
from logreg.export.report.methods import methods_paragraph
from logreg.export.report.paper import paper_table, performance_table
from logreg.export.report.tables import odds_table
from logreg.inference import Analysis


def odds_model_parts(dataset: Dataset, analysis: Analysis) -> Iterator[str]:
    affordable = refits_are_quick(analysis)
    yield tag("h2", "Methods")
    yield tag("p", methods_paragraph(analysis))
    if analysis.findings:
        yield tag("h2", "Findings")
        yield from _findings(analysis, pictures=affordable)
    yield tag("h2", "Odds ratios")
    yield paper_table(analysis)
    if chart := forest_chart(analysis):
        yield figures(chart)
    yield figures(*curve_charts(analysis))
    yield tag("h2", "Performance")
    yield performance_table(analysis)
    yield from data_parts(dataset, analysis.specification)
    yield tag("h2", "More about the fit")
    yield tag("h3", "Per unit, with estimates")
    yield odds_table(analysis)
    for name, (title, write) in details_of(analysis).items():
        if name not in ("crude", "performance"):
            yield tag("h3", title)
            if name == "tests" and not affordable:
                yield tag("p", "These take a refit for each column. The Interpret page has them.")
            else:
                yield write(analysis)


def _findings(analysis: Analysis, *, pictures: bool) -> Iterator[str]:
    for finding in (each for each in analysis.findings if each.misleading):
        yield notice(finding.message)
        if pictures and finding.remedies and (term := finding.remedies[0].term):
            with suppress(InputError):  # With the term there may be no fit, and so no picture.
                if chart := missing_term_chart(analysis, term):
                    yield figures(chart)
    yield bullets(each.message for each in analysis.findings if not each.misleading)
