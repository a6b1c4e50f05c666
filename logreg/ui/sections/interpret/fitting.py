"""From the person's choices to the statistical table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from logreg.charts.chart import Chart
from logreg.charts.odds_curves import missing_term_chart
from logreg.data.attrs import notes_of
from logreg.data.dataset import Dataset, dataset_cache
from logreg.data.design import levels_of, specification_of, target_of
from logreg.errors import InputError
from logreg.findings import Finding
from logreg.inference import Analysis
from logreg.inference.gaps import IncompleteColumns
from logreg.inference.sample import complete_sample, read_columns
from logreg.model.specification import Specification, columns_read
from logreg.model.terms import Term
from logreg.progress import report_progress
from logreg.ui.options import InterpretView
from logreg.ui.sections.interpret.choices import choices, choose
from logreg.ui.state import EXPERIMENT, current_table, value_of
from logreg.ui.waiting import in_background


def whole_specification(dataset: Dataset) -> Specification:
    """That of the experiment, with every feature that the table could take."""
    return specification_of(dataset, replace(EXPERIMENT.read().recipe, features=()))


@dataset_cache(16, if_large=2)
def _incomplete(dataset: Dataset, columns: tuple[str, ...]) -> IncompleteColumns:
    values = read_columns(dataset.cases.frame, dataset.specification.with_features(columns).terms)
    return IncompleteColumns.among(values, target_of(dataset, ()))


def _candidates(dataset: Dataset) -> tuple[str, ...]:
    """The columns in use. A built-in set starts with a few, and any that are bent or crossed."""
    used = value_of("features") or dataset.features
    if not (starters := [name for name in dataset.starters if name in used]):
        return used
    shaped = columns_read(term for term in whole_specification(dataset).terms if not term.plain)
    return tuple(name for name in used if name in starters or name in shaped)


def _starting_columns(dataset: Dataset) -> list[str]:
    candidates = _candidates(dataset)
    incomplete = _incomplete(dataset, candidates).missing
    return [name for name in candidates if name not in incomplete]


def table_columns(dataset: Dataset) -> list[str]:
    chosen = {*_starting_columns(dataset), *choices().add} - {*choices().drop}
    return [name for name in dataset.features if name in chosen]


def choose_columns(dataset: Dataset, names: list[str]) -> None:
    """Store the table's columns as changes, so that it goes on following the Data page."""
    start = _starting_columns(dataset)
    choose(
        add=tuple(name for name in names if name not in start),
        drop=tuple(name for name in start if name not in names),
    )


def _findings_on_data(dataset: Dataset, columns: list[str]) -> Iterator[Finding]:
    """Those on how the rows were read and what they stand for, as `analyze` gives them."""
    skipped = _incomplete(dataset, _candidates(dataset)).missing
    if left_out := [str(name) for name in skipped if name not in columns]:
        yield from _incomplete(dataset, (*columns, *left_out)).findings()
    if table := current_table():
        yield from (Finding("reading", note) for note in notes_of(dataset.frame))
        unused = set(dataset.features) - set(columns)
        for finding in (guess.finding for guess in table.resolved.guesses):
            if finding.kind not in ("time", "drift") and unused.isdisjoint(finding.columns):
                yield finding


@dataclass(frozen=True)
class OddsRequest:
    specification: Specification
    reference: tuple[tuple[str, str], ...]
    baseline: str | None
    method: str  # Empty goes on to Firth's correction if the classes are separated.
    findings: tuple[Finding, ...]

    @classmethod
    def of(cls, dataset: Dataset, view: InterpretView) -> "OddsRequest":
        """The request for the view's choices, less those that no longer apply."""
        columns = table_columns(dataset)
        specification = whole_specification(dataset).with_features(columns)
        reference = tuple(
            (name, level)
            for name, level in view.reference
            if name in specification.categorical and level in levels_of(dataset, name).categories
        )
        classes = target_of(dataset, specification.positive).classes
        several = len(classes) > 2
        baseline = view.baseline if several and view.baseline in classes else None
        findings = tuple(_findings_on_data(dataset, columns))
        return cls(specification, reference, baseline, "ml" if several else view.method, findings)


def _analyze(dataset: Dataset, request: OddsRequest, *, profile: bool) -> Analysis:
    label = "Working out profile-likelihood intervals" if profile else "Fitting the table"
    outcome = target_of(dataset, request.specification.positive)
    columns = read_columns(dataset.cases.frame, request.specification.terms)
    baseline = None if request.baseline is None else outcome.classes.index(request.baseline)
    return Analysis(
        dataset.frame,
        request.specification,
        complete_sample(dataset.cases, outcome, columns, dict(request.reference), baseline),
        firth=request.method == "firth",
        intervals="profile" if profile else "wald",
        findings=request.findings,
        progress=partial(report_progress, label),
    )


@dataset_cache(16, if_large=1)
def wald_table(dataset: Dataset, request: OddsRequest) -> Analysis:
    analysis = _analyze(dataset, request, profile=False)
    separated = any(each.kind in ("separation", "nearly_separated") for each in analysis.findings)
    if separated and not request.method and len(analysis.classes) == 2:
        del analysis  # So that two large fits never coexist.
        return _analyze(dataset, replace(request, method="firth"), profile=False)
    return analysis


@dataset_cache(16, if_large=8)
def term_picture(dataset: Dataset, request: OddsRequest, term: Term) -> Chart | None:
    """The chart of what the term would change, or None if it cannot be fitted."""
    with suppress(InputError):
        return missing_term_chart(wald_table(dataset, request), term)
    return None


@dataset_cache(16, if_large=1)
def _profile_table(dataset: Dataset, request: OddsRequest) -> Analysis:
    return _analyze(dataset, request, profile=True)


def profile_table(dataset: Dataset, request: OddsRequest) -> Analysis | None:
    """The table with profile intervals, or None under a progress bar until it is ready."""
    words = "Showing Wald's intervals while working out profile-likelihood ones"
    return in_background(words, _profile_table, dataset, request)
