"""The buttons that mend a finding."""

from collections.abc import Callable
from functools import partial

from logreg.data.dataset import Dataset
from logreg.data.design import terms_setting
from logreg.inference import Analysis, Finding
from logreg.model.terms import Term
from logreg.ui.sections.interpret.choices import choose
from logreg.ui.sections.interpret.fitting import choose_columns, table_columns, whole_specification
from logreg.ui.state import change, change_roles, current_table, set_roles, value_of
from logreg.words import listed, quoted, shortened

MOST_BUTTONS = 4
PENALIZED = "See the penalized model"

Buttons = dict[str, Callable[[], None]]


def _drop(dataset: Dataset, *columns: object) -> None:
    choose_columns(dataset, [name for name in table_columns(dataset) if name not in columns])


def _put_back(dataset: Dataset, *columns: object) -> None:
    choose_columns(dataset, [*table_columns(dataset), *map(str, columns)])


def _add_term(dataset: Dataset, term: Term) -> None:
    change(terms=terms_setting(dataset, whole_specification(dataset).with_term(term)))


def _term_label(term: Term) -> str:
    if len(term.factors) > 1:
        return "Add the interaction"
    return "Add the curve" if term.curved else f"Use {shortened(term.name, 24)}"


def _named(*names: object) -> str:
    return listed((quoted(name, 24) for name in names), 2)


def show_penalized_model() -> None:
    change(solver="exact", lam=value_of("lam") or 1.0)
    choose(view="effects")


def buttons_for(dataset: Dataset, analysis: Analysis, finding: Finding) -> Buttons:
    if finding.kind == "collinear" and finding.columns[-1] in set(analysis.terms["column"]):
        return {}  # Only a level was redundant, so leaving its column out would lose the others.
    if finding.kind == "too_many_gaps":
        label = f"Put {_named(*finding.columns)} back"
        return {label: partial(_put_back, dataset, *finding.columns)}
    buttons: Buttons = {}
    table = current_table()
    for guess in table.resolved.guesses if table else ():
        if guess.finding == finding and guess.reversal:
            return {guess.button: partial(change_roles, **guess.reversal)}
    if finding.kind == "separation" and table:
        # A count that was taken for a category often has a rare level with one class only.
        categories = (str(name) for name in finding.columns if name in dataset.categorical)
        if counts := [name for name in categories if dataset.frame[name].dtype.kind in "iuf"]:
            label = f"Treat {_named(*counts)} as {'numbers' if len(counts) > 1 else 'a number'}"
            buttons[label] = partial(set_roles, dict.fromkeys(counts, "number"))
    for remedy in finding.remedies:
        if remedy.action == "use_firth":
            buttons["Use Firth's correction"] = partial(choose, method="firth")
        elif remedy.action == "use_penalty":
            buttons[PENALIZED] = show_penalized_model
        elif remedy.term:
            buttons[_term_label(remedy.term)] = partial(_add_term, dataset, remedy.term)
        elif remedy.action == "add_column" and table:
            kinds = {str(remedy.column): table.resolved.roles[remedy.column].kind}
            buttons[f"Put {_named(remedy.column)} back"] = partial(set_roles, kinds)
        elif remedy.baseline:
            label = f"Use {_named(remedy.baseline)} as the baseline"
            buttons[label] = partial(choose, baseline=remedy.baseline)
        elif finding.kind == "separation" and len(finding.columns) > 2:
            if len(finding.columns) <= len(analysis.features) / 2:
                label = f"Leave out these {len(finding.columns)}"
                buttons[label] = partial(_drop, dataset, *finding.columns)
            buttons[PENALIZED] = show_penalized_model
        elif remedy.action == "drop_column":
            buttons[f"Leave out {_named(remedy.column)}"] = partial(_drop, dataset, remedy.column)
    # Of a column and the many that give it, only the column itself is a sensible one to drop.
    many = finding.kind == "nearly_collinear" and len(buttons) > 3
    return dict(list(buttons.items())[: 1 if many else MOST_BUTTONS])
