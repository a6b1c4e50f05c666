import io
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from logreg import analyze
from logreg.charts.forest import forest_chart
from logreg.charts.odds_curves import curve_charts
from logreg.data.builtin import BUILT_IN, built_in
from logreg.data.dataset import Dataset
from logreg.export.report import html_report
from logreg.export.report.paper import paper_table
from logreg.export.report.tables import coefficient_frame, odds_table
from logreg.export.spreadsheet import to_csv
from logreg.model.specification import Specification
from logreg.settings import Settings


def starter_table(dataset, **options):
    return analyze(
        dataset.frame,
        dataset.target,
        positive=list(dataset.positive) or None,
        features=dataset.starters,
        categorical=dataset.categorical,
        **options,
    )


def body(report):
    return report[report.index("<body>") : report.index("<script>")]


@pytest.mark.parametrize("name", BUILT_IN)
def test_starters_have_a_readable_table_and_a_whole_report(name, valid_chart):
    dataset = built_in(name)
    analysis = starter_table(dataset)
    assert {finding.kind for finding in analysis.findings} <= {
        "few_events",
        "nonlinear",
        "interaction",
    }
    slopes = analysis.coefficients[analysis.terms["column"].notna()]
    assert slopes["odds_ratio"].between(1e-4, 1e4).all()
    valid_chart(forest_chart(analysis))
    report = body(html_report(dataset, analysis))
    for part in ("Data", "Odds ratios", "Model fit", "Marginal effects", "Methods", "Performance"):
        assert f">{part}</h" in report
    assert ">nan" not in report.lower()


def test_the_report_holds_the_reference_runs_score_and_admits_that_it_stopped_short():
    report = body(html_report(built_in("breast_cancer"), Settings()))
    assert "accuracy</th><td>96.5%" in report
    assert "455 training and 114 test rows" in report
    assert "has not converged" in report


def test_the_forest_plot_draws_the_published_interval():
    analysis = starter_table(built_in("challenger"), intervals="profile")
    dots = forest_chart(analysis).figure["data"][1]
    (centre,), errors = dots["x"], dots["error_x"]
    ends = np.exp([centre - errors["arrayminus"][0], centre + errors["array"][0]])
    np.testing.assert_allclose(ends, [0.597, 0.941], atol=5e-4)


def test_an_estimate_that_does_not_exist_is_neither_written_nor_drawn():
    frame = pd.DataFrame({"x": range(10), "y": [0] * 5 + [1] * 5})
    analysis = analyze(frame, "y", features=["x"], categorical=[])
    assert "x</th>" + "<td>–</td>" * 5 in odds_table(analysis)
    assert forest_chart(analysis) is None


def test_the_csv_names_its_classes_and_references():
    analysis = starter_table(built_in("penguins"), reference={"species": "Gentoo"})
    table = pd.read_csv(io.BytesIO(to_csv(coefficient_frame(analysis))), index_col="term")
    row = table.loc["species[Adelie]"]
    assert list(row[["class", "against", "reference"]]) == ["female", "male", "Gentoo"]
    np.testing.assert_allclose(table["odds_ratio"], analysis.coefficients["odds_ratio"])


def test_the_report_says_why_a_column_was_left_out():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 3)), columns=["a", "b", "grams"])
    dataset = Dataset(
        "births", frame.assign(low=frame.grams < 0), Specification.of("low", ("a",)), private=True
    )
    report = body(html_report(dataset, Settings()))
    assert "b</th><td>by choice" in report
    assert "grams</th><td>alone gives the target perfectly" in report


def test_names_stay_text():
    rng, name = np.random.default_rng(0), '"><img src=x></script>'
    columns = {name: rng.choice([name, "b"], 80), f"y{name}": rng.choice([name, "no"], 80)}
    frame = pd.DataFrame(columns)
    dataset = Dataset(name, frame, Specification.of(f"y{name}", [name], [name]), private=True)
    report = html_report(dataset, analyze(frame, f"y{name}", features=[name]))
    assert "<img src=x" not in report
    assert "&lt;img src=x&gt;" in report


def text_of(markup):
    return " ".join(unescape(re.sub("<[^>]+>", " ", markup)).split())


def test_a_report_has_only_the_scores_of_its_own_model():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=300)})
    frame["y"] = (rng.logistic(size=300) < frame.x).astype(int)
    frame["leak"] = frame.y + rng.normal(size=300) / 3
    dataset = Dataset("t", frame, Specification.of("y", ("x", "leak")), private=True)
    report = text_of(body(html_report(dataset, analyze(frame, "y ~ x"))))
    assert re.findall(r"AUC (0\.\d+)", report) == [f"{roc_auc_score(frame.y, frame.x):.3f}"]
    assert "The trained model" not in report and "leak by choice" in report
    assert "200 bootstrap resamples of the rows" in report


def test_the_papers_table_is_a_plain_grid_with_even_decimals():
    cells = {"sex": ["f", "f", "m", "m"] * 2, "site": [*"aaaabbbb"], "ill": [1, 0] * 4}
    frame = pd.DataFrame(cells).assign(n=[10, 90, 5, 5, 20, 10, 80, 20])
    markup = paper_table(analyze(frame, "ill ~ sex + site", count="n"))
    rows = [re.findall("<t[hd][^>]*>(.*?)</t[hd]>", row) for row in markup.split("<tr>")[1:]]
    assert {len(row) for row in rows} == {7}
    assert rows[2] == ["\N{EM SPACE}f", "130", "30 (23.1)", *["1 (reference)", ""] * 2]
    # (85 / 25) / (30 / 100), with Woolf's interval.
    assert rows[3][1:4] == ["110", "85 (77.3)", "11.33 (6.19 to 20.74)"]
    assert re.fullmatch(r"\d\.\d\d \(\d\.\d\d to \d\.\d\d\)", rows[3][5])


def test_curves_and_interactions_reach_the_report(valid_chart):
    dataset = built_in("penguins")
    analysis = analyze(dataset.frame, "sex ~ species * `bill depth (mm)` + ns(`body mass (g)`, 3)")
    for chart in (forest_chart(analysis), *curve_charts(analysis)):
        valid_chart(chart)
    report = text_of(body(html_report(dataset, analysis)))
    assert "natural cubic spline with knots at 2,700, " in report
    assert "bill depth (mm), per 1, where species is Gentoo" in report
    assert "Curves against a straight line" in report
    assert "nan" not in report.lower().split()


def test_long_names_stay_apart_in_the_forest_plot():
    topics = ("speed", "price", "staff", "speed and the price")
    names = [f"How satisfied are you with the {each} of our service overall?" for each in topics]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(99, 4)), columns=names)
    labels = forest_chart(analyze(frame.assign(y=np.arange(99) % 2), "y")).figure["layout"]["yaxis"]
    assert len(set(labels["ticktext"])) == 4
    assert "staff" in labels["ticktext"][2]
