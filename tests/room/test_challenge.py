import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logreg.errors import InputError
from logreg.model.formula import parse_terms
from logreg.model.terms import Number
from logreg.room.challenge import Challenge
from logreg.room.practice import practice_table
from logreg.room.progress import results
from logreg.workspace.tables import File, Table
from logreg.workspace.value import Roles

SIGNAL, NOISE = (Number("signal"),), (Number("noise"),)


def frame_of(rows=300, classes=2):
    rng = np.random.default_rng(0)
    signal, noise = rng.normal(size=(2, rows)).round(6)
    y = (np.outer(signal, range(classes)) + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    return pd.DataFrame({"signal": signal, "noise": noise, "y": np.array(list("abc"))[y]})


def table_of(frame, **roles):
    return Table.open(File("t.csv", frame.to_csv(index=False).encode()), roles=Roles("y", **roles))


@pytest.fixture
def challenge():
    return Challenge(table_of(frame_of()), (), "key")


@pytest.mark.parametrize(("classes", "positive"), [(2, ()), (2, ("a",)), (2, ("b",)), (3, ())])
def test_scores_are_those_of_a_fit_on_the_visible_rows_alone(classes, positive):
    frame = frame_of(classes=classes)
    challenge = Challenge(table_of(frame), positive, "key")
    entry = challenge.submit("Calm Fox", SIGNAL + NOISE, lam=4, l1_ratio=0)
    is_seen = frame.signal.isin(challenge.table.dataset.frame.signal)
    seen, hidden, columns = frame[is_seen], frame[~is_seen], ["signal", "noise"]
    model = make_pipeline(StandardScaler(), LogisticRegression(C=1 / 4, tol=1e-10))
    p = model.fit(seen[columns], seen.y).predict_proba(hidden[columns])
    both = np.average([entry.board_loss, entry.final_loss], weights=challenge.hidden_rows)
    assert both == pytest.approx(log_loss(hidden.y, p), rel=1e-6)
    assert sum(challenge.hidden_rows) == len(hidden) == pytest.approx(120, abs=1)


def test_the_classs_file_holds_nothing_of_hidden_rows_or_of_unused_columns():
    frame = frame_of(100).assign(town=[f"town {n // 2}" for n in range(100)], phone="private")
    challenge = Challenge(table_of(frame, columns=(("town", "category"),), group=False), (), "key")
    given = pd.read_parquet(io.BytesIO(challenge.table.file.content))
    hidden = frame[~frame.signal.isin(given.signal)]
    assert list(given.columns) == ["signal", "noise", "y", "town"]
    assert len(given) + len(hidden) == 100
    assert not given.attrs
    assert set(given.town.astype("category").cat.categories) == set(given.town) < set(frame.town)


def test_a_group_is_hidden_whole():
    frame = frame_of().assign(patient=np.arange(300) // 5)
    given = Challenge(table_of(frame, group="patient"), (), "key").table.dataset.frame
    assert set(given.patient.value_counts()) == {5}


def test_the_same_key_hides_the_same_rows_and_another_key_others():
    table = table_of(frame_of())
    one, again, other = (Challenge(table, (), key).table.file.id for key in ("a", "a", "b"))
    assert one == again != other


def test_the_other_half_stays_secret_until_the_close(room, tab, challenge):
    room.start(challenge)
    sharp, lucky = (room.enter(str(n), tab()).nickname for n in range(2))
    for name, terms in ((lucky, NOISE), (sharp, SIGNAL), (sharp, NOISE)):
        challenge.submit(name, terms, 1, 0)
    first, second = challenge.leaderboard()
    assert (first.nickname, first.submissions, first.final_rank) == (sharp, 2, None)
    assert first.entry.board_loss < second.entry.board_loss
    assert not results(room, {}).filter(like="final").size
    room.close_challenge()
    assert [place.final_rank for place in challenge.leaderboard()] == [1, 2]
    table = results(room, {}).set_index("Learner")
    assert table.loc[sharp, "Challenge: final log loss"] == first.entry.final_loss
    with pytest.raises(InputError, match="has closed"):
        challenge.submit(lucky, SIGNAL, 1, 0)


def test_submissions_are_limited_and_a_refused_one_is_free(challenge, monkeypatch):
    monkeypatch.setenv("LOGREG_MAX_SUBMISSIONS", "1")
    for column in ("y", "a column of their own"):
        with pytest.raises(InputError, match="has no feature"):
            challenge.submit("Calm Fox", (Number(column),), 1, 0)
    challenge.submit("Calm Fox", SIGNAL, 1, 1)
    with pytest.raises(InputError, match="limit of 1 submissions"):
        challenge.submit("Calm Fox", SIGNAL, 1, 0)


def test_rows_that_the_class_has_had_cannot_be_hidden_nor_hidden_ones_handed_out(room):
    table = table_of(frame_of())
    room.start(Challenge(table, (), "key"))
    for refused in (room.hand_out, room.update_table):
        with pytest.raises(InputError):
            refused(table)
    room.close_challenge()
    room.hand_out(table)
    with pytest.raises(InputError, match="already had rows"):
        room.start(Challenge(table, (), "key"))


def test_a_small_table_is_refused():
    with pytest.raises(InputError, match="50 to 20,000 rows"):
        Challenge(table_of(frame_of(49)), (), "key")


def test_the_made_up_table_rewards_the_right_terms():
    gains = []
    for seed in range(4):
        challenge = Challenge(practice_table(seed), (), "key")
        dataset = challenge.table.dataset
        right = "study_hours + poly(sleep_hours, 2) + last_grade * tutored"
        shaped = parse_terms(right, dataset.frame, dataset.target)
        plain, best = (
            challenge.submit("a", t, 1, 0) for t in (dataset.specification.terms, shaped)
        )
        gains.append(plain.final_loss - best.final_loss)
    assert np.mean(gains) > 0.03
