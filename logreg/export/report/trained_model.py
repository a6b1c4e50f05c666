"""The report's parts on the trained model: its settings, scores and weights."""

from collections.abc import Iterator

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
from logreg.data.dataset import Dataset
from logreg.data.design import specification_of
from logreg.errors import InputError
from logreg.experiment import Run, run_experiment
from logreg.export.report.data import data_parts
from logreg.export.report.document import figures
from logreg.export.report.markup import notice, table, tag
from logreg.export.report.tables import weight_table
from logreg.settings import SOLVER_NAMES, Settings, penalty_name
from logreg.words import counted, listed

CURVES = 4


def trained_model_parts(dataset: Dataset, settings: Settings) -> Iterator[str]:
    yield from data_parts(dataset, specification_of(dataset, settings.recipe))
    yield tag("h2", "The trained model")
    try:
        run = run_experiment(dataset, settings)
        yield from [*_settings(run), *_evaluation(run), *_weights(run)]
    except InputError as error:
        yield notice(str(error))


def _settings(run: Run) -> Iterator[str]:
    settings, design = run.settings, run.design
    train, test, cases = design.train, design.test, run.dataset.cases
    split = f"All {counted(train.size, train.noun)} for training"
    if test:
        rule = {
            "time": "the test ones being the latest",
            "group": f"keeping groups whole, with seed {settings.seed}",
            "random": f"at random with seed {settings.seed}",
        }[cases.split]
        split = f"{train.size:,} training and {test.size:,} test {test.noun}s, {rule}"
    solver = SOLVER_NAMES[settings.solver]
    if not settings.solves:
        solver += f", learning rate {settings.learning_rate:g}, {settings.iterations:,} iterations"
        solver += f", batches of {settings.batch_size}" if settings.solver == "sgd" else ""
    penalty = f"{penalty_name(settings.l1_ratio)}, lambda {settings.lam:g}"
    own = design.specification
    names = [term.name for term in own.terms]
    rows = [
        ("Terms", "One for each column under Data" if own.is_plain else listed(names, len(names))),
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
