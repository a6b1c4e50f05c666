"""What the model's mistakes on scored rows cost."""

import numpy as np
import streamlit as st

from logreg.analysis.gains import Costs, mistakes
from logreg.export.scoring import Scored
from logreg.ui.options import EVALUATE
from logreg.ui.state import change, kind_of, value_of
from logreg.ui.text import plain
from logreg.ui.widgets import showing
from logreg.words import amount, counted, quoted


def total_cost(scored: Scored, threshold: float, *, adjustable: bool) -> None:
    """Show what a two-class model's mistakes cost, and if `adjustable` offer a threshold."""
    with st.container(horizontal=True, gap="small"):
        for name in ("miss_cost", "false_alarm_cost"):
            _cost_field(name)
    view, p, known = EVALUATE.read(), scored.p[:, 1], scored.known_cases
    costs = Costs(view.miss_cost, view.false_alarm_cost)
    sizes = scored.sizes if known is None else known.sum(axis=1)
    hits = sizes * p if known is None else known[:, 1]

    def cost_of(called: np.ndarray) -> float:
        return costs.total(*mistakes(called, hits, sizes))

    misses, alarms = map(round, mistakes(p > threshold, hits, sizes))
    fixed = [cost_of(np.full(len(p), answer)) for answer in (False, True)]
    answer = quoted(scored.model.class_names[int(np.argmin(fixed))], 30)
    st.metric(
        "Expected total cost" if known is None else "Total cost", amount(cost_of(p > threshold))
    )
    words = (
        f"{'About ' if known is None else ''}{counted(misses, 'miss', 'misses')} and "
        f"{counted(alarms, 'false alarm')} at the threshold of {threshold:g}. Always answering "
        f"{answer} would cost {amount(min(fixed))}."
    )
    best = min(max(float(f"{costs.break_even:.3g}"), 0.001), 0.999)
    if best != threshold:
        words += f" These costs call for a threshold of {best:g}, at {amount(cost_of(p > best))}."
    st.caption(plain(words))
    if adjustable and best != threshold:
        st.button(f"Use {best:g}", on_click=change, kwargs={"threshold": best})


def _cost_field(name: str) -> None:
    kind = kind_of(name)
    shown = showing(f"typed_{name}", value_of(name), lambda cost: change(**{name: cost}))
    low, high = kind.stops  # type: ignore[attr-defined]
    st.number_input(kind.label, low, high, step=1.0, format="%g", help=kind.help, **shown)
