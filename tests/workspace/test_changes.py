import numpy as np
import pytest

from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.workspace.changes import PrivatePart, at_address
from logreg.workspace.groups import public_texts
from logreg.workspace.history import MOST_STEPS, UndoHistory, difference
from logreg.workspace.shelf import Shelf
from logreg.workspace.tables import FileMissing, Table
from logreg.workspace.value import Workspace


def test_no_name_from_an_own_table_is_public(analyst, person):
    analyst.change(features=("tenure", "plan"), interpret_baseline="no")
    assert set(public_texts(analyst.workspace)) == {"data", "solver", "shape", "threshold", "lam"}
    built_in = person().change(data="penguins", terms="poly(`bill length (mm)`, 2)")
    assert public_texts(built_in.workspace) == built_in.workspace.texts


def test_a_threshold_goes_with_its_class_and_its_target(analyst):
    before = analyst.workspace
    assert analyst.change(positive=("yes",)).settings.threshold == 0.5
    analyst.workspace = before
    analyst.edit(lambda table: table.with_roles(table.roles_for("plan")))
    assert (analyst.settings.threshold, analyst.settings.positive) == (0.5, ())
    assert analyst.settings.lam == 2


def test_an_own_tables_choices_wait_while_built_in_data_is_used(analyst):
    before = analyst.workspace
    analyst.change(data="iris")
    assert (analyst.settings.threshold, analyst.settings.terms) == (0.5, "")
    assert analyst.change(data="upload").workspace == before


def test_leaving_a_column_out_takes_its_terms_and_no_others(analyst):
    analyst.change(terms="ns(tenure, 3) + log(bill)")
    analyst.edit(lambda table: table.with_kinds({"tenure": None}))
    assert analyst.run.design.specification.formula == "churn ~ log(bill) + C(plan)"
    assert not analyst.told


def test_a_column_that_is_put_back_joins_the_chosen_features(analyst):
    analyst.change(terms="", features=("bill",))
    analyst.edit(lambda table: table.with_kinds({"calls": "number"}))
    assert analyst.run.design.specification.features == ("bill", "calls")


def test_an_impossible_term_is_refused_and_the_old_one_stays(analyst):
    analyst.edit(lambda table: table.with_kinds({"calls": "number"})).change(terms="log(calls)")
    assert "“calls”" in analyst.told
    assert analyst.settings.terms == "ns(tenure, 3)"


def test_an_address_with_its_private_part_gives_the_whole_workspace(analyst):
    then = analyst.workspace
    analyst.change(positive=("yes",), lam=5).edit(lambda table: table.with_kinds({"bill": None}))
    address, private = public_texts(then), PrivatePart.of(then)
    back = at_address(analyst.workspace, address, private, analyst.shelf.dataset_of)
    assert back == (then, [])


def test_a_missing_file_is_asked_for_by_name_and_brings_every_choice_back(analyst, customers):
    before, weights = analyst.workspace, analyst.run.trace.thetas[-1]
    analyst.shelf = Shelf()
    with pytest.raises(FileMissing, match=r"churn\.csv"):
        analyst.shelf.dataset_of(before)
    assert analyst.load(customers(), "renamed.csv").workspace == before
    np.testing.assert_array_equal(analyst.run.trace.thetas[-1], weights)


def test_next_months_file_keeps_the_choices_and_says_what_differs(analyst, customers):
    settings = analyst.settings
    analyst.load(customers(1, 260).assign(region="north"), "june.csv", sep=";")
    assert analyst.settings == settings
    assert analyst.run.design.specification.features == ("tenure", "bill", "plan")
    assert "260 rows, where that had 200. New: “region”." in analyst.told


def test_a_corrected_file_keeps_the_class_that_the_threshold_is_for(person, customers):
    first = customers().assign(churn=["red"] * 60 + ["green"] * 140).sample(frac=1, random_state=0)
    someone = person().load(first).change(threshold=0.2)
    assert someone.run.design.classes[1] == "red"
    someone.load(first.assign(churn=first["churn"].map({"red": "green", "green": "red"})))
    assert (someone.run.design.classes[1], someone.settings.threshold) == ("red", 0.2)
    someone.load(first.assign(churn=first["churn"].map({"red": "cyan", "green": "teal"})))
    assert someone.settings.threshold == 0.5
    assert "threshold is back at 0.5" in someone.told


def test_a_column_that_is_now_read_otherwise_is_named(person, customers):
    someone = person().load(customers()).load(customers().assign(calls=7))
    assert "“calls” is now left out (it was a number)" in someone.told


def test_another_table_starts_from_the_defaults(analyst, customers):
    analyst.load(customers().add_prefix("other "))
    assert analyst.workspace.texts == {"data": "upload", "solver": "exact", "shape": "current"}


def test_a_file_that_cannot_be_used_changes_nothing(analyst, customers):
    before, table = analyst.workspace, analyst.shelf.table
    with pytest.raises(InputError, match="only one class"):
        analyst.load(customers().assign(churn="no"))
    assert (analyst.workspace, analyst.shelf.table, len(analyst.shelf.files)) == (before, table, 1)


def test_a_link_to_an_upload_keeps_its_settings_for_the_file(person, customers):
    settings = person().change(data="upload", lam=30).load(customers()).settings
    assert (settings.data, settings.lam) == ("upload", 30)


def test_another_reading_keeps_the_choices(analyst):
    settings, options = analyst.settings, ReadOptions(encoding="cp1252")
    analyst.edit(lambda table: Table.open(table.file, options, table.roles, table))
    assert analyst.settings == settings
    assert "calls" not in analyst.run.dataset.features


def test_those_who_share_a_table_share_its_data_set(analyst):
    table, other = analyst.shelf.table, Shelf()
    other.add(table.file)
    assert other.table_of(table.source).dataset is table.dataset


def steps(*all_texts):
    history = UndoHistory()
    for texts in all_texts:
        history = UndoHistory(Workspace(texts), history.settled, history.past).settle()
    return history


def test_undo_and_redo_walk_the_steps_and_a_new_change_ends_redo():
    history = steps({"lam": "2"}, {"lam": "3"})
    assert difference(history.present, history.undo().present) == "“Lambda”"
    assert history.undo().undo().undo().present == Workspace()
    assert history.undo().undo().redo().redo().redo() == history
    undone = history.undo()
    other = UndoHistory(Workspace({"lam": "9"}), undone.settled, undone.past, undone.future)
    assert other.redo().present.texts == {"lam": "9"}
    assert len(steps(*({"seed": str(n)} for n in range(200))).past) == MOST_STEPS


def test_undo_keeps_lesson_progress_and_brings_back_what_was_restarted():
    history = steps({"lam": "2"}, {"lam": "2", "reached": "a.1"})
    assert history.undo().present.texts == {"reached": "a.1"}
    assert steps({"reached": "a.1,b.1"}, {"reached": "b.1"}).undo().present.texts == {
        "reached": "a.1,b.1"
    }
