"""What `resolve` guesses about a table's rows, and what it leaves alone."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from statsmodels import datasets as statsmodels_data

from logreg.errors import InputError
from logreg.model.defaults import default_target, resolve

GUESSES = {"counts", "repeated", "duplicates", "time", "drift", "missing_code"}


def ordinary(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows).round(3)
    return pd.DataFrame(
        {
            "x": x,
            "age": rng.integers(20, 70, rows),
            "site": rng.choice(["north", "south", "east"], rows),
            "y": (x + rng.logistic(size=rows) > 0) * 1,
        }
    )


def kinds(frame, target="y", **arguments):
    return {finding.kind for finding in resolve(frame, target, **arguments).findings}


def crosstab(name):
    cells = itertools.product(["f", "m"], ["a", "b", "c"], ["no", "yes"])
    frame = pd.DataFrame(cells, columns=["sex", "arm", "y"])
    return frame.assign(**{name: [40, 10, 15, 35, 0, 7, 61, 12, 22, 30, 9, 3]})


def visits(people=60, seed=0):
    rng = np.random.default_rng(seed)
    who = np.arange(people).repeat(4)
    return pd.DataFrame(
        {
            "who": who + 1,
            "visit": np.tile(range(4), people),
            "age": rng.integers(20, 70, people)[who],
            "sex": rng.choice(["f", "m"], people)[who],
            "y": (2 * rng.normal(size=people)[who] + rng.logistic(size=4 * people) > 0) * 1,
        }
    )


@pytest.mark.parametrize("name", ["Freq", "n", "Anzahl", "lukumäärä", "k"])
def test_a_count_is_known_under_any_name(name):
    for frame in (crosstab(name), crosstab(name).reset_index(names="row")):
        found = resolve(frame, "y")
        assert (found.specification.count, found.specification.features) == (name, ("sex", "arm"))
        assert found.target.sizes.tolist() == [147, 97]


def test_counts_from_a_groupby_leave_their_shares_out():
    frame = ordinary(3000).groupby(["age", "site", "y"]).size().reset_index(name="n")
    found = resolve(frame.assign(percent=frame.n / 30), "y").specification
    assert (found.count, found.features) == ("n", ("age", "site"))


def test_what_is_no_count():
    rng = np.random.default_rng(0)
    assert not kinds(ordinary().assign(Freq=rng.integers(1, 9, 400)))
    pairs = {"pair": np.arange(30).repeat(2), "y": [0, 1] * 30, "cigs": rng.integers(40, size=60)}
    assert "counts" not in kinds(pd.DataFrame(pairs))
    for arguments in ({"count": False}, {"features": ["sex", "Freq"]}):
        assert "Freq" in resolve(crosstab("Freq"), "y", **arguments).specification.features


@pytest.mark.parametrize(("events", "total"), [("died", "tested"), ("kuolleet", "yhteensä")])
def test_events_out_of_a_total(events, total):
    dead, size = np.array([0, 4, 9, 13, 28, 20]), np.array([20, 18, 22, 20, 31, 20])
    frame = pd.DataFrame({"dose": 0.5 * 2.0 ** np.arange(6), total: size, events: dead})
    found = resolve(frame.assign(alive=size - dead, share=(dead / size).round(2)), events)
    assert (found.specification.trials, found.specification.features) == (total, ("dose",))
    assert found.target.sizes.tolist() == [57, 74]
    if events == "died":
        assert default_target(frame) == events


def test_numbered_classes_are_not_events():
    frame = ordinary().assign(y=np.arange(400) % 3, total=np.arange(400) % 37 + 5)
    assert len(resolve(frame, "y").target.classes) == 3


@pytest.mark.parametrize("name", ["id", "Patient No", "potilas"])
@pytest.mark.parametrize("coded", [False, True])
@pytest.mark.parametrize("order", ["who", "visit", "y"])
def test_a_repeated_id_is_the_group_and_no_predictor(name, coded, order):
    frame = visits().sort_values(order, kind="stable")
    frame["who"] = frame.who.map("P{:03}".format) if coded else frame.who
    found = resolve(frame.rename(columns={"who": name}), "y")
    assert (found.specification.group, found.cases.split) == (name, "group")
    assert found.specification.features == ("visit", "age", "sex")


def test_ids_that_start_again_in_each_centre():
    frame = pd.concat([visits(seed=n).assign(centre=n) for n in (1, 2)], ignore_index=True)
    frame = frame.rename(columns={"who": "id"})
    assert resolve(frame, "y").cases.groups.max() + 1 == 120
    assert resolve(frame, "y", group="id").cases.groups.max() + 1 == 60


def test_ids_that_repeat_only_far_down_a_large_table():
    frame = visits(8000).sort_values("visit", kind="stable").rename(columns={"who": "user_id"})
    assert resolve(frame, "y").specification.group == "user_id"


def test_amounts_and_categories_are_no_groups():
    rng = np.random.default_rng(0)
    by_age = ordinary().sort_values("age").rename(columns={"age": "ikä"})
    doses = pd.DataFrame(itertools.product(range(1, 31), range(8)), columns=["annos", "toisto"])
    doses["y"] = (doses.annos / 5 - 3 + rng.logistic(size=240) > 0) * 1
    stores = ordinary().assign(store_id=rng.integers(25, size=400))
    for frame in (by_age.assign(old=by_age["ikä"] > 50), doses, stores):
        assert not kinds(frame) & GUESSES


@pytest.mark.parametrize("copied", [40, 400, 1200])
def test_copies_are_one_group_even_if_renumbered(copied):
    frame = ordinary().assign(z=np.random.default_rng(1).integers(200, size=400))
    frame = pd.concat([frame, frame.sample(copied, replace=True, random_state=0)])
    frame = frame.sample(frac=1, random_state=0).reset_index(drop=True).reset_index(names="id")
    assert "duplicates" in kinds(frame)
    assert resolve(frame, "y").cases.groups.max() + 1 == 400
    assert resolve(frame, "y", group=False).cases.split == "random"


def test_rows_that_are_alike_by_chance_are_no_copies():
    rng = np.random.default_rng(0)
    frame = ordinary(2000)
    answers = pd.DataFrame(rng.normal(size=(2000, 15)) + 2 * frame[["x"]].to_numpy() > 1) * 1
    sites = frame.iloc[rng.integers(80, size=2000)].assign(y=rng.random(2000) < 0.05)
    for table in (frame.drop(columns="x"), frame[["age", "y"]], answers.assign(y=frame.y), sites):
        assert table.duplicated().mean() > 0.3
        assert "duplicates" not in kinds(table)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("spelling", [None, "%Y-%m-%d", "%d.%m.%Y", "%b %d, %Y"])
def test_a_date_that_the_table_is_in_order_of_is_time(step, spelling):
    days = pd.date_range("2023-01-01", periods=100).repeat(4)[::step]
    frame = ordinary().assign(when=days.strftime(spelling) if spelling else days)
    found = resolve(frame, "y")
    assert (found.specification.time, found.cases.split) == ("when", "time")
    assert found.cases.times.tolist() == np.arange(100).repeat(4)[::step].tolist()
    assert resolve(frame.sample(frac=1, random_state=0), "y").cases.split == "random"
    assert resolve(frame.rename(columns={"when": "birth date"}), "y").cases.split == "random"


def test_time_wins_over_a_group():
    frame = visits().rename(columns={"who": "id"})
    found = resolve(frame.assign(day=pd.date_range("2023-01-01", periods=240)), "y")
    assert (found.specification.group, found.cases.split) == ("id", "time")


def test_drift_is_said_and_row_order_offered():
    frame = ordinary(1000)
    frame["y"] = (np.random.default_rng(1).random(1000) < np.linspace(0.1, 0.7, 1000)) * 1
    (offer,) = resolve(frame, "y").guesses
    assert (offer.finding.kind, resolve(frame, "y").cases.split) == ("drift", "random")
    assert resolve(frame, "y", **offer.reversal).cases.split == "time"
    for key in ("y", "x"):
        assert not kinds(ordinary(1000).sort_values(key))


@pytest.mark.parametrize("absent", [np.nan, 0])
def test_a_column_that_is_absent_until_the_outcome_is_left_out(absent):
    frame, rng = ordinary(), np.random.default_rng(1)
    paid = frame.y.astype(bool) ^ (rng.random(400) < 0.03)
    frame["refund"] = np.where(paid, rng.uniform(5, 90, 400), absent)
    assert "refund" not in resolve(frame, "y").specification.features
    assert kinds(frame) == {"leak"}


def test_a_column_filled_in_for_one_class_only_is_left_out():
    frame = ordinary()
    frame["body"] = frame.x.where((frame.y == 0) & (frame.index % 3 == 0))
    assert "body" not in resolve(frame, "y").specification.features


def test_any_other_that_nearly_gives_the_target_is_kept_and_named():
    frame = ordinary()
    frame["marker"] = 4 * frame.y + np.random.default_rng(1).normal(size=400)
    found = resolve(frame, "y")
    assert "marker" in found.specification.features
    assert [(each.kind, each.columns) for each in found.findings] == [("leak", ("marker",))]


def with_code(column, *codes, **columns):
    frame = ordinary().assign(**columns)
    frame.loc[: 4 * len(codes) - 1, column] = np.repeat(codes, 4)
    return frame


@pytest.mark.parametrize(
    ("column", "codes"),
    [
        *(("age", [code]) for code in (-1, -9, -99, -999, 999, 9999)),
        ("age", [-9, -8, 998, 999]),
        ("x", [-99]),
        ("x", [99.9]),
        ("y", [9]),
        ("y", [-99]),
        ("site", ["-99"]),
    ],
)
def test_a_code_that_the_column_could_not_hold_is_missing(column, codes):
    frame = with_code(column, *codes)
    found = resolve(frame, "y")
    assert found.cases.frame[column].isna().sum() == 4 * len(codes)
    assert (len(found.target.classes), kinds(frame)) == (2, {"missing_code"})
    assert not frame[column].isna().any()
    kept = resolve(frame, "y", missing_codes={column: ()})
    assert not kept.cases.frame[column].isna().any()


def test_a_doubtful_code_stays_and_is_named():
    frame = with_code("age", 99)
    found = resolve(frame, "y")
    assert not found.specification.missing_codes
    assert resolve(frame, "y", **found.guesses[0].reversal).cases.frame.age.isna().sum() == 4


@pytest.mark.parametrize(
    "values",
    [range(100), range(-9, 30), [-1, 0, 1], range(1, 10), [9, 29, 99], range(500, 1000, 1)],
)
def test_true_values_that_look_like_codes_stay(values):
    frame = ordinary(2000).assign(v=np.resize(list(values), 2000)).sample(frac=1, random_state=0)
    assert not resolve(frame, "y").specification.missing_codes


def test_many_levels_and_free_text_are_left_out_and_said_so():
    rng = np.random.default_rng(0)
    frame = ordinary(3000).assign(
        town=[f"town {chr(65 + n % 26)}{chr(97 + n // 26)}" for n in rng.integers(350, size=3000)],
        note=[f"the caller said that it was {n} days" for n in range(3000)],
    )
    (finding,) = resolve(frame, "y").findings
    assert "350 levels" in finding.message
    assert "not modelled" in finding.message
    assert [remedy.column for remedy in finding.remedies] == ["town"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"count": "x"}, "whole number"),
        ({"count": "site"}, "no numbers"),
        ({"trials": "zero"}, "1 out of 0"),
        ({"count": "zero"}, "add up"),
        ({"group": "zero"}, "one value"),
        ({"time": "site"}, "dates or numbers"),
        ({"group": "y"}, "target"),
        ({"group": "age", "features": ["age"]}, "feature"),
        ({"count": "age", "group": "age"}, "both"),
        ({"group": "nobody"}, "no column"),
        ({"count": True}, "name"),
    ],
)
def test_a_role_that_cannot_be_is_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        resolve(ordinary().assign(zero=0), "y", **arguments)


def public_tables():
    for name in ("load_breast_cancer", "load_iris", "load_wine", "load_digits"):
        yield getattr(datasets, name)(as_frame=True).frame, "target"
    yield statsmodels_data.spector.load_pandas().data, "GRADE"
    yield statsmodels_data.anes96.load_pandas().data, "vote"
    affairs = statsmodels_data.fair.load_pandas().data
    yield affairs.assign(affairs=affairs.affairs > 0), "affairs"


def test_no_guess_changes_an_ordinary_public_table():
    for frame, target in public_tables():
        found = resolve(frame, target)
        assert (found.cases.frame is frame, found.cases.split) == (True, "random")
        assert not [name for name, role in found.roles.items() if role.leak and not role.used]


def test_an_amount_in_copied_rows_is_no_id():
    frame = ordinary().assign(fnlwgt=np.random.default_rng(1).integers(10**4, 10**6, 400))
    found = resolve(frame.sample(1400, replace=True, random_state=0), "y").specification
    assert (found.group, "fnlwgt" in found.features, bool(found.copies)) == (None, True, True)


def test_what_repeats_only_within_a_group_or_a_copy_is_no_leak():
    copied = pd.concat([ordinary().assign(x=np.random.default_rng(1).random(400))] * 4)
    assert not kinds(copied, group=False)
    frame = visits(20).rename(columns={"who": "id"})
    assert kinds(frame.assign(age=frame.id * 7 % 23 + 20, y=frame.id % 2)) == {"repeated"}


def test_a_lifeboat_is_a_leak_though_some_have_letters_for_numbers():
    frame, rng = ordinary(1000), np.random.default_rng(1)
    boats = pd.Series(rng.choice([*map(str, range(1, 17)), *"ABCD"], 1000))
    boats = boats.where(rng.random(1000) < np.where(frame.y, 0.95, 0.01))
    for column in (boats, pd.to_numeric(boats, errors="coerce")):
        assert "boat" not in resolve(frame.assign(boat=column), "y").specification.features


@pytest.mark.parametrize("code", [-7, -8, -88, 888, 998, -32768])
def test_a_code_needs_no_nines(code):
    frame = ordinary()
    frame.loc[::20, "age"] = code
    assert resolve(frame, "y").specification.missing_codes == (("age", (code,)),)


@pytest.mark.parametrize("code", [8, 77])
def test_such_a_code_is_no_class(code):
    frame = ordinary()
    frame.loc[::20, "y"] = code
    assert len(resolve(frame, "y").target.classes) == 2


@pytest.mark.parametrize("absent", ["?", "-", "none", -1])
def test_a_leak_whose_blank_is_spelt_out(absent):
    frame, rng = ordinary(), np.random.default_rng(1)
    after = rng.integers(1, 90, 400) if absent == -1 else rng.choice(["a", "b", "c"], 400)
    frame["after"] = np.where((frame["y"] == 1) & (rng.random(400) < 0.96), after, absent)
    resolved = resolve(frame, "y")
    assert resolved.roles["after"].leak and "after" not in resolved.specification.features


@pytest.mark.parametrize(
    ("name", "form"), [("day", "%Y%m%d"), ("created_at", "%s"), ("m", "%Y-%m")]
)
def test_time_however_it_is_written(name, form):
    days = pd.date_range("2020-01-01", periods=400)
    cells = days.as_unit("s").astype(int) if form == "%s" else days.strftime(form)
    frame = ordinary().assign(**{name: cells if "-" in form else cells.astype(int)})
    assert resolve(frame, "y").specification.time == name


def test_spellings_that_are_merged_in_any_frame_are_named():
    frame = ordinary()
    assert "reading" not in kinds(frame)
    frame.loc[0, "site"] = "NORTH"
    (finding,) = resolve(frame, "y").findings
    assert finding.columns == ("site",) and "NORTH" in finding.message


@pytest.mark.parametrize(
    "names", [("ratings", "no_of_items"), ("positive_mood", "negative_mood"), ("grade", "none")]
)
def test_columns_that_are_not_events_and_non_events(names):
    values = np.random.default_rng(0).integers(1, 6, (2, 400))
    frame = ordinary().assign(**dict(zip(names, values, strict=True)))
    assert "counts" not in kinds(frame, names[0])


def test_percentages_and_a_common_8_are_values():
    rng = np.random.default_rng(0)
    frame = ordinary().assign(partners=rng.choice([0, 1, 8], 400))
    assert not kinds(frame)
    frame = frame.assign(agree_pct=rng.integers(0, 9, 400), disagree_pct=rng.integers(0, 9, 400))
    assert "counts" not in kinds(frame, "agree_pct")


def test_replicates_of_events_out_of_n_are_no_table_of_counts():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": np.arange(6).repeat(3), "n": rng.integers(300, 900, 18)})
    frame["r"] = rng.binomial(frame["n"], 0.2 + frame["dose"] / 10)
    specification = resolve(frame, "r").specification
    assert (specification.count, specification.trials) == (None, "n")


@pytest.mark.parametrize("code", [-200, -1000, -999.25])
def test_an_instruments_code_is_missing(code):
    frame = with_code("x", code, code)
    assert resolve(frame, "y").specification.missing_codes == (("x", (code,)),)


def test_a_total_loss_in_per_cent_is_a_value():
    frame = ordinary().assign(gain=np.resize([-100, 12.4, 31.7, 8.2, 23.9, 17.3, 38.6], 400))
    assert not resolve(frame, "y").specification.missing_codes


def test_a_round_loss_among_round_sums_is_a_value():
    frame = ordinary().assign(bonus=np.resize([-200, 0, 50, 100, 250, 400, 75], 400))
    assert not resolve(frame, "y").specification.missing_codes


@pytest.mark.parametrize(("animals", "target"), [(48, "diet"), (16, "diet"), (48, "heavy")])
def test_animals_numbered_diet_by_diet_are_the_group(animals, target):
    rng, chick = np.random.default_rng(0), np.arange(animals).repeat(10)
    diet, day = chick * 4 // animals + 1, np.tile(range(0, 20, 2), animals)
    heavy = day / 4 + diet + rng.logistic(size=len(day)) > 5
    frame = pd.DataFrame({"heavy": heavy, "day": day, "chick": chick + 1, "diet": diet})
    found = resolve(frame, target)
    assert found.specification.group == "chick" and "leak" not in kinds(frame, target)


def answered(*cells, classes=("No", "Yes")):
    frame = ordinary()
    frame["y"] = [*cells, *np.take(classes, frame["y"][len(cells) :])]
    return frame


@pytest.mark.parametrize("positive", [None, "Yes", ["Yes"]])
def test_a_few_non_answers_are_no_classes(positive):
    frame = answered(*["Unknown", "Don’t know/Not sure", "Refused", "-"] * 3)
    found = resolve(frame, "y", positive=positive)
    assert (found.target.classes, found.target.unlabelled) == (("No", "Yes"), 12)
    (guess,) = found.guesses
    assert "“Unknown” in 12 rows" in guess.finding.message
    kept = resolve(frame, "y", **guess.reversal)
    assert (len(kept.target.classes), kept.target.unlabelled, kept.guesses) == (6, 0, ())
    assert resolve(frame, "y", positive=kept.specification.positive).target.unlabelled == 0
    assert resolve(frame, "y", positive="Refused").target.sizes.tolist() == [397, 3]


def test_what_is_no_non_answer():
    for frame in (
        answered(*["Don't know"] * 120),
        answered(*["Maybe"] * 12),
        answered(*["Refused"] * 12, classes=("Approved", "Withdrawn")),
    ):
        assert len(resolve(frame, "y").target.classes) == 3


def test_a_sorted_scale_beside_its_bands_is_no_group():
    risk = np.arange(400) // 16 + 1
    frame = ordinary().drop(columns="x").assign(risk=risk, band=risk // 9)
    assert resolve(frame, "y").specification.group is None


def test_a_round_loss_among_unrounded_sums_is_kept_and_named():
    profit = np.random.default_rng(1).uniform(5, 80, 400).round(2)
    frame = with_code("profit", -200, -200, profit=profit)
    found = resolve(frame, "y")
    assert not found.specification.missing_codes
    assert [guess.button for guess in found.guesses] == ["Treat as missing"]
    frame.loc[50:60, "age"] = -200
    assert dict(resolve(frame, "y").specification.missing_codes).keys() == {"age", "profit"}


def test_zeros_far_below_a_measurement_are_named_with_those_that_go_with_them():
    rng = np.random.default_rng(1)
    unseen, untested = np.arange(400) % 20 == 0, np.arange(400) % 2 == 0
    frame = ordinary().assign(
        pressure=np.where(unseen, 0, rng.normal(72, 12, 400).round()),
        bmi=np.where(np.arange(400) == 7, 0, rng.lognormal(3.4, 0.2, 400).round(1)),
        insulin=np.where(untested, 0, rng.lognormal(4.8, 0.7, 400).round()),
        children=rng.poisson(3, 400),
        spent=np.where(rng.random(400) < 0.2, 0, rng.lognormal(4, 1, 400).round(2)),
        wage=np.where(rng.random(400) < 0.5, 0, rng.normal(3000, 300, 400).round()),
    )
    found = resolve(frame, "y")
    assert [each.columns for each in found.findings] == [("pressure",), ("bmi",), ("insulin",)]
    assert all(each.urgent for each in found.findings) and found.cases.frame is frame
    blanked = resolve(frame, "y", **found.guesses[0].reversal).cases.frame
    assert blanked["pressure"].isna().tolist() == unseen.tolist()


def test_what_only_grows_with_time_is_no_leak():
    copper = statsmodels_data.copper.load_pandas().data
    frame = copper.drop(columns="TIME").assign(y=copper["TIME"] > 13)
    assert resolve(frame, "y").specification.features == tuple(copper.columns[:-1])


def test_a_leak_is_one_in_a_table_sorted_by_it_and_in_a_long_series():
    frame = ordinary().sort_values("x")
    series = ordinary().assign(x=np.sin(np.arange(400) / 5) + frame["x"].sort_index() / 20)
    for table in (frame, series):
        assert "x" not in resolve(table.assign(y=table["x"] > 0), "y").specification.features


def test_an_amount_whose_name_ends_like_an_id_is_used():
    china = statsmodels_data.china_smoking.load_pandas().data
    frame = china.iloc[:, :3].assign(y=china.iloc[:, 3] > 100)
    assert "smoking_yes_cancer_no" in resolve(frame, "y").specification.features
    rng = np.random.default_rng(1)
    frame = ordinary().assign(
        votes_no=rng.lognormal(9, 1, 400).astype(int), order_no=rng.integers(10**6, size=400)
    )
    assert resolve(frame, "y").specification.features == ("x", "age", "site", "votes_no")


def test_a_few_firms_followed_through_the_years_are_the_group():
    firms = statsmodels_data.grunfeld.load_pandas().data
    firms["y"] = firms["year"] % 3 == 0
    for frame in (firms, firms.sort_values("year", kind="stable"), firms.drop(columns="year")):
        assert resolve(frame, "y").specification.group == "firm"


def test_a_dozen_treatments_or_months_are_no_groups():
    twelve, within = np.arange(360) // 30, np.arange(360) % 30 + 1
    labels = np.array(list("ABCDEFGHIJKL"))[twelve]
    sprays = ordinary(360).assign(spray=labels, plot=within)
    by_size = sprays.sort_values(["spray", "x"])
    for frame in (sprays, by_size, ordinary(360).assign(month=labels, day=within)):
        assert resolve(frame, "y").specification.group is None
