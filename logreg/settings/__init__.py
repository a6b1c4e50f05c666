"""The settings of an experiment, each declared once."""

from dataclasses import dataclass

from logreg.core import supports_l1
from logreg.core.optimizers import OPTIMIZERS
from logreg.data.builtin import BUILT_IN
from logreg.data.design import Recipe
from logreg.errors import InputError
from logreg.settings.kinds import (
    Choice,
    Kind,
    Names,
    Numeric,
    Toggle,
    even_stops,
    log_stops,
    setting,
)
from logreg.words import plain_number

UPLOAD = "upload"
DATA_NAMES = {name: title for name, (title, _) in BUILT_IN.items()} | {UPLOAD: "Your table"}
SOLVER_NAMES = {name: optimizer.label for name, optimizer in OPTIMIZERS.items()}
SOLVER_NAMES |= {"newton": "Newton", "exact": "Exact"}
RATES = log_stops(-4, 2)
ITERATIONS = tuple(filter(float.is_integer, log_stops(0, 4)))
LAMBDAS = (0.0, *log_stops(-3, 3))
THRESHOLDS = (0.001, 0.002, 0.005, *even_stops(0.01, 0.99, 0.01), 0.995, 0.998, 0.999)


def _with_c(lam: float) -> str:
    return f"{plain_number(lam)} (C = {1 / lam:,.4g})" if lam > 1e-300 else "0 (C = ∞)"


def penalty_name(l1_ratio: float) -> str:
    return {0: "L2", 0.5: "Elastic net", 1: "L1"}.get(l1_ratio, f"Elastic net {l1_ratio:g}")


@dataclass(frozen=True)
class Settings:
    """An experiment's settings. The defaults are the reference run."""

    data: str = setting(
        "breast_cancer",
        Choice(
            "Data set", resets=("features", "terms", "positive", "threshold"), options=DATA_NAMES
        ),
    )
    features: tuple[str, ...] = setting((), Names("Features used", "Leave empty to use them all."))
    terms: str = setting(
        "", Kind("Terms", "Curves and interactions, as in a formula: ns(age, 4) + sex * class.")
    )
    positive: tuple[str, ...] = setting(
        (), Names("Positive class", "The class whose probability the model gives.", ("threshold",))
    )
    standardize: bool = setting(
        True,
        Toggle("Standardize features", "Give each mean 0 and deviation 1 on the training rows."),
    )
    test_share: float = setting(
        0.2,
        Numeric(
            "Test share",
            "The share of rows held out of training, to score the model on.",
            stops=even_stops(0, 0.5, 0.05),
            describe="{:.0%}".format,
        ),
    )
    seed: int = setting(
        42,
        Numeric("Split seed", "Another seed, another shuffle.", stops=(0, 2**32 - 1), whole=True),
    )
    solver: str = setting(
        "gd", Choice("Solver", "How the weights are found.", options=SOLVER_NAMES)
    )
    learning_rate: float = setting(
        0.01, Numeric("Learning rate", "The size of each step downhill.", stops=RATES)
    )
    iterations: int = setting(
        1000,
        Numeric(
            "Iterations",
            "How many passes over the training rows.",
            stops=ITERATIONS,
            whole=True,
        ),
    )
    batch_size: int = setting(
        32,
        Numeric(
            "Batch size",
            "Rows for each step: 1 is stochastic descent, more is mini-batch.",
            stops=tuple(2**power for power in range(11)),
            whole=True,
        ),
    )
    lam: float = setting(
        1.0,
        Numeric(
            "Lambda",
            "How strongly large weights are penalized. scikit-learn's C is 1 / lambda.",
            stops=LAMBDAS,
            describe=_with_c,
        ),
    )
    l1_ratio: float = setting(
        0.0,
        Numeric(
            "Penalty",
            "L2 shrinks every weight, L1 sets some to zero, and elastic net mixes the two.",
            stops=(0.0, 0.5, 1.0),
            describe=penalty_name,
        ),
    )
    threshold: float = setting(
        0.5,
        Numeric(
            "Threshold",
            "A row is called positive when its probability is above this.",
            stops=THRESHOLDS,
        ),
    )

    def __post_init__(self) -> None:
        if self.l1_ratio and not supports_l1(self.solver):
            raise InputError(f"{SOLVER_NAMES[self.solver]} cannot train with an L1 penalty.")

    @property
    def recipe(self) -> Recipe:
        return Recipe(
            self.features, self.positive, self.standardize, self.test_share, self.seed, self.terms
        )

    @property
    def solves(self) -> bool:
        """Whether the solver goes to the optimum, and so takes no rate or iteration count."""
        return self.solver in ("exact", "newton")

    @property
    def unused(self) -> list[str]:
        """The settings that this solver has no use for."""
        if self.solves:
            return ["batch_size", "learning_rate", "iterations"]
        return [] if OPTIMIZERS[self.solver].batches else ["batch_size"]
