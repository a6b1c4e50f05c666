"""The statistical table's companions, each worked out only when it is shown."""

from collections.abc import Callable
from functools import partial
from typing import Any

from logreg.export.report.cells import fixed, p_text, span, term_rows
from logreg.export.report.markup import bullets, footnote, table
from logreg.export.report.paper import paper_table, performance_table
from logreg.export.report.tables import intercepts
from logreg.inference import Analysis
from logreg.words import counted, listed, percent, signif

INFLUENTIAL_ROWS = 10


def _sentences(analysis: Analysis) -> str:
    sentences = [*analysis.odds_ratios["sentence"], *intercepts(analysis)["sentence"]]
    return bullets(sentences) + footnote("These are associations. They do not show cause.")


def _fit(analysis: Analysis) -> str:
    fit = analysis.statistics
    equals = "= " if 0.001 <= fit.p_value <= 0.999 else ""
    test = f"χ²({fit.df}) = {fixed(fit.chi_square)}, p {equals}{p_text(fit.p_value)}"
    rows = [
        (f"{_test_name(analysis)} test", test, "Against the intercept alone."),
        ("Log-likelihood", fixed(fit.log_likelihood), "Nearer zero is a closer fit."),
        ("Deviance", fixed(fit.deviance), f"{fixed(fit.null_deviance)} for the intercept alone."),
        ("AIC", fixed(fit.aic), "Of models fitted to the same rows, prefer the lowest."),
        ("BIC", fixed(fit.bic), "Like AIC, with a higher price on each term."),
        ("McFadden R²", fixed(fit.mcfadden, 3), "The share of the deviance that is explained."),
        ("Cox–Snell R²", fixed(fit.cox_snell, 3), "From the likelihood ratio. It cannot reach 1."),
        ("Nagelkerke R²", fixed(fit.nagelkerke, 3), "Cox–Snell, rescaled to reach 1."),
        ("Tjur R²", fixed(fit.tjur, 3), "The gap between the two classes' mean probabilities."),
    ]
    defined = [row for row in rows if not row[1].endswith("–")]
    note = footnote("Only the test allows for the groups.") if analysis.groups_used else ""
    return table(["Measure", "Value", "Meaning"], defined, "words") + note


def _test_name(analysis: Analysis) -> str:
    return analysis.test_name[0].upper() + analysis.test_name[1:]


def _column_tests(analysis: Analysis) -> str:
    def cells(row: Any) -> list[str]:
        return [fixed(row.chi_square), row.df, p_text(row.p_value)]

    rows = list(term_rows(analysis.column_tests(), cells, ""))
    if len(shapes := analysis.term_tests()):
        rows += ["Curves against a straight line, and interactions against none"]
        rows += term_rows(shapes, cells, "")
    return table(["Column", "χ²", "Degrees of freedom", "p-value"], rows) + footnote(
        f"{_test_name(analysis)} tests: does the model fit worse without the column? Its levels, "
        "its curve and its interactions are tested together."
    )


def _coefficients(analysis: Analysis) -> str:
    def cells(row: Any) -> list[str]:
        interval = span(row.estimate_low, row.estimate_high, partial(signif, digits=4))
        return [signif(row.estimate, 4), signif(row.std_error, 4), interval, p_text(row.p_value)]

    rows = term_rows(analysis.coefficients, cells, f"against “{analysis.baseline}”")
    return table(["Term", "Estimate", "Std. error", "95% interval", "p-value"], rows) + footnote(
        f"In log-odds, as R gives them for {analysis.formula}. Those of a curve or an interaction "
        "mean something only together."
    )


def _marginal_effects(analysis: Analysis) -> str:
    def points(share: float) -> str:
        return signif(100 * share)

    def cells(row: Any) -> list[str]:
        interval = span(row.ci_low, row.ci_high, points)
        return [points(row.effect), interval, p_text(row.p_value), points(row.std_error)]

    header = ["Term", "Percentage points", "95% Wald interval", "p-value", "Std. error"]
    subject = f"“{analysis.classes[1]}”" if len(analysis.classes) == 2 else "each class"
    return table(header, term_rows(analysis.marginal_effects, cells, "")) + footnote(
        f"The change in the probability of {subject}, averaged over the {analysis.unit}s: for a "
        "number, its slope per unit; for a level, its difference from the reference."
    )


def _inflation(analysis: Analysis) -> str:
    factors = analysis.variance_inflation
    rows = term_rows(factors, lambda row: [fixed(row.vif), row.df, fixed(row.vif_per_term)], "")
    return table(["Column", "Variance inflation", "Terms", "Per term"], rows) + footnote(
        "How many times larger an estimate's variance is because its column overlaps with the "
        "others. 1 is no overlap; above 5 to 10 per term is usually thought high."
    )


def _influence(analysis: Analysis) -> str:
    every = analysis.influence
    rows = [
        (
            row.sheet_row,
            fixed(row.cooks_distance, 3),
            fixed(row.leverage, 3),
            percent(row.probability),
        )
        for row in every.head(INFLUENTIAL_ROWS).itertuples()
    ]
    note = (
        "The rows that move the estimates most, as the file numbers them. A distance near 1 or "
        "above deserves a look at the row. Leverage is how unusual its values are."
    )
    if analysis.unit == "case":
        note += " Each is for one of the row's cases."
    if alone := list(map(str, every["sheet_row"][every["cooks_distance"].isna()])):
        note += f" Alone in deciding an estimate: {counted(len(alone), 'row')} ({listed(alone)})."
    header = ["Row", "Cook's distance", "Leverage", "Probability of its own class"]
    return table(header, rows) + footnote(note)


def details_of(analysis: Analysis) -> dict[str, tuple[str, Callable[[Analysis], str]]]:
    """By name, the title of each further part and the function that works it out."""
    shaped = analysis.curved or analysis.interactions
    of_terms = {
        "crude": ("Crude and adjusted", paper_table),
        "performance": ("Performance", performance_table),
        **({"coefficients": ("Coefficients", _coefficients)} if shaped else {}),
        "tests": ("Column tests", _column_tests),
        "marginal": ("Marginal effects", _marginal_effects),
        "inflation": ("Variance inflation", _inflation),
    }
    return {
        "words": ("In words", _sentences),
        "fit": ("Model fit", _fit),
        **(of_terms if analysis.terms["column"].notna().any() else {}),
        "influence": ("Influential rows", _influence),
    }
