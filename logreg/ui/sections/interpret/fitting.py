"""From the person's choices to the statistical table."""

from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st

from logreg.data.dataset import Dataset, remembered
from logreg.data.design import target_of, values_of
from logreg.inference import Analysis, analyze
from logreg.inference.columns import Gappy, read_columns
from logreg.inference.omissions import too_many_gaps
from logreg.progress import report
from logreg.ui.options import InterpretView
from logreg.ui.sections.columns import used_features
from logreg.ui.sections.interpret.choices import choices, choose
from logreg.ui.stage.conversation import PATIENCE
from logreg.ui.stage.job import Job
from logreg.ui.stage.mount import awaited_job
from logreg.ui.state import value_of


@remembered(16, if_large=2)
def _gappy(dataset: Dataset, columns: tuple[str, ...]) -> Gappy:
    target = target_of(dataset, ())
    return Gappy.among(read_columns(dataset.frame, target, columns, dataset.categorical), target)


def _candidates(dataset: Dataset) -> tuple[str, ...]:
    used = used_features(dataset)
    return tuple(name for name in dataset.starters if name in used) or used


def _starting_columns(dataset: Dataset) -> list[str]:
    candidates = _candidates(dataset)
    gappy = _gappy(dataset, candidates).missing
    return [name for name in candidates if name not in gappy]


def table_columns(dataset: Dataset) -> list[str]:
    chosen = {*_starting_columns(dataset), *choices().add} - {*choices().drop}
    return [name for name in dataset.features if name in chosen]


def choose_columns(dataset: Dataset, names: list[str]) -> None:
    """Kept as changes, so that the table goes on following the Data page."""
    start = _starting_columns(dataset)
    choose(
        add=tuple(name for name in names if name not in start),
        drop=tuple(name for name in start if name not in names),
    )


@dataclass(frozen=True)
class Request:
    positive: tuple[str, ...]
    columns: tuple[str, ...]
    gappy: tuple[str, ...]  # Left out by default, and not put back.
    reference: tuple[tuple[str, str], ...]
    baseline: str | None
    method: str  # Empty goes on to Firth's correction if the classes are separated.

    @classmethod
    def of(cls, dataset: Dataset, view: InterpretView) -> "Request":
        """Without the choices that no longer apply."""
        columns, classes = table_columns(dataset), target_of(dataset, value_of("positive")).classes
        reference = tuple(
            (name, level)
            for name, level in view.reference
            if name in columns
            and isinstance(values := values_of(dataset, name), pd.Categorical)
            and level in values.categories
        )
        several = len(classes) > 2
        baseline = view.baseline if several and view.baseline in classes else None
        method = "ml" if several else view.method
        skipped = map(str, _gappy(dataset, _candidates(dataset)).missing)
        gappy = tuple(name for name in skipped if name not in columns)
        return cls(value_of("positive"), tuple(columns), gappy, reference, baseline, method)


def _with_numbers_read(dataset: Dataset, columns: tuple[str, ...]) -> pd.DataFrame:
    """`analyze` takes text for a category, even if the Data page has it as a number."""
    frame = dataset.frame.copy(deep=False)
    for name in columns:
        if name not in dataset.categorical and frame[name].dtype.kind not in "iuf":
            frame[name] = values_of(dataset, name)
    return frame


def _analyze(dataset: Dataset, request: Request, *, profile: bool) -> Analysis:
    label = "Working out profile-likelihood intervals" if profile else "Fitting the table"
    analysis = analyze(
        _with_numbers_read(dataset, request.columns),
        dataset.target,
        positive=target_of(dataset, request.positive).positive,
        features=request.columns,
        categorical=dataset.categorical,
        reference=dict(request.reference),
        baseline=request.baseline,
        firth=request.method == "firth",
        intervals="profile" if profile else "wald",
        progress=partial(report, label),
    )
    if request.gappy:
        analysis.findings[:0] = too_many_gaps(_gappy(dataset, request.columns + request.gappy))
    return analysis


@remembered(16, if_large=1)
def wald_table(dataset: Dataset, request: Request) -> Analysis:
    analysis = _analyze(dataset, request, profile=False)
    separated = any(each.kind in ("separation", "nearly_separated") for each in analysis.findings)
    if separated and not request.method and len(analysis.classes) == 2:
        del analysis  # So that two large fits never coexist.
        return _analyze(dataset, replace(request, method="firth"), profile=False)
    return analysis


@remembered(16, if_large=1)
def _profile_table(dataset: Dataset, request: Request) -> Analysis:
    return _analyze(dataset, request, profile=True)


def profile_table(dataset: Dataset, request: Request) -> Analysis | None:
    """None, under a progress bar, while it is worked out. The page stays usable meanwhile."""
    job = awaited_job("profile", _profile_table, dataset, request)
    if not (analysis := job.result()):
        _await(job)
    return analysis


@st.fragment(run_every=PATIENCE)
def _await(job: Job) -> None:
    if job.wait(0):
        st.rerun()
    words = "Working out profile-likelihood intervals. Until then, Wald's are shown."
    st.progress(job.progress.fraction, words)
