"""The trained model's weights, and what each column does to the probability."""

import streamlit as st

from logreg.analysis.explanation import effect_of, strongest_columns
from logreg.charts.explanation import effect_chart, final_weights_chart
from logreg.experiment import Run
from logreg.export.report.tables import weight_table
from logreg.ui.sections.interpret.choices import bound, choices, choose, offered
from logreg.ui.stage import show_charts

CURVES, MOST_CURVES = 4, 12


def effects_view(run: Run) -> None:
    ranked = strongest_columns(run)
    weights, curves = st.columns([2, 3], gap="small")
    with weights:
        units = choices().units
        st.segmented_control(**offered("units", units), required=True)
        chart = final_weights_chart(run, standardized=units == "standardized")
        show_charts("weights", {"weights": chart}, 470)
        if run.dataset.categorical & set(ranked):
            st.caption("A level's weight is against the commonest level of its column.")
        if any(term.curved or len(term.factors) > 1 for term in run.design.encoder.terms):
            st.caption("The weights of a curve or an interaction mean something only together.")
        numbers = st.expander("The weights as numbers", key="weight_table", on_change="rerun")
        if numbers.open:
            numbers.html(weight_table(run))
    with curves:
        names = [name for name in choices().curves if name in ranked][:MOST_CURVES]
        names = st.multiselect(
            "Each column's effect on the probability, with the others at their average",
            ranked,
            max_selections=MOST_CURVES,
            placeholder=f"The strongest {min(CURVES, len(ranked))}. Choose others",
            **bound("curves", names, lambda picked: choose(curves=tuple(picked))),
        )
        charts = {
            f"effect{place}": effect_chart(effect_of(run, name), run.design.classes)
            for place, name in enumerate(names or ranked[:CURVES])
        }
        keys = list(charts)
        grid = [f"{keys[i]} {keys[min(i + 1, len(keys) - 1)]}" for i in range(0, len(keys), 2)]
        show_charts("effects", charts, 235 * max(len(grid), 2), grid)
