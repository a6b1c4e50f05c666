"""A methods paragraph, worked out from what was done."""

from collections.abc import Iterator
from importlib.metadata import version

from logreg.charts.forest import INTERVAL_NAMES
from logreg.inference import Analysis
from logreg.words import counted, listed, percent

MOST_NAMED = 20


def methods_paragraph(analysis: Analysis) -> str:
    return " ".join([*_model(analysis), *_rows(analysis), *_uncertainty(analysis)])


def _model(analysis: Analysis) -> Iterator[str]:
    classes = analysis.classes
    kind = "logistic regression" if len(classes) == 2 else "multinomial logistic regression"
    method = "Firth's penalized likelihood" if analysis.method == "firth" else "maximum likelihood"
    odds = f"{listed(f'“{name}”' for name in classes[1:])} against “{classes[0]}”"
    yield f"The odds of {odds} were modelled by {kind}, fitted by {method}."
    if not analysis.features:
        yield "The model had only an intercept."
        return
    verb = "predictor was" if len(analysis.features) == 1 else "predictors were"
    yield f"The {verb} {listed(map(str, analysis.features), MOST_NAMED)}."
    yield from (term.description for term in analysis.learned_terms if not term.plain)


def _rows(analysis: Analysis) -> Iterator[str]:
    for column, codes in analysis.specification.missing_codes:
        if column in (analysis.specification.target, *analysis.features):
            yield f"In {column}, {listed(f'{code:.12g}' for code in codes)} counted as missing."
    if analysis.rows_used == analysis.rows_total:
        used = f"All {counted(analysis.rows_total, 'row')} were used"
    else:
        lacking = "a missing value" if analysis.unit == "row" else "a missing value or no cases"
        used = (
            f"Of {analysis.rows_total:,} rows, {analysis.rows_total - analysis.rows_used:,} had "
            f"{lacking}, and the other {analysis.rows_used:,} were used"
        )
    if analysis.unit == "case":
        counter = analysis.count if analysis.trials is None else analysis.trials
        source = f"column {counter}"
        if analysis.specification.non_events:
            source = f"columns {analysis.specification.target} and {counter}"
        used += f", which stood for {counted(analysis.cases_used, 'case')} by the {source}"
    if len(analysis.classes) == 2:
        events = analysis.class_sizes[1]
        used += f"; {counted(events, 'event')} occurred ({percent(events / analysis.cases_used)})"
    yield f"{used}."


def _uncertainty(analysis: Analysis) -> Iterator[str]:
    if analysis.groups_used:
        within = "copies of a row" if analysis.group is None else analysis.group
        yield (
            f"Standard errors were cluster-robust by {within} ({analysis.groups_used:,} groups), "
            "with the factor G / (G − 1)."
        )
    by_ratio = analysis.method == "firth" and analysis.intervals == "profile"
    yield (
        f"Odds ratios are given with 95% {INTERVAL_NAMES[analysis.intervals]} intervals and "
        f"two-sided {'penalized likelihood-ratio' if by_ratio else 'Wald'} tests, crude and "
        "adjusted on the same rows."
    )
    if resamples := analysis.validation()["resamples"].iloc[0]:
        drawn = "groups" if analysis.groups_used else f"{analysis.unit}s"
        yield (
            "The AUC, Brier score and calibration slope were corrected for optimism with "
            f"{resamples} bootstrap resamples of the {drawn}, holding the terms fixed."
        )
    yield f"The analysis used logreg {version('logreg')}."
