import numpy as np
import pandas as pd
import pytest

from logreg.charts.distribution import balance_chart, distribution_chart
from logreg.data.design import design_of
from logreg.data.reading import ReadOptions
from logreg.data.target import encode_target
from logreg.errors import InputError
from logreg.settings import Settings
from logreg.workspace.tables import File, Table


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    score = rng.normal(size=200)
    passed = score + rng.normal(size=200) > 0.5
    columns = {
        "id": np.arange(200),
        "score": score,
        "tier": rng.integers(1, 4, 200),
        "certificate": np.where(passed, "issued", "none"),
        "outcome": np.where(passed, "Yes", "No"),
    }
    frame = pd.DataFrame(columns)
    frame.loc[:2, "outcome"] = None
    return frame.to_csv(index=False).encode()


def dataset(page):
    return page.dataset


def test_defaults_need_no_clicks(visit, table):
    page = visit("data", table)
    assert dataset(page).features == ("score", "tier")
    assert "tier" in dataset(page).categorical
    assert "probability of **Yes**" in page.text
    assert "no target: 3 rows" in page.text


def test_a_leak_is_put_back_with_one_click(visit, table):
    page = visit("data", table)
    assert "“certificate” was left out" in page.text
    page.app.button(key="guess_0").click().run()
    assert "certificate" in dataset(page).features


def test_a_count_left_out_by_guess_is_put_back_with_one_click(visit, table):
    page = visit("data", table.replace(b"id,", b"floor,", 1))
    assert "“floor” is left out" in page.text
    assert "Left out: floor and certificate." in page.text
    page.app.button(key="guess_1").click().run()
    assert "floor" in dataset(page).features


@pytest.mark.parametrize(("limit", "kept"), [(2, ("score",)), (3, ("score", "tier"))])
def test_too_wide_a_table_is_narrowed_with_one_click(visit, table, monkeypatch, limit, kept):
    monkeypatch.setenv("LOGREG_MAX_MODEL_COLUMNS", str(limit))
    page = visit("data", table)
    if len(kept) == 1:
        assert "It fits without “tier”" in page.text
        page.app.button(key="narrow").click().run()
    assert not page.app.error
    assert dataset(page).features == kept
    assert design_of(dataset(page), Settings().recipe).train.X.shape[1] <= limit


def test_a_class_of_one_row_is_warned_of(visit):
    rows = "".join(f"{row % 7}.5,{int(row == 3)}\n" for row in range(40))
    assert "“y = 1” has only 1 row" in visit("data", f"x,y\n{rows}".encode()).text


def test_the_feature_plotted_first_is_a_telling_one(visit, table):
    assert visit("data", table).app.selectbox[-1].value == "score"
    assert visit("data", data="iris").app.selectbox[-1].value.startswith("petal")


@pytest.mark.parametrize("classes", [2, 9])
def test_the_classes_bars_stand_apart_and_each_add_up_to_one(valid_chart, classes):
    target = encode_target(pd.Series(np.arange(900) % classes, name="y"))
    valid_chart(balance_chart(target))
    rng = np.random.default_rng(0)
    wholes = rng.integers(70, size=900)
    for values in (rng.normal(size=900), wholes * 1.0, pd.Categorical((wholes % 3).astype(str))):
        figure = valid_chart(distribution_chart("x", values, target))
        assert np.diff([bars.offset for bars in figure.data]) == pytest.approx(figure.data[0].width)
        totals = [sum(bars.x if bars.orientation == "h" else bars.y) for bars in figure.data]
        assert totals == pytest.approx([1] * min(classes, 6))


def test_a_continuous_target_is_refused_and_nothing_is_lost(visit, table):
    page = visit("data", table)
    page.app.selectbox(key="target").select("score").run()
    assert "continuous measurement" in page.text
    assert dataset(page).target == "outcome"


def test_no_name_from_the_table_reaches_the_url(visit, table):
    page = visit("data", table, features="score")
    page.app.selectbox(key="positive").select("No").run()
    assert "probability of **No**" in page.text
    assert page.params == {"data": "upload", "solver": "exact"}


def test_choices_survive_another_reading_and_another_target(table):
    first = Table.open(File("a.csv", table)).with_kinds({"tier": "number"})
    again = Table.open(first.file, ReadOptions(encoding="cp1252"), first.roles)
    other = again.with_roles(again.roles_for("tier"))
    assert "tier" not in other.with_roles(other.roles_for("outcome")).dataset.categorical


def test_text_cannot_be_made_a_number(table):
    with pytest.raises(InputError, match="holds no numbers"):
        Table.open(File("a.csv", table)).with_kinds({"certificate": "number"})


def test_numbers_too_far_apart_to_subtract_are_not_drawn(visit):
    page = visit("data", b"x,y\n" + b"-1.7e308,a\n1.7e308,b\n0.5,a\n0.5,b\n" * 9)
    assert "too large to draw" in page.stages[-1]["scene"]["charts"][0]["note"]
