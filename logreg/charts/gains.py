"""The gains chart: how much of a class is found by going down the ranked rows."""

from collections.abc import Sequence

import numpy as np

from logreg.analysis.gains import Gains
from logreg.charts.chart import Chart
from logreg.charts.style import GREY, axis, class_colour, figure_of, line, points, text
from logreg.words import counted, quoted

SHARES = np.linspace(0, 1, 201)
FEWEST_FOR_A_TENTH = 20  # Cases.


def gains_chart(
    classes: Sequence[str], code: int, expected: Gains | None, actual: Gains | None
) -> Chart:
    """The gains of a class: `expected` by its probabilities, and `actual` by the outcomes."""
    name, colour = quoted(classes[code], 30), class_colour(classes, code)
    hover = {"hovertemplate": "the top %{x:.1%} holds %{y:.1%}"}
    traces = [line([0, 1], [0, 1], "at random", color=GREY, width=1, dash="dash")]
    if expected:
        look = {"width": 2, "dash": "dot"} if actual else {"width": 3}
        traces.append(line(SHARES, expected.at(SHARES), "expected", color=colour, **look) | hover)
    if actual:
        traces.append(line(SHARES, actual.at(SHARES), "actual", color=colour, width=3) | hover)
    note = f"No row has any chance of {name}."
    if gains := actual or expected:
        share, part = (0.1, "tenth") if gains.cases >= FEWEST_FOR_A_TENTH else (0.5, "half")
        held = float(gains.at(share))
        traces.append(points([share], [held], "", {"color": colour, "size": 11}, hoverinfo="skip"))
        if actual:
            cases = counted(round(gains.hits), "case")
            note = f"The top {part} holds {held:.0%} of the {cases} of {name}"
        else:
            note = (
                f"If the probabilities hold, the top {part} has {held:.0%} of the cases of {name}"
            )
        note += f": {held / share:.1f} times as many as a random {part}."
    across, up = (
        axis(title, [-0.02, 1.03], tickformat=".0%", dtick=0.25)
        for title in ("share of the rows, likeliest first", f"share of {text(classes[code], 22)}")
    )
    return Chart("Gains", note, figure_of(traces, across, up, margin={"l": 58}))
