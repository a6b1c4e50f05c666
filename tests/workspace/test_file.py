import io
import json
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from logreg.data.builtin import built_in
from logreg.data.reading import ReadOptions
from logreg.errors import InputError
from logreg.experiment import run_experiment
from logreg.export.model import model_of
from logreg.export.spreadsheet import to_csv
from logreg.limits import MB
from logreg.model.file import model_json
from logreg.settings import Settings
from logreg.settings.kinds import kinds_of
from logreg.ui.state import EXPERIMENT
from logreg.workspace import roles
from logreg.workspace.file import is_work_file, open_work, work_bytes
from logreg.workspace.pins import pin_of, restored, runs_table
from logreg.workspace.shelf import OpenedModel
from logreg.workspace.tables import File
from logreg.workspace.value import NewRows

FIXTURE = Path(__file__).parent / "version-1.logreg"


def pin(person, name):
    now = person.workspace
    new = pin_of(name, person.run, now.source if now.on_own_table else None)
    person.workspace = replace(now, pins=(*now.pins, new))


def saved_by(person):
    return work_bytes(person.workspace, person.shelf)


def opened(person, content):
    return person.take(open_work(content, person.shelf))


def repacked(content, edit=None, entries=None, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    if edit:
        edit(document := json.loads(parts["work.json"]))
        parts["work.json"] = json.dumps(document)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, part in (parts | (entries or {})).items():
            archive.writestr(name, part)
    return packed.getvalue()


def test_saved_work_opens_whole_for_someone_else(analyst, person, customers):
    pin(analyst, "May")
    model = File("may.json", model_json(model_of(analyst.run.dataset, analyst.settings)))
    analyst.load(customers(1), "june.csv").change(reached=("07-xor.1",), interpret_view="why")
    model_id = analyst.shelf.add_model(OpenedModel.of(model))
    rows = NewRows(
        analyst.shelf.add(File("new.csv", b"tenure;bill\n1;2")).id, ReadOptions(decimal=",")
    )
    analyst.workspace = replace(analyst.workspace, model=model_id, new_rows=rows)
    content = saved_by(analyst)
    assert is_work_file("renamed.zip", content)

    other = opened(person(), content)
    assert (other.workspace, other.told) == (analyst.workspace, "")
    np.testing.assert_array_equal(other.run.trace.thetas[-1], analyst.run.trace.thetas[-1])
    assert other.shelf.model_of(model_id).model.target == "churn"
    assert other.shelf.file(rows.file).content.startswith(b"tenure;")
    may = other.workspace.pins[0]
    other.take(restored(other.workspace, may, other.shelf.dataset_of))
    assert other.run.trace.costs[-1] == may.scores["Cost"]


def test_work_on_built_in_data_opens(person):
    someone = person().change(data="wine", lam=3)
    pin(someone, "a")
    assert opened(person(), saved_by(someone)).workspace == someone.workspace


def test_version_1_gives_the_numbers_that_it_was_saved_with(person):
    someone = opened(person(), FIXTURE.read_bytes())
    design = someone.run.design
    assert someone.told == ""
    assert design.specification.formula == "churn ~ ns(tenure, 3) + bill + C(plan)"
    assert (design.classes[1], someone.settings.threshold) == ("no", 0.3)
    assert someone.run.trace.costs[-1] == pytest.approx(0.5299761381436693, rel=1e-9)
    assert [each.name for each in someone.workspace.pins] == ["Reference", "Curved"]
    assert someone.shelf.model_of(someone.workspace.model).model.target == "churn"


def test_work_that_read_a_side_table_as_data_still_does(person, customers):
    key = pd.DataFrame({"": None, "code": ["a", "b", "c"], "meaning": ["one", "two", "three"]})
    someone = person().load(pd.concat([customers(), key], axis=1))
    assert "code" not in someone.workspace.source.columns
    kept = ReadOptions().answered("side table", "keep")
    someone.edit(lambda table: table.open(table.file, kept, table.roles))
    source = someone.workspace.source
    unanswered = replace(source, options=ReadOptions(), layout=replace(source.layout, answers=()))
    other = opened(
        person(), work_bytes(replace(someone.workspace, source=unanswered), someone.shelf)
    )
    assert "code" in other.shelf.dataset_of(other.workspace).frame
    np.testing.assert_array_equal(other.run.trace.theta, someone.run.trace.theta)


def test_later_defaults_cannot_alter_old_work(analyst, person, monkeypatch):
    content, resolve = saved_by(analyst), roles.resolve

    def other_defaults(frame, target, **given):
        given["group"] = "plan" if given["group"] is None else given["group"]
        if isinstance(target, str):
            return resolve(frame, target, features=["tenure"], **given)
        return resolve(frame, target, **given)

    monkeypatch.setattr(roles, "resolve", other_defaults)
    other = opened(person(), content)
    assert other.run.design.specification == analyst.run.design.specification
    other.edit(lambda table: table.with_kinds({"calls": "number"}))
    specification = other.run.design.specification
    assert (specification.features, specification.group) == (
        ("tenure", "bill", "plan", "calls"),
        None,
    )


def table_with(**fields):
    return lambda work: work["table"].update(fields)


DAMAGE = {
    "cut short": (lambda good: good[:-40], "damaged or cut short"),
    "empty": (lambda good: b"", "not a logreg work file"),
    "a table": (lambda good: b"x,y\n1,2\n", "not a logreg work file"),
    "bzip2": (lambda good: repacked(good, method=zipfile.ZIP_BZIP2), "not a logreg work file"),
    "no JSON": (lambda good: repacked(good, entries={"work.json": "{"}), "read as JSON"),
    "newer": (lambda good: repacked(good, lambda w: w.update(version=2)), "Upgrade logreg"),
    "wrong type": (lambda good: repacked(good, table_with(rows="9")), "“table.rows” must be a"),
    "other rows": (lambda good: repacked(good, table_with(rows=9)), "does not have the rows"),
    "no column": (lambda good: repacked(good, table_with(columns=["x"])), "“table.columns”"),
    "options": (lambda good: repacked(good, table_with(read_as={"x": 1})), "“table.read_as”"),
    "code": (
        lambda good: repacked(good, table_with(specification={"formula": "churn ~ exec(bill)"})),
        "“table.specification” is not valid",
    ),
    "edited table": (
        lambda good: repacked(good, entries={zipfile.ZipFile(io.BytesIO(good)).namelist()[1]: "x"}),
        "is no longer “churn.csv”",
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_file_is_refused_and_harms_nothing(analyst, person, customers, name):
    damage, message = DAMAGE[name]
    other = person().load(customers(5), "mine.csv")
    held = dict(other.shelf.files), other.shelf.table
    with pytest.raises(InputError, match=message):
        open_work(damage(saved_by(analyst)), other.shelf)
    assert (other.shelf.files, other.shelf.table) == held


def test_no_changed_byte_or_field_gives_a_traceback(person):
    good, rng = FIXTURE.read_bytes(), np.random.default_rng(0)
    places = [*range(60), *range(len(good) - 330, len(good))]
    files = [good[:at] + bytes([good[at] ^ rng.integers(1, 256)]) + good[at + 1 :] for at in places]

    def spoil(part):
        key = rng.choice(list(part))
        if isinstance(inner := part[key], list) and inner and isinstance(inner[0], dict):
            inner = inner[-1]
        if isinstance(inner, dict) and inner and rng.random() < 0.9:
            spoil(inner)
        else:
            part[key] = [None, -1, "", "bill", [], ["bill"], {}, True][rng.integers(8)]

    refused = 0
    for content in files[::3] + [repacked(good, spoil) for _ in range(120)]:
        try:
            assert opened(person(), content).run
        except InputError:
            refused += 1
    assert 60 < refused < 250


def test_the_unpacked_size_is_bounded_even_if_the_archive_lies(analyst, person, monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_UNPACKED_MB", "2")
    large = repacked(saved_by(analyst), entries={"work.json": b" " * (30 * MB)})
    with pytest.raises(InputError, match="over the limit of 2 MB"):
        open_work(large, person().shelf)
    lying = large.replace((30 * MB).to_bytes(4, "little"), (1000).to_bytes(4, "little"))
    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        open_work(lying, person().shelf)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * MB


def test_each_downloaded_run_can_be_rebuilt(analyst, person):
    someone = person().change(data="wine", solver="sgd", learning_rate=0.0123, iterations=20)
    pin(someone, "one")
    someone.change(features=("alcohol", "hue"), standardize=False, batch_size=8, seed=7, lam=0.25)
    pin(someone, "two")
    table = pd.read_csv(io.BytesIO(to_csv(runs_table(someone.workspace.pins))), na_filter=False)
    for name in ("learning_rate", "iterations", "lam", "l1_ratio", "test_share", "threshold"):
        assert pd.api.types.is_numeric_dtype(table[name])
    for row in table.to_dict("records"):
        settings = EXPERIMENT.parse({name: str(row[name]) for name in kinds_of(Settings)})
        cost = run_experiment(built_in(row["data"]), settings).trace.costs[-1]
        assert cost == pytest.approx(row["Cost"], rel=1e-12)

    pin(analyst, "own")
    own = runs_table(analyst.workspace.pins).iloc[0]
    assert own[["file", "positive"]].tolist() == ["churn.csv", "no"]
    assert own["formula"] == "churn ~ ns(tenure, 3) + bill + C(plan)"
