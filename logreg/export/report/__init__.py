"""One self-contained HTML report of the data, the settings, the evaluation and the table."""

from collections.abc import Iterator
from datetime import date
from importlib.metadata import version

import numpy as np
import pandas as pd

from logreg.analysis.diagnosis import converged
from logreg.analysis.evaluation import evaluate
from logreg.analysis.explanation import effect_of, strongest_columns
from logreg.charts.confusion import matrix_chart
from logreg.charts.evaluation import (
    calibration_chart,
    precision_recall_chart,
    roc_chart,
    scores_table,
)
from logreg.charts.explanation import effect_chart, final_weights_chart
from logreg.charts.forest import forest_chart
from logreg.data.dataset import Dataset
from logreg.data.design import target_of, values_of
from logreg.data.roles import suggest_roles
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.export.report.details import details_of
from logreg.export.report.document import document, figures
from logreg.export.report.markup import footnote, notice, table, tag
from logreg.export.report.tables import (
    coefficient_table,
    contrast_with_model,
    weight_table,
)
from logreg.inference import Analysis
from logreg.settings import SOLVER_NAMES, Settings, penalty_name
from logreg.words import counted, figure, listed, percent, plain_number

CURVES = 4
MOST_REFIT_WORK = 2e9  # Rows times coefficients cubed: a few seconds.


def html_report(dataset: Dataset, settings: Settings, analysis: Analysis | None) -> str:
    """`analysis` is None if the chosen columns have no statistical table."""
    parts = [
        footnote(f"Made with logreg {version('logreg')} on {date.today()}."),
        *_data(dataset, settings),
        *(_interpretation(analysis, settings) if analysis else []),
        tag("h2", "The trained model"),
    ]
    try:
        run = run_experiment(dataset, settings)
        parts += [*_settings(run), *_evaluation(run), *_weights(run)]
    except InputError as error:
        parts.append(notice(str(error)))
    return document(f"Logistic regression of “{dataset.target}”: {dataset.title}", parts)


def _column_summary(dataset: Dataset, name: str) -> tuple[str, str, str]:
    values = values_of(dataset, name)
    missing = pd.isna(values)
    if isinstance(values, pd.Categorical):
        sizes = values.value_counts().sort_values(ascending=False, kind="stable")
        summary = listed((f"{level} ({size:,})" for level, size in sizes.items()), 5)
    elif not len(known := values[~missing]):
        summary = "no numbers"
    elif ((known == known.min()) | (known == known.max())).all():
        codes, counts = np.unique(known, return_counts=True)
        summary = listed(
            f"{plain_number(code)} ({n:,})" for code, n in zip(codes, counts, strict=True)
        )
    else:
        summary = (
            f"mean {figure(known.mean())}, SD {figure(known.std(ddof=len(known) > 1))}, "
            f"from {plain_number(known.min())} to {plain_number(known.max())}"
        )
    return name, f"{missing.sum():,}", summary


def _data(dataset: Dataset, settings: Settings) -> Iterator[str]:
    target = target_of(dataset, settings.positive)
    unknown, sizes = target.unlabelled, target.sizes.tolist()
    classes = (
        f"“{name}” in {counted(size, 'row')} ({percent(size / sum(sizes))})"
        for name, size in zip(target.classes, sizes, strict=True)
    )
    yield tag("h2", "Data")
    if not dataset.private:
        yield tag("p", dataset.about)
    aside = f" Set aside for having no target: {counted(unknown, 'row')}." if unknown else ""
    yield tag("p", f"The outcome is {listed(classes, len(sizes))}.{aside}")
    rows = [_column_summary(dataset, name) for name in dataset.features]
    yield table(["Column", "Missing", "Values"], rows, "words")
    unused = dataset.frame.columns.drop([dataset.target, *dataset.features])
    if dataset.private and len(unused):
        roles = suggest_roles(dataset.frame, target)
        reasons = [
            (name, "by choice" if roles[name].used else roles[name].reason) for name in unused
        ]
        yield table(["Left out", "Why"], reasons, "words")


def _interpretation(analysis: Analysis, settings: Settings) -> Iterator[str]:
    yield tag("h2", "Odds ratios")
    yield tag("p", f"{analysis.description} {contrast_with_model(settings.lam)}")
    yield from (notice(finding.message) for finding in analysis.findings)
    yield coefficient_table(analysis)
    if chart := forest_chart(analysis):
        yield figures(chart)
    for name, (title, write) in details_of(analysis).items():
        yield tag("h3", title)
        if (
            name == "tests"
            and analysis.rows_used * len(analysis.coefficients) ** 3 > MOST_REFIT_WORK
        ):
            yield tag("p", "These take a refit for each column. The Interpret page has them.")
        else:
            yield write(analysis)


def _settings(run: Run) -> Iterator[str]:
    settings, design = run.settings, run.design
    names = [column.name for column in design.encoder.columns]
    split = f"All {counted(len(design.train.y), 'row')} for training"
    if design.test:
        split = (
            f"{len(design.train.y):,} training and {len(design.test.y):,} test rows, "
            f"{run.dataset.split} with seed {settings.seed}"
        )
    solver = SOLVER_NAMES[settings.solver]
    if not settings.solves:
        solver += f", learning rate {settings.learning_rate:g}, {settings.iterations:,} iterations"
        solver += f", batches of {settings.batch_size}" * (settings.solver == "sgd")
    penalty = f"{penalty_name(settings.l1_ratio)}, lambda {settings.lam:g}"
    rows = [
        (
            "Features",
            "All those under Data" if not settings.features else listed(names, len(names)),
        ),
        ("Standardized", "Yes, on the training rows" if settings.standardize else "No"),
        ("Split", split),
        ("Solver", solver),
        ("Penalty", penalty if settings.lam else "None"),
    ]
    if design.binary:
        rows.append(("Threshold", f"“{design.classes[1]}” above {settings.threshold:g}"))
    yield table(["Setting", "Value"], rows, "words")
    if not converged(run):
        yield notice("This model has not converged, so its figures are not those of an optimum.")


def _evaluation(run: Run) -> Iterator[str]:
    threshold, classes = run.settings.threshold, run.design.classes
    counts = evaluate(run).counts(threshold)
    for focus in [1] if run.design.binary else range(len(classes)):
        scores = scores_table(evaluate(run, focus), evaluate(run, focus).scores(threshold))
        header, *rows = scores.table
        yield tag("h3", scores.title) + tag("p", scores.note) + table(header, rows)
    charts = [matrix_chart("Confusion matrix", counts[None], classes)]
    if run.design.binary:
        evaluation = evaluate(run)
        charts += [
            roc_chart(evaluation, evaluation.scores(threshold)),
            precision_recall_chart(evaluation, evaluation.scores(threshold)),
            calibration_chart(evaluation, threshold),
        ]
    yield figures(*charts)


def _weights(run: Run) -> Iterator[str]:
    yield figures(final_weights_chart(run, standardized=True))
    yield weight_table(run)
    yield tag("h3", "The strongest columns' effects, with the others at their average")
    effects = (effect_of(run, name) for name in strongest_columns(run)[:CURVES])
    yield figures(*(effect_chart(effect, run.design.classes) for effect in effects))
