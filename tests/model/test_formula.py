import json
import random
import re

import pandas as pd
import pytest

from logreg.errors import InputError
from logreg.model.formula import is_formula, parse_formula, parse_terms, write_terms
from logreg.model.specification import Specification
from logreg.model.terms import Category, Number, Product, Spline


def names(frame, right):
    return [term.name for term in parse_formula(f"ill ~ {right}", frame).terms]


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("age * sex + dose", ["age", "sex", "dose", "age:sex"]),
        ("age:sex + sex:age + age + age", ["age", "age:sex"]),
        ("(age + dose):sex", ["age:sex", "dose:sex"]),
        ("age * sex - age", ["sex", "age:sex"]),
        (". - seen - `body mass`", ["age", "dose", "sex", "ward"]),
        ("ns(age, df = 3) + age", ["ns(age, 3)"]),
        ("ns(days(seen), 2)", ["ns(seen, 2)"]),
        ("1", []),
    ],
)
def test_operators_are_rs(people, right, expected):
    assert names(people, right) == expected


def test_a_number_stays_a_number_unless_it_is_in_c(people):
    assert parse_formula("ill ~ .", people).categorical == {"sex"}
    assert parse_formula("ill ~ . + C(ward)", people).categorical == {"sex", "ward"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ill ~ abs(age)", "“abs”"),
        ("ill ~ Age", "Did you mean age?"),
        ("ill ~ body mass", "`body mass`"),
        ("ill ~ age +", "needs a column after “+”"),
        ("ill ~ (age", "needs “)”"),
        ("ill ~ `age", "backtick"),
        ("ill ~ age - 1", "intercept"),
        ("ill ~ age^2", "poly(age, 2)"),
        ("ill ~ ns(age)", "ns(x, 4)"),
        ("ill ~ ns(age, 0)", "from 1 to 20"),
        ("ill ~ log(sex)", "“sex” holds categories"),
        ("ill ~ ns(log(dose), 2)", "log() cannot go inside"),
        ("ill ~ ill", "is the target"),
        ("~ age", "the target"),
        ("ill ~ C(ward) + ward:age", "“ward” is a category in one term and a number"),
        ("ill ~ " + "(" * 999 + "age", "deep"),
    ],
)
def test_a_mistake_is_named(people, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_formula(text, people)


def test_a_formula_is_never_evaluated(people, tmp_path):
    with pytest.raises(InputError, match="open"):
        parse_formula(f"ill ~ open('{tmp_path / 'made'}', 'w')", people)
    assert not list(tmp_path.iterdir())


def test_an_explosion_of_terms_is_refused():
    with pytest.raises(InputError, match="over the limit"):
        parse_formula("y ~ " + " * ".join(f"x{i}" for i in range(40)))


def test_any_text_is_refused_or_is_written_back_as_it_was_read(people):
    rng, parsed = random.Random(0), 0
    atoms = ["age", "sex", "C(ward)", "`body mass`", "ns(dose, 2)", "seen", ".", "(age + sex)"]
    for _ in range(600):
        words = [w for _ in range(4) for w in (rng.choice(atoms), rng.choice("++**::-^(,`1"))]
        try:
            terms = parse_terms(" ".join(words[:-1]), people, "ill")
        except InputError:
            continue
        parsed += 1
        assert set(parse_terms(write_terms(terms, people) or "1", people, "ill")) == set(terms)
    assert parsed > 50


def test_numerals_in_text_are_levels_if_few_and_numbers_if_many(people):
    written = people.astype({"ward": "str", "dose": "str", "age": object})
    assert parse_formula("ill ~ ward + dose + age", written).categorical == {"ward"}


def test_a_column_of_that_name_is_no_formula():
    frame = pd.DataFrame({"a ~ b": [0], "b": [1]})
    assert not is_formula("a ~ b", frame)
    assert is_formula("b ~ `a ~ b`", frame)


def test_a_specification_survives_json():
    odd = "a `b` \\ c"
    terms = (Spline(odd, 3, dated=True), Category("k"), Product((Category("k"), Number("1"))))
    whole = Specification("y z", terms, ("1",), group="id", missing_codes=(("1", (-9.0,)),))
    again = Specification.from_json(json.loads(json.dumps(whole.to_json())))
    assert (again, hash(again)) == (whole, hash(whole))


def test_bending_a_column_bends_its_products(people):
    crossed = parse_formula("ill ~ age * sex + dose", people)
    bent = crossed.with_term(Spline("age", 4))
    assert write_terms(bent.terms, people) == "dose + ns(age, 4) * sex"
    assert bent.with_term(Number("age")) == crossed
    assert write_terms(bent.with_features(["sex", "dose"]).terms, people) == "sex + dose"
