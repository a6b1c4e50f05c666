import pytest

from logreg.charts.room import shake_up_chart


@pytest.mark.parametrize("size", [1, 12, 13, 30, 150])
def test_the_axes_show_only_ranks_that_someone_holds(size):
    ranks = list(range(1, size + 1))
    layout = shake_up_chart(list(map(str, ranks)), ranks, ranks[::-1]).figure["layout"]
    for name in ("xaxis", "yaxis"):
        ticks = layout[name]["tickvals"]
        assert ticks[0] == 1
        assert len(ticks) <= 12
        assert set(ticks) <= set(ranks)
