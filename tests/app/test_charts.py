import pytest

from logreg.data.builtin import BUILT_IN, built_in
from logreg.settings import Settings
from logreg.ui.options import BoundaryView, EvaluateView, RaceView
from logreg.ui.scenes.boundary import boundary_scene
from logreg.ui.scenes.evaluate import evaluate_scene
from logreg.ui.scenes.optimizers import race_scene
from logreg.ui.scenes.playground import playground_scene
from logreg.ui.scenes.regularization import regularization_scene


@pytest.mark.parametrize("data", BUILT_IN)
def test_every_chart_is_valid_plotly_with_titled_axes(data, valid_chart):
    shown = built_in(data), Settings(data=data)
    scenes = [
        playground_scene(*shown, "test", None),
        boundary_scene(*shown, BoundaryView(shape="current")),
        race_scene(*shown, RaceView(solid=data == "iris")),
        regularization_scene(*shown),
        evaluate_scene(*shown, EvaluateView()),
    ]
    for chart in (chart for scene in scenes for chart in scene.charts.values()):
        figure = valid_chart(chart)
        if "xaxis" in chart.figure.get("layout", {}):
            assert figure.layout.xaxis.title.text
            assert figure.layout.yaxis.title.text or "Weights" in chart.title
