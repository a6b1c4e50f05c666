import numpy as np
import plotly.graph_objects as go
import pytest

from logreg.charts.chart import last_frame


@pytest.fixture
def valid_chart():
    """Check a chart with Plotly's own validation, which the app skips for speed."""

    def check(chart):
        figure = go.Figure(last_frame(chart.figure))
        words = [chart.title, last_frame(chart.note), *last_frame(chart.stats).values()]
        assert all(words)
        assert not {"nan", "nan%", "inf"} & set(" ".join(words).lower().replace(".", " ").split())
        for axis in (figure.layout.xaxis, figure.layout.yaxis):
            assert axis.range is None or np.isfinite(axis.range).all()
        return figure

    return check
