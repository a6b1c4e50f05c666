import numpy as np
import pytest

from logreg.settings import Settings
from logreg.settings.kinds import Names, Numeric, Points, kinds_of

KINDS = kinds_of(Settings)
NUMBERS = [name for name, kind in KINDS.items() if isinstance(kind, Numeric)]


@pytest.mark.parametrize("name", ["learning_rate", "iterations", "lam", "threshold"])
def test_sliders_stop_on_the_reference_values(name):
    assert getattr(Settings(), name) in KINDS[name].stops


@pytest.mark.parametrize("name", NUMBERS)
def test_any_number_in_range_survives_the_url(name):
    kind = KINDS[name]
    for value in np.random.default_rng(0).uniform(kind.stops[0], kind.stops[-1], 50):
        value = round(value) if kind.whole else float(value)
        assert kind.parse(kind.to_text(value)) == value


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize("text", ["", "nan", "inf", "-1", "1e400", "abc", "5e9"])
def test_anything_else_is_refused(name, text):
    with pytest.raises(ValueError, match="number from"):
        KINDS[name].parse(text)


def test_names_may_hold_commas_and_quotes():
    names = ("a,b", 'say "c"', "d")
    assert Names("").parse(Names("").to_text(names)) == names


def test_a_link_holds_at_most_100_points():
    assert len(Points("").parse(",".join(["1.5_-2_1"] * 100))) == 100
    with pytest.raises(ValueError, match="at most 100"):
        Points("").parse(",".join(["1.5_-2_1"] * 101))
